package pages

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/web/browsertest"
)

func TestFiltersInABrowser(t *testing.T) {
	t.Parallel()
	b := browse(t, companySite(t))
	b.Case("Back shows the old team with its figures", backRestoresTeam)
	b.Case("a board and a range are both kept", boardAndRangeAreKept)
	b.Case("a mistake stands beside its field", mistakesStandBesideFields)
	b.Case("what is unambiguous is accepted", unambiguousTextIsAccepted)
	b.Case("a preset keeps what is typed", presetsKeepWhatIsTyped)
	b.Case("names are suggested after a comma", namesAreSuggested)
	b.Case("more filters apply and follow", moreFiltersApply)
	b.Case("the menu fits", menuFits)
}

func applyFilters(b tab) { clickThrough(b, ".controls > .fields button") }

func fieldValue(b tab, name string) string {
	return browsertest.Evaluate[string](b, fmt.Sprintf(`document.querySelector(".field [name=%s]").value`, name))
}

// typeIntoField replaces a text, or picks the option that starts with it.
func typeIntoField(b tab, name, text string) {
	selector := ".field [name=" + name + "]"
	browsertest.Evaluate[chromedp.Void](b, fmt.Sprintf(`{ const e = document.querySelector(%q); if (e.select) e.value = "" }`, selector))
	b.Do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

func queryInBrowser(b tab) url.Values {
	query, err := url.ParseQuery(browsertest.Evaluate[string](b, "location.search.slice(1)"))
	if err != nil {
		b.Fatal(err)
	}
	return query
}

func appliedInHeading(b tab) string { return strings.Join(b.Texts(".heading .applied"), "") }

func backRestoresTeam(b tab) {
	b.Open("/issues")
	teams := b.Texts("[name=team] option")[1:]
	b.Open("/issues?team=" + url.QueryEscape(teams[0]))
	before := b.Texts(".blocks")
	typeIntoField(b, "team", teams[1])
	applyFilters(b)
	if got := appliedInHeading(b); got != "Team: "+teams[1] || slices.Equal(b.Texts(".blocks"), before) {
		b.Fatalf("after choosing %s the heading has %q, or the figures are the same", teams[1], got)
	}
	b.Back(fmt.Sprintf(`new URLSearchParams(location.search).get("team") == %q`, teams[0]))
	if team, heading := fieldValue(b, "team"), appliedInHeading(b); team != teams[0] || heading != "Team: "+teams[0] || !slices.Equal(b.Texts(".blocks"), before) {
		b.Errorf("back at %s, the field has %q and the heading %q", teams[0], team, heading)
	}
}

func boardAndRangeAreKept(b tab) {
	b.Open("/boards")
	first := fieldValue(b, "board")
	typeIntoField(b, "board", privateWord)
	chosen := fieldValue(b, "board")
	typeIntoField(b, "from", "2026-03")
	applyFilters(b)
	if board, from := fieldValue(b, "board"), fieldValue(b, "from"); board == first || board != chosen || from != "2026-03" {
		b.Errorf("the board is %q and From is %q, after choosing %q", board, from, chosen)
	}
	if heading := appliedInHeading(b); !strings.Contains(heading, privateWord+" board") {
		b.Errorf("the heading has %q", heading)
	}
}

func mistakesStandBesideFields(b tab) {
	b.OnAPhone()
	for _, c := range []struct{ address, name, typed, message, corrected string }{
		{"/people?repo=acme/cli", "login", "amber-oter", "There is no account", "amber-otter"},
		{"/bots?from=90d", "login", "dependabo", "There is no account", "dependabot"},
		{"/issues?from=90d", "repo", "acme/cli,acme/clj", "There is no repository", "acme/cli,acme/cli"},
		{"/issues?repo=acme/cli", "from", "2026/3/5", `From is "2026/3/5"`, "2026-03-05"},
		{"/issues?tz=UTC&repo=acme/cli", "tz", "berlin", `Time zone is "berlin"`, "Europe/Berlin"},
		{"/issues?label=bug&repo=acme/cli", "label", "bgu", "There is no label", "bug"},
		{"/scout?language=go", "stars", "500+", "The range of stars", ">=500"},
	} {
		b.Open(c.address)
		others := queryInBrowser(b)
		others.Del(c.name)
		typeIntoField(b, c.name, c.typed)
		if _, err := chromedp.RunResponse(b.Ctx, chromedp.SendKeys(chromedp.CSS(".field [name="+c.name+"]"), "\r")); err != nil {
			b.Fatal(err)
		}
		message := strings.Join(b.Texts(".field-"+c.name+" .mistake"), "")
		if !strings.HasPrefix(message, c.message) || strings.Contains(message, "--") || fieldValue(b, c.name) != c.typed {
			b.Fatalf("%s=%s: the field's message is %q, and the page's %q", c.name, c.typed, message, b.Texts(".problem"))
		}
		b.Follow(chromedp.Click(chromedp.CSS(".mistake a")))
		others.Set(c.name, c.corrected)
		for name := range others {
			if got := fieldValue(b, name); got != others.Get(name) {
				b.Errorf("after correcting %s, %s is %q", c.name, name, got)
			}
		}
	}
}

func unambiguousTextIsAccepted(b tab) {
	for _, c := range []struct{ path, name, typed, same string }{
		{"/issues", "to", "Today", "2026-05-20"},
		{"/issues?tz=UTC", "tz", "europe/paris", "Europe/Paris"},
		{"/scout", "stars", ">1k", ">1000"},
	} {
		var figures []string
		for _, text := range []string{c.typed, c.same} {
			b.Open(c.path)
			typeIntoField(b, c.name, text)
			applyFilters(b)
			figures = append(figures, strings.Join(b.Texts(".blocks td"), " "))
		}
		if figures[0] == "" || figures[0] != figures[1] {
			b.Errorf("%s shows %.200q, and %s shows %.200q", c.typed, figures[0], c.same, figures[1])
		}
	}
}

func presetsKeepWhatIsTyped(b tab) {
	b.Open("/issues?to=2026-02")
	typeIntoField(b, "repo", "acme/cli")
	for i, want := range []string{
		"21 Apr 2026 to 20 May 2026", "20 Feb 2026 to 20 May 2026", "1 Apr 2026 to 20 May 2026", "1 Jan 2026 to 31 Mar 2026", "21 May 2025 to 20 May 2026",
	} {
		button := fmt.Sprintf(".presets button:nth-child(%d)", i+1)
		b.Follow(chromedp.Click(chromedp.CSS(button)))
		if days := b.Texts(".days"); days[0] != want || fieldValue(b, "repo") != "acme/cli" || len(b.Texts(button+"[aria-current]")) != 1 {
			b.Errorf("%s shows %s at %v", b.Texts(button), days, queryInBrowser(b))
		}
	}
}

func namesAreSuggested(b tab) {
	b.Open("/issues")
	b.Do(chromedp.Click(chromedp.CSS(".more-filters summary")))
	for _, c := range []struct{ name, typed, want string }{
		{"repo", "web, cl", "web, acme/cli"}, {"author", "(none),ber-ot", "(none),amber-otter"}, {"label", "BU", "bug"},
	} {
		typeIntoField(b, c.name, c.typed)
		b.WaitUntil(fmt.Sprintf(`!!document.querySelector('.field-%s option[value=%q]')`, c.name, c.want))
	}
}

func moreFiltersApply(b tab) {
	b.Open("/flow")
	before := b.Texts(".blocks td")
	b.Do(chromedp.Click(chromedp.CSS(".more-filters summary")), chromedp.Click(chromedp.CSS("[name=working-hours]")))
	typeIntoField(b, "base", "main")
	b.Follow(chromedp.Click(chromedp.CSS(".more-filters button")))
	if heading := appliedInHeading(b); heading != "Base branch: main · Working hours only" || slices.Equal(before, b.Texts(".blocks td")) {
		b.Errorf("the heading has %q, or the figures are the same", heading)
	}
	b.Follow(chromedp.Click(chromedp.CSS(`nav a[href^="/issues"]`)))
	if idle := b.Texts(".heading .idle"); !slices.Equal(idle, []string{"Not applied on this page: Base branch."}) {
		b.Errorf("Issues, which have no base branch, says %q", idle)
	}
}

func menuFits(b tab) {
	const measure = `[document.querySelector("header").offsetHeight, document.documentElement.scrollWidth - innerWidth]`
	fits := func(height int) {
		b.Open("/data")
		if size := browsertest.Evaluate[[]int](b, measure); size[0] > height || size[1] > 0 {
			b.Errorf("the header is %d pixels high, and the page %d too wide", size[0], size[1])
		}
	}
	b.Do(chromedp.EmulateViewport(1280, 900))
	fits(60)
	b.OnAPhone()
	fits(270)
}
