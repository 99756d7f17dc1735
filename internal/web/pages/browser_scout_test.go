package pages

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/web/browsertest"
)

// growthFacts has a large steady repository, a small quick one and one whose burst is over. It takes the present.
const growthFacts = `INSERT INTO scout.repo_snapshots (repository_id, taken_at, stars) SELECT id, TIMESTAMP '%s' - to_days(days), stars FROM (VALUES
  ('large', 40, 9000), ('large', 30, 9100), ('large', 7, 9330), ('large', 0, 9400), ('quick', 30, 50), ('quick', 0, 200),
  ('burst', 30, 1000), ('burst', 22, 3000), ('burst', 0, 3002)) t(id, days, stars);
INSERT INTO scout.repositories (id, name, stars, created_at, checked_at, potential_score, age_tier, maturity_tier)
SELECT repository_id, 'otter/' || repository_id, max(stars), TIMESTAMP '2024-01-01', max(taken_at), 50, 'Established', 'Scale' FROM scout.repo_snapshots GROUP BY repository_id`

func TestScoutGrowthInABrowser(t *testing.T) {
	t.Parallel()
	site := blankSite(t)
	addFacts(t, site, fmt.Sprintf(growthFacts, site.Now().UTC().Format("2006-01-02 15:04:05")))
	b := browse(t, site)
	b.Open("/scout")
	b.Follow(chromedp.Click(chromedp.CSS(`th a[href*="sort=forecast"]`)))
	wantShown(b, "td:first-child", "otter/large", "otter/quick", "otter/burst")
	b.Follow(chromedp.Click(chromedp.CSS(`th a[href*="sort=growth"]`)))
	wantShown(b, "td:first-child", "otter/quick", "otter/large", "otter/burst")
	b.Follow(chromedp.Click(chromedp.CSS(`th a[href*="sort=gained"]`)))
	wantShown(b, "td:first-child", "otter/burst", "otter/large", "otter/quick")
	starts := browsertest.Evaluate[[]float64](b, `[...document.querySelectorAll(".trail polyline")].map(line => line.points[0].x)`)
	if !slices.Equal(starts, []float64{25, 0, 25}) {
		b.Errorf("the small lines start at %v", starts)
	}

	b.Open("/scout?sort=gained&window=7")
	wantShown(b, "td:first-child", "otter/large", "otter/quick", "otter/burst")
	b.Follow(chromedp.Click(chromedp.CSS(`td a[href*="large"]`)))
	wantShown(b, ".tile:nth-child(2) :is(.value, .note)", "70", "stars in 7 days")
	dots := browsertest.Evaluate[[]string](b, `[...document.querySelectorAll("#star-history .mark .dot")].map(dot => dot.getAttribute("x"))`)
	if !slices.Equal(dots, []string{"4%", "27%", "79.9%", "96%"}) {
		b.Errorf("days 0, 10, 33 and 40 stand at %v", dots)
	}

	b.Open("/scout?show=otter/quikc")
	b.Follow(chromedp.Click(chromedp.CSS(`a[href*="quick"]`)))
	if title := b.Texts("h1")[0]; !strings.Contains(title, "otter/quick") {
		b.Errorf("the suggestion leads to %q", title)
	}
}
