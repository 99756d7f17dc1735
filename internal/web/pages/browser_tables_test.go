package pages

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/web/browsertest"
)

func TestTablesInABrowser(t *testing.T) {
	t.Parallel()
	site := companySite(t)
	b, handler := browse(t, site), pagesOf(site)
	b.Case("Rows shows its figure and leads back", rowsLeadBack)
	b.Case("a signal's rows show the signal", signalRowsShowTheSignal)
	b.Case("a table of groups has a second page", groupsHaveASecondPage)
	b.Case("Shipped holds all of a person's work", func(b tab) { shippedIsWhole(b, handler) })
	b.Case("every queue can be picked", everyQueueCanBePicked)
	b.Case("Scout sorts by a heading", scoutSortsByAHeading)
	b.Case("a phone shows the useful columns", phoneShowsUsefulColumns)
	b.Case("print leaves room for titles", printLeavesRoomForTitles)
	b.Case("a heading sorts all pages", headingSortsAllPages)
}

// clickThrough follows a link.
func clickThrough(b tab, selector string) {
	b.Helper()
	b.Follow(chromedp.Click(chromedp.CSS(selector)))
}

func expectTexts(b tab, selector string, want ...string) {
	b.Helper()
	if got := b.Texts(selector); !slices.Equal(got, want) {
		b.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

// wholeColumn reads a column of a block, turning its pages to the last.
func wholeColumn(b tab, block, heading string) (cells []string) {
	b.Helper()
	for {
		at := slices.Index(b.Texts(block+" th"), heading)
		cells = append(cells, b.Texts(fmt.Sprintf("%s td:nth-child(%d)", block, at+1))...)
		if len(b.Texts(block+" [rel=next]")) == 0 {
			return cells
		}
		clickThrough(b, block+" [rel=next]")
	}
}

func numbersOf(cells []string) (numbers []int) {
	for _, text := range cells {
		n, _ := strconv.Atoi(strings.ReplaceAll(text, ",", ""))
		numbers = append(numbers, n)
	}
	return numbers
}

func signalRowsShowTheSignal(b tab) {
	for _, name := range []string{"top_reviewer_share", "one_person_repositories"} {
		b.Open("/")
		link := `#signals a[href*="signal=` + name + `"]`
		value := b.Texts("#signals tr:has(" + strings.TrimPrefix(link, "#signals ") + ") td:nth-child(3)")
		clickThrough(b, link)
		if len(value) != 1 {
			b.Fatalf("%s has the values %q", name, value)
		}
		expectTexts(b, ".explained strong", value[0])
	}
}

func rowsLeadBack(b tab) {
	const view, mark = "?by=week&from=2026-02-02&to=2026-04-26", `#spread-of-the-time-to-merge a.mark[href*="rows=p90_merge_hours"]`
	b.Open("/flow" + view)
	label := b.Label(mark)
	b.Follow(chromedp.MouseClickXY(b.Centre(mark)))
	if figure := b.Texts(".explained strong"); len(figure) != 1 || !strings.HasSuffix(label, ": "+figure[0]) {
		b.Errorf("the mark says %q, and its rows explain %q", label, figure)
	}
	clickThrough(b, `th a[href*="sort=title"]`)
	rows := browsertest.Evaluate[string](b, "location.pathname + location.search")
	for _, way := range []string{`nav a[href^="/flow"]`, "a.back"} {
		b.Open(rows)
		clickThrough(b, way)
		if got := browsertest.Evaluate[string](b, "location.pathname + location.search"); got != "/flow"+view {
			b.Errorf("%s leads to %s", way, got)
		}
	}
}

func headingSortsAllPages(b tab) {
	b.Open("/rows?report=throughput&rows=median_additions&from=2026-01&largest=true")
	total := strings.TrimSuffix(b.Texts("#list h2")[0], " rows")
	expectTexts(b, `th[aria-sort=descending]`, "Additions")
	clickThrough(b, "[rel=next]")
	expectTexts(b, ".pager span", "51 to 100 of "+total)
	clickThrough(b, `th[aria-sort] a`)
	expectTexts(b, `th[aria-sort=ascending]`, "Additions")
	if additions := numbersOf(wholeColumn(b, "#list", "Additions")); strconv.Itoa(len(additions)) != total || !slices.IsSorted(additions) {
		b.Errorf("the pages of %s rows hold %v", total, additions)
	}
	last := b.Texts(".pager span")
	clickThrough(b, "[rel=prev]")
	b.Back(`!document.querySelector("[rel=next]")`)
	expectTexts(b, ".pager span", last...)
}

func groupsHaveASecondPage(b tab) {
	b.Open("/rows?report=commits&per=repo&by=month")
	first := b.Texts("tbody tr")
	clickThrough(b, "[rel=next]")
	if second := b.Texts("tbody tr"); len(second) == 0 || slices.Contains(first, second[0]) {
		b.Errorf("the second page holds %q", second)
	}
}

func shippedIsWhole(b tab, handler http.Handler) {
	b.Open("/people?from=2025-01")
	merged := b.Texts("#pull-requests-merged .ranks .mark span")[0]
	clickThrough(b, "#pull-requests-merged .name a")
	expectTexts(b, "#shipped .pager span", "1 to 25 of "+merged)
	download := browsertest.Evaluate[string](b, `document.querySelector("#shipped .csv").getAttribute("href")`)
	if records, err := csv.NewReader(askFor(b.T, handler, download).Body).ReadAll(); err != nil || strconv.Itoa(len(records)-1) != merged {
		b.Errorf("the CSV has %d of %s rows: %v", len(records)-1, merged, err)
	}
	clickThrough(b, `#shipped th a[href*="sort=additions"]`)
	additions := numbersOf(wholeColumn(b, "#shipped", "Additions"))
	slices.Reverse(additions)
	if strconv.Itoa(len(additions)) != merged || !slices.IsSorted(additions) {
		b.Errorf("the pages of %s rows hold, from the last, %v", merged, additions)
	}
}

func everyQueueCanBePicked(b tab) {
	const queues = "#by-who-is-being-waited-for"
	b.Open("/attention")
	if len(b.Texts(queues+" .pager")) > 0 {
		clickThrough(b, queues+` .pager a[href*="page=all"]`)
	}
	names, lengths := b.Texts(queues+" .ranks .name"), b.Texts(queues+" .ranks .mark span")
	last := len(names) - 1
	if names[last] == nobodyAsked {
		last--
	}
	clickThrough(b, fmt.Sprintf("%s .ranks li:nth-child(%d) .mark", queues, last+1))
	expectTexts(b, "#list h2", fmt.Sprintf("Pull requests, waiting for %s (%s)", names[last], lengths[last]))
	expectTexts(b, ".tile:first-child .value", lengths[last])
}

func scoutSortsByAHeading(b tab) {
	b.Open("/scout")
	clickThrough(b, `th a[href*="sort=stars"]`)
	clickThrough(b, `th[aria-sort=descending] a`)
	if stars := numbersOf(wholeColumn(b, "#list", "Stars")); len(stars) <= scoutPageRows || !slices.IsSorted(stars) {
		b.Errorf("the pages hold %v", stars)
	}
}

func phoneShowsUsefulColumns(b tab) {
	b.OnAPhone()
	b.Open("/attention")
	expectTexts(b, "#list th", "Title", "Days waited", "Reasons")
	if hidden := browsertest.Evaluate[int](b, `{ const e = document.querySelector("#list .scroll"); e.scrollWidth - e.clientWidth }`); hidden > 0 {
		b.Errorf("the table is %d pixels too wide", hidden)
	}
	b.Do(chromedp.Click(chromedp.CSS("#list .all-columns")))
	if heads := b.Texts("#list th"); len(heads) != len(attentionColumns) {
		b.Errorf("all columns are %q", heads)
	}
	b.Open("/rows?report=throughput&rows=merged&sort=additions")
	expectTexts(b, "#list th", "Title", "Merged", "Additions")
}

func printLeavesRoomForTitles(b tab) {
	b.Emulate("print")
	defer b.Do(chromedp.EmulateReset())
	for address, paperWidth := range map[string]int{"/attention": 560, "/flow": 720, "/rows?report=flow&rows=median_merge_hours": 720} {
		b.Do(chromedp.EmulateViewport(int64(paperWidth), 900))
		b.Open(address)
		widths := browsertest.Evaluate[[]int](b, `[document.querySelector("td.prose").offsetWidth, document.documentElement.scrollWidth]`)
		if widths[0] < 120 || widths[1] > paperWidth {
			b.Errorf("%s has titles %d pixels wide, on a page of %d", address, widths[0], widths[1])
		}
	}
}
