package report

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// openWork has only open pull requests. ago counts days back from fixtureNow.
const openWork = `
CREATE TEMP MACRO ago(d) AS TIMESTAMP '2026-04-01 12:00:00' - to_hours((d * 24)::BIGINT);
INSERT INTO repositories (id, name, is_archived) SELECT r, 'acme/' || r, false FROM unnest(['wait', 'idle', 'turn', 'queue', 'many', 'said']) t(r);
INSERT INTO coverage SELECT id, s, '2025-01-01', ago(0), true FROM repositories, unnest(['pulls', 'commits']) t(s);
INSERT INTO actors (id, login, kind) SELECT lower(a), a, if(a = 'ci', 'Bot', 'User') FROM unnest(['otter', 'heron', 'lynx', 'Wren', 'ci']) t(a);
INSERT INTO teams (id, org, slug) VALUES ('T', 'acme', 'birds');
INSERT INTO team_members (team_id, actor_id) VALUES ('T', 'wren');
INSERT INTO pull_requests (id, repository_id, number, author_id, state, created_at, updated_at, is_draft, review_decision)
SELECT 'p' || n, repo, n, CASE WHEN n = 32 THEN 'ci' WHEN n IN (35, 36) THEN 'wren' ELSE 'otter' END, 'OPEN', ago(age), ago(0), n IN (3, 34),
  CASE n WHEN 25 THEN 'REVIEW_REQUIRED' WHEN 37 THEN 'APPROVED' END
FROM (VALUES (1, 'wait', 28), (2, 'wait', 28), (3, 'wait', 28), (4, 'wait', 90), (5, 'wait', 89)
  UNION ALL SELECT n, 'idle', 60 FROM range(10, 18) t(n) UNION ALL SELECT n, 'turn', 20 FROM range(20, 26) t(n)
  UNION ALL SELECT n, 'said', 20 FROM range(40, 45) t(n)
  UNION ALL SELECT n, 'queue', 0 FROM range(31, 39) t(n) UNION ALL SELECT n, 'many', if(n < 110, 8, 0) FROM range(100, 200) t(n)) v(n, repo, age);
INSERT INTO events (id, item_id, type, actor_id, created_at, position) SELECT item || '-' || d, item, type || 'Event', who, ago(d), 100 - d FROM (VALUES
  ('p1', 'ReadyForReview', 'otter', 0), ('p2', 'ReadyForReview', 'otter', 20), ('p2', 'ConvertToDraft', 'otter', 10), ('p2', 'ReadyForReview', 'ci', 3),
  ('p3', 'ReadyForReview', 'otter', 5), ('p3', 'ConvertToDraft', 'otter', 4), ('p10', 'Labeled', 'heron', 1), ('p10', 'HeadRefForcePushed', 'ci', 2),
  ('p14', 'HeadRefForcePushed', 'otter', 14), ('p15', 'Reopened', 'otter', 15)) v(item, type, who, d);
INSERT INTO comments (id, item_id, author_id, created_at) VALUES ('c1', 'p10', 'ci', ago(1)), ('c2', 'p11', 'otter', ago(11)), ('c3', 'p16', NULL, ago(16));
INSERT INTO pull_request_commits (pull_request_id, oid, authored_at, committed_at) VALUES ('p12', 'a', ago(50), ago(12)), ('p17', 'b', ago(70), ago(70));
INSERT INTO reviews (id, pull_request_id, author_id, state, submitted_at, body) SELECT item || who || d, item, who, state, ago(d), 'Text' FROM (VALUES
  ('p10', 'ci', 'COMMENTED', 1), ('p13', 'heron', 'COMMENTED', 13),
  ('p20', 'heron', 'CHANGES_REQUESTED', 3), ('p20', 'heron', 'COMMENTED', 2), ('p21', 'heron', 'CHANGES_REQUESTED', 3), ('p21', 'heron', 'APPROVED', 2),
  ('p22', 'heron', 'CHANGES_REQUESTED', 3), ('p22', 'lynx', 'APPROVED', 2), ('p23', 'ci', 'CHANGES_REQUESTED', 3), ('p24', 'heron', 'DISMISSED', 3),
  ('p25', 'heron', 'CHANGES_REQUESTED', 3), ('p35', 'heron', 'CHANGES_REQUESTED', 0), ('p37', 'heron', 'APPROVED', 0)) v(item, who, state, d);
INSERT INTO review_requests (pull_request_id, actor_id) VALUES ('p20', 'lynx'), ('p25', 'lynx'), ('p31', 'wren'), ('p32', 'wren'), ('p34', 'wren'), ('p37', 'wren');
INSERT INTO review_requests (pull_request_id, team_id, team) VALUES ('p33', 'T', 'acme/birds'), ('p36', 'T', 'acme/birds'), ('p38', 'U', 'other/Cats');
-- heron is asked to review 40 and 41 and says ACK, and is asked again on 41. They say it on 42 after requesting changes and on 44 before, and only reply on 43.
INSERT INTO review_requests (pull_request_id, actor_id) VALUES ('p40', 'heron'), ('p41', 'heron');
INSERT INTO events (id, item_id, type, target_id, created_at, position) SELECT item || '-' || d, item, 'ReviewRequestedEvent', 'heron', ago(d), 100 - d
FROM (VALUES ('p40', 9), ('p41', 9), ('p41', 2)) v(item, d);
INSERT INTO comments (id, item_id, author_id, created_at, body) SELECT 'ack' || n, 'p' || n, 'heron', ago(3), 'ACK' FROM unnest([40, 41, 42, 44]) t(n);
INSERT INTO reviews (id, pull_request_id, author_id, state, submitted_at, body, comment_count) VALUES
  ('objection', 'p42', 'heron', 'CHANGES_REQUESTED', ago(5), '', 0), ('second thought', 'p44', 'heron', 'CHANGES_REQUESTED', ago(2), '', 0),
  ('reply', 'p43', 'heron', 'COMMENTED', ago(3), '', 1);
INSERT INTO review_comments (id, pull_request_id, review_id, author_id, created_at, reply_to_id) VALUES ('i', 'p43', 'reply', 'heron', ago(3), 'x');`

