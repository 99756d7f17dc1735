package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// madeUp is a pull request of a seeded history. Its first groups are a repo of 3, a label of 5 and a size of 4.
type madeUp struct {
	isLatest bool
	hours    float64
	groups   []int
}

func explainSeeded(seed uint64, how metric.Aggregate, plant func(*madeUp, *rand.Rand)) *Explanation {
	dimensions, sizes := []string{"repo", "label", "size", "team", "milestone"}, []int{3, 5, 4, 8, 20}
	random, pulls := rand.New(rand.NewPCG(seed, 0)), make([]madeUp, 400)
	for i := range pulls {
		p := &pulls[i]
		for _, size := range sizes {
			p.groups = append(p.groups, random.IntN(size))
		}
		p.isLatest, p.hours = random.IntN(2) == 0, 10*math.Exp(0.7*random.NormFloat64())
		plant(p, random)
		p.hours *= 1 + float64(p.groups[2])/3 // large ones are always slower, which explains no change
	}
	slices.SortFunc(pulls, func(a, b madeUp) int { return orderOf(a.hours, b.hours, "asc") })
	items := &metric.Items{Measure: &metric.Measure{Name: "hours", Aggregate: how}}
	for at, p := range pulls {
		items.All = append(items.All, metric.Item{IsLatest: p.isLatest, Batch: at, Value: p.hours})
	}
	for d, size := range sizes {
		groups := make([]metric.ItemGroup, size)
		for at, p := range pulls {
			g := &groups[p.groups[d]]
			g.Dimension, g.Name, g.Members = dimensions[d], fmt.Sprint(p.groups[d]), append(g.Members, at)
		}
		items.Groups = append(items.Groups, groups...)
	}
	e := &Explanation{Comparison: Comparison{Measure: items.Measure}}
	e.analyze(items)
	return e
}

func TestExplainFindsWhatWasPlantedAndNothingElse(t *testing.T) {
	slowing := func(dimension int) func(*madeUp, *rand.Rand) {
		return func(p *madeUp, _ *rand.Rand) {
			if p.isLatest && p.groups[dimension] == 1 {
				p.hours *= 4
			}
		}
	}
	for _, c := range []struct {
		name, want string
		plant      func(*madeUp, *rand.Rand)
	}{
		{"a repository slows", "repo 1 changed", slowing(0)},
		{"a label slows", "label 1 changed", slowing(1)},
		{"slow work grows", "label 1 grew", func(p *madeUp, random *rand.Rand) {
			if p.groups[1] == 1 && !p.isLatest && random.IntN(4) > 0 {
				p.groups[1] = 0
			}
			if p.isLatest && random.IntN(4) == 0 {
				p.groups[1] = 1
			}
			if p.groups[1] == 1 {
				p.hours *= 5
			}
		}},
		{"nothing happens", "", func(*madeUp, *rand.Rand) {}},
		{"everything slows", "", func(p *madeUp, _ *rand.Rand) {
			if p.isLatest {
				p.hours *= 2
			}
		}},
	} {
		for _, how := range []metric.Aggregate{metric.Median, metric.P90, metric.Mean} {
			var wrong []string
			for seed := range uint64(20) {
				got := ""
				if e := explainSeeded(seed, how, c.plant); len(e.Factors) > 0 && e.Factors[0].StandsOut {
					got = e.Factors[0].inWords() + " " + e.Factors[0].How
				}
				if !strings.HasPrefix(got, c.want) || (c.want == "" && got != "") {
					wrong = append(wrong, got)
				}
			}
			t.Logf("%s, aggregate %d: wrong in %d of 20", c.name, how, len(wrong))
			if len(wrong) > 2 {
				t.Errorf("%s, aggregate %d: want %q, but got %q", c.name, how, c.want, wrong)
			}
		}
	}
}

