package shipping

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hubtally/hubtally/internal/config"
)

func TestIsProduction(t *testing.T) {
	for name, want := range map[string]bool{
		"Production": true, "prod-eu": true, "EU_PROD": true, "prod1": true, "Production – shop": true, "live": true, "pre-release prod": true,
		"pre-prod": false, "Non Production": false, "preprod": false, "non_live": false, "product": false, "delivery": false, "staging": false, "": false,
	} {
		if IsProduction(name) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}

func TestChoose(t *testing.T) {
	environment := func(name string) Candidate { return Candidate{Kind: config.FromEnvironments, Selector: name} }
	all := []Candidate{environment("prod-eu"), environment("Production"), environment("eu/web [1]"), {Kind: config.FromReleases}}
	rules := NewRules(config.Delivery{Sources: map[string]config.Source{
		"acme/*": {Word: "merges"}, "acme/sdk*": {Word: "releases"}, "Acme/SDK": {Workflow: "Deploy"}, "acme/web": {Environments: []string{"E*B [1]"}},
	}})
	for _, c := range []struct {
		repository string
		candidates []Candidate
		want       string
	}{
		{"other/app", all, "environments Production, prod-eu"},
		{"other/app", all[2:], "releases"},
		{"other/app", all[2:3], ""},
		{"acme/docs", all, "merges"},
		{"acme/sdk-go", all, "releases"},
		{"acme/sdk", all, "workflow Deploy"},
		{"acme/web", all, "environments eu/web [1]"},
	} {
		if got := rules.Choose(c.repository, c.candidates).Words; got != c.want {
			t.Errorf("%s has %q, want %q", c.repository, got, c.want)
		}
	}
}

func TestPropose(t *testing.T) {
	candidates := []Candidate{
		{Kind: config.FromEnvironments, Selector: "Production", Successes: 7}, {Kind: config.FromWorkflow, Selector: "Deploy", Successes: 5},
		{Kind: config.FromReleases, Successes: 3}, {Kind: config.FromMerges, Successes: 2},
		{Kind: config.FromWorkflow, Selector: "Deploy to staging", Successes: 9}, {Kind: config.FromEnvironments, Selector: "Preview", Successes: 9},
	}
	for i, want := range []config.ProposedSource{
		{Source: config.Source{Environments: []string{"Production"}}, Evidence: "the default; successful deployments: 7"},
		{Source: config.Source{Workflow: "Deploy"}, Evidence: "a guess from its name; successful runs on the default branch: 5"},
		{Source: config.Source{Word: "releases"}, Evidence: "the default; published releases: 3"},
		{Source: config.Source{Word: "merges"}, Evidence: "only if each merge goes live; merges to the default branch: 2"},
		{},
	} {
		got, _ := Propose(candidates[i:])
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}
