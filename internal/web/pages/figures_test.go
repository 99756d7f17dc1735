package pages

import (
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/health"
)

func numberIn(t *testing.T, text string) float64 {
	t.Helper()
	number, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	if err != nil {
		t.Fatal(err)
	}
	return number
}

// blockAt gives the markup of the block with this title.
func blockAt(t *testing.T, handler http.Handler, address, title string) string {
	t.Helper()
	_, rest, isThere := strings.Cut(bodyAt(t, handler, address), "<h2>"+title+"</h2>")
	if !isThere {
		t.Fatalf("%s has no block %q", address, title)
	}
	markup, _, _ := strings.Cut(rest, "</section>")
	return markup
}

func TestTheOverviewTakesARange(t *testing.T) {
	t.Parallel()
	page := bodyAt(t, pagesOf(companySite(t)), "/?from=2025-Q4&to=2025-Q4")
	for _, want := range []string{"1 Oct 2025 to 31 Dec 2025", `name="from"`, "from=2025-10-01", "Week of 29 Dec 2025", "attention today"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if strings.Contains(page, "last 30 days") || strings.Contains(page, "Jan 2026") {
		t.Error("the page speaks of days outside its range")
	}
}

func TestTheOverviewSaysWhenItLeavesBotsOut(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	for address, want := range map[string]bool{"/": true, "/?authors=bots": false} {
		if got := strings.Contains(bodyAt(t, handler, address), "coverage leave out bots"); got != want {
			t.Errorf("%s says so: %t, want %t", address, got, want)
		}
	}
}

func TestMarksReadTrueAgainstTheAxis(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	for title, shape := range map[string]string{
		"Opened and closed": `<rect [^>]* y="([\d.]+)" width="[^"]+" height="([\d.]+)"`,
		"Backlog":           `<rect class="dot" [^>]* y="([\d.]+)"()`,
	} {
		markup := blockAt(t, handler, "/issues", title)
		lines := matchesIn(markup, `class="axis value" x="-8" y="([\d.]+)" dy="4">(\d+)<`)
		marks := matchesIn(markup, `aria-label="[^"]*: (\d+)(?: \(incomplete\))?"[^>]*>`+shape)
		if len(lines) < 2 || len(marks) < 6 {
			t.Fatalf("%s has %d grid lines and %d marks", title, len(lines), len(marks))
		}
		zero, top := numberIn(t, lines[0][0]), lines[len(lines)-1]
		pixelsEach := (zero - numberIn(t, top[0])) / numberIn(t, top[1])
		for _, mark := range marks {
			want := numberIn(t, mark[0]) * pixelsEach
			if math.Abs(zero-numberIn(t, mark[1])-want) > 0.01 || (mark[2] != "" && math.Abs(numberIn(t, mark[2])-want) > 0.01) {
				t.Errorf("%s: the mark for %s is at %s and %q tall, want %.1f above %.0f", title, mark[0], mark[1], mark[2], want, zero)
			}
		}
	}
}

func TestRankedBarsAndHeatFollowTheirValues(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	bars := matchesIn(blockAt(t, handler, "/reviews", "Review load"), `class="bar" width="([\d.]+)%".*<span>(\d+)</span>`)
	cells := matchesIn(blockAt(t, handler, "/reviews", "Who reviews whom"), `class="heat-(\d)"[^>]*><a [^>]*>(\d+)<`)
	if len(bars) < 5 || len(cells) < 5 {
		t.Fatalf("%d bars and %d cells", len(bars), len(cells))
	}
	for i, bar := range bars {
		want := 100 * numberIn(t, bar[1]) / numberIn(t, bars[0][1])
		if math.Abs(numberIn(t, bar[0])-want) > 0.11 || (i > 0 && numberIn(t, bar[1]) > numberIn(t, bars[i-1][1])) {
			t.Errorf("bar %d, for %s reviews, is %s%% wide: want %.1f%%, and the largest first", i, bar[1], bar[0], want)
		}
	}
	slices.SortFunc(cells, func(x, y []string) int { return int(numberIn(t, x[1]) - numberIn(t, y[1])) })
	darkens := slices.IsSortedFunc(cells, func(x, y []string) int { return strings.Compare(x[0], y[0]) })
	if !darkens || cells[0][0] != "1" || cells[len(cells)-1][0] != "4" {
		t.Errorf("heat must rise from 1 to 4 with the reviews: %v", cells)
	}
}

func TestDataTilesWarnOfWhatIsWrong(t *testing.T) {
	v := &view{site: blankSite(t)}
	fresh, old := companyNow.Add(-time.Hour), companyNow.AddDate(0, 0, -9)
	for want, tiles := range map[string][]tile{
		"0 warn, 0 , 0 , 1 warn":          v.dataTiles(health.Assessment{Stalest: fresh, Unlisted: []string{"acme"}, Quota: health.Quota{Limit: 50, Remaining: 1}}, checksTile(0)),
		"1h ok, 0 ok, 0 ok, 4,000 ok":     v.dataTiles(health.Assessment{Stalest: fresh, Quota: health.Quota{Limit: 5000, Remaining: 4000}}, checksTile(0)),
		"9d warn, 2 warn, 0 ok, 1,001 ok": v.dataTiles(health.Assessment{Stalest: old, Gaps: make([]health.Gap, 2), Quota: health.Quota{Limit: 5000, Remaining: 1001}}, checksTile(0)),
		"1h ok, 0 ok, 3 warn, 1,000 warn": v.dataTiles(health.Assessment{Stalest: fresh, Quota: health.Quota{Limit: 5000, Remaining: 1000}}, checksTile(3)),
	} {
		var got []string
		for _, one := range tiles {
			got = append(got, strings.Fields(one.Value)[0]+" "+one.Grade)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("the tiles say %q, want %s", got, want)
		}
	}
}

func TestARankingsCSVIsInItsOrder(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	link := matchesIn(blockAt(t, handler, "/reviews", "Response time, the slowest first"), `class="csv" href="([^"]+)"`)[0][0]
	var hours []float64
	for _, cell := range matchesIn(bodyAt(t, handler, link), `(?m),([\d.]+)\r?$`) {
		hours = append(hours, -numberIn(t, cell[0]))
	}
	if len(hours) < 3 || !slices.IsSorted(hours) {
		t.Errorf("want the slowest first, got the negatives of %v", hours)
	}
}
