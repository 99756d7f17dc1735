package report

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Days are those of March 2026. Issues 1 and 2 closed on the 11th, and 2 had been closed from the 4th to the 6th. 3 and 4 are open.
const labelledFacts = `
CREATE TEMP MACRO march(n) AS make_timestamp(2026, 3, n, 0, 0, 0);
INSERT INTO repositories (id, name, url) VALUES ('app', 'acme/app', 'https://hub.invalid/app');
INSERT INTO actors (id, login, kind) SELECT a, a, 'User' FROM unnest(['otter', 'heron', 'lynx']) t(a);
INSERT INTO issues (id, repository_id, number, author_id, state, created_at, updated_at, closed_at)
  SELECT 'i' || n, 'app', n, if(n = 2, 'lynx', 'otter'), if(n < 3, 'CLOSED', 'OPEN'), march(1), march(12), if(n < 3, march(11), NULL) FROM range(1, 5) t(n);
INSERT INTO events (id, item_id, type, label, created_at, position)
  SELECT uuid(), item, type || 'Event', label, march(day), day FROM (VALUES
  ('i1', 'Labeled', 'wait', 1), ('i1', 'Labeled', 'WAIT', 2), ('i1', 'Unlabeled', 'Wait', 3), ('i1', 'Labeled', 'WAIT', 7),
  ('i1', 'Labeled', 'late', 11), ('i1', 'Labeled', 'deleted', 10),
  ('i2', 'Labeled', 'wait', 2), ('i2', 'Closed', NULL, 4), ('i2', 'Reopened', NULL, 6), ('i2', 'Closed', NULL, 11), ('i2', 'Unlabeled', 'wait', 12),
  ('i3', 'Labeled', 'wait', 5), ('i3', 'Labeled', 'deleted', 5), ('i4', 'Unlabeled', 'never added', 5)) t(item, type, label, day);
INSERT INTO item_labels VALUES ('i1', 'wait'), ('i1', 'late'), ('i3', 'wait'), ('i4', 'wait'), ('i4', 'silent');`

func TestLabelStays(t *testing.T) {
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "test.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), labelledFacts); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	}); err != nil {
		t.Fatal(err)
	}
	march := func(day int) time.Time { return time.Date(2026, time.March, day, 0, 0, 0, 0, time.UTC) }
	ask := func(report string, options metric.Options) Request {
		request := configured(Request{Report: report, Options: options})
		request.Now, request.AsOf = march(20), options.AsOf
		return request
	}
	wait := metric.Filters{"label": {"WAIT"}}
	had := func(label string) Request {
		return ask("issues", metric.Options{Rows: "opened", Filters: metric.Filters{"had-label": {label}}})
	}
	hadBy := func(day int, labels ...string) Request {
		return ask("issues", metric.Options{Rows: "opened", AsOf: march(day), Filters: metric.Filters{"had-label": labels}})
	}
	for _, c := range []expectation{
		{"counts", ask("labels", metric.Options{}), "label stays removed open_items unsure_stays undated_items",
			"wait 3 1 2 0 1 | deleted 1 0 0 1 0 | silent 0 0 1 0 1"},
		{"times", ask("labels", metric.Options{Filters: wait}), "median_days p90_days median_open_days", "4 8 15"},
		{"stays", ask("labels", metric.Options{Filters: wait, Rows: "stays"}), "number ended_by stay_days", "1 close 4 | 2 close 9 | 1 removal 2"},
		{"open items", ask("labels", metric.Options{Filters: wait, Rows: "open_items"}), "number", "3 | 4"},
		{"a past range", ask("labels", metric.Options{Filters: wait, From: "2026-03-01", To: "2026-03-03"}), "stays open_items", "1 2"},
		{"before a reopening", ask("labels", metric.Options{Filters: wait, AsOf: march(5)}), "stays median_days open_items", "2 2 2"},
		{"a deleted label's row", ask("labels", metric.Options{Filters: metric.Filters{"label": {"deleted"}}}), "label stays", "deleted 1"},
		{"the author's team", ask("labels", metric.Options{Filters: metric.Filters{"team": {"paris"}}}), "label median_days", "wait 9"},
		{"other labels of the items", ask("labels", metric.Options{Filters: metric.Filters{"had-label": {"late"}}}), "label stays", "wait 2 | deleted 1"},
		{"had or has", had("Wait"), "number", "1 | 2 | 3 | 4"},
		{"had a deleted label", had("deleted"), "number", "1 | 3"},
		{"only its removal is known", had("never added"), "number", "4"},
		{"not added yet", hadBy(4, "wait"), "number", "1 | 2 | 4"},
		{"added at that moment", hadBy(5, "deleted"), "number", "3"},
		{"removed later", hadBy(4, "never added"), "number", "4"},
		{"one of two had come", hadBy(4, "late", "wait"), "number", "1 | 2 | 4"},
	} {
		result, err := Run(t.Context(), w, c.request)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := spelled(result.Sections[0].Table, c.columns); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
	if _, err := Run(t.Context(), w, had("deletd")); err == nil || !strings.Contains(err.Error(), "deleted") {
		t.Errorf("a mistyped label gives %v", err)
	}
	result, err := Run(t.Context(), w, ask("labels", metric.Options{Filters: wait, From: "2026-02", By: "month"}))
	if err != nil {
		t.Fatal(err)
	}
	if months := result.Sections[0].Table.Records(); months[0].Get("open_items") != nil || months[1].Get("open_items") != int64(2) {
		t.Errorf("the open items by month are %v", months)
	}
	if note := result.Sections[0].Note; !strings.Contains(note, "1 (--rows=undated_items)") {
		t.Errorf("the note is %q", note)
	}
}
