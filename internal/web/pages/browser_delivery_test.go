package pages

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/terminal/render"
)

func TestDeliveryInABrowser(t *testing.T) {
	t.Parallel()
	site := companySite(t)
	b := browse(t, site)
	b.Case("it opens with the report's figures, which lead to their rows", func(b tab) {
		printed := printedTable(b, site, "delivery", "by=all")
		for i, shown := range tilesAt(b, "/delivery") {
			if want := render.Worded(printed, printed.Rows[0], printed.Index(deliveryHeadlines[i].measure)); shown.Value != want {
				b.Errorf("%+v, want %s", shown, want)
			}
		}
		b.Follow(chromedp.Click(chromedp.CSS(".tile:nth-child(1) .value a")))
		if heads := strings.Join(b.Texts("thead th"), " "); !strings.Contains(heads, "Deployed") {
			b.Errorf("the deployments have the columns %s", heads)
		}
	})
	b.Case("it lists evidence, unshipped work and sources", func(b tab) {
		b.Open("/delivery")
		cells := b.Texts("tbody td")
		for rows, column := range map[string]string{"change_failures": "evidence", "unshipped": "title", "sources": "source"} {
			listed := printedTable(b, site, "delivery", "rows="+rows).Records()
			if len(listed) == 0 || !slices.Contains(cells, listed[0].Text(column)) {
				b.Errorf("the page lacks the first of the %d rows of %s", len(listed), rows)
			}
		}
	})
	b.Case("a repository with no source has no figure", func(b tab) {
		sources := printedTable(b, site, "delivery", "rows=sources").Records()
		b.Open("/delivery?repo=" + sources[len(sources)-1].Text("repository"))
		if tiles, text := b.Texts(".tile"), b.Texts("main")[0]; len(tiles) > 0 || !strings.Contains(text, "no source of deployments") {
			b.Errorf("it shows %q in %s", tiles, text)
		}
	})
}
