package pages

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/web/browsertest"
)

func TestExplainInABrowser(t *testing.T) {
	t.Parallel()
	site := companySite(t)
	b := browse(t, site)
	b.Case("on a phone a change leads to its groups, a group to its rows, and both lead back", func(b tab) {
		const overview = "/?from=180d"
		factors := printedTable(b, site, "throughput", "from=180d&explain=merged").Records()
		b.OnAPhone()
		b.Open(overview)
		b.Follow(chromedp.Click(chromedp.CSS(`.tile .why[aria-label$="Pull requests merged"]`)))
		sentence, groups := b.Texts(".heading p")[0], b.Texts(".prose li a")
		if len(factors) == 0 || len(groups) != len(factors) || !strings.HasSuffix(sentence, ".") {
			b.Fatalf("the report has %d groups, and the page shows %s", len(factors), b.Texts("main"))
		}
		if width := browsertest.Evaluate[int](b, "document.documentElement.scrollWidth"); width > browsertest.PhoneWidth {
			b.Errorf("it is %d pixels wide", width)
		}
		b.Follow(chromedp.Click(chromedp.CSS(".prose li:first-child a")))
		if want := figureOrNone("", factors[0].Get("items")) + " rows"; !slices.Contains(b.Texts("main h2"), want) {
			b.Errorf("%s leads to %q, want %s", groups[0], b.Texts("main h2"), want)
		}
		b.Follow(chromedp.Click(chromedp.CSS(".back")))
		if again := b.Texts(".heading p")[0]; again != sentence {
			b.Errorf("the way back leads to %q", again)
		}
		b.Follow(chromedp.Click(chromedp.CSS(".back")))
		if address := browsertest.Evaluate[string](b, "location.pathname + location.search"); address != overview {
			b.Errorf("the way back ends at %s", address)
		}
		b.Follow(chromedp.Click(chromedp.CSS("td .why")))
		if title := b.Texts("h1")[0]; !strings.HasPrefix(title, "Explain: ") {
			b.Errorf("a signal leads to %s", b.Texts("main"))
		}
		b.Back(`location.pathname == "/" && document.querySelector(".tile .why") != null`)
	})
}
