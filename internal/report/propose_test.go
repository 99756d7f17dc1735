package report

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const proposalFacts = `
INSERT INTO targets (name, kind) VALUES ('Acme', 'Organization');
INSERT INTO repositories (id, name) VALUES ('app', 'acme/app'), ('docs', 'acme/docs');
INSERT INTO actors (id, login, kind) SELECT a, a, 'User' FROM unnest(['otter', 'talbot', 'heron', 'Release-Bot', 'greeter']) t(a);
INSERT INTO actors (id, login, kind) VALUES ('B', 'renovate', 'Bot');
INSERT INTO pull_requests (id, repository_id, number, author_id, created_at)
  SELECT author || repo || n, repo, n, author, day::TIMESTAMP FROM (VALUES
    ('otter', 'app', 17, '2026-01-01'), ('talbot', 'app', 3, '2026-01-01'), ('otter', 'docs', 1, '2026-01-01'),
    ('heron', 'docs', 30, '2020-01-01'), ('Release-Bot', 'app', 5, '2026-01-01'), ('B', 'docs', 40, '2026-01-01')
  ) v(author, repo, pulls, day), range(pulls) r(n);
INSERT INTO comments (id, item_id, author_id, created_at)
  SELECT who || id, id, who, created_at + to_seconds(wait) FROM pull_requests, (VALUES ('greeter', 5), ('heron', 600)) v(who, wait) WHERE author_id = 'B';
INSERT INTO issues (id, repository_id, number) VALUES ('I1', 'app', 101), ('I2', 'app', 102);
INSERT INTO item_labels VALUES ('I1', 'Bug'), ('I2', 'bug'), ('I1', 'type: regression');
INSERT INTO labels SELECT l, 'app', l FROM unnest(['bug', 'bug_report', 'kind/bug', 'crash', 'debug', 'bugfix', 'not-a-bug',
  'non-bug', 'notable bug', 'regression-tests', 'no-regression']) t(l);`

func proposalFrom(t *testing.T, facts string) config.Proposal {
	t.Helper()
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "test.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(t.Context(), facts)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	proposal, err := Propose(t.Context(), w)
	if err != nil {
		t.Fatal(err)
	}
	return proposal
}

func TestProposeWithoutTeams(t *testing.T) {
	const unused = "issues with this label: 0"
	want := config.Proposal{
		Targets: []config.Proposed{{Name: "Acme", Evidence: "already synced; repositories stored: 2"}},
		Teams: []config.ProposedTeam{{
			Name: "app", Evidence: "authors of 3 or more pull requests here in the latest year: together 20 of 20",
			Members: []string{"otter", "talbot"}, Repos: []string{"acme/app"},
		}},
		BotLogins: []config.Proposed{
			{Name: "greeter", Evidence: "commented within a minute of the opening on 40 of 40 items; comments: 40"},
			{Name: "Release-Bot", Evidence: "named like a machine; pull requests: 5"},
		},
		BugLabels: []config.Proposed{
			{Name: "Bug", Evidence: "issues with this label: 2"}, {Name: "type: regression", Evidence: "issues with this label: 1"},
			{Name: "bug_report", Evidence: unused}, {Name: "crash", Evidence: unused},
			{Name: "kind/bug", Evidence: unused}, {Name: "notable bug", Evidence: unused},
		},
	}
	if diff := cmp.Diff(want, proposalFrom(t, proposalFacts), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestProposeTeams(t *testing.T) {
	got := proposalFrom(t, proposalFacts+`
INSERT INTO teams (id, org, slug) VALUES ('T1', 'acme', 'bot-platform'), ('T2', 'acme', 'bots'), ('T3', 'acme', 'web'), ('T4', 'zoo', 'web');
INSERT INTO team_members (team_id, actor_id) VALUES ('T1', 'otter'), ('T1', 'Release-Bot'), ('T2', 'talbot'), ('T3', 'heron'), ('T4', 'heron');`)
	want := config.Proposal{
		Teams: []config.ProposedTeam{
			{
				Name: "bot-platform", Evidence: "the team acme/bot-platform; these repos have 17 of its 18 pull requests in the latest year",
				Members: []string{"otter"}, Repos: []string{"acme/app"},
			},
			{Name: "acme/web", Evidence: "the team acme/web", Members: []string{"heron"}},
			{Name: "zoo/web", Evidence: "the team zoo/web", Members: []string{"heron"}},
		},
		BotTeams: []config.Proposed{{Name: "acme/bots", Evidence: "named like a team of machines; members: talbot"}},
	}
	if diff := cmp.Diff(want, config.Proposal{Teams: got.Teams, BotTeams: got.BotTeams}, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}
