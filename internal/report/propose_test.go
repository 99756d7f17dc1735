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
		if _, err := lease.Exec(t.Context(), facts); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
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
			Name: "app", Evidence: "authors of 3 or more pull requests in acme/app in the latest year: together 20 of 20",
			Members: []string{"otter", "talbot"},
		}},
		BotLogins: []config.Proposed{
			{Name: "greeter", Evidence: "answered within a minute on 40 of 40 items, with a median of 5 s; comments: 40"},
			{Name: "Release-Bot", Evidence: "named like a machine; pull requests: 5"},
		},
		Categories: []config.ProposedCategory{{Name: "fixes", Evidence: "items that match: 2", Labels: []string{"Bug", "type: regression"}}},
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
				Name: "bot-platform", Evidence: "the team acme/bot-platform; pull requests in the latest year: 18",
				Members: []string{"otter"},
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

// Otter opened 30 pull requests: 1 to 20 were closed without a merge, 21 to 26 merged, and the rest are open.
const landedByBotFacts = `
INSERT INTO repositories (id, name) VALUES ('app', 'acme/app');
INSERT INTO actors (id, login, kind) SELECT a, a, 'User' FROM unnest(['otter', 'heron', 'lynx', 'lander']) t(a);
INSERT INTO pull_requests (id, repository_id, number, author_id, state, created_at, closed_at, merged_at)
  SELECT 'p' || n, 'app', n, 'otter', CASE WHEN n <= 20 THEN 'CLOSED' WHEN n <= 26 THEN 'MERGED' ELSE 'OPEN' END, '2026-01-01',
    if(n <= 26, DATE '2026-01-09', NULL), if(n BETWEEN 21 AND 26, DATE '2026-01-09', NULL) FROM range(1, 31) t(n);
INSERT INTO reviews (id, pull_request_id, author_id, state, submitted_at)
  SELECT 'r' || n, 'p' || n, 'lynx', 'APPROVED', '2026-01-08' FROM unnest([1, 21, 22, 23, 24, 25, 26]) t(n);
INSERT INTO reviews (id, pull_request_id, author_id, state, submitted_at, body) VALUES ('r27', 'p27', 'heron', 'COMMENTED', '2026-01-08', 'ACK');
INSERT INTO comments (id, item_id, author_id, created_at, body)
  SELECT concat(who, wait, '-', n), 'p' || n, who, TIMESTAMP '2026-01-02' + to_seconds(wait), body FROM (VALUES
    ('heron', 0, 1, 12, 'Fine.' || chr(10) || 'utACK 1a2b3c'), ('heron', 0, 13, 20, 'Concept ACK'), ('heron', 0, 21, 26, 'LGTM'),
    ('lander', 4, 1, 12, '/approve'), ('lander', 7200, 1, 12, 'Testing'), ('lander', 9000, 1, 12, 'Landed'),
    ('otter', 9005, 1, 20, '/lgtm'), ('heron', 9010, 1, 20, '/lgtm cancel'), ('lynx', 20000, 1, 20, '> /approve')
  ) v(who, wait, low, high, body), range(1, 31) t(n) WHERE n BETWEEN low AND high;
INSERT INTO item_labels SELECT 'p' || n, label FROM (VALUES
    ('Merged', 1, 4), ('merged', 5, 6), ('Merged', 27, 27), ('not merged', 7, 20), ('ready to be merged', 7, 20), ('landed', 7, 8), ('stale', 7, 20)
  ) v(label, low, high), range(1, 31) t(n) WHERE n BETWEEN low AND high;
INSERT INTO events (id, item_id, type, created_at, position, closer_type)
  SELECT 'e' || n, 'p' || n, 'ClosedEvent', '2026-01-09', 1, if(n <= 8 OR n > 20, 'Commit', 'none') FROM range(1, 27) t(n);`

func TestProposeConventionsAndAccountsThatAnswerCommands(t *testing.T) {
	got := proposalFrom(t, landedByBotFacts)
	got.Teams = nil
	want := config.Proposal{
		BotLogins: []config.Proposed{{Name: "lander", Evidence: "answered within a minute on 12 of 12 items, with a median of 4 s; comments: 36"}},
		ApprovalComments: []config.Proposed{
			{Name: usualApprovals[0], Evidence: "said by someone other than the author on 13 pull requests, of which 12 have no approving review"},
		},
		MergedByCommit: "a commit closed 8 of the 20 pull requests that GitHub shows as closed without a merge",
		MergedLabels: []config.Proposed{
			{Name: "Merged", Evidence: "on 6 pull requests that GitHub shows as closed without a merge, and on 1 open ones"},
		},
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestProposeNoConventionFromAFewCases(t *testing.T) {
	got := proposalFrom(t, landedByBotFacts+`
INSERT INTO pull_requests (id, repository_id, number, state, created_at, closed_at, merged_at)
  SELECT 'p' || n, 'app', n, 'MERGED', '2026-01-01', '2026-01-02', '2026-01-02' FROM range(100, 200) t(n);`)
	if len(got.ApprovalComments) > 0 || got.MergedByCommit != "" {
		t.Errorf("proposed %v and %q", got.ApprovalComments, got.MergedByCommit)
	}
}
