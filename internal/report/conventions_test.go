package report

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// All are otter's, opened at hour 0 and closed at hour 20, but for 1, which was merged at hour 40.
const conventionFacts = `
CREATE TEMP MACRO hr(h) AS TIMESTAMP '2026-03-02' + to_hours(h);
INSERT INTO repositories (id, name, url, is_archived) VALUES ('app', 'acme/app', 'https://hub.invalid/app', false);
INSERT INTO coverage VALUES ('app', 'pulls', '2025-09-01', hr(731), true);
INSERT INTO actors (id, login, kind) SELECT a, a, if(a = 'ci', 'Bot', 'User') FROM unnest(['otter', 'heron', 'lynx', 'vole', 'ci']) t(a);
INSERT INTO pull_requests (id, repository_id, number, author_id, state, created_at, updated_at, closed_at, merged_at, is_draft)
SELECT 'p' || n, 'app', n, 'otter', if(n = 1, 'MERGED', 'CLOSED'), hr(0), hr(40), hr(if(n = 1, 40, 20)), if(n = 1, hr(40), NULL), false FROM range(1, 6) t(n);
INSERT INTO item_labels VALUES ('p3', 'Merged');
INSERT INTO events (id, item_id, type, created_at, position, target_id, closer_type)
SELECT item || h, item, type || 'Event', hr(h), h, target, closer FROM (VALUES
  ('p1', 1, 'ReviewRequested', 'heron', NULL), ('p1', 4, 'ReadyForReview', NULL, NULL),
  ('p1', 6, 'ConvertToDraft', NULL, NULL), ('p1', 8, 'ReadyForReview', NULL, NULL),
  ('p2', 1, 'ReviewRequested', 'heron', NULL), ('p2', 7, 'ReviewRequested', 'heron', NULL), ('p2', 20, 'Closed', NULL, 'Commit'),
  ('p3', 20, 'Closed', NULL, 'none'), ('p5', 20, 'Closed', NULL, NULL),
  ('p4', 5, 'Closed', NULL, 'Commit'), ('p4', 6, 'Reopened', NULL, NULL), ('p4', 20, 'Closed', NULL, 'none')) v(item, h, type, target, closer);
INSERT INTO reviews (id, pull_request_id, author_id, state, submitted_at, body, comment_count) VALUES
  ('reply', 'p1', 'heron', 'COMMENTED', hr(5), '', 1), ('mixed', 'p1', 'heron', 'COMMENTED', hr(10), '', 2),
  ('only', 'p1', 'vole', 'COMMENTED', hr(11), '', 1), ('worded', 'p1', 'lynx', 'COMMENTED', hr(12), 'ACK', 1),
  ('again', 'p2', 'heron', 'COMMENTED', hr(9), 'A nit', 0), ('late', 'p3', 'lynx', 'APPROVED', hr(21), '', 0);
INSERT INTO review_comments (id, pull_request_id, review_id, author_id, created_at, reply_to_id) VALUES
  ('i1', 'p1', 'reply', 'heron', hr(5), 'x'), ('i2', 'p1', 'mixed', 'heron', hr(10), 'x'), ('i3', 'p1', 'mixed', 'heron', hr(10), NULL),
  ('i4', 'p1', 'only', 'vole', hr(11), 'x'), ('i5', 'p1', 'worded', 'lynx', hr(12), 'x');
INSERT INTO comments (id, item_id, author_id, created_at, body) VALUES
  ('quoted', 'p2', 'vole', hr(1), e'Hm\r\n > ACK\r\nNACK, ack, no /lgtm'), ('own', 'p2', 'otter', hr(2), 'ACK'), ('bot', 'p2', 'ci', hr(2), 'ACK'),
  ('lgtm', 'p2', 'heron', hr(4), e'> Ready?\r\nYes\r\n/lgtm\r\nThanks'), ('after', 'p3', 'vole', hr(22), 'it''s good');`

func TestRepliesDraftsAndConventions(t *testing.T) {
	ctx := t.Context()
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "test.duckdb")})
	conventions := config.Conventions{
		ApprovalComments: []string{`\b(?<word>ACK)\b`, `^/lgtm$`, `(?i)\QIT'S good`}, MergedByCommit: true, MergedLabels: []string{"MERGED"},
	}
	if err := w.Write(ctx, func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(ctx, conventionFacts); err != nil {
			return err
		}
		if err := lease.StoreSettings(ctx, config.Project{Conventions: conventions}); err != nil {
			return err
		}
		return lease.RefreshAllItems(ctx)
	}); err != nil {
		t.Fatal(err)
	}
	const (
		flowColumns   = "merged reviewed reviewers median_first_review_hours median_approval_wait_hours median_merge_hours median_reviewed_merge_hours"
		reviewColumns = "reviewer reviews approvals comments review_comments pull_requests median_response_hours"
	)
	for _, c := range []struct {
		conventions                 config.Conventions
		report, rows, columns, want string
	}{
		{config.Conventions{}, "throughput", "", "merged closed median_reviews", "1 5 2"},
		{config.Conventions{}, "flow", "", flowColumns, "1 1 2 4 - 40 40"},
		{config.Conventions{}, "reviews", "", reviewColumns, "heron 2 0 1 3 2 6 | lynx 2 1 0 1 2 - | vole 0 0 2 1 0 -"},
		{conventions, "throughput", "", "merged closed median_reviews", "3 5 2"},
		{conventions, "flow", "", flowColumns, "3 2 2 4 22 20 30"},
		{conventions, "reviews", "", reviewColumns, "heron 3 1 0 3 2 3 | lynx 2 2 0 1 2 - | vole 1 1 1 1 1 -"},
		{conventions, "reviews", "median_response_hours", "number state response_hours", "1 COMMENTED 4 | 2 COMMENTED 2 | 2 APPROVED 3"},
	} {
		request := inMarch(Request{Report: c.report, Options: metric.Options{Rows: c.rows}})
		result, err := Run(ctx, w, configured(request, func(p *config.Project) { p.Conventions = c.conventions }))
		if err != nil {
			t.Fatal(err)
		}
		if got := spelled(result.Sections[0].Table, c.columns); got != c.want {
			t.Errorf("%s under %v: %s\n got %s\nwant %s", c.report, c.conventions, c.columns, got, c.want)
		}
		shouldWarn := c.conventions.MergedByCommit && c.report != "reviews"
		if strings.Contains(result.Notice, "whether a commit closed 1 of") != shouldWarn {
			t.Errorf("%s under %v has the notice %q", c.report, c.conventions, result.Notice)
		}
	}

	// With no settings of its own, this reads as another client would.
	if err := w.Read(ctx, func(lease *warehouse.Lease) error {
		credits, err := lease.Table(ctx, "SELECT login, kind, list_sort(list(item_id)) AS items FROM contributions GROUP BY ALL ORDER BY ALL")
		const want = "heron review [p1 p2] | lynx review [p1 p3] | otter merged_pr [p1 p2 p3] | vole review [p1 p3]"
		if err == nil && spelled(credits, "login kind items") != want {
			t.Errorf("the ledger credits %s, want %s", spelled(credits, "login kind items"), want)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
}
