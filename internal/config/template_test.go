package config

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func switchedOn(text string) string { return regexp.MustCompile(`(?m)^# `).ReplaceAllString(text, "") }

func TestTemplateWithoutDataChangesNoDefault(t *testing.T) {
	text := Proposal{}.Template(DefaultFile)
	if diff := cmp.Diff(Defaults(), mustLoad(t, Flags{}, nil, texts{DefaultFile: text}).Project); diff != "" {
		t.Error(diff)
	}
	on := mustLoad(t, Flags{}, nil, texts{DefaultFile: switchedOn(text)})
	if len(on.Teams) != 1 || len(on.Bots.Teams) != 1 || len(on.Statuses.Done) != 1 {
		t.Errorf("the examples did not load: %+v", on.Project)
	}
	if diff := cmp.Diff(Defaults(), Project{WorkingHours: on.WorkingHours, Attention: on.Attention, Signals: on.Signals, Scout: on.Scout}); diff != "" {
		t.Error(diff)
	}
}

func TestTemplateKeepsTextAsText(t *testing.T) {
	for _, name := range []string{
		"bug", "null", "No", "007", "~", "<<", "*a", "type: bug", "a #b", "a, b]", `"a'\`, "100%s", "🐛 bug",
		"a\ndb: other", "a\rb", "a\u0085b\u2028c", "\x1b[31m\x00\x7f", "a\ufffe\ufeffb",
	} {
		entries := []Proposed{{name, name}}
		text := Proposal{
			Targets: entries, BotLogins: entries, BugLabels: entries, Columns: []Proposed{{name, "undefined"}},
			Teams:          []ProposedTeam{{Name: name, Evidence: name, Members: []string{name, "otter"}}},
			Sources:        []ProposedSource{{"a/b", name, Source{Workflow: name}}, {"a/c", name, Source{Environments: []string{name}}}, {"a/d", name, Source{Word: FromMerges}}},
			MergedByCommit: name, MergedLabels: entries, ApprovalComments: []Proposed{{`^it's "ok"\b`, name}},
			Categories: []ProposedCategory{{"fixes", name, []string{name}, []string{name}, []string{name}}},
		}.Template(DefaultFile)
		want := Defaults()
		want.Categories = CategoryRules{{Name: "fixes", Labels: []string{name}, Types: []string{name}, Titles: []string{name}}}
		want.Targets, want.Bots.Logins, want.BugLabels = []string{name}, []string{name}, []string{name}
		want.Conventions = Conventions{ApprovalComments: []string{`^it's "ok"\b`}, MergedByCommit: true, MergedLabels: []string{name}}
		got := mustLoad(t, Flags{}, nil, texts{DefaultFile: text})
		if diff := cmp.Diff(want, got.Project); diff != "" || got.DB != DefaultDB || strings.Contains(text, "\x1b") {
			t.Errorf("%q: %s\n%s", name, diff, text)
		}
		on := mustLoad(t, Flags{}, nil, texts{DefaultFile: switchedOn(text)})
		if diff := cmp.Diff(map[string]Source{"a/b": {Workflow: name}, "a/c": {Environments: []string{name}}, "a/d": {Word: FromMerges}}, on.Delivery.Sources); diff != "" {
			t.Errorf("%q: %s", name, diff)
		}
		if diff := cmp.Diff(map[string]Team{name: {Members: []string{name, "otter"}}}, on.Teams); diff != "" {
			t.Errorf("%q: %s", name, diff)
		}
	}
}

func TestTemplateKeepsPathsFromAnotherFolder(t *testing.T) {
	const path = "conf/new.yaml"
	app := &App{ID: 1, InstallationID: 2, PrivateKeyPath: "app.pem"}
	text := Proposal{DB: "data/my acme.duckdb", App: app, BotTeams: []Proposed{{"acme/bots", "its name"}}}.Template(path)
	for _, text := range []string{text, switchedOn(text)} {
		got := mustLoad(t, Flags{Config: path}, nil, texts{path: text})
		if got.DB != filepath.FromSlash("data/my acme.duckdb") || !cmp.Equal(got.App, app) || !cmp.Equal(got.Bots.Teams, []string{"acme/bots"}) {
			t.Errorf("got %s, %+v, %+v", got.DB, got.App, got.Bots)
		}
	}
}
