package shipping

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/hubtally/hubtally/internal/config"
)

// AllKinds are the kinds of source.
var AllKinds = []string{config.FromEnvironments, config.FromWorkflow, config.FromReleases, config.FromMerges}

var (
	deploys    = regexp.MustCompile(`(?i)deploy|\bcd\b`)
	notToUsers = regexp.MustCompile(`(?i)\b(pre|non|stag|test|dev|qa|docs|pages)`)
)

// Propose gives a repository's likeliest source, for a new config. It is false if there is none.
func Propose(candidates []Candidate) (config.ProposedSource, bool) {
	propose := func(source config.Source, evidence string, from ...Candidate) (config.ProposedSource, bool) {
		count := 0
		for _, c := range from {
			count += c.Successes
		}
		return config.ProposedSource{Repository: from[0].Repository, Source: source, Evidence: fmt.Sprintf("%s: %d", evidence, count)}, true
	}
	byDefault := Rules{}.Choose("", candidates)
	if byDefault.Kind == config.FromEnvironments {
		return propose(config.Source{Environments: byDefault.Selectors()}, "the default; successful deployments", byDefault.Chosen...)
	}
	workflows := newSource(config.FromWorkflow, nil, candidates, func(name string) bool { return deploys.MatchString(name) && !notToUsers.MatchString(name) }).Chosen
	if len(workflows) > 0 {
		busiest := slices.MaxFunc(workflows, func(a, b Candidate) int { return cmp.Compare(a.Successes, b.Successes) })
		return propose(config.Source{Workflow: busiest.Selector}, "a guess from its name; successful runs on the default branch", busiest)
	}
	if byDefault.Kind == config.FromReleases {
		return propose(config.Source{Word: config.FromReleases}, "the default; published releases", byDefault.Chosen...)
	}
	if merges := newSource(config.FromMerges, nil, candidates, rule{}.selects).Chosen; len(merges) > 0 {
		return propose(config.Source{Word: config.FromMerges}, "only if each merge goes live; merges to the default branch", merges...)
	}
	return config.ProposedSource{}, false
}
