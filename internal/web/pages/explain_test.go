package pages

import (
	"net/url"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/report"
)

// whyLinks gives the value and the earlier value of each tile that has a link to its explanation, and the link.
func whyLinks(page string) (links [][]string) {
	for _, tile := range strings.Split(page, `<div class="tile">`)[1:] {
		links = append(links, matchesIn(tile, `(?s)^[^/]*/h2>\s*<p class="value"><a [^>]*>([^<]+)</a>.*?>was ([^<]+)</p>.*?<p><a class="why" href="([^"]+)"`)...)
	}
	return links
}

func TestEachWhyExplainsItsOwnTile(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	for _, path := range []string{"/", "/digest", "/flow", "/reviews", "/delivery", "/ci", "/issues", "/people", "/bots", "/community", "/labels"} {
		links := whyLinks(bodyAt(t, handler, path+"?from=120d&tz=Asia/Tokyo"))
		if len(links) == 0 && (path == "/" || path == "/digest" || path == "/flow") {
			t.Errorf("%s has no link", path)
		}
		for _, link := range links {
			page := bodyAt(t, handler, link[2])
			if !strings.Contains(page, "<strong>"+link[0]+"</strong>") || !strings.Contains(page, "It was "+link[1]+" from") {
				t.Errorf("%s has %s, was %s, but %s has %q", path, link[0], link[1], link[2], matchesIn(page, `(?s)class="explained">(.*?) from `))
			}
		}
	}
}

func TestWhyKeepsTheRangeBeforeWhenDaysMakeAMonth(t *testing.T) {
	t.Parallel()
	site := companySite(t)
	for address, wantStart := range map[string]string{"to=2025-11-30": "2025-10-02", "from=2025-11&to=2025-11": "2025-10-01"} {
		query, _ := url.ParseQuery(address)
		overview, err := site.Report(t.Context(), "", query)
		if err != nil {
			t.Fatal(err)
		}
		flow := report.Find("flow")
		link, _ := url.Parse(answer{Result: overview, query: query, site: site, view: site.newView(t.Context(), pages()[0], query)}.
			explainHref(flow, flow.Measure("merged")))
		explained, err := site.Report(t.Context(), "flow", link.Query())
		if err != nil {
			t.Fatal(err)
		}
		got, want := explained.Sections[0].Earlier, overview.Sections[0].Earlier
		if daysOf(got) != daysOf(want) || daysOf(explained.Range) != daysOf(overview.Range) || got.Start.Format("2006-01-02") != wantStart {
			t.Errorf("%s is compared with %s, and %s with %s", address, daysOf(want), link, daysOf(got))
		}
	}
}

func TestExplainRefusesAnAddressWithNoMeasure(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	for _, address := range []string{"/explain", "/explain?report=flow", "/explain?report=flow&explain=nothing", "/explain?report=attention&explain=merged"} {
		if got := askFor(t, handler, address); got.Code != 400 {
			t.Errorf("%s answers %d", address, got.Code)
		}
	}
}

func TestAStaticSiteHasNoWhy(t *testing.T) {
	t.Parallel()
	site, built := &Site{Source: companySite(t).Source, isStatic: true}, staticSite{}
	if err := built.addPage(t.Context(), site, pages()[0]); err != nil {
		t.Fatal(err)
	}
	if page := string(built["index.html"]); !strings.Contains(page, `class="change`) || strings.Contains(page, "Why?") {
		t.Errorf("the overview must have changes, and no link from them:\n%s", page)
	}
}
