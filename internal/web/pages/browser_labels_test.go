package pages

import (
	"slices"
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
	b.Follow(chromedp.Click(chromedp.CSS(longestLink)))
	if values := b.Texts(".tile .value"); values[0] == all.Value || values[2] != median {
		t.Errorf("%s is ranked with %s, and its own page has %q", longest, median, values)
	}
	b.Follow(chromedp.Click(chromedp.CSS(".ranks .mark")))
	if cells := b.Texts("td"); !slices.Contains(cells, longest) {
		t.Errorf("the rows behind its bar are %q", cells)
	}
}
