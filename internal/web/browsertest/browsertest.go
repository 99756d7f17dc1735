// Package browsertest drives the dashboard in Chromium, for tests.
package browsertest

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// Tab is a browser's tab on the dashboard.
type Tab struct {
	*testing.T
	Ctx  context.Context
	Root string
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

func (b Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.Ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b Tab) Open(address string) { b.Do(chromedp.Navigate(b.Root + address)) }

// Follow does what leads to another page, and waits for that.
func (b Tab) Follow(step chromedp.Action[chromedp.Void]) {
	b.Helper()
	if response, err := chromedp.RunResponse(b.Ctx, step); err != nil || response.Status != http.StatusOK {
		b.Fatalf("response %+v, error %v", response, err)
	}
}

// WaitUntil asks the page until a condition in JavaScript holds.
func (b Tab) WaitUntil(condition string) {
	b.Helper()
	for end := time.Now().Add(30 * time.Second); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.Ctx, chromedp.Evaluate[bool](condition)); holds { // it fails while the page changes
			return
		}
	}
	b.Fatalf("%s never held on %s", condition, Evaluate[string](b, "location.href"))
}

// Back goes to the page before. It waits for a condition, since a page that is restored from memory sends no load event.
func (b Tab) Back(condition string) {
	b.Helper()
	Evaluate[int](b, "setTimeout(() => history.back())")
	b.WaitUntil(`document.readyState == "complete" && (` + condition + ")")
}

// Emulate switches to a medium, such as print, until the test ends.
func (b Tab) Emulate(medium string) {
	b.Helper()
	emulate := func(medium string) error {
		_, err := chromedp.Call(b.Ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: medium})
		return err
	}
	if err := emulate(medium); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = emulate("screen") }) // fails only if the browser has closed
}

func Evaluate[T any](b Tab, script string) T {
	b.Helper()
	value, err := chromedp.Run(b.Ctx, chromedp.Evaluate[T](script))
	if err != nil {
		b.Fatal(err)
	}
	return value
}

// Texts gives the text of the visible elements that match.
func (b Tab) Texts(selector string) []string {
	return Evaluate[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => getComputedStyle(e).display != "none").map(e => e.textContent)`, selector))
}

// Centre scrolls to an element, and says where it then is.
func (b Tab) Centre(selector string) (x, y float64) {
	at := Evaluate[[]float64](b, fmt.Sprintf(`{
		const e = document.querySelector(%q); e.scrollIntoView({block: "center"});
		const r = e.getBoundingClientRect(); [r.x + r.width / 2, r.y + r.height / 2] }`, selector))
	return at[0], at[1]
}

func (b Tab) Label(selector string) string {
	return Evaluate[string](b, fmt.Sprintf(`document.querySelector(%q).getAttribute("aria-label")`, selector))
}

// Start opens a new browser on the server at root, until the test ends. Without Chromium, it skips the test.
func Start(t *testing.T, root string) Tab {
	t.Helper()
	// Chromium's sandbox cannot start as root or in most containers, and these pages are the test's own.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)), chromedp.NoSandbox,
		chromedp.WindowSize(1280, 900), chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(closeBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return Tab{t, ctx, root}
}

// Case runs a subtest in the same tab, which spares it the start of a browser.
func (b Tab) Case(name string, test func(Tab)) {
	b.Run(name, func(t *testing.T) { test(Tab{t, b.Ctx, b.Root}) })
}

// OnAPhone narrows the window until the test ends.
func (b Tab) OnAPhone() {
	b.Do(chromedp.EmulateViewport(PhoneWidth, 800))
	b.Cleanup(func() { _ = chromedp.Do(b.Ctx, chromedp.EmulateReset()) }) // fails only if the browser has closed
}

// PhoneWidth is in CSS pixels.
const PhoneWidth = 390