func TestAttentionOnOpenWork(t *testing.T) {
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "open.duckdb")})
	err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), openWork); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	})
	if err != nil {
		t.Fatal(err)
	}
	in := func(report, repo string, waitingFor ...string) Request {
		return configured(Request{Report: report, Options: metric.Options{Filters: metric.Filters{"repo": {repo}, "waiting-for": waitingFor}}})
	}
	person, lengths, setInConfig := in("person", "queue"), in("attention", "queue", "otter"), in("signals", "many")
	person.Argument, lengths.WantsQueues, setInConfig.Project.SetSignals = "wren", true, []string{"stale_pull_requests"}
	ownTeam := configured(in("attention", "queue", "night"), func(p *config.Project) { p.Teams["night"] = config.Team{Members: []string{"otter"}} })
	approving := func(p *config.Project) { p.Conventions.ApprovalComments = []string{"ACK"} }

	for _, c := range []expectation{
		{"a reply or a comment is no review", in("attention", "said"), "number reasons waiting_for",
			"40 [unreviewed aging] [heron] | 41 [unreviewed aging] [heron] | 43 [unreviewed aging] [] | 42 [changes_requested aging] [otter] | 44 [changes_requested aging] [otter]"},
		{"an approving comment answers a request", configured(in("attention", "said"), approving), "number reasons waiting_for",
			"43 [unreviewed aging] [] | 44 [changes_requested aging] [otter] | 40 [aging] [otter] | 41 [aging] [heron] | 42 [aging] [otter]"},
		{"and leaves the queue", configured(in("attention", "said", "heron"), approving), "number", "41"},
		{"draft time is no wait, and the abandoned come last", in("attention", "wait"), "number age_days waiting_days priority reasons",
			"5 89 89 244.5 [unreviewed stale aging] | 2 28 3 55 [unreviewed stale] | 3 28 28 35.5 [draft_stale] | 4 90 90 247 [unreviewed stale aging abandoned]"},
		{"only people end idleness", in("attention", "idle"), "number idle_days", "10 60 | 17 60 | 16 16 | 15 15 | 14 14 | 12 12 | 11 11 | 13 13"},
		{"whose turn", in("attention", "turn"), "number reasons waiting_for",
			"23 [unreviewed stale aging] [] | 20 [changes_requested aging] [lynx otter] | 22 [changes_requested aging] [otter] | " +
				"24 [aging] [otter] | 25 [aging] [lynx] | 21 [aging] [otter]"},
		{"a person's queue", in("attention", "queue", "@WREN"), "number", "35 | 31 | 32 | 33 | 37"},
		{"the same in person", person, "number", "35 | 31 | 32 | 33 | 37"},
		{"a team's queue", in("attention", "queue", "birds"), "number", "33 | 36"},
		{"a team that is not synced", in("attention", "queue", "cats"), "number", "38"},
		{"a team from the config", ownTeam, "number", "34 | 37"},
		{"an empty queue", in("attention", "queue", "lynx"), "number", ""},
		{"all queues", lengths, "waiting pull_requests", "Wren 5 | acme/birds 2 | other/Cats 1 | otter 2"},
	} {
		result, err := Run(t.Context(), w, c.request)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		if got := spelled(result.Sections[len(result.Sections)-1].Table, c.columns); got != c.want {
			t.Errorf("%s: %s\n got %s\nwant %s", c.name, c.columns, got, c.want)
		}
	}

	for want, request := range map[string]Request{
		"stale_pull_requests 10 15 40 ok | unreviewed_pull_requests 10 20 50 ok": in("signals", "many"),
		"stale_pull_requests 10 3 8 bad | unreviewed_pull_requests 10 20 50 ok":  setInConfig,
		"stale_pull_requests 8 3 8 bad | unreviewed_pull_requests 7 4 10 warn":   in("signals", "idle"),
	} {
		result, err := Run(t.Context(), w, request)
		if err != nil {
			t.Fatal(err)
		}
		if got := spelled(result.Sections[0].Table, "signal value warn bad grade"); !strings.Contains(got, want) {
			t.Errorf("the signals are %s, without %s", got, want)
		}
	}

	_, err = Run(t.Context(), w, in("attention", "queue", "birdz"))
	if err == nil || !strings.Contains(err.Error(), "birds") {
		t.Errorf("a mistyped queue gives %v", err)
	}
}
