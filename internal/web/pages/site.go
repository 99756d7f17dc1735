// Package pages is the dashboard. It draws what report declares, and defines no metric.
package pages

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/hubtally/hubtally/internal/ledger"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/web/params"
	"github.com/hubtally/hubtally/internal/web/source"
)

// Site is the dashboard's pages, served or written as files.
type Site struct {
	*source.Source
	// Decorate, if set, adds what a server knows to the frame around a page.
	Decorate func(*http.Request, *Frame)

	isStatic bool
	upgraded memo[bool]
	views    viewCache
	listed   memo[[]*page]
	names    memo[map[string][]string]
	// No filter changes these two, and each reads the whole warehouse.
	checks memo[checkRun]
	ledger memo[ledger.Sheet]
}

// page is one address of the dashboard.
type page struct {
	path, title, summary string
	// filters are those of the filter bar that apply to it.
	filters []string
	// redefines are the filters whose names mean something else here, so that the menu carries them neither in nor out.
	redefines []string
	// lacksOutsiders is set if its report cannot tell outsiders from members, so that neither its bar nor the menu offers that.
	lacksOutsiders bool
	// opensGroup names the group of the menu that has this page and those after it.
	opensGroup string
	// isHidden keeps it out of the menu and the static site.
	isHidden bool
	// needsNoSync is set if it has something to show with no repository synced.
	needsNoSync bool
	build       func(*view) error
}

func pages() []*page {
	return []*page{
		{path: "/", title: "Overview", opensGroup: "Now", summary: "The last 30 days, against the 30 before.", filters: filtersOf(""), lacksOutsiders: true, build: overviewPage},
		{path: "/attention", title: "Attention", summary: "Open pull requests that need someone, the most urgent first.", filters: filtersOf("attention"), build: attentionPage},
		{path: "/digest", title: "Digest", summary: "The last 7 days on one page, or the notes of a release.", filters: filtersOf("digest"), lacksOutsiders: true, build: digestPage},
		{path: "/flow", title: "Flow", opensGroup: "Code", summary: "Where merged pull requests spent their time.", filters: filtersOf("flow", "throughput"), build: flowPage},
		{path: "/reviews", title: "Reviews", summary: "Who reviews, for whom, and how soon.", filters: filtersOf("reviews"), build: reviewsPage},
		{path: "/delivery", title: "Delivery", summary: "How often, how soon and how safely work reaches production.", filters: filtersOf("delivery"), build: deliveryPage},
		{path: "/ci", title: "CI", summary: "How often workflows pass, how long they take, and which jobs are flaky.", filters: filtersOf("ci"), lacksOutsiders: true, build: ciPage},
		{path: "/issues", title: "Issues", opensGroup: "Plans", summary: "What comes in, what goes out, and what ships.", filters: filtersOf("issues"), build: issuesPage},
		{
			path: "/labels", title: "Labels", summary: "How long labels stay on, and which open items carry them.",
			filters: except(filtersOf("labels"), "by"), redefines: []string{"label", "exclude-label"}, build: labelsPage,
		},
		{path: "/boards", title: "Boards", summary: "How work moves across a Projects board.", filters: filtersOf("board", "links", "tasks"), build: boardsPage},
		{path: "/epics", title: "Epics", summary: "How far each tree of sub-issues has come.", filters: filtersOf("links"), build: epicsPage},
		{
			path: "/teams", title: "Teams", opensGroup: "Who", summary: "Flow, reviews and delivery, team by team.",
			filters: except(filtersOf("flow", "reviews", "delivery"), "team", "by"), build: teamsPage,
		},
		{path: "/people", title: "People", summary: "Who contributes what.", filters: except(filtersOf("throughput", "reviews", "commits"), "authors", "working-hours"), build: peoplePage},
		{path: "/community", title: "Community", summary: "Who comes, who stays, and who is waiting for a response.", filters: filtersOf("community"), build: communityPage},
		{path: "/bots", title: "Bots", summary: "What bots do on pull requests.", filters: except(filtersOf("bots", "throughput"), "authors"), build: botsPage},
		{path: "/scout", title: "Scout", opensGroup: "More", redefines: []string{"label"}, summary: "Discovered repositories, ranked by their potential or their growth.", needsNoSync: true, build: scoutPage},
		{path: "/data", title: "Data", summary: "How fresh and how complete the copy is, and what it costs.", needsNoSync: true, build: dataPage},
		{path: searchPath, title: "Search", summary: "Pull requests, issues and discussions by their text. Matches in the title come first.", filters: searchFilters(), isHidden: true, build: searchPage},
		{path: threadPath, title: "Thread", isHidden: true, build: threadPage},
		{path: explainPath, title: "Explain", isHidden: true, build: explainPage},
		{path: rowsPath, title: "Rows", isHidden: true, build: rowsPage},
	}
}

// Routes adds the pages and their style sheet.
func (s *Site) Routes(mux *http.ServeMux) {
	for _, p := range pages() {
		pattern := "GET " + p.path
		if p.path == "/" {
			pattern += "{$}"
		}
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.servePage(w, r, p) })
	}
	mux.HandleFunc("GET /suggestions", s.serveSuggestions)
	mux.HandleFunc("GET /assets/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=300")
		http.ServeFileFS(w, r, files, "assets/"+r.PathValue("name"))
	})
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		s.ShowMessage(w, r, http.StatusNotFound, "Not found", "There is no such page. The menu has them all.")
	})
}

func (s *Site) servePage(w http.ResponseWriter, r *http.Request, p *page) {
	query := r.URL.Query()
	if query.Has("range") {
		http.Redirect(w, r, s.href(p.path, withPreset(query)), http.StatusSeeOther)
		return
	}
	v, err := s.views.get(r.Context(), s, p, params.With(query, "csv", ""))
	status := source.StatusOf(err)
	if err != nil {
		// The view is nil if its turn never came.
		v = cmp.Or(v, s.newView(r.Context(), p, query)).refusal(r.Context(), err)
	}
	if err != nil || !query.Has("csv") {
		s.show(w, r, status, v)
		return
	}
	at, err := strconv.Atoi(query.Get("csv"))
	if err != nil || at < 0 || at >= len(v.Blocks) || v.Blocks[at].download == nil {
		s.ShowMessage(w, r, http.StatusNotFound, "Not found", "This page has no such download.")
		return
	}
	table, err := v.Blocks[at].download(r.Context())
	if err != nil {
		s.ShowMessage(w, r, source.StatusOf(err), "No download", s.Explain(err))
		return
	}
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s"`, v.csvName(at)))
	_ = render.Printer{Out: w, Format: render.CSV}.Print(table) // fails only if the visitor has left
}

// href gives the address of a page. A static site has only each page's default view, so any other has none.
func (s *Site) href(path string, query url.Values) string {
	switch {
	case s.isStatic && len(query) > 0:
		return ""
	case s.isStatic:
		return fileName(path) + ".html"
	case len(query) == 0:
		return path
	}
	return path + "?" + query.Encode()
}

func fileName(path string) string {
	if path == "/" {
		return "index"
	}
	return path[1:]
}
