package pages

import (
	"fmt"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/hubtally/hubtally/internal/web/browsertest"
)

// keyFocuses presses a key, and expects the focus on an element that matches.
func keyFocuses(b tab, key, selector string) {
	b.Helper()
	b.Do(chromedp.KeyEvent(key))
	if !browsertest.Evaluate[bool](b, fmt.Sprintf("document.activeElement.matches(%q)", selector)) {
		b.Fatalf("%q left the focus on %.200s, want %s", key, browsertest.Evaluate[string](b, "document.activeElement.outerHTML"), selector)
	}
}

func chartIsOneStop(b tab) {
	const first, second = ".bars .series-0 .mark", ".bars .series-1 .mark"
	b.Open("/issues")
	b.Do(chromedp.Focus(chromedp.CSS(first)))
	keyFocuses(b, kb.ArrowLeft, first+":first-child")
	keyFocuses(b, kb.ArrowRight, first+":nth-child(2)")
	keyFocuses(b, kb.ArrowUp, second+":nth-child(2)")
	keyFocuses(b, kb.End, second+":last-child")
	keyFocuses(b, kb.ArrowDown, first+":last-child")
	keyFocuses(b, kb.Home, first+":first-child")
	keyFocuses(b, kb.Tab, ".tools summary")
	b.Do(chromedp.Focus(chromedp.CSS(first)))
	keyFocuses(b, kb.End, first+":last-child")
	want := browsertest.Evaluate[string](b, `document.activeElement.getAttribute("href")`)
	b.Follow(chromedp.KeyEvent(kb.Enter))
	if got := browsertest.Evaluate[string](b, "location.pathname + location.search"); got != want {
		b.Errorf("Enter led to %s, want %s", got, want)
	}
}

func rankingAndMatrixAreOneStop(b tab) {
	b.Open("/reviews")
	b.Do(chromedp.Focus(chromedp.CSS(".ranks a")))
	keyFocuses(b, kb.ArrowDown, ".ranks li:nth-child(2) .name a")
	keyFocuses(b, kb.ArrowRight, ".ranks li:nth-child(2) .mark")
	keyFocuses(b, kb.ArrowUp, ".ranks li:first-child .mark")
	keyFocuses(b, kb.Tab, ".block :not(.ranks *)")
	b.Do(chromedp.Focus(chromedp.CSS(".matrix td a")))
	keyFocuses(b, kb.ArrowDown, ".matrix tr:nth-child(2) td:first-child a")
	keyFocuses(b, kb.ArrowRight, ".matrix tr:nth-child(2) [class^=heat] a")
	keyFocuses(b, kb.End, ".matrix tr:last-child td a")
	keyFocuses(b, kb.Home, ".matrix th a")
	keyFocuses(b, kb.Tab, ".tools summary")
}

func linkSkipsMarks(b tab) {
	disableScript := func(isDisabled bool) {
		if _, err := chromedp.Call(b.Ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: isDisabled}); err != nil {
			b.Fatal(err)
		}
	}
	disableScript(true)
	defer disableScript(false)
	b.Open("/issues")
	b.Do(chromedp.Focus(chromedp.CSS(".skip-marks")))
	keyFocuses(b, kb.Tab, ".mark:first-child")
	keyFocuses(b, kb.Tab, ".mark:nth-child(2)")
	b.Do(chromedp.Focus(chromedp.CSS(".skip-marks")), chromedp.KeyEvent(kb.Enter))
	keyFocuses(b, kb.Tab, ".tools summary")
	b.Open("/")
	b.Do(chromedp.Focus(chromedp.CSS(".skip-marks")), chromedp.KeyEvent(kb.Enter))
	keyFocuses(b, kb.Tab, ".block:has(.spark) .tools *")
}
