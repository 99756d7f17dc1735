package pages

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

func TestChartsInABrowser(t *testing.T) {
	t.Parallel()
	b := browse(t, companySite(t))
	b.Case("a bar lists its rows", barListsItsRows)
	b.Case("hover and focus show the value", marksShowValues)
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
	b.Do(chromedp.Focus(chromedp.CSS(someBar)), chromedp.KeyEvent("\t"))
	expect("on Tab", b.Label(someBar+" + .mark"))
}
