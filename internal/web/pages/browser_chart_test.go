package pages

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/hubtally/hubtally/internal/web/browsertest"
)

func TestChartsInABrowser(t *testing.T) {
	t.Parallel()
	b := browse(t, companySite(t))
	b.Case("a bar lists its rows", barListsItsRows)
	b.Case("working time reads the same on a dot and on its rows", workingTimeIsInHours)
	b.Case("a ranked median says how many it rests on", rankedMedianCountsItems)
	b.Case("hover and focus show the value", marksShowValues)
	b.Case("every dot takes its own click", everyDotTakesItsClick)
	b.Case("every dot takes its own click on a phone", func(b tab) { b.OnAPhone(); everyDotTakesItsClick(b) })
	b.Case("a coverage of 0 is a bar", zeroCoverageIsABar)
	b.Case("long names are whole", longNamesAreWhole)
	b.Case("long names are whole on a phone", func(b tab) { b.OnAPhone(); longNamesAreWhole(b) })
	b.Case("bars are hatched only in print", barsAreHatchedOnlyInPrint)
	b.Case("a chart is one tab stop", chartIsOneStop)
	b.Case("a ranking and the matrix are one stop each", rankingAndMatrixAreOneStop)
	b.Case("without script a link skips the marks", linkSkipsMarks)
}

const someBar = ".chart.bars .mark:nth-of-type(4)"

func barListsItsRows(b tab) {
	b.Open("/flow")
	label := b.Label(someBar)
	b.Follow(chromedp.MouseClickXY(b.Centre(someBar + " rect")))
	rows, links := len(b.Texts("tbody tr")), len(b.Texts(`tbody a[href*="/pull/"]`))
	if !strings.HasSuffix(label, ": "+strconv.Itoa(rows)) || links != rows {
		b.Errorf("the bar says %q, and leads to %d rows with %d links", label, rows, links)
	}
}

func workingTimeIsInHours(b tab) {
	const dot = `#spread-of-the-time-to-merge a.mark[href*="rows=p90_merge_hours"]`
	b.Open("/flow?working-hours=true&base=main&from=2026-01&by=quarter")
	if inDays := regexp.MustCompile(`\dd\b`).FindString(strings.Join(b.Texts(".chart"), " ")); inDays != "" {
		b.Errorf("a chart words working time as %q", inDays)
	}
	label := b.Label(dot)
	b.Follow(chromedp.MouseClickXY(b.Centre(dot + " .dot")))
	if figure := b.Texts(".explained strong"); len(figure) != 1 || !strings.HasSuffix(label, ": "+figure[0]) {
		b.Errorf("the dot says %q, and its rows explain %q", label, figure)
	}
	expectTexts(b, ".heading p", "From the flow report · Base branch: main · Working hours only.")
}

func rankedMedianCountsItems(b tab) {
	const slowest = "#response-time-the-slowest-first li:first-child .mark"
	b.Open("/reviews")
	label := b.Label(slowest)
	clickThrough(b, slowest)
	if want := fmt.Sprintf(": %s (of %s)", b.Texts(".explained strong")[0], strings.Fields(b.Texts("#list h2")[0])[0]); !strings.HasSuffix(label, want) {
		b.Errorf("the bar says %q, and its rows %q", label, want)
	}
}

func marksShowValues(b tab) {
	b.Open("/issues")
	x, y := b.Centre(someBar + " rect")
	expect := func(when string, want ...string) {
		if got := b.Texts(".readout"); !slices.Equal(got, want) {
			b.Errorf("%s, the page shows %q, want %q", when, got, want)
		}
	}
	b.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
	expect("on hover", b.Label(someBar))
	b.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 0, 0))
	expect("at rest")
	b.Do(chromedp.Focus(chromedp.CSS(someBar)), chromedp.KeyEvent(kb.ArrowRight))
	expect("on the right arrow", b.Label(someBar+" + .mark"))
}

