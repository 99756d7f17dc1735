package report

import (
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/document"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

// digestDays is the length of a digest's range, unless the request has a first day.
const digestDays = 7

var digest = &Report{
	Name: "digest", Summary: "One page on the last 7 days, or the notes of a release", alwaysCompares: true,
	accepts: []string{"from", "to"}, refuses: []string{"sort"},
	models:    []*metric.Model{metric.PullRequests, metric.Issues, metric.Releases, metric.UrgentPullRequests, metric.Threads},
	takesTags: true, check: chooseDigestRange, list: digestSections, compose: composeDigest, caveats: digestCaveats,
	asOfNote: "what is stuck is known only for the last sync, so --as-of changes just its ages",
}

func digestSections(r *run) ([]Section, error) {
	var published, shipped, stuck, newcomers, unanswered *table.Table
	var whyNoNewcomers string
	readNewcomers := func(r *run) (err error) {
		newcomers, whyNoNewcomers, err = newcomersInRange(r)
		return err
	}
	figures := wantHeadlines()
	parts := figures.partsAround(keep(&stuck, stuckPulls), keep(&unanswered, unansweredUntilEnd), readNewcomers, keep(&shipped, mergedInRange))
	if err := r.together(append(parts, keep(&published, publishedInRange))...); err != nil {
		return nil, err
	}
	r.whyUnknown = whyNoNewcomers
	headlines := compareHeadlines(r, figures)
	headlines.Name, headlines.Title = "headlines", "Figures"
	stuckTitle := "What is stuck"
	if r.isOver() {
		stuckTitle += " today"
	}
	return []Section{
		headlines,
		{Name: "releases", Title: "Releases", Table: published},
		{Name: "shipped", Title: "What shipped", Table: shipped},
		{Name: "stuck", Title: stuckTitle, Table: stuck},
		{Name: "newcomers", Title: "Newcomers to thank", Table: newcomers},
		{Name: "unanswered", Title: "Unanswered", Table: unanswered},
	}, nil
}

// whole gives a run of another report whose lists are not paged, since the text counts all their rows.
func (r *run) whole(report *Report) *run {
	other := r.as(report)
	other.Limit, other.Offset = 0, 0
	return other
}

func publishedInRange(r *run) (*table.Table, error) {
	listed, _, err := r.whole(releases).List(releases.Measure("releases"))
	return listed, err
}

func mergedInRange(r *run) (*table.Table, error) {
	neverDeployed, err := r.IsEmpty(metric.UnshippedPullRequests)
	if err != nil {
		return nil, err
	}
	inRange := metric.All(r.SinceStart("merged_at"), r.BeforeEnd("merged_at"))
	isWaiting := "id IN (SELECT id FROM " + metric.UnshippedPullRequests.Name + " WHERE " + inRange + ")"
	if neverDeployed {
		isWaiting = "false"
	}
	return mergedWhere(r, inRange, isWaiting+" AS is_unshipped", "comments + reviews DESC, merged_at, url")
}

// mergedWhere lists merged pull requests, with one more column.
func mergedWhere(r *run, condition, column, order string) (*table.Table, error) {
	m := metric.PullRequests
	listed, _, err := r.whole(throughput).Page("SELECT repository, number, title, author, author_is_bot, merged_at, "+column+", url FROM "+m.Name+
		" WHERE "+metric.All(r.Where(m), condition), order)
	return listed, err
}

// stuckPulls leaves out what needs attention only for its age, since that may be moving well.
func stuckPulls(r *run) (*table.Table, error) {
	open := r.whole(attention)
	listed, _, err := open.Page("SELECT repository, number, title, author, waiting_for, waiting_days, idle_days, "+
		"unreviewed AS is_unreviewed, abandoned AS is_abandoned, url "+fromOpenPulls(open, false)+" AND (unreviewed OR stale)", urgentFirst)
	return listed, err
}

func composeDigest(r *run, result *Result) {
	page := &document.Document{Title: "Digest of " + r.subjectInWords() + ", " + daysForPeople(r.Range)}
	if others := slices.Concat(r.filtersBesides("repo", "team"), r.botsInWords(), r.clocksInWords()); others != nil {
		page.Lead = append(page.Lead, "Options: "+strings.Join(others, ", ")+".")
	}
	page.Sections = withContent(
		figuresInWords(result.Section("headlines")),
		shippedInWords(result.Section("shipped"), result.Section("releases")),
		stuckInWords(r, result.Section("stuck")),
		newcomersInWords(result.Section("newcomers")),
		unansweredInWords(r, result.Section("unanswered")),
	)
	if len(page.Sections) == 0 {
		page.Lead = append(page.Lead, "No activity is stored for these days, and nothing is waiting.")
	}
	r.finishDocument(result, page)
}

func digestCaveats(r *run) (notes []string, _ error) {
	if r.whyUnknown != "" {
		notes = append(notes, "newcomers are left out while less than a year of history before them is synced")
	}
	return notes, nil
}

// finishDocument puts the notes into the text and into a table, since both travel without standard error.
func (r *run) finishDocument(result *Result, page *document.Document) {
	notes := &table.Table{Columns: []table.Column{{Name: "note"}}}
	for _, note := range result.Notes {
		page.Warnings, notes.Rows = append(page.Warnings, note+"."), append(notes.Rows, []any{note})
	}
	for _, section := range result.Sections {
		if section.Comparisons == nil {
			section.Table.Rows = r.onePage(section.Table.Rows)
		}
	}
	result.Sections = append(result.Sections, Section{Name: "notes", Title: "Notes", Table: notes})
	result.Heading, result.Document = page.Title, page
}

// Section finds one of a result's tables. It must be there.
func (r *Result) Section(name string) Section {
	return r.Sections[slices.IndexFunc(r.Sections, func(s Section) bool { return s.Name == name })]
}

// subjectInWords names the team and the repositories that a page is about.
func (r *run) subjectInWords() string {
	const mostInTitle = 3
	var names []string
	for _, repository := range r.SelectedRepositories() {
		names = append(names, repository.Name)
	}
	where := strings.Join(names, ", ")
	if len(names) == 0 || len(names) > mostInTitle {
		where = counted(len(names), "repository", "repositories")
	}
	teams := strings.Join(r.Get(metric.Find("team")), " and ")
	switch {
	case teams == "":
		return where
	case r.Has(metric.Find("repo")):
		return "team " + teams + " in " + where
	}
	return "team " + teams
}

// filtersBesides words the filters that a title does not name.
func (r *run) filtersBesides(named ...string) []string {
	return slices.DeleteFunc(r.filtersInWords(), func(filter string) bool {
		name, _, _ := strings.Cut(filter, " ")
		return slices.Contains(named, name)
	})
}
