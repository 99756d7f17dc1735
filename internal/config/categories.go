package config

import (
	"fmt"
	"slices"
	"strings"
)

// Category is a rule that names a kind of work. An item matches if any one entry does.
type Category struct {
	Name   string   `yaml:"name"`
	Labels []string `yaml:"labels"`
	Types  []string `yaml:"types"`  // of issues
	Titles []string `yaml:"titles"` // as Glob reads them
	Paths  []string `yaml:"paths"`  // as PathPattern reads them
}

// CategoryRules are in order: the first that matches an item wins. Several may have one name.
type CategoryRules []Category

// These bound the SQL that the rules turn into.
const (
	maxCategoryEntries    = 1000
	maxCategoryEntryBytes = 256
)

// Names lists the categories in the order of their first rules.
func (c CategoryRules) Names() (names []string) {
	for _, rule := range c {
		if !slices.Contains(names, rule.Name) {
			names = append(names, rule.Name)
		}
	}
	return names
}

// HasPaths reports whether a rule needs the files of pull requests.
func (c CategoryRules) HasPaths() bool {
	return slices.ContainsFunc(c, func(rule Category) bool { return len(rule.Paths) > 0 })
}

func (c Category) entries() []string { return slices.Concat(c.Labels, c.Types, c.Titles, c.Paths) }

func (c CategoryRules) validate(locate func(key string) string) error {
	spellings, entries := map[string]string{}, 0
	for i, rule := range c {
		place := locate(entryKey("categories", i))
		if err := rule.validate(); err != nil {
			return fmt.Errorf("%s %w", place, err)
		}
		if other, isRepeated := spellings[strings.ToLower(rule.Name)]; isRepeated && other != rule.Name {
			return fmt.Errorf("%s is named %.60q, and an earlier one %.60q: spell them alike", place, rule.Name, other)
		}
		spellings[strings.ToLower(rule.Name)] = rule.Name
		entries += len(rule.entries())
		if entries > maxCategoryEntries {
			return fmt.Errorf("%s has over %d labels, types, titles and paths: use fewer, or globs", locate("categories"), maxCategoryEntries)
		}
	}
	return nil
}

func (c Category) validate() error {
	const example = "as in {name: fixes, labels: [bug]}"
	switch {
	case c.Name == "":
		return fmt.Errorf("has no name: give it one, %s", example)
	case strings.Contains(c.Name, ","):
		return fmt.Errorf("is named %.60q, but a comma separates the values of --category: leave it out", c.Name)
	case strings.EqualFold(c.Name, "(none)"):
		return fmt.Errorf("is named %s, which stands for the items that no rule matches: choose another name", c.Name)
	case len(c.entries()) == 0:
		return fmt.Errorf("can match nothing: give it labels, types, titles or paths, %s", example)
	}
	for _, text := range append(c.entries(), c.Name) {
		if len(text) > maxCategoryEntryBytes {
			return fmt.Errorf("has %.40q, which goes on for over %d bytes: shorten it", text, maxCategoryEntryBytes)
		}
	}
	for _, path := range c.Paths {
		if clean := CleanPath(path); clean == "" || clean == "." {
			return fmt.Errorf("has the path %.40q, which names no folder: write one such as docs, or '**' for every file", path)
		}
	}
	return nil
}
