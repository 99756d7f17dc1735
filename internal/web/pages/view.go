package pages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/document"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

// view is a page as built for one query. Once built, it does not change.
type view struct {
	ctx   context.Context
	site  *Site
	page  *page
	query url.Values
	// shared is the part of the query that follows the visitor to other pages.
	shared url.Values
	// refused is the field that Problem is about, if any.
	refused usage.Field

	Title, Summary string
	// Days is the range that the page covers, if the filter bar sets it.
	Days string
	// Back leads to the view that the visitor came from.
	Back    *Link
	Notices []string
	// Done confirms a change.
	Done string
	// Problem says why there is nothing to show.
	Problem string
	// IsEmpty is set if the warehouse has nothing for this page yet.
	IsEmpty bool
	Choices metric.Choices
	// Form is the page's own fields, which come first in the filter bar. Add them before anything that can fail.
	Form *form
	// Headlines stands above the blocks. It is not one of them, since a download's address holds its block's number.
	Headlines *block
	Blocks    []*block
	// StaticLinks stand in for Form on a static site. They lead to the staticViews.
	StaticLinks []Link
	staticViews []staticView

	drawn memo[template.HTML]
}

// block is one card on a page. It has one of the kinds of content.
type block struct {
	Title, Note string
	// Span is its width in sixths of the page.
	Span        int
	Definitions []table.Column
	CSV         string
	More        []Link

	Tiles []tile
	Chart *chart.Chart
	Ranks []rank
	Table *grid
	Lanes []lane
	Epics []*epic
	// Matches are what a search found, and Conversation is one of them in full.
	Matches      []match
	Conversation *conversation
	Prose        *document.Section
	// Figures has a chart's numbers, for those who cannot see it or want them exact.
	Figures *grid
	// Form is content from another package, which only a server shows.
	Form *FormCard
	// Figure is the one that the block's rows explain.
	Figure *tile
	// Pager is set if there are more rows or ranks than are shown.
	Pager *pager

	list *list
	// plot is set for a chart over time.
	plot *plot
	// isMainList marks the list that the URL's sort and page apply to, if it names no other.
	isMainList bool
	download   func(context.Context) (*table.Table, error)
}

// The widths of a block.
const (
	Third = 2
	Half  = 3
	Full  = 6
)

// Link is an entry of the menu, or a link below a block.
type Link struct {
	Text, Href string
	IsCurrent  bool
	opensGroup string
}

func (s *Site) newView(ctx context.Context, p *page, query url.Values) *view {
	return &view{ctx: ctx, site: s, page: p, query: query, shared: params.Pick(query, sharedFilters()...), Title: p.title, Summary: p.summary}
}

var errNothingSynced = errors.New("no repository is stored")

func (s *Site) build(ctx context.Context, p *page, query url.Values) (*view, error) {
	v := s.newView(ctx, p, query)
	// One read comes before all others, which would race to upgrade an older file and take each other for another command.
	_, err := s.upgraded.get("once", func() (bool, error) {
		return true, s.Warehouse.Read(ctx, func(*warehouse.Lease) error { return nil })
	})
	if err == nil || errors.Is(err, warehouse.ErrMissing) {
		err = p.build(v)
	}
	if err == nil {
		err = v.splitCharts()
	}
	if err == nil {
		err = v.arrangeLists()
	}
	if errors.Is(err, warehouse.ErrMissing) || errors.Is(err, errNothingSynced) {
		v = s.newView(ctx, p, query)
		v.IsEmpty, err = true, nil
	}
	v.completeCommands()
	for at, b := range v.Blocks {
		if b.download != nil {
			b.CSV = s.href(p.path, params.With(query, "csv", strconv.Itoa(at)))
		}
	}
	return v, err
}

func (v *view) csvName(block int) string {
	return fmt.Sprintf("%s-%d.csv", fileName(v.page.path), block+1)
}

// filters is the filter bar's values that apply to this page.
func (v *view) filters() url.Values { return params.Pick(v.query, v.page.filters...) }

// question names a report and its options, as a URL would give them.
type question struct {
	report string
	query  url.Values
	// measures narrows the report to those that the page draws.
	measures []string
	// headlines, if set, asks only for these figures, over the whole range and the one before. See openWith.
	headlines []headline
	limit     int
	offset    int
	// wantsQueues asks attention for the length of everyone's queue too.
	wantsQueues bool
	// wantsItems asks how many items each median rests on too.
	wantsItems bool
}

// answer is a report's result, with the options that lead back to its rows.
type answer struct {
	*report.Result
	query url.Values
	site  *Site
	// view is the one that asked.
	view      *view
	headlines []headline
}

func (a answer) table() *table.Table { return a.Sections[0].Table }

func (a answer) named(name string) report.Section { return a.Section(name) }

func (a answer) section(name string) *table.Table { return a.named(name).Table }

func (a answer) title(name string) string { return a.named(name).Title }

// run answers a page's questions from one snapshot.
func (v *view) run(questions ...question) ([]answer, error) {
	requests := make([]report.Request, len(questions))
	for i, one := range questions {
		questions[i].query = v.withoutIdleOptions(one)
		request, err := v.site.Request(one.report, questions[i].query)
		if err != nil {
			return nil, err
		}
		request.Measures, request.Limit, request.Offset, request.WantsChoices = one.measures, one.limit, one.offset, i == 0
		request.WantsQueues, request.WantsItems = one.wantsQueues, one.wantsItems
		requests[i] = withHeadlines(request, one.headlines)
	}
	results, err := report.RunAll(v.ctx, v.site.Warehouse, requests...)
	if err != nil {
		return nil, err
	}
	if err := v.setChoices(results[0].Choices); err != nil {
		return nil, err
	}
	if slices.Contains(v.page.filters, "from") {
		v.Days = daysOf(results[0].Range)
	}
	answers := make([]answer, len(results))
	for i, result := range results {
		answers[i] = answer{result, questions[i].query, v.site, v, questions[i].headlines}
		if result.Notice != "" && len(v.Notices) == 0 {
			v.Notices = append(v.Notices, result.Notice)
		}
	}
	return answers, nil
}

// readChoices is for a page that needs the stored names before it runs a report, or runs none.
func (v *view) readChoices() error {
	choices, err := metric.ReadChoices(v.ctx, v.site.Warehouse, v.site.Options())
	if err != nil {
		return err
	}
	return v.setChoices(choices)
}

func (v *view) setChoices(choices metric.Choices) error {
	v.Choices = choices
	if len(choices.Names["repo"]) == 0 && !v.page.needsNoSync {
		return errNothingSynced
	}
	return nil
}

func daysOf(days metric.Range) string {
	const layout = "2 Jan 2006"
	return days.Start.Format(layout) + " to " + days.LastDay().Format(layout)
}

// ignore takes filters that this view does not use out of its filter bar.
func (v *view) ignore(filters ...string) {
	narrower := *v.page
	narrower.filters = except(narrower.filters, filters...)
	v.page = &narrower
}

func (v *view) add(blocks ...*block) { v.Blocks = append(v.Blocks, blocks...) }

// addNote adds a sentence below the block.
func (b *block) addNote(sentence string) { b.Note = strings.TrimSpace(b.Note + " " + sentence) }

// offering is a download of a table that is already at hand.
func offering(result *table.Table) func(context.Context) (*table.Table, error) {
	return func(context.Context) (*table.Table, error) { return result, nil }
}

// now is the present of the page's reports, in the visitor's time zone.
func (v *view) now() time.Time { return cmp.Or(v.site.AsOf, v.site.Now()).In(v.zone()) }
