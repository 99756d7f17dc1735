package pages

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/web/browsertest"
)

// shownTile is a tile as the browser draws it. Colour is the name of the style sheet's variable.
type shownTile struct {
	Title, Value, Change, Colour, Notes string
	Overflows                           bool
}

func tilesAt(b tab, address string) []shownTile {
	b.Helper()
	b.Open(address)
	tiles := browsertest.Evaluate[[]shownTile](b, `{
		const probe = document.body.appendChild(document.createElement("i"));
		const colourOf = e => ["ok", "bad", "faint"].find(name => {
			probe.style.color = "var(--" + name + ")";
			return getComputedStyle(probe).color == getComputedStyle(e).color;
		});
		[...document.querySelectorAll(".blocks > :first-child .tile")].map(t => {
			const change = t.querySelector(".change");
			return {
				Title: t.querySelector("h2").textContent, Value: t.querySelector(".value a").textContent,
				Change: change?.textContent, Colour: change && colourOf(change),
				Notes: [...t.querySelectorAll(".note")].map(e => e.textContent).join(" | "),
				Overflows: t.scrollWidth > t.clientWidth || t.getBoundingClientRect().right > document.documentElement.clientWidth,
			};
		}) }`)
	if len(tiles) < 4 {
		b.Fatalf("%s opens with %d figures", address, len(tiles))
	}
	return tiles
}

// printedTable is what the command line prints for a report with these options.
func printedTable(b tab, site *Site, name, options string) *table.Table {
	b.Helper()
	query, _ := url.ParseQuery(options)
	request, err := site.Request(name, query)
	if err != nil {
		b.Fatal(err)
	}
	result, err := report.Run(b.Context(), site.Warehouse, request)
	if err != nil {
		b.Fatal(err)
	}
	return result.Sections[0].Table
}

func TestHeadlinesInABrowser(t *testing.T) {
	t.Parallel()
	site := companySite(t)
	b := browse(t, site)
	b.Case("figures, arrows, words and colours follow the command line", func(b tab) { tilesFollowCompare(b, site) })
	b.Case("a total is the sum of everyone's", func(b tab) { totalsAddUp(b, site) })
	b.Case("a figure leads to its rows, and Back returns", func(b tab) { tileLeadsToRows(b, site) })
	b.Case("no verdict comes with a reason", missingVerdictsSayWhy)
	b.Case("they fit a phone", tilesFitAPhone)
}

func tilesFollowCompare(b tab, site *Site) {
	lowerIsBetter := []string{"Wait for first review", "Time to merge", "9 in 10 merge within", "Open at the range's end", "Lead time", "Change failure rate"}
	seen := map[string]bool{}
	for _, days := range []string{"from=2026-Q1&to=2026-Q1", "from=30d"} {
		for name, headlines := range map[string][]headline{"": nil, "flow": flowHeadlines, "issues": issueHeadlines} {
			options := days
			if name != "" {
				options += "&compare=true"
			}
			printed := printedTable(b, site, name, options)
			for i, shown := range tilesAt(b, "/"+name+"?"+days) {
				at := i // the overview prints the headlines that it shows, in their order
				if name != "" {
					at = slices.IndexFunc(printed.Records(), func(row table.Record) bool { return row.Text("measure") == headlines[i].measure })
				}
				row := printed.Records()[at]
				word := func(column string) string { return render.Worded(printed, printed.Rows[at], printed.Index(column)) }
				value, _ := metric.Number(row.Get("value"))
				previous, _ := metric.Number(row.Get("previous"))
				trend, hasRisen := row.Text("trend"), value > previous
				hidesPrevious := row.Text("note") != "" && !strings.Contains(shown.Notes, "was ") // as where the range before is not all synced
				saysPrevious := strings.Contains(shown.Notes, "was "+word("previous"))
				if shown.Value != word("value") || (!saysPrevious && !hidesPrevious) || !strings.Contains(shown.Notes, row.Text("note")) {
					b.Errorf("%+v differs from %v", shown, printed.Rows[at])
				}
				if shown.Change == "" && row.Get("change") == nil {
					continue
				}
				colour := map[string]string{"better": "ok", "worse": "bad", "steady": "faint", "": "faint"}[trend]
				want := trend
				if trend != "steady" && value != previous {
					arrow := map[bool]string{true: "▲ ", false: "▼ "}[hasRisen]
					want = strings.TrimSuffix(arrow+strings.TrimLeft(word("change"), "+-")+", "+trend, ", ")
				}
				if shown.Change != want || (want != "" && shown.Colour != colour) {
					b.Errorf("%+v, want %q in %s", shown, want, colour)
				}
				if colour != "faint" && (trend == "better") != (hasRisen != slices.Contains(lowerIsBetter, shown.Title)) {
					b.Errorf("%+v has the wrong verdict", shown)
				}
				seen[trend] = true
			}
		}
	}
	if len(seen) != 4 {
		b.Errorf("the sample must have every trend and none, but has %v", seen)
	}
}

func totalsAddUp(b tab, site *Site) {
	for name, headlines := range map[string][]headline{"reviews": reviewHeadlines[:3], "bots": botHeadlines} {
		tiles, printed := tilesAt(b, "/"+name+"?from=90d"), printedTable(b, site, name, "from=90d")
		for i, h := range headlines {
			sum := 0.0
			for _, row := range printed.Records() {
				count, _ := metric.Number(row.Get(h.measure))
				sum += count
			}
			if numberIn(b.T, tiles[i].Value) != sum || tiles[i].Colour == "ok" || tiles[i].Colour == "bad" {
				b.Errorf("%s: %+v, want %v and no verdict", name, tiles[i], sum)
			}
		}
	}
}

func tileLeadsToRows(b tab, site *Site) {
	const days = "from=2026-05-01&to=2026-05-10"
	before := tilesAt(b, "/flow?"+days)
	want := len(printedTable(b, site, "flow", days+"&rows=median_merge_hours").Rows)
	b.Follow(chromedp.Click(chromedp.CSS(".tile:nth-child(2) .value a")))
	if rows := len(b.Texts("tbody tr")); rows != want || !strings.Contains(before[1].Notes, fmt.Sprintf("median of %d merged", want)) {
		b.Errorf("%+v leads to %d rows, want %d", before[1], rows, want)
	}
	b.Back(fmt.Sprintf(`document.querySelector(".tile:nth-child(2) .value a")?.textContent == %q`, before[1].Value))
}

func missingVerdictsSayWhy(b tab) {
	for _, c := range []struct {
		address string
		tile    int
		want    string
	}{
		{"/flow?from=2019&to=2019", 1, "nothing to measure in this range"},
		{"/flow?from=2026-05-18&to=2026-05-18&repo=acme/cli", 1, "too few to compare"},
		{"/?from=5d", 1, "the last day is not whole"},
		{"/issues?from=90d", 3, "newer items have had less time"},
	} {
		shown := tilesAt(b, c.address)[c.tile]
		if !strings.Contains(shown.Notes, c.want) || shown.Value == render.NoValue || shown.Colour == "ok" || shown.Colour == "bad" {
			b.Errorf("%s: %+v, want no verdict and %q", c.address, shown, c.want)
		}
	}
}

func tilesFitAPhone(b tab) {
	b.OnAPhone()
	for _, path := range []string{"/", "/flow", "/issues", "/reviews", "/bots"} {
		for _, shown := range tilesAt(b, path+"?from=90d") {
			if shown.Overflows {
				b.Errorf("%s: %+v does not fit", path, shown)
			}
		}
	}
}
