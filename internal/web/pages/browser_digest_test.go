package pages

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestDigestInABrowser(t *testing.T) {
	t.Parallel()
	site := companySite(t)
	b := browse(t, site)
	b.Case("it has the report's figures and lists, and a figure leads to its rows", func(b tab) {
		tiles := tilesAt(b, "/digest?from=90d")
		merged := printedTable(b, site, "throughput", "from=90d&rows=merged").Records()
		if len(merged) == 0 || len(tiles) < 2 || !strings.HasPrefix(b.Texts(".prose p")[0], tiles[1].Value+" pull requests were merged") {
			b.Errorf("%d were merged, but it shows %+v and %q", len(merged), tiles, b.Texts(".prose p"))
		}
		if headings := b.Texts("main h2"); !slices.Contains(headings, "What shipped") || slices.Contains(headings, "Figures") {
			b.Errorf("its headings are %q", headings)
		}
		b.Follow(chromedp.Click(chromedp.CSS(".tile:nth-child(2) .value a")))
		if cells := b.Texts("tbody td"); !slices.Contains(cells, merged[0].Text("title")) {
			b.Errorf("the rows lack %q", merged[0].Text("title"))
		}
	})
	b.Case("a tag gives release notes", func(b tab) {
		newest := printedTable(b, site, "releases", "rows=releases").Records()[0]
		b.Open("/digest?repo=" + newest.Text("repository") + "&to=" + newest.Text("tag"))
		if text := b.Texts("main")[0]; !strings.Contains(text, newest.Text("tag")+". Released on") || len(b.Texts(".prose li a")) == 0 {
			b.Errorf("it shows %s", text)
		}
		b.Follow(chromedp.Click(chromedp.CSS(`nav a[href^="/flow"]`)))
		if len(b.Texts(".tile")) == 0 {
			b.Errorf("the menu took the tag along: %s", b.Texts("main"))
		}
	})
}
