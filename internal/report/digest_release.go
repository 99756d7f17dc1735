package report

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/document"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

// mostInNotes is the length at which a list in release notes is cut. They are a record, so it is far above a digest's.
const mostInNotes = 100

// releaseNotes is the digest between two tags.
var releaseNotes = &Report{
	Name: "digest", models: []*metric.Model{metric.PullRequests, metric.Releases, metric.Commits},
	list: releaseSections, compose: composeReleaseNotes, caveats: releaseCaveats,
}

// changeKind is a heading of release notes. A change belongs to the first one that its title or a label matches.
type changeKind struct {
	heading      string
	title, label *regexp.Regexp
}

var changeKinds = []changeKind{
	{"Breaking changes", regexp.MustCompile(`^\w+(\(.*?\))?!:`), labelNamed(`breaking([ _-]changes?)?`)},
	{"Features", regexp.MustCompile(`(?i)^feat(ure)?(\(.*?\))?:`), labelNamed(`features?|enhancements?`)},
	{"Fixes", regexp.MustCompile(`(?i)^(bug|hot)?fix(es)?\b`), labelNamed(`bugs?|(bug|hot)?fix`)},
}

// labelNamed also matches after a prefix, as in kind/bug.
func labelNamed(names string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[:/] *)(` + names + `)$`)
}

const otherChanges, botsChanges = "Other changes", "By bots"

func headingOfChange(row table.Record) string {
	if row.Get("author_is_bot") == true {
		return botsChanges
	}
	for _, kind := range changeKinds {
		if kind.title.MatchString(row.Text("title")) || slices.ContainsFunc(textsOf(row.Get("labels")), kind.label.MatchString) {
			return kind.heading
		}
	}
	return otherChanges
}

func releaseSections(r *run) ([]Section, error) {
	published := &table.Table{Columns: []table.Column{{Name: "repository"}, {Name: "tag"}, {Name: "published_at"}, {Name: "url"}}}
	for _, one := range r.released.included {
		published.Rows = append(published.Rows, []any{r.SelectedRepositories()[0].Name, one.tag, one.publishedAt, orNull(one.url)})
	}
	// No id is empty, and the list must not be.
	shipped, err := mergedWhere(r, r.SQL.Among("id", append([]string{""}, r.released.PullIDs...)), "labels", "merged_at, number")
	if err != nil {
		return nil, err
	}
	firsts, err := firstMergesAmong(r, shipped)
	return []Section{
		{Name: "releases", Title: "Releases", Table: published},
		{Name: "shipped", Title: "What shipped", Table: shipped},
		{Name: "newcomers", Title: "First contributions", Table: firsts},
	}, err
}

// firstMergesAmong keeps those of the pull requests, the oldest first, that are a human's first merge.
func firstMergesAmong(r *run, shipped *table.Table) (*table.Table, error) {
	since := r.whole(throughput)
	if len(shipped.Rows) > 0 {
		since.Range.Start = shipped.Records()[0].Get("merged_at").(time.Time)
	}
	firsts, _, err := since.listKnown(throughput.Measure("new_authors"))
	if err != nil {
		return nil, err
	}
	isFirst := map[any]bool{}
	for _, row := range firsts.Records() {
		isFirst[row.Get("number")] = true
	}
	return shipped.Where(func(row table.Record) bool { return isFirst[row.Get("number")] && row.Get("author_is_bot") != true }), nil
}

func releaseCaveats(r *run) ([]string, error) {
	if r.released.IsWhole {
		return nil, nil
	}
	return []string{fmt.Sprintf("changes may be missing, since not all commits behind %s and %s are stored: "+
		"run `hubtally sync`, with an earlier --since if the history is cut short",
		r.released.from.tag, r.released.to.tag)}, nil
}

func composeReleaseNotes(r *run, result *Result) {
	span, shipped := r.released, result.Section("shipped").Table
	page := &document.Document{Title: r.SelectedRepositories()[0].Name + " " + span.to.tag}
	page.Lead = []string{fmt.Sprintf("Released on %s, with %s since %s.",
		span.to.publishedAt.In(r.Present.Location()).Format(dayForPeople), pullsCounted(len(shipped.Rows)), span.from.tag)}
	if !span.IsWhole {
		page.Lead[0] = strings.Replace(page.Lead[0], ", with ", ", with at least ", 1)
	}
	var between []string
	for _, one := range span.included {
		if one.id != span.to.id {
			between = append(between, one.tag)
		}
	}
	if between != nil {
		page.Lead = append(page.Lead, "That takes in "+firstFew(between, ", ")+".")
	}
	if filters := slices.Concat(r.filtersBesides("repo"), r.botsInWords()); filters != nil {
		page.Lead = append(page.Lead, "These notes are narrowed: "+strings.Join(filters, ", ")+".")
	}
	page.Sections = withContent(append(changesInWords(shipped), thanksInWords(shipped, result.Section("newcomers").Table))...)
	r.finishDocument(result, page)
}

func changesInWords(shipped *table.Table) (sections []document.Section) {
	add := func(heading string, most int) {
		changes := shipped.Where(func(row table.Record) bool { return headingOfChange(row) == heading })
		sections = append(sections, listOf(heading, changes, most, func(row table.Record) document.Entry { return itemEntry(row, "") }))
	}
	for _, kind := range changeKinds {
		add(kind.heading, mostInNotes)
	}
	sections = withContent(sections...)
	add(otherChanges, mostInNotes)
	if len(sections) == 1 {
		sections[0].Heading = "Changes"
	}
	add(botsChanges, mostWaiting)
	return sections
}

func thanksInWords(shipped, firsts *table.Table) document.Section {
	section := listOf("Contributors", firsts, mostInNotes, func(row table.Record) document.Entry {
		return document.Entry{{Text: row.Text("author"), IsStrong: true}, {Text: " made a first contribution: "}, titleLink(row)}
	})
	authors := map[string]bool{}
	for _, row := range shipped.Records() {
		if row.Text("author") != "" && row.Get("author_is_bot") != true {
			authors[row.Text("author")] = true
		}
	}
	names := slices.SortedFunc(maps.Keys(authors), func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	if len(names) > mostInNotes {
		names = append(names[:mostInNotes], "and "+counted(len(names)-mostInNotes, "other", "others"))
	}
	if len(names) > 0 {
		section.Lead = "Thanks to " + strings.Join(names, ", ") + "."
	}
	return section
}
