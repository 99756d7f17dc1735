package report

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// hr counts hours from Monday 2026-03-02, so that fixtureNow is hr(732).
const fixtureFacts = `
CREATE TEMP MACRO hr(h) AS TIMESTAMP '2026-03-02' + to_minutes((h * 60)::BIGINT);
INSERT INTO repositories (id, name, url, is_archived) SELECT r, 'acme/' || r, 'https://hub.invalid/' || r, r = 'old' FROM unnest(['app', 'lib', 'old']) t(r);
INSERT INTO coverage SELECT id, s, '2025-09-01', hr(731), true FROM repositories, unnest(['pulls', 'issues', 'commits', 'releases']) t(s);
INSERT INTO actors (id, login, kind) SELECT a, a, if(a = 'ci', 'Bot', 'User') FROM unnest(['otter', 'heron', 'lynx', 'ci']) t(a);
INSERT INTO teams (id, org, slug) VALUES ('T', 'acme', 'birds');
INSERT INTO team_members (team_id, actor_id) VALUES ('T', 'heron');
INSERT INTO pull_requests (id, repository_id, number, author_id, state, created_at, updated_at, closed_at, merged_at, additions, deletions, comment_count, is_draft, base_ref, review_decision)
SELECT 'p' || n, repo, n, who, state, born, last, if(state = 'OPEN', NULL, last), if(state = 'MERGED', last, NULL), added, 1, 0, n = 13,
  if(n = 3, 'release', 'main'), if(n = 12, 'CHANGES_REQUESTED', NULL) FROM (VALUES
  (1, 'app', 'otter', 'MERGED', hr(0), hr(52), 10), (2, 'app', 'otter', 'MERGED', hr(10), hr(178), 20),
  (3, 'lib', NULL, 'MERGED', hr(24), hr(26), 30), (4, 'lib', 'heron', 'MERGED', hr(24), hr(34), 100),
  (5, 'lib', 'ci', 'MERGED', hr(24), hr(25), 40), (6, 'app', 'lynx', 'CLOSED', hr(24), hr(30), 1),
  (7, 'app', 'otter', 'MERGED', hr(-240), hr(-238), 5),
  -- Paris leaves summer time on Sunday 2025-10-26.
  (8, 'old', 'lynx', 'MERGED', '2025-10-24 14:00:00', '2025-10-27 09:00:00', 1),
  (9, 'old', 'lynx', 'MERGED', '2025-10-25 12:00:00', '2025-10-25 22:30:00', 1),
  (10, 'old', 'lynx', 'MERGED', '2025-10-25 12:00:00', '2025-10-26 22:30:00', 1),
  (11, 'app', 'otter', 'OPEN', hr(252), hr(540), 1), (12, 'app', 'heron', 'OPEN', hr(660), hr(700), 1),
  (13, 'app', 'lynx', 'OPEN', hr(396), hr(732), 1), (14, 'app', 'lynx', 'OPEN', hr(709), hr(709), 1),
  (15, 'app', 'ci', 'OPEN', hr(252), hr(252), 1), (16, 'old', 'lynx', 'OPEN', hr(252), hr(252), 1)
) v(n, repo, who, state, born, last, added);
INSERT INTO pull_request_commits (pull_request_id, oid, authored_at) VALUES ('p1', 'a', hr(-5)), ('p1', 'b', hr(-1)), ('p2', 'c', hr(11));
INSERT INTO reviews (id, pull_request_id, author_id, state, submitted_at) VALUES
  ('r1', 'p1', 'ci', 'COMMENTED', hr(48.1)), ('r2', 'p1', 'otter', 'COMMENTED', hr(48.5)), ('r3', 'p1', 'heron', 'APPROVED', hr(49)),
  ('r4', 'p2', 'heron', 'DISMISSED', hr(83)), ('r5', 'p2', 'lynx', 'PENDING', NULL), ('r6', 'p3', 'lynx', 'APPROVED', hr(27)),
  ('r7', 'p4', NULL, 'APPROVED', hr(30)), ('r8', 'p11', 'ci', 'APPROVED', hr(253)), ('r9', 'p12', 'lynx', 'CHANGES_REQUESTED', hr(700));
INSERT INTO review_comments (id, pull_request_id, review_id, author_id, created_at) VALUES ('c1', 'p1', 'r3', 'heron', hr(49)), ('c2', 'p2', 'r5', 'lynx', hr(90));
INSERT INTO review_requests (pull_request_id, actor_id) VALUES ('p11', 'lynx');
INSERT INTO comments (id, item_id, author_id, created_at) VALUES ('c3', 'p6', 'heron', hr(25)), ('c4', 'p6', 'lynx', hr(26)),
  ('c5', 'i1', 'ci', '2026-01-10 01:00:00'), ('c6', 'i1', 'otter', '2026-01-10 02:00:00'), ('c7', 'i1', 'heron', '2026-01-10 06:00:00');
INSERT INTO events (id, item_id, type, created_at, position, target_id) SELECT item || n, item, type || 'Event', moment, n, target FROM (VALUES
  ('p1', 1, 'ReadyForReview', hr(48), NULL), ('p2', 1, 'ReviewRequested', hr(82), 'heron'),
  ('p4', 1, 'ConvertToDraft', hr(25), NULL), ('p4', 2, 'ReadyForReview', hr(28), NULL),
  -- i1 has a repeated close and lacks its last one; i2 lacks its reopening.
  ('i1', 1, 'Closed', '2026-01-20', NULL), ('i1', 2, 'Closed', '2026-01-21', NULL), ('i1', 3, 'Reopened', '2026-02-10', NULL),
  ('i2', 1, 'Closed', '2026-02-05', NULL)) v(item, n, type, moment, target);
INSERT INTO issues (id, repository_id, number, author_id, state, issue_type, created_at, updated_at, closed_at) VALUES
  ('i1', 'app', 101, 'otter', 'CLOSED', 'Bug', '2026-01-10', '2026-03-11', '2026-03-11'), ('i2', 'app', 102, NULL, 'OPEN', NULL, '2026-01-10', '2026-03-05', '2026-02-05');
INSERT INTO item_labels VALUES ('p1', 'feature'), ('l1', 'kind/bug'), ('l2', 'bug_report'), ('l3', 'Bugs'), ('l4', 'debug'), ('l5', 'bugfix'), ('l6', 'not-a-bug');
INSERT INTO issues (id, repository_id, number, state, created_at, updated_at) SELECT 'l' || n, 'lib', 200 + n, 'OPEN', hr(n), hr(n) FROM range(1, 7) t(n);
INSERT INTO commits (repository_id, oid, author_id, author_email, committed_at) VALUES ('app', 'a', 'heron', 'otter@example.com', hr(30)),
  ('app', 'b', NULL, 'OTTER@example.com', hr(30)), ('app', 'c', NULL, 'pair@example.com', hr(30)), ('app', 'd', NULL, 'other@example.com', hr(30));
UPDATE commits SET coauthor_emails = [];
INSERT INTO releases (id, repository_id, is_draft, is_prerelease, published_at) VALUES
  ('v1', 'app', false, false, hr(30)), ('v2', 'app', false, true, hr(30)), ('v3', 'app', true, false, hr(30));`

