package report

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const categorizedFacts = `
INSERT INTO repositories (id, name) VALUES ('app', 'acme/app'), ('lib', 'acme/lib');
INSERT INTO pull_requests (id, repository_id, number, title, state, created_at)
  SELECT 'p' || n, if(n = 12, 'lib', 'app'), n, title, 'OPEN', '2026-03-03' FROM (VALUES
  (1, 'by its label'), (2, 'CHORE: by its title'), (3, 'by its path'), (4, 'chore: the earlier rule wins'), (5, 'closes a bug'),
  (6, 'chore: its own match wins'), (7, 'closes two'), (8, 'no chore, and only near docs'), (9, '[it''s] 100%'), (10, 'linked from the issue'),
  (11, '[it''s] 100%'), (12, NULL)) v(n, title);
INSERT INTO issues (id, repository_id, number, title, issue_type, state, created_at) SELECT 'i' || n, 'app', 100 + n, title, type, 'OPEN', '2026-03-03'
  FROM (VALUES (1, 'a', 'Bug'), (2, 'chore: b', NULL), (3, 'c', 'Task')) v(n, title, type);
INSERT INTO item_labels VALUES ('p1', 'BUG'), ('p4', 'bug'), ('p8', 'debug');
INSERT INTO pull_request_files (pull_request_id, path) VALUES ('p3', 'a.go'), ('p3', 'docs/a.md'), ('p8', 'docs2/a.md'), ('p11', 'docs/b.md');
INSERT INTO file_listings (pull_request_id) SELECT id FROM pull_requests WHERE repository_id = 'app';
INSERT INTO links (item_id, type, target_id) VALUES ('p5', 'closes', 'i1'), ('p6', 'closes', 'i1'), ('p7', 'closes', 'i2'), ('p7', 'closes', 'i1'),
  ('p7', 'closes', 'i3'), ('p8', 'connected', 'i1'), ('p8', 'closes', 'unstored'), ('i2', 'closed_by', 'p10');`

func TestCategories(t *testing.T) {
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "test.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), categorizedFacts); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	}); err != nil {
		t.Fatal(err)
	}
	ask := func(report string, options metric.Options) Request {
		options.By = "all"
		return configured(Request{Report: report, Options: options}, func(p *config.Project) {
			p.Categories = config.CategoryRules{
				{Name: "fixes", Labels: []string{"Bug"}, Types: []string{"bug"}},
				{Name: "upkeep", Titles: []string{"chore*"}, Paths: []string{"docs"}},
				{Name: "Otter's", Titles: []string{"[it's] ???%"}},
				{Name: "secret", Labels: []string{"debugg"}, Types: []string{"Epic"}},
			}
		})
	}
	in := func(report, category string) Request {
		return ask(report, metric.Options{Rows: "opened", Sort: "number:asc", Filters: metric.Filters{"category": {category}}})
	}
	run := func(request Request) *Result {
		t.Helper()
		result, err := Run(t.Context(), w, request)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	for _, c := range []expectation{
		{"label, order and closed issues", in("throughput", "FIXES"), "number", "1 | 4 | 5 | 7"},
		{"title and path", in("throughput", "upkeep"), "number", "2 | 3 | 6 | 10 | 11"},
		{"signs are plain text", in("throughput", "otter's"), "number", "9"},
		{"no match", in("throughput", metric.Nobody), "number", "8 | 12"},
		{"an empty category", in("throughput", "secret"), "number", ""},
		{"an issue's type", in("issues", "fixes"), "number", "101"},
		{"an issue's title", in("issues", "upkeep"), "number", "102"},
		{"groups", ask("throughput", metric.Options{Per: "category", Sort: "opened", Filters: metric.Filters{"category": {"fixes", "upkeep"}}}),
			"category opened", "upkeep 5 | fixes 4"},
	} {
		if got := spelled(run(c.request).Sections[0].Table, c.columns); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}

	per := ask("throughput", metric.Options{Per: "category"})
	public, unconfigured := per, per
	public.OmitsConfigNotes, unconfigured.Project.Categories = true, nil
	for _, c := range []struct {
		request     Request
		says, omits string
	}{
		{per, "files of 1 of the pull requests are not read", `"fixes"`},
		{per, `category label "debugg" matches nothing (did you mean "debug"?)`, `"upkeep"`},
		{in("issues", "fixes"), `category type "Epic" matches nothing`, "--with files"},
		{ask("throughput", metric.Options{Per: "category", Filters: metric.Filters{"repo": {"app"}}}), `category "secret" matches nothing`, "are not read"},
		{public, "--with files", "matches nothing"},
		{unconfigured, "hubtally init", "matches nothing"},
		{ask("throughput", metric.Options{}), "", "categor"},
	} {
		if notes := strings.Join(run(c.request).Notes, "\n"); !strings.Contains(notes, c.says) || strings.Contains(notes, c.omits) {
			t.Errorf("want %q and not %q in:\n%s", c.says, c.omits, notes)
		}
	}

	mistyped := in("throughput", "secrat")
	if _, err := Run(t.Context(), w, mistyped); err == nil || !strings.Contains(err.Error(), "secret") {
		t.Errorf("a mistyped category gives %v", err)
	}
	mistyped.OmitsConfigNotes = true
	if _, err := Run(t.Context(), w, mistyped); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("a public reader is told %v", err)
	}
}

func TestProposeCategories(t *testing.T) {
	got := proposalFrom(t, `
INSERT INTO pull_requests (id, repository_id, number, title) SELECT title, 'app', 1, title FROM unnest(
  ['fix: a', 'Fix(api): b', 'fix!: c', 'fixture: d', 'docs: too', 'docs: few', 'wallet: a', 'wallet: b', 'wallet: c']) t(title);
INSERT INTO issues (id, repository_id, number, issue_type) VALUES ('I1', 'app', 2, 'Feature'), ('I2', 'app', 3, 'Epic');
INSERT INTO item_labels VALUES ('fix: a', 'kind/bug'), ('I1', '✨ enhancement'), ('I2', 'not-a-bug'), ('I2', 'needs tests'), ('I2', 'CI failed');`)
	want := []config.ProposedCategory{
		{Name: "fixes", Evidence: "items that match: 3", Labels: []string{"kind/bug"}, Titles: []string{"fix!:*", "fix(*", "fix:*"}},
		{Name: "features", Evidence: "items that match: 1", Labels: []string{"✨ enhancement"}, Types: []string{"Feature"}},
	}
	if diff := cmp.Diff(want, got.Categories, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}
