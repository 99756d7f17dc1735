package pages

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/warehouse"
)

func TestCIInABrowser(t *testing.T) {
	t.Parallel()
	b := browse(t, companySite(t))
	if tiles := tilesAt(b, "/ci"); tiles[0].Title != "Success rate" || !strings.HasSuffix(tiles[0].Value, "%") {
		t.Errorf("the page opens with %+v", tiles)
	}
	const flakiestLink = ".ranks .name a"
	flakiest := b.Texts(flakiestLink)[0]
	if flakiest != "CI / integration tests" {
		t.Errorf("the flakiest job is %q", flakiest)
	}
	count := b.Texts(".ranks .mark span")[0]
	b.Follow(chromedp.Click(chromedp.CSS(flakiestLink)))
	if values := b.Texts(".tile .value"); values[2] != count {
		t.Errorf("the job is ranked with %s flaky runs, and its own page has %q", count, values)
	}
	b.Follow(chromedp.Click(chromedp.CSS(".ranks .mark")))
	if cells := b.Texts("td"); !slices.Contains(cells, flakiest) {
		t.Errorf("the rows behind its bar are %q", cells)
	}
}

func TestCIPageWithTheStreamOffSaysWhatToRun(t *testing.T) {
	t.Parallel()
	site := companySite(t)
	if err := site.Warehouse.Write(t.Context(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(t.Context(), "DELETE FROM workflow_jobs; DELETE FROM workflow_runs; DELETE FROM coverage WHERE stream = 'ci'")
		return err
	}); err != nil {
		t.Fatal(err)
	}
	if body := bodyAt(t, pagesOf(site), "/ci"); !strings.Contains(body, "--with ci") || strings.Contains(body, `class="tile`) {
		t.Errorf("the page is %s", body)
	}
}
