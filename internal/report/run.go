package report

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/document"
	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Section is one table of a result.
type Section struct {
	Name  string
	Title string
	Table *table.Table
	Note  string
	// A table that compares two ranges has a Comparison for each row, and names the Earlier range.
	Comparisons []Comparison
	Earlier     metric.Range
	// Explanation is set under --explain.
	Explanation *Explanation
}

// Result is a report's answer.
type Result struct {
	Report *Report
	// Heading names the report, its dates and its filters, for people.
	Heading string
	// Sections has one entry with no name, unless the report has several tables.
	Sections []Section
	// Range and By are what the request came to, with its defaults filled in.
	Range metric.Range
	By    string
	// From and To ask another report for the same Range, against the same range before.
	From, To string
	// ExplainCommands has a command for each change on the overview or in the digest.
	ExplainCommands []string
	// Notice says in one line that the data is old or has gaps, or is empty.
	Notice string
	// Notes are the parts of that line.
	Notes []string
	// Basis says where the figures come from, if that depends on the config and the data.
	Basis string
	// Total is the number of rows that Limit has taken a page of.
	Total   int
	Choices metric.Choices
	// Document, if set, is the result as prose, which people read in place of the tables.
	Document *document.Document
}

// run is one request being answered.
type run struct {
	metric.Query
	request Request
	report  *Report
	health  *health.State
	total   int // of the rows that were paged
	// whyUnknown explains figures or rows that were left out for lack of history.
	whyUnknown string
	// sources are those of the delivery report's repositories, and basis is the Result's.
	sources []deliverySource
	basis   string
	// withNoteCounts is set if the table's figures include the report's noteCounts.
	withNoteCounts *metric.Figures
	// released is set if a digest lies between two releases.
	released *releaseSpan
}

