package pages

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/web/browsertest"
)

func TestSplitsAndTeamsInABrowser(t *testing.T) {
	t.Parallel()
	b := browse(t, siteWithTeams(t))
	b.Case("a split's mark leads to its rows and back", splitMarkLeadsToRows)
	b.Case("a team's figure leads to its rows and back", teamFigureLeadsToRows)
	b.Case("both fit a phone", func(b tab) { pagesRender(b, []string{"/flow?split=repo", "/teams"}) })
}

func splitMarkLeadsToRows(b tab) {
	b.Open("/reviews")
	b.Do(chromedp.SendKeys(chromedp.CSS("[name=split]"), "Repo"))
	b.Follow(chromedp.Click(chromedp.CSS(".controls button")))
	const target = ".chart.stacked.groups .mark:not(.incomplete)"
	label := b.Label(target)
	b.Follow(chromedp.MouseClickXY(b.Centre(target + " .target")))
	_, groupAndCount, _ := strings.Cut(label, ", ")
	group, count, _ := strings.Cut(groupAndCount, ": ")
	if heading := b.Texts("h2")[0]; !strings.HasPrefix(heading, count+" row") || !strings.Contains(b.Texts(".heading p")[0], group) {
		b.Errorf("%q leads to %q, %q", label, heading, b.Texts(".heading p"))
	}
	b.Back(`document.querySelector("[name=split]")?.value == "repo"`)
	if applied := b.Texts(".applied"); !slices.Equal(applied, []string{"Split by: Repository"}) {
		b.Errorf("the heading says %q", applied)
	}
}

func teamFigureLeadsToRows(b tab) {
	b.Open("/bots")
	b.Follow(chromedp.Click(chromedp.CSS(`nav a[href^="/teams"]`)))
	if lines := browsertest.Evaluate[int](b, `new Set([...document.querySelectorAll("nav a")].map(a => a.offsetTop)).size`); lines != 1 {
		b.Errorf("the menu takes %d lines", lines)
	}
	const figure = `td a[href*="rows=merged&team=otters"]`
	count := b.Texts(figure)[0]
	b.Follow(chromedp.Click(chromedp.CSS(figure)))
	if heading := b.Texts("h2")[0]; heading != count+" rows" {
		b.Errorf("the team merged %s, and has %s", count, heading)
	}
	b.Follow(chromedp.Click(chromedp.CSS(".back")))
	if title := b.Texts("h1"); !slices.Equal(title, []string{"Teams"}) {
		b.Errorf("Back leads to %q", title)
	}
}