func TestExplainTakesOnePullRequestsReviewsTogether(t *testing.T) {
	// Each range has 20 reviews of as many pull requests, and the latest has 40 more of a single one.
	items := &metric.Items{Measure: peerReviews, Groups: []metric.ItemGroup{{Dimension: "label", Name: "debated"}}}
	for at := range 80 {
		items.All = append(items.All, metric.Item{IsLatest: at >= 20, Batch: min(at, 40), Value: 1})
		if at >= 40 {
			items.Groups[0].Members = append(items.Groups[0].Members, at)
		}
	}
	e := &Explanation{Comparison: Comparison{Measure: peerReviews}}
	e.analyze(items)
	if e.Verdict != UsualVariation || e.Factors[0].StandsOut {
		t.Errorf("one long debate gives %s, with %+v", e.Verdict, e.Factors)
	}
}

// In the last 30 days, web's pull requests, which are all lynx's, wait 40 hours more for their review.
const slowdownFacts = `
INSERT INTO repositories (id, name, url, is_archived) SELECT r, 'acme/' || r, 'https://hub.invalid/' || r, false FROM unnest(['api', 'web', 'cli']) t(r);
INSERT INTO coverage SELECT id, 'pulls', '2026-01-15', '2026-04-01 12:00:00', true FROM repositories;
INSERT INTO actors (id, login, kind) SELECT a, a, 'User' FROM unnest(['otter', 'heron', 'lynx']) t(a);
CREATE TEMP TABLE seeds AS SELECT n, TIMESTAMP '2026-04-01 06:00:00' - to_hours(8 * n) AS merged, 4 + n % 7 + if(n % 3 = 1 AND n < 88, 40, 0) AS hours FROM range(178) t(n);
INSERT INTO pull_requests (id, repository_id, number, author_id, state, created_at, updated_at, closed_at, merged_at, additions, deletions, comment_count, is_draft, base_ref)
SELECT 'p' || n, ['api', 'web', 'cli'][n % 3 + 1], n, if(n % 3 = 1, 'lynx', 'otter'), 'MERGED', merged - to_hours(hours), merged, merged, merged, 5 + 90 * (n % 5), 1, 0, false, 'main' FROM seeds;
INSERT INTO reviews (id, pull_request_id, author_id, state, submitted_at) SELECT 'r' || n, 'p' || n, 'heron', 'APPROVED', merged - to_hours(1) FROM seeds;
INSERT INTO item_labels SELECT 'p' || n, 'frontend' FROM seeds WHERE n % 3 = 1;`

const slowdownFiles = `
INSERT INTO file_listings (pull_request_id) SELECT 'p' || n FROM range(178) t(n) WHERE READ;
INSERT INTO pull_request_files (pull_request_id, path) SELECT 'p' || n, if(n % 3 = 1, 'ui/a.js', 'db/a.sql') FROM range(178) t(n) WHERE READ;
INSERT INTO coverage SELECT id, 'files', '2026-01-15', '2026-04-01 12:00:00', true FROM repositories WHERE id NOT IN (SELECT repository_id FROM coverage WHERE stream = 'files');`