func everyDotTakesItsClick(b tab) {
	b.Open("/flow?by=week&from=365d")
	// The clicks are real, but are noted in place of being followed.
	browsertest.Evaluate[chromedp.Void](b, `window.opened = [];
		window.noteClick = e => { e.preventDefault(); opened.push(e.target.closest("a")?.getAttribute("aria-label") ?? "nothing") };
		addEventListener("click", noteClick)`)
	var want []string
	for chart := range len(b.Texts(".chart.lines")) {
		for _, dot := range browsertest.Evaluate[[]struct {
			X, Y  float64
			Label string
		}](b, fmt.Sprintf(`{ const chart = document.querySelectorAll(".chart.lines")[%d]; chart.scrollIntoView({block: "center"});
			[...chart.querySelectorAll(".mark .dot")].map(dot => { const r = dot.getBoundingClientRect();
				return {X: r.x + r.width / 2, Y: r.y + r.height / 2, Label: dot.parentNode.getAttribute("aria-label")} }) }`, chart)) {
			b.Do(chromedp.MouseClickXY(dot.X, dot.Y))
			want = append(want, dot.Label)
		}
	}
	got := browsertest.Evaluate[[]string](b, `removeEventListener("click", noteClick); opened`)
	if len(want) < 250 || len(got) != len(want) {
		b.Fatalf("%d dots took %d clicks", len(want), len(got))
	}
	for i := range want {
		if got[i] != want[i] {
			b.Errorf("a click on %q went to %q", want[i], got[i])
		}
	}
	const week = `.lines .mark[aria-label^="Week of 2 Mar 2026"]`
	b.Follow(chromedp.MouseClickXY(b.Centre(week + " .dot")))
	if query := browsertest.Evaluate[string](b, "location.search"); !strings.Contains(query, "from=2026-03-02") || !strings.Contains(query, "to=2026-03-08") {
		b.Errorf("the week of 2 March leads to %s", query)
	}
}

func zeroCoverageIsABar(b tab) {
	const bar = `.block .bars .mark[aria-label$=": 0%"]`
	b.Open("/flow?by=day&from=365d")
	day := browsertest.Evaluate[string](b, fmt.Sprintf(`new URL(document.querySelector(%q).href.baseVal, location).searchParams.get("from")`, bar))
	b.Open("/flow?by=day&from=" + day + "&to=" + day)
	if height := browsertest.Evaluate[float64](b, fmt.Sprintf(`document.querySelector(%q).getBBox().height`, bar+" .bar")); height < 2 {
		b.Errorf("the bar is %v pixels tall", height)
	}
	b.Follow(chromedp.MouseClickXY(b.Centre(bar + " .bar")))
	if len(b.Texts(`tbody a[href*="/pull/"]`)) == 0 {
		b.Error("the bar leads to no pull requests")
	}
}

// longNamesAreWhole makes every name as long as GitHub lets a login be.
func longNamesAreWhole(b tab) {
	for address, names := range map[string]string{
		"/reviews": ".ranks .name a, .matrix th a, .matrix td:first-child a",
		"/":        ".ranks .rest",
		"/boards":  ".chart .names span, .chart .key span",
	} {
		b.Open(address)
		spilt := browsertest.Evaluate[[]bool](b, fmt.Sprintf(`{ const names = [...document.querySelectorAll(%q)];
			for (const name of names) name.textContent = "otter".repeat(8).slice(1);
			names.map(name => { const range = document.createRange(); range.selectNodeContents(name);
				const text = range.getBoundingClientRect(), room = name.closest("th, td, .name, .names span, figcaption").getBoundingClientRect();
				return text.left < room.left - 1 || text.right > room.right + 1 }) }`, names))
		if len(spilt) == 0 || slices.Contains(spilt, true) {
			b.Errorf("%s: names that are cut or overprint: %v", address, spilt)
		}
	}
}

func barsAreHatchedOnlyInPrint(b tab) {
	b.Open("/flow")
	expect := func(medium string, want int) {
		b.Emulate(medium)
		fills := browsertest.Evaluate[[]string](b, `[...new Set([...document.querySelectorAll(".stacked .bar")].map(bar => getComputedStyle(bar).fill))]`)
		if len(fills) != 4 || strings.Count(strings.Join(fills, ""), "url(") != want {
			b.Errorf("in %q the four stages are filled with %q, want %d patterns", medium, fills, want)
		}
	}
	expect("print", 3)
	expect("screen", 0)
}