// Run answers a request from the warehouse.
func Run(ctx context.Context, w *warehouse.Warehouse, request Request) (*Result, error) {
	results, err := RunAll(ctx, w, request)
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// RunAll answers several requests from one snapshot. The first one's Project and AsOf hold for all.
func RunAll(ctx context.Context, w *warehouse.Warehouse, requests ...Request) (results []*Result, err error) {
	runs := make([]*run, len(requests))
	for i, request := range requests {
		runs[i], err = newRun(request)
		if err != nil {
			return nil, err
		}
	}
	var state *health.State
	readHealth := func(lease *warehouse.Lease) (err error) {
		state, err = health.Read(ctx, w, lease)
		return err
	}
	err = metric.Read(ctx, w.ReadingFirst(readHealth), requests[0].Options, func(s *metric.Snapshot) error {
		for _, r := range runs {
			if err := s.UseAllCores(); err != nil {
				return err
			}
			r.health = state
			result, err := r.answer(s)
			if err != nil {
				return err
			}
			results = append(results, result)
		}
		return nil
	})
	return results, err
}

// newRun checks all that needs no data.
func newRun(request Request) (*run, error) {
	report, err := request.findReport()
	if err != nil {
		return nil, err
	}
	if err := request.Normalize(); err != nil {
		return nil, err
	}
	if err := report.checkOptions(request.Options); err != nil {
		return nil, err
	}
	if request.Rows == metric.DefaultRows {
		request.Rows = report.defaultRows
	}
	options := request.Options
	if report.takesTags {
		options.From, options.To = "", ""
	}
	query, err := metric.NewQuery(options, report.Population)
	if request.By == "" && request.IsPer(report.ranksPer) {
		query.Period = "all"
	}
	query.SpreadsScans = report.spreadsScans
	return &run{Query: query, request: request, report: report}, err
}

func (r *run) answer(s *metric.Snapshot) (*Result, error) {
	err := r.Resolve(s)
	if err == nil && r.report.check != nil {
		err = r.report.check(r)
	}
	if err != nil {
		return nil, err
	}
	sections, err := r.sortedSections()
	if err != nil {
		return nil, err
	}
	result := &Result{Report: r.report, Heading: r.heading(), Sections: sections, Range: r.Range, By: r.Period, Total: r.total, Basis: r.basis}
	result.From, result.To = r.FromAndTo()
	if r.report == overview || r.report == digest {
		result.ExplainCommands = r.explainCommands(sections)
	}
	if r.request.WantsChoices {
		result.Choices, err = r.Choices()
	}
	if err == nil && !r.request.WantsTotals { // each total has a note of its own
		result.Notes, err = r.notes()
		result.Notice = strings.Join(result.Notes, "; ")
	}
	if err == nil && r.report.compose != nil {
		r.report.compose(r, result)
	}
	return result, err
}

// as returns a run of another report, over the whole range and under the same filters.
func (r *run) as(report *Report) *run {
	other := *r
	other.report, other.Population, other.Period, other.Per = report, report.Population, "all", ""
	return &other
}

// onePage applies Limit and Offset to rows that are already read.
func (r *run) onePage(rows [][]any) [][]any {
	if r.Limit == 0 {
		return rows
	}
	rows = rows[min(r.Offset, len(rows)):]
	return rows[:min(r.Limit, len(rows))]
}

// asOfSlack is how far before the last sync --as-of may lie and still be the present, as in a script that reads the clock first.
const asOfSlack = 10 * time.Minute

// Published is one source's copy in ClickHouse.
type Published interface {
	metric.Published
	health.Published
}

// RunOnClickHouse answers a request from a published copy, by the same declarations.
func RunOnClickHouse(ctx context.Context, source Published, request Request) (*Result, error) {
	r, err := newRun(request)
	if err != nil {
		return nil, err
	}
	const local = "run it on a warehouse file, without --warehouse"
	switch {
	case r.report.list != nil:
		var portable []string
		for _, other := range Reports() {
			if other.list == nil {
				portable = append(portable, other.Name)
			}
		}
		return nil, usage.Errorf("the %s report cannot run on ClickHouse, where there are %s: %s", r.report.Name, strings.Join(portable, ", "), local)
	case r.report.otherRows[r.Rows] != nil:
		return nil, usage.Errorf("--rows cannot run on ClickHouse: %s", local)
	case r.Rows != "":
		return nil, usage.Errorf("--rows cannot run on ClickHouse: query its view %s, or %s", r.ModelRead(r.report.Measure(r.Rows).Model()).Name, local)
	case r.Explain != "":
		return nil, usage.Errorf("--explain cannot run on ClickHouse: %s", local)
	case r.WorkingHours:
		return nil, usage.Errorf("--working-hours cannot run on ClickHouse, whose durations are worked out already: %s", local)
	}
	if r.report == commits {
		hasCoauthors, err := source.Has(ctx, metric.CoauthoredCommits.Name)
		if err != nil {
			return nil, err
		}
		if !hasCoauthors {
			r.report = commitsWithoutCoauthors()
		}
	}
	if err := checkPublished(ctx, source, r.report); err != nil {
		return nil, err
	}
	s, err := metric.ReadPublished(ctx, source, request.Options)
	if err == nil {
		r.health, err = health.ReadPublished(ctx, source)
	}
	if err != nil {
		return nil, err
	}
	if r.looksBackBy(asOfSlack) {
		return nil, usage.Errorf("--as-of cannot go back before the last sync on ClickHouse, whose models know only the present: use --to, or %s", local)
	}
	return r.answer(s)
}

// checkPublished refuses a copy that lacks one of the report's models.
func checkPublished(ctx context.Context, source Published, report *Report) error {
	for _, m := range slices.Compact(report.allModels()) {
		isThere, err := source.Has(ctx, m.Name)
		if err != nil {
			return err
		}
		if !isThere {
			return fmt.Errorf("an older hubtally published this copy, without the %s that the %s report reads: "+
				"upgrade hubtally on every shard, then run `hubtally sync` and `hubtally publish` there", m.Name, report.Name)
		}
	}
	return nil
}
