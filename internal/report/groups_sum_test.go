package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// seededFacts follow fixtureFacts. Each choice is a hash of the seed, the row's number and what is chosen.
const seededFacts = `
CREATE TEMP MACRO roll(n, what, sides) AS (hash(concat(%d, what, n)) %% sides::UBIGINT)::INTEGER;
CREATE TEMP MACRO one_of(n, what, choices) AS choices[1 + roll(n, what, len(choices))];
CREATE TEMP TABLE drawn AS SELECT 1000 + n AS n, one_of(n, 'repo', ['app', 'lib']) AS repo,
  one_of(n, 'who', ['otter', 'heron', 'lynx', 'ci', NULL]) AS who, one_of(n, 'peer', ['otter', 'heron', 'lynx', 'ci', NULL]) AS peer,
  hr(roll(n, 'born', 1200) - 600) AS born, if(roll(n, 'open', 4) > 0, born + to_hours(1 + roll(n, 'took', 100)), NULL) AS ended,
  one_of(n, 'milestone', ['one', 'two', '', NULL]) AS milestone, one_of(n, 'branch', ['main', 'next', NULL]) AS branch FROM range(80) t(n);
INSERT INTO pull_requests (id, repository_id, number, author_id, state, created_at, updated_at, closed_at, merged_at, additions, deletions, base_ref, milestone)
SELECT 'p' || n, repo, n, who, if(ended IS NULL, 'OPEN', 'MERGED'), born, born, ended, ended, one_of(n, 'size', [1, 20, 300, 2000, NULL]), 1, branch, milestone FROM drawn;
INSERT INTO issues (id, repository_id, number, author_id, state, issue_type, created_at, updated_at, closed_at, milestone)
SELECT 'i' || n, repo, 1000 + n, peer, if(ended IS NULL, 'OPEN', 'CLOSED'), one_of(n, 'type', ['Bug', 'Task', NULL]), born, born, ended, milestone FROM drawn;
INSERT INTO reviews (id, pull_request_id, author_id, state, submitted_at) SELECT 'r' || n, 'p' || n, peer, 'APPROVED', born + to_minutes(30) FROM drawn;
INSERT INTO item_labels SELECT kind || n, label FROM drawn, unnest(['p', 'i']) k(kind), unnest(['feature', 'debug']) l(label) WHERE roll(n, kind || label, 3) = 0;
INSERT INTO item_assignees (item_id, actor_id)
SELECT kind || n, login FROM drawn, unnest(['p', 'i']) k(kind), unnest(['otter', 'lynx']) l(login) WHERE roll(n, kind || login, 3) = 0;
INSERT INTO commits (repository_id, oid, author_id, committed_at) SELECT repo, n, who, born FROM drawn;
INSERT INTO releases (id, repository_id, author_id, is_draft, is_prerelease, published_at) SELECT 'v' || n, repo, who, false, false, born FROM drawn;
INSERT INTO coverage SELECT id, 'ci', '2025-09-01', hr(731), true FROM repositories;
INSERT INTO workflow_runs (id, number, url, repository_id, workflow, event, branch, is_from_fork, attempt, conclusion, created_at)
SELECT n, n, n, repo, one_of(n, 'workflow', ['CI', 'Docs']), one_of(n, 'event', ['push', 'schedule']), branch, false, 1,
  one_of(n, 'outcome', ['SUCCESS', 'FAILURE', 'CANCELLED']), born FROM drawn;`

func seededWarehouse(t *testing.T, seed int) *warehouse.Warehouse {
	t.Helper()
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "seeded.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), fixtureFacts+fmt.Sprintf(seededFacts, seed)); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	}); err != nil {
		t.Fatal(err)
	}
	return w
}

// addsUp is false of what counts different things, and of people, whom --per repo counts in each repository.
func addsUp(m *metric.Measure) bool {
	isCount := slices.Contains([]metric.Aggregate{metric.Count, metric.Sum, metric.Running}, m.Aggregate) && m.WhenEmpty() == int64(0)
	return isCount && m.Model() != metric.Newcomers && m.Model() != metric.QuietRegulars
}

func sumOf(result *Result, measure string) (sum float64) {
	for _, row := range result.Sections[0].Table.Records() {
		value, _ := metric.Number(row.Get(measure))
		sum += value
	}
	return sum
}

// splitsOf gives each dimension in which a row of the report has one group, and then the first and the last of them together.
func splitsOf(r *Report) []string {
	names := slices.DeleteFunc(r.Allowed(metric.Find("per")), func(name string) bool {
		return metric.Find(name).Dimension.Overlaps() || name == "job" // that one counts jobs in place of runs
	})
	if len(names) > 1 {
		names = append(names, names[0]+","+names[len(names)-1])
	}
	return names
}

func TestGroupsSumToTheWhole(t *testing.T) {
	const seed = 17
	w, hasCounted := seededWarehouse(t, seed), map[string]bool{}
	withCategories := func(p *config.Project) {
		p.Categories = config.CategoryRules{{Name: "new", Labels: []string{"feature"}}, {Name: "fixes", Types: []string{"Bug"}}}
	}
	for _, r := range slices.DeleteFunc(Reports(), func(r *Report) bool { return r.list != nil }) {
		var requests []Request
		for _, per := range append([]string{""}, splitsOf(r)...) {
			options := metric.Options{Per: per, By: "all", Totals: per != "" && r.Takes(metric.Find("totals")) && len(requests)%2 == 0}
			requests = append(requests, configured(inMarch(Request{Report: r.Name, Options: options}), withCategories))
		}
		results, err := RunAll(t.Context(), w, requests...)
		if err != nil {
			t.Fatalf("%s: %v", r.Name, err)
		}
		for _, m := range slices.DeleteFunc(slices.Clone(r.Measures), func(m *metric.Measure) bool { return !addsUp(m) }) {
			whole := sumOf(results[0], m.Name)
			for i, result := range results {
				if parts := sumOf(result, m.Name); parts != whole {
					t.Errorf("%s: %s is %v, but adds up to %v", result.Heading, m.Name, whole, parts)
				}
				hasCounted[requests[i].Per] = hasCounted[requests[i].Per] || whole > 0
			}
		}
	}
	for per, isTested := range hasCounted {
		if !isTested && !strings.Contains(per, ",") {
			t.Errorf("the seeded history has nothing to split --per %s", per)
		}
	}
}

func TestNoneSelectsTheNullGroup(t *testing.T) {
	w := seededWarehouse(t, 18)
	names := []string{"team", "label", "assignee", "author", "size", "base", "milestone"}
	var requests []Request
	for _, name := range names {
		for _, options := range []metric.Options{{Per: name}, {Filters: metric.Filters{name: {metric.None}}}} {
			requests = append(requests, configured(inMarch(Request{Report: "throughput", Options: options, Measures: []string{"opened"}})))
		}
	}
	results, err := RunAll(t.Context(), w, requests...)
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range names {
		groups, selected := results[2*i].Sections[0].Table.Records(), sumOf(results[2*i+1], "opened")
		last := groups[len(groups)-1]
		if rest, _ := metric.Number(last.Get("opened")); last.Get(name) != nil || rest != selected {
			t.Errorf("--per %s ends with %v in %v, and (none) selects %v", name, rest, last.Get(name), selected)
		}
	}
}
