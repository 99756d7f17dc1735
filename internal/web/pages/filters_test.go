package pages

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/metric"
)

func TestEveryFilterOfEveryPageWorks(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	const all = "?author=amber-otter&assignee=amber-otter&label=bug&exclude-label=bug&had-label=bug&base=main&authors=all&reason=stale" +
		"&clock=opened&team-of=assignee&working-hours=true&tz=asia/tokyo"
	for _, p := range pages() {
		if len(p.filters) == 0 {
			continue
		}
		body := bodyAt(t, handler, p.path+all)
		namesAuthor := strings.Contains(body, "Author: amber-otter")
		if !strings.Contains(body, `class="more-filters" open`) || namesAuthor != slices.Contains(p.filters, "author") {
			t.Errorf("%s hides a filter that it applies, or names one that it does not", p.path)
		}
	}
}

func TestScoutsLabelIsNotTheReportsLabel(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	for address, link := range map[string]string{"/issues?label=bug": `href="/scout"`, "/scout?label=bug": `href="/issues"`} {
		if !strings.Contains(bodyAt(t, handler, address), link) {
			t.Errorf("the menu of %s lacks %s", address, link)
		}
	}
}

func TestADimensionNeedsNoControl(t *testing.T) {
	t.Parallel()
	p := &metric.Parameter{Name: "pull-size", Kind: metric.List, Values: []string{"small"}, Dimension: &metric.Dimension{}}
	f := (&view{}).filterField(p, "")
	if !p.IsInFilterBar() || f.Label != "Pull size" || !f.IsUncommon || !slices.Equal(f.Options, []option{{"", "Any"}, {"small", "small"}}) {
		t.Errorf("its field is %+v", f)
	}
}

func TestSuggestionsAreFewAndTheBestComeFirst(t *testing.T) {
	t.Parallel()
	var names []string
	for i := range 10_000 {
		names = append(names, fmt.Sprint("sea-otter-", i))
	}
	got := namesFitting(append(names, "acme/Otter"), " otter")
	if len(got) != suggestionsAsTyped || got[0] != "acme/Otter" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyFlagsBecomeLabels(t *testing.T) {
	t.Parallel()
	got := flagsAsLabels("--from is \"--to\": change --by, or run `hubtally report --tz`")
	if want := "From is \"--to\": change Period, or run `hubtally report --tz`"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLabelsFilterIssuesButNotReleases(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	if !strings.Contains(bodyAt(t, handler, "/issues?label=bug"), "Not applied here: Label.") {
		t.Error("the releases do not say that they ignore the label")
	}
	labels := matchesIn(bodyAt(t, handler, "/suggestions?for=label"), `"([^"]+)"`)
	first, second := labels[0][0], labels[1][0]
	csvFor := func(labels ...string) string {
		return bodyAt(t, handler, "/issues?"+url.Values{"csv": {"0"}, "label": labels}.Encode())
	}
	if both := csvFor(first + ", " + second); both != csvFor(first, second) || both == csvFor() {
		t.Errorf("%s and %s with a comma between give\n%s", first, second, both)
	}
}
