package report

import (
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// d(n) is the start of the nth of March 2026.
const boardFacts = `
CREATE TEMP MACRO d(n) AS TIMESTAMP '2026-02-28' + to_days(n);
INSERT INTO repositories (id, name, url, is_private) VALUES ('app', 'acme/app', 'app', false), ('hid', 'acme/hid', 'hid', true);
INSERT INTO coverage VALUES ('app', 'links', NULL, d(30), true);
INSERT INTO boards (id, owner, number, title, url, is_public, swept_at, gone_at) VALUES
  ('A', 'acme', 1, 'Roadmap', 'a', true, d(30), NULL), ('B', 'acme', 2, 'Ops', 'b', false, d(30), NULL), ('G', 'acme', 3, 'Old', 'g', true, d(4), d(5));
INSERT INTO board_fields (id, board_id, name) VALUES ('F', 'A', 'Status');
INSERT INTO board_options (id, board_id, field_id, name, position) SELECT s, 'A', 'F', s, n FROM unnest(['Todo', 'In Progress', 'QA', '✅ DONE']) WITH ORDINALITY t(s, n);
INSERT INTO issues (id, repository_id, number, state, created_at, updated_at, closed_at, link_count)
SELECT 'i' || n, if(n = 9, 'hid', 'app'), n, if(n IN (2, 8), 'CLOSED', 'OPEN'), d(1), d(12), if(n IN (2, 8), d(11), NULL), 0 FROM range(1, 10) t(n);
INSERT INTO events (id, item_id, type, created_at, position, board_id, previous_status, status)
SELECT uuid(), item, if(entered IS NULL, 'RemovedFromProjectV2Event', 'ProjectV2ItemStatusChangedEvent'), d(n), place, board, was, entered FROM (VALUES
  ('i1', 'A', 6, 1, NULL, 'In Progress'), ('i1', 'A', 9, 2, NULL, NULL),
  ('i2', 'A', 2, 1, 'Todo', 'In Progress'), ('i2', 'A', 2, 2, NULL, 'Todo'), ('i2', 'A', 6, 3, 'In Progress', '✅ DONE'), ('i2', 'B', 4, 4, NULL, 'in review'),
  ('i3', 'A', 2, 1, NULL, 'Todo'), ('i3', 'A', 3, 2, 'QA', 'Todo'), ('i3', 'A', 3, 3, 'Todo', 'QA'),
  ('i4', 'A', 2, 1, NULL, 'Todo'), ('i5', 'G', 2, 1, NULL, 'Done'), ('i6', 'A', 2, 1, NULL, 'Todo'),
  ('i7', 'A', 2, 1, NULL, 'Todo'), ('i7', 'A', 21, 2, NULL, 'QA'), ('i7', 'A', 21, 3, NULL, NULL)) v(item, board, n, place, was, entered);
INSERT INTO cards (id, board_id, item_id, status, status_updated_at, created_at, is_archived) VALUES
  ('c2', 'A', 'i2', '✅ DONE', d(6), d(2), true), ('b2', 'B', 'i2', 'in review', d(4), d(4), false), ('c3', 'A', 'i3', 'In Progress', d(25), d(2), false),
  ('c5', 'G', 'i5', 'Done', d(2), d(2), false), ('c7', 'A', 'i7', 'QA', d(21), d(21), false), ('draft', 'A', NULL, 'Todo', d(3), d(3), false),
  ('c9', 'A', 'i9', NULL, NULL, d(3), false);
INSERT INTO card_changes (card_id, board_id, item_id, change, field, value, changed_at, noticed_at) VALUES
  ('c3', 'A', 'i3', 'field', 'Status', 'QA', d(13), d(15)), ('c4', 'A', 'i4', 'removed', NULL, NULL, d(20), d(20)),
  ('old7', 'A', 'i7', 'added', NULL, NULL, d(2), d(15)), ('old7', 'A', 'i7', 'removed', NULL, NULL, d(30), d(30));
INSERT INTO events (id, item_id, type, created_at, target_id) SELECT uuid(), item, type || 'Event', d(n), target FROM (VALUES
  ('i8', 'Closed', 3, NULL), ('i8', 'Reopened', 5, NULL), ('i8', 'Closed', 11, NULL),
  ('i1', 'BlockedByAdded', 2, 'i3'), ('i1', 'BlockedByAdded', 3, 'i3'), ('i1', 'BlockedByRemoved', 9, 'i3'), ('i1', 'BlockedByAdded', 22, 'i3'),
  ('i3', 'BlockedByRemoved', 4, 'i4'), ('i4', 'BlockedByRemoved', 5, 'i5'), ('i4', 'BlockedByAdded', 5, 'i5'), ('i5', 'BlockedByAdded', 20, 'i6'),
  ('i6', 'Connected', 2, 'i7'), ('i7', 'Disconnected', 3, 'i6')) v(item, type, n, target);
INSERT INTO links VALUES ('i1', 'blocked_by', 'i3', NULL), ('i7', 'blocked_by', 'i9', 'acme/hid#9'),
  ('i1', 'sub_issue', 'i2', NULL), ('i1', 'sub_issue', 'i3', NULL), ('i3', 'sub_issue', 'far', 'zoo/far#1'), ('i8', 'parent', 'i3', NULL);`

func boardWarehouse(t *testing.T) *warehouse.Warehouse {
	t.Helper()
	return warehouseOf(t, boardFacts)
}

func TestSpansAndIntervals(t *testing.T) {
	const (
		spans = `SELECT concat_ws(' ', coalesce(item_id, card_id), board_id, status, category, day(started_at), day(ended_at), evidence) AS line
			FROM status_spans ORDER BY item_id, board_id, started_at, ended_at`
		intervals = `SELECT concat_ws(' ', item_id, target_name, coalesce(day(started_at), 0), day(ended_at), evidence) AS line
			FROM link_intervals WHERE type IN ('blocked_by', 'connected') ORDER BY item_id, type, started_at`
	)
	project := config.Project{Statuses: config.Statuses{InProgress: []string{"qa"}, Boards: map[string]config.Categories{"OPS": {Done: []string{"In Review"}}}}}
	w := boardWarehouse(t).Under(warehouse.Settings{Project: project})
	for query, want := range map[string]string{
		spans: "i1 A In Progress in_progress 6 9 event | i2 A Todo new 2 2 event | i2 A In Progress in_progress 2 6 event | i2 A ✅ DONE done 6 event | " +
			"i2 B in review done 4 event | i3 A Todo new 2 3 event | i3 A QA in_progress 3 3 event | i3 A Todo new 3 13 event | " +
			"i3 A QA in_progress 13 25 observed | i3 A In Progress in_progress 25 observed | i4 A Todo new 2 20 event | i5 G Done done 2 5 event | " +
			"i6 A Todo new 2 15 event | i7 A Todo new 2 21 event | i7 A QA in_progress 21 event | draft A Todo new 3 observed",
		intervals: "i1 acme/app#3 2 9 event | i1 acme/app#3 22 event | i3 acme/app#4 0 4 event | i4 acme/app#5 5 5 event | i5 acme/app#6 20 30 observed | " +
			"i6 acme/app#7 2 3 event | i7 acme/hid#9 0 observed | i7 acme/app#6 2 3 event",
	} {
		if err := w.Read(t.Context(), func(lease *warehouse.Lease) error {
			lines, err := warehouse.Select[string](t.Context(), lease, query)
			if got := strings.Join(lines, " | "); got != want {
				t.Errorf("\n got %s\nwant %s", got, want)
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestBoardsOfOneTitleAreToldApart(t *testing.T) {
	w := boardWarehouse(t)
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(t.Context(), "UPDATE boards SET title = 'roadmap' WHERE id = 'B'")
		return err
	}); err != nil {
		t.Fatal(err)
	}
	for _, rows := range []string{"", "cards"} {
		options := metric.Options{Filters: metric.Filters{"board": {"roadmap (acme/2)"}}, Rows: rows}
		result, err := Run(t.Context(), w, configured(Request{Report: "board", Options: options}))
		if err != nil {
			t.Fatal(err)
		}
		// Its only item is closed, so nothing is in progress.
		for _, section := range result.Sections {
			if got := spelled(section.Table, "board"); section.Name != "wip" && !strings.HasPrefix(got, "roadmap (acme/2)") {
				t.Errorf("the table %q calls the board %q", section.Name, got)
			}
		}
	}
}

func TestBoardTasksAndLinks(t *testing.T) {
	const (
		columns, flow, wip, cards, blocked, trees = 0, 1, 2, 3, 0, 1

		figures = "closed median_dev_hours median_pickup_hours median_resolution_days flow_efficiency reopen_rate stale_in_progress"
	)
	w, seventh := boardWarehouse(t), time.Date(2026, 3, 7, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		request       Request
		section       int
		columns, want string
	}{
		{Request{Report: "board", Options: metric.Options{Filters: metric.Filters{"board": {"roadMAP"}}}}, columns, "status category cards archived median_days p90_days",
			"- - 1 0 - - | Todo new 1 0 13 18.6 | In Progress in_progress 1 0 3.5 3.9 | QA undefined 1 0 12 12 | ✅ DONE done 0 1 - -"},
		{Request{Report: "board", Options: metric.Options{Filters: metric.Filters{"board": {"1"}}, From: "2026-03-05", To: "2026-03-06"}}, flow, "cards", "5 | 1 | 0 | 1 | 5 | 1 | 0 | 0"},
		{Request{Report: "board"}, wip, "board item age_days url", "Roadmap acme/app#3 7.5 app/issues/3"},
		{Request{Report: "board", Options: metric.Options{Filters: metric.Filters{"board": {"acme/1"}}, AsOf: seventh}}, wip, "item age_days", "acme/app#1 1"},
		{inMarch(Request{Report: "tasks"}), 0, figures, "2 216 24 10 0.9 0.5 2"},
		{inMarch(Request{Report: "tasks", Options: metric.Options{Filters: metric.Filters{"board": {"ops"}}}}), 0, figures, "1 168 72 10 0.7 0 0"},
		{inMarch(Request{Report: "tasks", Options: metric.Options{Rows: "stale_in_progress"}}), 0, "number", "6 | 1"},
		{Request{Report: "links"}, blocked, "item blocked_by blocked_days", "acme/app#1 acme/app#3 10.5 | acme/app#7 acme/hid#9 -"},
		{Request{Report: "links"}, trees, "item depth sub_issues progress",
			"acme/app#1 0 4 0.5 | acme/app#2 1 0 - | acme/app#3 1 2 0.5 | acme/app#8 2 0 - | zoo/far#1 2 0 -"},
	} {
		result, err := Run(t.Context(), w, configured(c.request))
		if err != nil {
			t.Errorf("%s: %v", c.request.Report, err)
		} else if got := spelled(result.Sections[c.section].Table, c.columns); got != c.want {
			t.Errorf("%s: %s\n got %s\nwant %s", c.request.Report, c.columns, got, c.want)
		}
	}
	for want, request := range map[string]Request{
		"give --board once": {Report: "tasks", Options: metric.Options{Filters: metric.Filters{"board": {"1", "2"}}}},
	} {
		if _, err := Run(t.Context(), w, configured(request)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	proposal, err := Propose(t.Context(), w)
	if text := proposal.Template("x"); err != nil || !strings.Contains(text, "[QA] have no category") {
		t.Errorf("%v\n%s", err, text)
	}
}
