package shipping

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
)

// namesInWords limits the environments that a source's description names.
const namesInWords = 5

var streamOf = map[string]string{
	config.FromEnvironments: "deployments", config.FromReleases: "releases", config.FromWorkflow: "ci", config.FromMerges: "pulls",
}

// Candidate sums up a repository's attempts of one kind and selector.
type Candidate struct {
	Repository string `db:"repository"`
	Successes  int    `db:"successes"`
	Kind       string `db:"kind"`
	Selector   string `db:"selector"`
	// Digest changes whenever one of them does.
	Digest string `db:"digest"`
}

// Source is a repository's row in rollout_sources. It has no Kind if nothing tells of deployments.
type Source struct {
	RepositoryID string `db:"repository_id"`
	Words        string `db:"source,null"`
	Kind         string `db:"kind,null"`
	Stream       string `db:"stream,null"`
	IsConfigured bool   `db:"is_configured"`
	Fingerprint  string `db:"fingerprint"`
	// Chosen are the candidates that count.
	Chosen []Candidate
}

// Includes reports whether an attempt of the source's repository counts.
func (s Source) Includes(a Attempt) bool {
	return a.Kind == s.Kind && slices.ContainsFunc(s.Chosen, func(c Candidate) bool { return c.Selector == a.Selector })
}

// Rules are the config's sources, the one that wins first.
type Rules []rule

type rule struct {
	repositories *regexp.Regexp
	kind         string
	names        []string
	selectors    []*regexp.Regexp
}

// NewRules prepares the config's sources for matching.
func NewRules(delivery config.Delivery) (rules Rules) {
	for _, key := range delivery.SourceKeys() {
		source := delivery.Sources[key]
		r := rule{repositories: config.Glob(key), kind: source.Kind(), names: source.Names()}
		for _, name := range r.names {
			r.selectors = append(r.selectors, config.Glob(name))
		}
		rules = append(rules, r)
	}
	return rules
}

// Kinds lists the kinds of source that some repository may have.
func (rules Rules) Kinds() []string {
	kinds := []string{config.FromEnvironments, config.FromReleases}
	for _, r := range rules {
		if !slices.Contains(kinds, r.kind) {
			kinds = append(kinds, r.kind)
		}
	}
	return kinds
}

// Choose gives a repository's source, without its id and fingerprint.
func (rules Rules) Choose(repository string, candidates []Candidate) Source {
	for _, r := range rules {
		if r.repositories.MatchString(repository) {
			source := newSource(r.kind, r.names, candidates, r.selects)
			source.IsConfigured = true
			return source
		}
	}
	if source := newSource(config.FromEnvironments, nil, candidates, IsProduction); len(source.Chosen) > 0 {
		return source
	}
	if source := newSource(config.FromReleases, nil, candidates, rule{}.selects); len(source.Chosen) > 0 {
		return source
	}
	return Source{}
}

func (r rule) selects(selector string) bool {
	return len(r.selectors) == 0 || slices.ContainsFunc(r.selectors, func(glob *regexp.Regexp) bool { return glob.MatchString(selector) })
}

// newSource is described by the names that it found, or else by those that it looked for.
func newSource(kind string, wanted []string, candidates []Candidate, selects func(selector string) bool) Source {
	source := Source{Kind: kind, Stream: streamOf[kind]}
	for _, c := range candidates {
		if c.Kind == kind && selects(c.Selector) {
			source.Chosen = append(source.Chosen, c)
		}
	}
	slices.SortFunc(source.Chosen, func(a, b Candidate) int { return cmp.Compare(a.Selector, b.Selector) })
	names := source.Selectors()
	if len(names) == 0 {
		names = wanted
	}
	source.Words = strings.TrimSpace(kind + " " + strings.Join(names[:min(len(names), namesInWords)], ", "))
	if len(names) > namesInWords {
		source.Words += fmt.Sprintf(" and %d more", len(names)-namesInWords)
	}
	return source
}

// Selectors names the environments or workflows that count.
func (s Source) Selectors() (names []string) {
	for _, c := range s.Chosen {
		names = append(names, c.Selector)
	}
	return names
}

var word = regexp.MustCompile(`\pL+`)

// IsProduction reports whether an environment's name has prod, production or live as a word, but not after pre or non.
func IsProduction(environment string) bool {
	previous := ""
	for _, w := range word.FindAllString(strings.ToLower(environment), -1) {
		if (w == "prod" || w == "production" || w == "live") && previous != "pre" && previous != "non" {
			return true
		}
		previous = w
	}
	return false
}