func TestExplainWarnsOfWhatItsFiguresMayHide(t *testing.T) {
	e := &Explanation{Comparison: Comparison{Measure: &metric.Measure{Name: "merged", Aggregate: metric.Count}, Value: int64(90), Previous: int64(70)}, Verdict: Found}
	e.Factors = []Factor{{Dimension: "label", Group: "typo", Share: 1.5, Items: 30, How: grew}}
	for _, want := range []string{"The number merged rose from 70 to 90", "the rest moved the other way", "a new name for the same work"} {
		if got := e.sentence() + e.caveat(); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestExplainASlowdown(t *testing.T) {
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "test.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), slowdownFacts); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	}); err != nil {
		t.Fatal(err)
	}
	ask := func(o metric.Options) Section {
		t.Helper()
		result, err := Run(t.Context(), w, configured(Request{Report: "flow", Options: o}))
		if err != nil {
			t.Fatal(err)
		}
		return result.Sections[0]
	}
	found := ask(metric.Options{From: "30d", Explain: "p90_merge_hours"})
	const want = "repo acme/web 1 50 10 29 30 changed first_review hubtally report flow --repo acme/web --from 2026-03-03 --to 2026-04-01 --rows=p90_merge_hours"
	got := spelled(found.Table, "dimension group share value previous items previous_items how stage command")
	if got != want || found.Explanation.Verdict != Found {
		t.Fatalf("%s\n got %s\nwant %s", found.Explanation.Sentence, got, want)
	}
	if listed := ask(found.Explanation.Factors[0].Rows); len(listed.Table.Rows) != 29 {
		t.Errorf("its command lists %d rows", len(listed.Table.Rows))
	}
	if got := spelled(ask(metric.Options{From: "30d", Explain: "p90_merge_hours", Per: "author"}).Table, "dimension group"); got != "author lynx" {
		t.Errorf("--per author gives %s", got)
	}
	if e := ask(metric.Options{From: "30d", Explain: "merged"}).Explanation; !strings.Contains(e.Sentence, withinUsual) {
		t.Errorf("a steady count gives %q", e.Sentence)
	}
	for _, c := range []struct{ read, want, caveat string }{{"n < 100", "", "for all items: path"}, {"n >= 100", "path ui", ""}} {
		if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
			_, err := lease.Exec(t.Context(), strings.ReplaceAll(slowdownFiles, "READ", c.read))
			return err
		}); err != nil {
			t.Fatal(err)
		}
		byPath := ask(metric.Options{From: "30d", Explain: "p90_merge_hours", Per: "path"})
		if got := spelled(byPath.Table, "dimension group"); got != c.want || !strings.Contains(byPath.Note, c.caveat) {
			t.Errorf("after reading the files of %s: %q, with the note %q", c.read, got, byPath.Note)
		}
	}
	undeployed, err := Run(t.Context(), w, configured(Request{Report: "delivery", Options: metric.Options{From: "30d", Explain: "median_lead_hours"}}))
	if err != nil || undeployed.Sections[0].Explanation.Verdict != Unexplained {
		t.Errorf("with no source of deployments: %+v, %v", undeployed, err)
	}
	if e := ask(metric.Options{From: "60d", Explain: "p90_merge_hours"}).Explanation; e.Factors != nil || !strings.Contains(e.Sentence, earlierNotSynced) {
		t.Errorf("days that are not synced give %q and %v", e.Sentence, e.Factors)
	}
}

func TestExplainReadsTheItemsThatReportsCount(t *testing.T) {
	options := configured(inMarch(Request{})).Options
	err := metric.Read(t.Context(), fixture, options, func(s *metric.Snapshot) error {
		for _, report := range Reports() {
			if !report.Takes(metric.Find("explain")) {
				continue
			}
			r, err := newRun(Request{Report: report.Name, Options: options})
			if err != nil {
				return err
			}
			r.Subject = ""
			if err := r.Resolve(s); err != nil {
				return err
			}
			tried := map[string]bool{}
			for _, name := range report.explainable() {
				m := report.Measure(name).OfEveryone()
				kind := fmt.Sprint(m.Model().Name, m.Aggregate)
				if tried[kind] {
					continue
				}
				var dimensions []*metric.Parameter
				if !tried[m.Model().Name] {
					dimensions = r.dimensionsToTry(m)
				}
				tried[kind], tried[m.Model().Name] = true, true
				items, err := r.ReadItems(m, dimensions)
				if err != nil {
					return fmt.Errorf("%s %s: %w", report.Name, name, err)
				}
				f, err := r.WithEarlier(2).Take(m)
				if err != nil {
					return err
				}
				for period, places := range split(items, placesWithout(items, nil)) {
					got, want := cellOf(m, items.Take(places)), f.Value(metric.Line{}, period, m)
					if fmt.Sprintf("%.6v", got) != fmt.Sprintf("%.6v", want) {
						t.Errorf("%s %s is %v by its items, and %v in the report", report.Name, name, got, want)
					}
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestExplainRefusesWhatHasNoMeaning(t *testing.T) {
	for want, request := range map[string]Request{
		"median_merge_hours":        {Report: "flow", Options: metric.Options{Explain: "median_merge_hour"}},
		"no group has a share":      {Report: "throughput", Options: metric.Options{Explain: "new_authors"}},
		"leave out --by and --rows": {Report: "flow", Options: metric.Options{Explain: "merged", By: "week"}},
		"--explain does not apply":  {Report: "attention", Options: metric.Options{Explain: "merged"}},
		"a run has several jobs":    {Report: "ci", Options: metric.Options{Explain: "runs", Per: "job"}},
	} {
		if _, err := newRun(configured(request)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
