package config

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// Conventions say how a project approves and lands pull requests, if not with GitHub's buttons.
type Conventions struct {
	// ApprovalComments are regular expressions. A colleague's comment that matches one is an approving review.
	ApprovalComments []string `yaml:"approval_comments"`
	// MergedByCommit counts a pull request that a commit closed as merged.
	MergedByCommit bool `yaml:"merged_by_commit"`
	// MergedLabels count a closed pull request that has one of them as merged.
	MergedLabels []string `yaml:"merged_labels"`
}

// ApprovalPatterns spells out the valid patterns in basic syntax, since DuckDB lacks a few forms that Go accepts.
func (c Conventions) ApprovalPatterns() (patterns []string) {
	for _, pattern := range c.ApprovalComments {
		if parsed, err := syntax.Parse("(?m)"+pattern, syntax.Perl); err == nil {
			patterns = append(patterns, parsed.String())
		}
	}
	return patterns
}

func (c Conventions) validate(locate func(key string) string) error {
	for i, pattern := range c.ApprovalComments {
		if err := checkApprovalPattern(pattern); err != nil {
			return fmt.Errorf("%s is %#.60q, which %w", locate(entryKey("conventions.approval_comments", i)), pattern, err)
		}
	}
	return nil
}

func checkApprovalPattern(pattern string) error {
	compiled, err := regexp.Compile(pattern)
	if invalid, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Errorf("is no regular expression (%s): use RE2 syntax, with a backslash before a sign that stands for itself", invalid.Code)
	}
	switch {
	case err != nil:
		return err
	case strings.Contains(pattern, "\b"):
		return errors.New(`holds a backspace, as \b does in double quotes: put the pattern in single quotes`)
	case compiled.MatchString(""):
		return errors.New("matches even an empty comment: make it require some text")
	}
	return nil
}
