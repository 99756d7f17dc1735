package pages

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestCommunityInABrowser(t *testing.T) {
	t.Parallel()
	b := browse(t, companySite(t))
	tiles := tilesAt(b, "/community")
	if !strings.HasSuffix(tiles[2].Value, "%") || tiles[3].Title != "Open with no response" || tiles[3].Value == "0" || strings.Contains(tiles[3].Notes, "was") {
		t.Fatalf("the page opens with %+v", tiles)
	}
	longestWaiting := b.Texts(".blocks > :nth-child(2) tbody tr:first-child td")[3]
	b.Follow(chromedp.Click(chromedp.CSS(".tile:nth-child(4) .value a")))
	if titles := b.Texts("h2"); !slices.ContainsFunc(titles, func(title string) bool { return strings.HasPrefix(title, tiles[3].Value+" row") }) {
		t.Errorf("%s threads wait, and the list behind them is %q", tiles[3].Value, titles)
	}
	if first := b.Texts("tbody tr:first-child td"); !slices.Contains(first, longestWaiting) {
		t.Errorf("%q has waited longest, and the whole list starts with %q", longestWaiting, first)
	}
	if ofIssues := tilesAt(b, "/community?kind=issue"); ofIssues[2].Notes == tiles[2].Notes {
		t.Errorf("issues alone give %+v, as all threads do", ofIssues[2])
	}
}

func TestOutsidersLeadToNoRefusal(t *testing.T) {
	t.Parallel()
	site := companySite(t)
	all := pages()
	community := all[slices.IndexFunc(all, func(p *page) bool { return p.path == "/community" })]
	for _, link := range site.newView(t.Context(), community, url.Values{"authors": {"outsiders"}}).menu() {
		address, _ := url.Parse(link.Href)
		p := all[slices.IndexFunc(all, func(p *page) bool { return p.path == address.Path })]
		if !slices.Contains(p.filters, "authors") {
			continue
		}
		v, err := site.build(t.Context(), p, address.Query())
		if err != nil {
			t.Errorf("%s: %v", link.Href, err)
		} else if v.page.lacksOutsiders == address.Query().Has("authors") {
			t.Errorf("the menu leads to %s", link.Href)
		}
	}
}
