package catalog

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/usage"
)

const threeAndOneGone = `
INSERT INTO scout.repositories (id, name, stars, potential_score, primary_language, topics, is_fork, is_archived, is_private, age_tier, created_at, scraped_at, gone_at) VALUES
	('a', 'o/a_x', 10, 90, 'Go', ['CLI'], false, true, false, 'Emerging', ago(0.5), ago(9), NULL), ('b', 'o/b', 20, 50, 'Go', [], true, false, true, 'Growing', ago(200), ago(5), NULL),
	('c', 'o/c', 30, NULL, 'Rust', [], false, true, false, NULL, ago(900), ago(1), NULL), ('d', 'o/d', 40, 99, 'C', [], false, false, false, NULL, ago(1), ago(1), ago(1));
INSERT INTO scout.sightings (repository_id, query) VALUES ('b', 'topic:llm');
INSERT INTO scout.readmes VALUES ('a', 'text');
INSERT INTO scout.done_slices (crawl, search) VALUES ('q', 'q');
INSERT INTO scout.repo_snapshots (repository_id, taken_at) VALUES ('a', ago(1)), ('b', ago(1)), ('orphan', ago(1))`

type values = map[string][]string

func TestFilters(t *testing.T) {
	w := filled(t, threeAndOneGone)
	for _, c := range []struct {
		filter Filter
		want   string
	}{
		{Filter{}, "[[[a] [b] [c]] 3]"},
		{Filter{IncludeGone: true, Sort: "stars", Limit: 2, Offset: 1}, "[[[c] [b]] 4]"},
		{Filter{Sort: "name", Reverse: true, PublicOnly: true}, "[[[c] [a]] 2]"},
		{Filter{Texts: values{"name": {"_"}, "topic": {"cli"}}}, "[[[a]] 1]"},
		{Filter{Texts: values{"name": {"' OR true --"}}}, "[[] 0]"},
		{Filter{Texts: values{"query": {"LLM"}, "language": {"go"}}}, "[[[b]] 1]"},
		{Filter{Ranges: values{"stars": {">10", "<=10"}}}, "[[] 0]"},
		{Filter{Texts: values{"language": {"go", "cobol"}, "query": {"LLM", "none"}}}, "[[[b]] 1]"},
		{Filter{IsFork: new(false), IsArchived: new(true)}, "[[[a] [c]] 2]"},
		{Filter{Tiers: []string{"Emerging", "growing"}}, "[[[a] [b]] 2]"},
		{Filter{Ranges: values{"stars": {">10"}, "score": {"*..50"}}}, "[[[b]] 1]"},
		{Filter{Ranges: values{"created": {"2026-01-01..2026-05-31"}}}, "[[[a]] 1]"},
	} {
		page, err := Search(t.Context(), w, c.filter)
		must(t, err)
		same(t, []any{page.Table.Pick(0).Rows, page.Total}, c.want)
	}
	for _, f := range []Filter{{Sort: "id; --"}, {Limit: -1}, {Tiers: []string{"old"}}, {Ranges: values{"stars": {"many"}}}, {Ranges: values{"id": {"1"}}}} {
		if _, err := Search(t.Context(), w, f); !usage.Is(err) {
			t.Errorf("%+v gave %v", f, err)
		}
	}
}

func TestClean(t *testing.T) {
	w := filled(t, threeAndOneGone)
	for want, cleaning := range map[string]Cleaning{"1": {Before: []time.Time{now.Add(-5 * 24 * time.Hour), now}}, "2": {ScoreBelow: []float64{90, 101}}, "0": {Forks: true, Archived: true}, "4": {All: true}} {
		removals, err := Preview(t.Context(), w, cleaning)
		must(t, err)
		same(t, removals[len(removals)-1].Rows, want)
	}
	removals, err := Clean(t.Context(), w, Cleaning{Archived: true, Languages: []string{"GO"}, OrphanSnapshots: true}, nil)
	must(t, err)
	same(t, removals, "[{scout.repo_snapshots 2} {scout.readmes 1} {scout.sightings 0} {scout.done_slices 1} {scout.repositories 1}]")
	holds(t, w, "SELECT list(id ORDER BY id), (SELECT list(repository_id) FROM scout.repo_snapshots) FROM scout.repositories", "[[[b c d] [b]]]")
}

func TestStats(t *testing.T) {
	s, err := Stats(t.Context(), filled(t, threeAndOneGone), Filter{Texts: values{"language": {"go"}}, Moment: Moment{Now: now}})
	must(t, err)
	same(t, s.Repositories, "2")
	same(t, s.Languages.Rows, "[[Go 2 30 70]]")
	same(t, s.Topics.Rows, "[[CLI 1 1 0 0 90]]")
	same(t, s.Scores.Rows[8:], "[[80 90 0] [90 100 1]]")
}

func TestExportWritesOneJSONArray(t *testing.T) {
	path := filepath.Join(t.TempDir(), "found.json")
	rows, err := Export(t.Context(), filled(t, threeAndOneGone), Filter{Texts: values{"language": {"go"}}}, path)
	must(t, err)
	text, err := os.ReadFile(path)
	must(t, err)
	var found []struct{ Name string }
	must(t, json.Unmarshal(text, &found))
	same(t, rows, "2")
	same(t, found, "[{o/a_x} {o/b}]")
}
