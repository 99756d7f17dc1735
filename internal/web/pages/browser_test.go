package pages

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/web/browsertest"
)

type tab = browsertest.Tab

// browse opens a browser on the site, under the content policy that a server sets.
func browse(t *testing.T, site *Site) tab {
	t.Helper()
	handler := pagesOf(site)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", ContentPolicy)
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return browsertest.Start(t, server.URL)
}

func TestInABrowser(t *testing.T) {
	t.Parallel()
	site := companySite(t)
	b := browse(t, site)
	views := everyView(t, pagesOf(site))
	b.Case("a filter changes the figures", filterChangesFigures)
	b.Case("markup stays text", markupStaysText)
	b.Case("every page fits a phone with a clean console", func(b tab) { pagesRender(b, views) })
}

func pagesRender(b tab, views []string) {
	const last = "the last message"
	messages := chromedp.Console(b.Ctx)
	b.OnAPhone()
	for _, address := range views {
		b.Open(address)
		if len(b.Texts(".block .epic, .block .mark, .block td, .block li")) == 0 || len(b.Texts(".problem")) > 0 {
			b.Errorf("%s shows nothing: %q", address, b.Texts(".problem"))
		}
		if width := browsertest.Evaluate[int](b, "document.documentElement.scrollWidth"); width > browsertest.PhoneWidth {
			b.Errorf("%s is %d pixels wide", address, width)
		}
	}
	browsertest.Evaluate[chromedp.Void](b, fmt.Sprintf("console.log(%q)", last))
	for message, err := range messages {
		if err != nil {
			b.Fatal(err)
		}
		if message.Text == last {
			return
		}
		b.Errorf("%s: %s", message.URL, message)
	}
}

func filterChangesFigures(b tab) {
	b.Open("/")
	before := b.Texts(".tile .value")
	b.Do(chromedp.SendKeys(chromedp.CSS("[name=repo]"), "acme/cli"))
	b.Follow(chromedp.Click(chromedp.CSS(".controls button")))
	if after := b.Texts(".tile .value"); len(after) == 0 || after[0] == before[0] {
		b.Errorf("the figures were %q, and are %q", before, after)
	}
	b.Follow(chromedp.Click(chromedp.CSS(`nav a[href^="/flow"]`)))
	if query := browsertest.Evaluate[string](b, "location.search"); query != "?repo=acme%2Fcli" {
		b.Errorf("the next page's query is %q", query)
	}
}

func markupStaysText(b tab) {
	for _, address := range []string{"/rows?report=throughput&rows=merged&repo=acme/cli", "/flow?repo=acme/cli"} {
		b.Open(address)
		if titles := b.Texts("td.prose"); !slices.Contains(titles, markupTitle) {
			b.Errorf("%s has the titles %q", address, titles)
		}
		if planted := browsertest.Evaluate[int](b, `document.querySelectorAll("main img, body script").length`); planted > 0 {
			b.Errorf("%s made elements of a title", address)
		}
	}
}