var (
	fixtureNow = time.Date(2026, 4, 1, 12, 0, 0, 0, time.UTC)
	fixture    *warehouse.Warehouse
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "report")
	if err != nil {
		log.Fatal(err)
	}
	ctx, code := context.Background(), 1
	fixture = warehouse.New(warehouse.Options{Path: filepath.Join(dir, "test.duckdb")})
	if err := fixture.Write(ctx, func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(ctx, fixtureFacts); err != nil {
			return err
		}
		return lease.RefreshAllItems(ctx)
	}); err != nil {
		log.Print(err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// warehouseOf gives a test a warehouse of its own, which a script has filled.
func warehouseOf(t *testing.T, facts string) *warehouse.Warehouse {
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
	return w
}

// configured gives a request the fixture's clock and config.
func configured(q Request, edits ...func(*config.Project)) Request {
	q.Now, q.Project = fixtureNow, config.Defaults()
	q.Project.Emails = map[string][]string{"otter": {"otter@example.com", "pair@example.com"}, "lynx": {"pair@example.com"}}
	q.Project.Teams = map[string]config.Team{
		"core":  {Members: []string{"otter", "heron"}, Repos: []string{"acme/app"}},
		"paris": {Members: []string{"lynx"}, Timezone: "Europe/Paris"},
	}
	for _, edit := range edits {
		edit(&q.Project)
	}
	return q
}

func inMarch(q Request) Request {
	q.From, q.To = "2026-03", "2026-03"
	return q
}

func answers(t *testing.T, requests ...Request) []*Result {
	t.Helper()
	results, err := RunAll(t.Context(), fixture, requests...)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// expectation is some columns of a request's first table, with | between the rows.
type expectation struct {
	name          string
	request       Request
	columns, want string
}

// expect answers all from one snapshot, so the first one's AsOf holds for all.
func expect(t *testing.T, cases []expectation, edits ...func(*config.Project)) {
	t.Helper()
	var requests []Request
	for _, c := range cases {
		requests = append(requests, configured(c.request, edits...))
	}
	for i, result := range answers(t, requests...) {
		if got := spelled(result.Sections[0].Table, cases[i].columns); got != cases[i].want {
			t.Errorf("%s: %s\n got %s\nwant %s", cases[i].name, cases[i].columns, got, cases[i].want)
		}
	}
}

func spelled(result *table.Table, columns string) string {
	var rows []string
	for _, row := range result.Rows {
		var cells []string
		for name := range strings.FieldsSeq(columns) {
			cell := row[result.Index(name)]
			if number, ok := metric.Number(cell); ok {
				cell = math.Round(number*1000) / 1000
			} else if cell == nil {
				cell = "-"
			}
			cells = append(cells, fmt.Sprint(cell))
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return strings.Join(rows, " | ")
}
