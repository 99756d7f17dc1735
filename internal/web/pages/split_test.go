package pages

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web/source"
)

// siteWithTeams has two more teams, which share a member.
func siteWithTeams(t *testing.T) *Site {
	t.Helper()
	site, project := companySite(t), config.Defaults()
	project.Teams = map[string]config.Team{"otters": {Members: []string{"amber-otter"}}, "swimmers": {Members: []string{"amber-otter"}}}
	site.Project = func() config.Project { return project }
	return site
}

// checkCounts follows links, each an address and its count, to their rows.
func checkCounts(t *testing.T, handler http.Handler, links [][]string) {
	t.Helper()
	for _, link := range links {
		if got := matchesIn(bodyAt(t, handler, link[0]), `<h2>([\d,]+) rows?</h2>`); len(got) != 1 || got[0][0] != link[1] {
			t.Errorf("the figure is %s, but %s lists %v", link[1], link[0], got)
		}
	}
}

// sampleMarks gives the largest count of the first group, and that of the last.
func sampleMarks(t *testing.T, page, dimension string) (marks [][]string) {
	t.Helper()
	var groups []string
	for _, mark := range matchesIn(page, countMarks[0]) {
		link, _ := url.Parse(mark[0])
		group := link.Query().Get(dimension)
		if !isCount(link.Query()) || group == "" || link.Query().Get("rows") == "contributors" {
			continue
		}
		switch at := slices.Index(groups, group); {
		case at < 0:
			groups, marks = append(groups, group), append(marks, mark)
		case numberIn(t, mark[1]) > numberIn(t, marks[at][1]):
			marks[at] = mark
		}
	}
	if len(marks) > 2 {
		return [][]string{marks[0], marks[len(marks)-1]}
	}
	return marks
}

func TestEveryOfferedSplitLeadsToExactlyItsRows(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	for _, path := range []string{"/flow", "/reviews", "/issues", "/bots", "/delivery", "/ci", "/community"} {
		t.Run(path[1:], func(t *testing.T) {
			_, field, _ := strings.Cut(bodyAt(t, handler, path), `<select name="split">`)
			field, _, _ = strings.Cut(field, "</select>")
			offered := matchesIn(field, `value="([^"]+)"`)
			if len(offered) < 2 {
				t.Fatalf("it offers %v", offered)
			}
			for _, choice := range offered {
				response := askFor(t, handler, path+"?from=90d&split="+choice[0])
				page := response.Body.String()
				if choice[0] == "path" && strings.Contains(page, "--with files") {
					continue
				}
				if response.Code != http.StatusOK || !strings.Contains(page, ` groups">`) {
					t.Errorf("by %s: status %d and no split chart: %v", choice[0], response.Code, matchesIn(page, `role="alert">(.*)`))
				}
				checkCounts(t, handler, sampleMarks(t, page, choice[0]))
			}
		})
	}
}

func TestSplitsStackOnlyWhatAddsUp(t *testing.T) {
	t.Parallel()
	handler := pagesOf(siteWithTeams(t))
	for _, c := range []struct{ address, title, kind, says string }{
		{"/flow?split=repo", "Throughput: merged", "stacked", "acme/cli"},
		{"/flow?split=repo", "Stages: first review", "lines", "acme/cli"},
		{"/flow?split=team&team=otters,swimmers", "Throughput: merged", "lines", "The groups overlap"},
		{"/flow?split=author", "Throughput: merged", "lines", "7 largest groups are drawn, which leaves out"},
		{"/issues?split=label&label=bug", "Backlog", "stacked", "Only the groups that the filter names lead"},
		{"/issues?split=label", "Releases", "bars", "Not split: these have no label."},
		{"/bots?split=team", "Pull requests by bots: opened", "stacked", "<span>" + metric.None},
	} {
		if markup := blockAt(t, handler, c.address, c.title); !strings.Contains(markup, `class="chart `+c.kind) || !strings.Contains(markup, c.says) {
			t.Errorf("%s, %s: want %s that say %q, got %v", c.address, c.title, c.kind, c.says, matchesIn(markup, `class="(chart [^"]*|note">[^<]*)`))
		}
	}
}

func TestASplitsCSVHasEveryGroup(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	markup := blockAt(t, handler, "/flow?split=author&by=all", "Stages: first review")
	leftOut := numberIn(t, matchesIn(markup, `leaves out (\d+)`)[0][0])
	text := bodyAt(t, handler, matchesIn(markup, `class="csv" href="([^"]+)"`)[0][0])
	withItems := matchesIn(text, `(?m),[1-9]\d*\r?$`)
	if !strings.HasPrefix(text, "author,period,complete,median_first_review_hours,items") || len(withItems) != maxGroups+int(leftOut) {
		t.Errorf("%v groups are left out, and the CSV is\n%s", leftOut, text)
	}
}

func TestAnUnknownSplitIsRefusedBesideItsField(t *testing.T) {
	t.Parallel()
	response := askFor(t, pagesOf(companySite(t)), "/flow?split=tean")
	if page := response.Body.String(); response.Code != http.StatusBadRequest || !strings.Contains(page, `name="split" aria-invalid`) || !strings.Contains(page, "split=team") {
		t.Errorf("status %d: %v", response.Code, matchesIn(page, `role="alert">(.*)`))
	}
}

func TestTeamsFiguresLeadToExactlyTheirRows(t *testing.T) {
	t.Parallel()
	handler := pagesOf(siteWithTeams(t))
	for _, title := range []string{"Flow", "Reviews", "Delivery"} {
		markup := blockAt(t, handler, "/teams", title)
		if !strings.Contains(markup, "Teams overlap") {
			t.Errorf("%s does not say that teams overlap", title)
		}
		for _, row := range matchesIn(markup, `<tr><td[^>]*><a [^>]*>(?:otters|\(none\))</a>(.*)`) {
			checkCounts(t, handler, matchesIn(row[0], `<a href="(/rows[^"]+)">([\d,]+)</a></td>`))
			checkCounts(t, handler, matchesIn(row[0], `<a href="(/rows[^"]+rows=median[^"]+)">[^<]+</a> <small class="note">\(of.([\d,]+)\)`))
		}
		if !strings.Contains(markup, ">otters<") || !strings.Contains(markup, "(of&nbsp;") {
			t.Errorf("%s lacks a team, or the counts behind its medians", title)
		}
	}
	if !strings.Contains(blockAt(t, handler, "/teams", "Delivery"), "(none) is the work outside every team") {
		t.Error("the work outside every team is missing")
	}
}

func TestWithoutTeamsThePageSaysWhy(t *testing.T) {
	t.Parallel()
	site := companySite(t)
	dropTeams := func(lease *warehouse.Lease) error {
		_, err := lease.Exec(t.Context(), "DELETE FROM team_members; DELETE FROM teams")
		return err
	}
	if err := site.Warehouse.Write(t.Context(), dropTeams); err != nil {
		t.Fatal(err)
	}
	public := &Site{Source: &source.Source{Warehouse: site.Warehouse, Project: site.Project, Now: site.Now, Log: site.Log, IsPublic: true}}
	for want, site := range map[string]*Site{"read:org": site, "A public site leaves teams out": public} {
		if markup := blockAt(t, pagesOf(site), "/teams", "No teams"); !strings.Contains(markup, want) {
			t.Errorf("the page lacks %q: %s", want, markup)
		}
	}
}
