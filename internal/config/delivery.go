package config

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/hubtally/hubtally/internal/suggest"
)

// Delivery says what counts as a deployment, and as a sign that one failed.
type Delivery struct {
	IncidentLabels []string `yaml:"incident_labels"`
	HotfixLabels   []string `yaml:"hotfix_labels"`
	// Sources go by a repository's name, or by a glob.
	Sources map[string]Source `yaml:"sources"`
}

// The kinds of source.
const (
	FromEnvironments = "environments"
	FromReleases     = "releases"
	FromWorkflow     = "workflow"
	FromMerges       = "merges"
)

const sourceForms = "releases, merges, {environments: [NAME]} or {workflow: NAME}"

// Source is where a repository's deployments come from. Its names may be globs.
type Source struct {
	// Word is what the file has in place of the keys below.
	Word         string   `yaml:"-"`
	Environments []string `yaml:"environments"`
	Workflow     string   `yaml:"workflow"`
}

// UnmarshalYAML takes a word as well as keys.
func (s *Source) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		s.Word = strings.ToLower(strings.TrimSpace(node.Value))
		return nil
	}
	type keysOnly Source
	return node.Decode((*keysOnly)(s))
}

// Kind is one of the kinds of source.
func (s Source) Kind() string {
	switch {
	case len(s.Environments) > 0:
		return FromEnvironments
	case s.Workflow != "":
		return FromWorkflow
	}
	return s.Word
}

// Names gives its environments, or its workflow.
func (s Source) Names() []string {
	if s.Workflow != "" {
		return []string{s.Workflow}
	}
	return s.Environments
}

// Incidents gives the labels of an incident. An empty list in the file means none.
func (d Delivery) Incidents() []string { return orDefault(d.IncidentLabels, "incident") }

// Hotfixes gives the labels of a hotfix. An empty list in the file means none.
func (d Delivery) Hotfixes() []string { return orDefault(d.HotfixLabels, "hotfix") }

func orDefault(labels []string, label string) []string {
	if labels == nil {
		return []string{label}
	}
	return labels
}

// SourceKeys lists the keys of Sources so that the first to match a repository wins: names, then globs from the longest.
func (d Delivery) SourceKeys() []string {
	wildcards := func(key string) int { return strings.Count(key, "*") + strings.Count(key, "?") }
	return slices.SortedFunc(maps.Keys(d.Sources), func(a, b string) int {
		return cmp.Or(cmp.Compare(min(wildcards(a), 1), min(wildcards(b), 1)), cmp.Compare(len(b)-wildcards(b), len(a)-wildcards(a)), cmp.Compare(a, b))
	})
}

var globSigns = strings.NewReplacer(`\*`, ".*", `\?`, ".")

// Glob matches whole names in any case. Only * and ? are special, and they match a slash too.
func Glob(pattern string) *regexp.Regexp {
	return regexp.MustCompile("(?is)^" + globSigns.Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?"))) + "$")
}

var repositoryGlob = regexp.MustCompile(`^(\*|[\w.*?-]+/[\w.*?-]+)$`)

func (d Delivery) validate(locate func(key string) string) error {
	spelling := map[string]string{}
	for _, key := range d.SourceKeys() {
		place := locate("delivery.sources." + key)
		if !repositoryGlob.MatchString(key) {
			return fmt.Errorf("%s names no repository: write owner/name, or a glob with * or ?, such as 'acme/*'", place)
		}
		if other, isRepeated := spelling[strings.ToLower(key)]; isRepeated {
			return fmt.Errorf("%s is also set as %s: keep one", place, other)
		}
		spelling[strings.ToLower(key)] = key
		if err := d.Sources[key].validate(); err != nil {
			return fmt.Errorf("%s %w", place, err)
		}
	}
	return nil
}

func (s Source) validate() error {
	switch {
	case len(s.Environments) > 0 && s.Workflow != "":
		return fmt.Errorf("has both %s and %s: keep one", FromEnvironments, FromWorkflow)
	case s.Kind() == "":
		return fmt.Errorf("is empty: use %s", sourceForms)
	case s.Word == "" || s.Word == FromReleases || s.Word == FromMerges:
		return nil
	}
	if nearest, isNear := suggest.Nearest(s.Word, []string{FromReleases, FromMerges}); isNear {
		return fmt.Errorf("is %.60q: did you mean %s?", s.Word, nearest)
	}
	return fmt.Errorf("is %.60q: use %s", s.Word, sourceForms)
}
