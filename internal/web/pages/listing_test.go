package pages

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
)

func TestEveryCutListLeadsOnAndDownloadsWhole(t *testing.T) {
	t.Parallel()
	handler, cut := pagesOf(companySite(t)), 0
	for _, address := range everyView(t, handler) {
		page := bodyAt(t, handler, address)
		for _, link := range matchesIn(page, `href="(/rows[^"]+)"`) {
			if !strings.Contains(link[0], backParameter+"=") && !strings.HasPrefix(address, rowsPath) {
				t.Errorf("%s links to %s, which has no way back", address, link[0])
				break
			}
		}
		for _, block := range strings.Split(page, "<section ")[1:] {
			position := matchesIn(block, `class="pager"><span>1 to \d+ of ([\d,]+)</span> (<a)?`)
			if position == nil {
				continue
			}
			cut++
			records, err := csv.NewReader(askFor(t, handler, matchesIn(block, `class="csv" href="([^"]+)"`)[0][0]).Body).ReadAll()
			if err != nil || len(records)-1 < numbersOf(position[0])[0] || position[0][1] == "" {
				t.Errorf("%s: %q, with %d rows in the CSV (%v): %.120s", address, position, len(records)-1, err, block)
			}
		}
	}
	if cut < 4 {
		t.Errorf("only %d lists are cut", cut)
	}
}

func TestThePagesOfEveryKindOfRowsAddUp(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	for _, kind := range []string{
		"commits&per=repo", "commits&per=repo&sort=commits", "attention", "board&rows=stays", "releases&rows=",
		"flow&rows=merged&from=2026-04&sort=title", "flow&rows=merged&from=2026-04&per=team&working-hours",
	} {
		address, rows := "/rows?report="+kind, 0
		records, err := csv.NewReader(askFor(t, handler, address+"&csv=0").Body).ReadAll()
		if err != nil {
			t.Fatal(kind, err)
		}
		last := ""
		for next := [][]string{{address}}; next != nil; next = matchesIn(last, `href="([^"#]+)#list" rel="next"`) {
			last = bodyAt(t, handler, next[0][0])
			rows += strings.Count(last, "<tr><td")
		}
		if rows == 0 || rows != len(records)-1 || !strings.Contains(last, fmt.Sprintf("<h2>%d row", rows)) {
			t.Errorf("%s: the pages hold %d rows and the CSV %d, under %q", kind, rows, len(records)-1, matchesIn(last, "<h2>(.*)</h2>"))
		}
		if beyond := bodyAt(t, handler, address+"&page=999"); strings.Count(beyond, "<tr><td") != strings.Count(last, "<tr><td") {
			t.Errorf("%s: a page past the end is not the last", kind)
		}
	}
}

func TestAQueueHoldsFreshRequests(t *testing.T) {
	t.Parallel()
	site, patient := companySite(t), config.Defaults()
	limits := &patient.Attention
	limits.UnreviewedDays, limits.StaleDays, limits.AgingDays, limits.DraftStaleDays, limits.AbandonedDays = 900, 900, 900, 900, 900
	site.Project = func() config.Project { return patient }
	handler := pagesOf(site)
	queue := matchesIn(bodyAt(t, handler, "/attention"), `href="(/attention\?waiting-for=[^"]+)"`)[0][0]
	if page := bodyAt(t, handler, queue); matchesIn(page, `>[1-9]\d* of them not yet urgent`) == nil || !strings.Contains(page, "<tr><td") {
		t.Errorf("%s has no fresh request", queue)
	}
}

func TestARankingLeadsToEveryName(t *testing.T) {
	t.Parallel()
	var entries []rank
	for n := range 110 {
		entries = append(entries, rank{Name: "otter-" + strconv.Itoa(n), value: 1})
	}
	for query, want := range map[string][]rank{
		"": entries[:15], "page=2": entries[:15], "list=queues&page=2": entries[15:30], "list=queues&page=9": entries[105:], "list=queues&page=all": entries,
	} {
		values, _ := url.ParseQuery(query)
		v := blankSite(t).newView(t.Context(), &page{path: "/attention"}, values)
		v.add(ranking("Queues", Half, table.Count, entries, render.NewTable("name")))
		if err := v.arrangeLists(); err != nil || !slices.EqualFunc(v.Blocks[0].Ranks, want, func(a, b rank) bool { return a.Name == b.Name }) {
			t.Errorf("%q shows %v (%v)", query, v.Blocks[0].Ranks, err)
		}
	}
}

func TestAShellReadsTheCommandOfRowsAsMeant(t *testing.T) {
	t.Parallel()
	const label = "it's `odd`,  $HOME"
	query := url.Values{"rows": {""}, "team": {""}, "from": {""}, "utm": {"x"}, "largest": {""}, "compare": {"false"}, "repo": {"web-*"}, "label": {label}}
	command := blankSite(t).newView(t.Context(), &page{}, nil).commandOf(answer{Result: &report.Result{Report: report.Find("flow")}, query: query})
	words, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\n' `+command).Output()
	want := []string{"hubtally", "report", "flow", "--repo=web-*", "--label=" + label, "--rows", "--largest", ""}
	if got := strings.Split(string(words), "\n"); err != nil || !slices.Equal(got, want) || strings.Contains(command, "`") {
		t.Errorf("%s gives %q (%v)", command, got, err)
	}
}

func TestRowsLeadBackOnlyToThisSite(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	for back, want := range map[string]int{"/flow?by=week": 1, "//example.invalid/flow": 0, "javascript:1": 0, "/none": 0, "%": 0} {
		if page := bodyAt(t, handler, "/rows?report=releases&rows&back="+url.QueryEscape(back)); strings.Count(page, `class="back"`) != want {
			t.Errorf("back=%s: want %d links", back, want)
		}
	}
}

func TestAnUnknownOrderIsRefused(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	for _, address := range []string{"/attention?sort=luck", "/attention?sort=size:up", "/rows?report=flow&rows&sort=luck"} {
		if code := askFor(t, handler, address).Code; code != http.StatusBadRequest {
			t.Errorf("%s: status %d", address, code)
		}
	}
}
