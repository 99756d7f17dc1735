package pages

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

const strictPolicy = "default-src 'none'; style-src 'self'; img-src 'self'"

// tab is a browser's tab on the dashboard.
type tab struct {
	*testing.T
	ctx  context.Context
	root string
}

func findChromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const missing = "the browser tests need Chromium or Google Chrome on the PATH"
	if os.Getenv("HUBTALLY_REQUIRE_BROWSER") != "" {
		t.Fatal(missing)
	}
	t.Skip(missing)
	return ""
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b tab) open(address string) { b.do(chromedp.Navigate(b.root + address)) }

// follow does what leads to another page, and waits for that.
func (b tab) follow(step chromedp.Action[chromedp.Void]) {
	b.Helper()
	if response, err := chromedp.RunResponse(b.ctx, step); err != nil || response.Status != http.StatusOK {
		b.Fatalf("response %+v, error %v", response, err)
	}
}

func evaluate[T any](b tab, script string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	if err != nil {
		b.Fatal(err)
	}
	return value
}

// texts gives the text of the visible elements that match.
func (b tab) texts(selector string) []string {
	return evaluate[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => getComputedStyle(e).display != "none").map(e => e.textContent)`, selector))
}

// centre scrolls to an element, and says where it then is.
func (b tab) centre(selector string) (x, y float64) {
	at := evaluate[[]float64](b, fmt.Sprintf(`{
		const e = document.querySelector(%q); e.scrollIntoView({block: "center"});
		const r = e.getBoundingClientRect(); [r.x + r.width / 2, r.y + r.height / 2] }`, selector))
	return at[0], at[1]
}

func (b tab) label(selector string) string {
	return evaluate[string](b, fmt.Sprintf(`document.querySelector(%q).getAttribute("aria-label")`, selector))
}

func TestInABrowser(t *testing.T) {
	t.Parallel()
	// Chromium's sandbox cannot start as root or in most containers, and these pages are the test's own.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)), chromedp.NoSandbox, chromedp.WindowSize(1280, 900))
	handler := pagesOf(companySite(t))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", strictPolicy)
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	defer closeBrowser()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()

	views := everyView(t, handler)
	for _, test := range []struct {
		name string
		run  func(tab)
	}{
		{"a filter changes the figures", filterChangesFigures},
		{"a bar lists its rows", barListsItsRows},
		{"hover and focus show the value", marksShowValues},
		{"markup stays text", markupStaysText},
		{"every page fits a phone with a clean console", func(b tab) { pagesRender(b, views) }},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(tab{t, ctx, server.URL}) })
	}
}

func pagesRender(b tab, views []string) {
	const last = "the last message"
	messages := chromedp.Console(b.ctx)
	b.do(chromedp.EmulateViewport(390, 800))
	defer b.do(chromedp.EmulateReset())
	for _, address := range views {
		b.open(address)
		if len(b.texts(".block .mark, .block td")) == 0 || len(b.texts(".problem")) > 0 {
			b.Errorf("%s shows nothing: %q", address, b.texts(".problem"))
		}
		if width := evaluate[int](b, "document.documentElement.scrollWidth"); width > 390 {
			b.Errorf("%s is %d pixels wide", address, width)
		}
	}
	evaluate[chromedp.Void](b, fmt.Sprintf("console.log(%q)", last))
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
	b.open("/")
	before := b.texts(".tile .value")
	b.do(chromedp.SendKeys(chromedp.CSS("[name=repo]"), "acme/cli"))
	b.follow(chromedp.Click(chromedp.CSS(".controls button")))
	if after := b.texts(".tile .value"); len(after) != len(before) || slices.Equal(before, after) {
		b.Errorf("the figures were %q, and are %q", before, after)
	}
	b.follow(chromedp.Click(chromedp.CSS(`nav a[href^="/flow"]`)))
	if query := evaluate[string](b, "location.search"); query != "?repo=acme%2Fcli" {
		b.Errorf("the next page's query is %q", query)
	}
}

const someBar = ".chart.bars .mark:nth-of-type(4)"

func barListsItsRows(b tab) {
	b.open("/flow")
	label := b.label(someBar)
	b.follow(chromedp.MouseClickXY(b.centre(someBar + " rect")))
	rows, links := len(b.texts("tbody tr")), len(b.texts(`tbody a[href*="/pull/"]`))
	if !strings.HasSuffix(label, ": "+strconv.Itoa(rows)) || links != rows {
		b.Errorf("the bar says %q, and leads to %d rows with %d links", label, rows, links)
	}
}

func marksShowValues(b tab) {
	b.open("/issues")
	x, y := b.centre(someBar + " rect")
	expect := func(when string, want ...string) {
		if got := b.texts(".readout"); !slices.Equal(got, want) {
			b.Errorf("%s, the page shows %q, want %q", when, got, want)
		}
	}
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
	expect("on hover", b.label(someBar))
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 0, 0))
	expect("at rest")
	b.do(chromedp.Focus(chromedp.CSS(someBar)), chromedp.KeyEvent("\t"))
	expect("on Tab", b.label(someBar+" + .mark"))
}

func markupStaysText(b tab) {
	for _, address := range []string{"/rows?report=throughput&rows=merged&repo=acme/cli", "/flow?repo=acme/cli"} {
		b.open(address)
		if titles := b.texts("td.prose"); !slices.Contains(titles, markupTitle) {
			b.Errorf("%s has the titles %q", address, titles)
		}
		if planted := b.texts("main img, script"); len(planted) > 0 || evaluate[int](b, "document.scripts.length") > 0 {
			b.Errorf("%s made elements of a title", address)
		}
	}
}
