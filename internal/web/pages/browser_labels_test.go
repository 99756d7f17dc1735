package pages

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestLabelsInABrowser(t *testing.T) {
	t.Parallel()
	b := browse(t, companySite(t))
	all := tilesAt(b, "/labels")[0]
	if all.Title != "Stays that ended" || all.Value == "0" {
		t.Errorf("the page opens with %+v", all)
	}
	const longestLink = ".ranks .name a"
	longest, median := b.Texts(longestLink)[0], b.Texts(".ranks .mark span")[0]
	length, stays, _ := strings.Cut(strings.TrimSuffix(median, ")"), " (of ")
	b.Follow(chromedp.Click(chromedp.CSS(longestLink)))
	if values := b.Texts(".tile .value"); strings.Fields(values[0])[0] != stays || !strings.HasPrefix(values[2], length) {
		t.Errorf("%s is ranked with %s, and its own page has %q", longest, median, values)
	}
	b.Follow(chromedp.Click(chromedp.CSS(".ranks .mark")))
	if cells := b.Texts("td"); !slices.Contains(cells, longest) {
		t.Errorf("the rows behind its bar are %q", cells)
	}
}
