package pages

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
	"github.com/hubtally/hubtally/internal/web/source"
)

const urgentShown = 5

// sparkWeeks is the span of a headline's sparkline.
const sparkWeeks = 12

func overviewPage(v *view) error {
	filters := v.filters()
	weekly, err := v.sparkQuery()
	if err != nil {
		return err
	}
	usual := slices.DeleteFunc(report.Headlines(), func(h report.Headline) bool { return h.Report.IsOptional() })
	// These are many small queries, each of which keeps only one core busy, so the sparklines go alongside.
	var answers []answer
	var sparklines errgroup.Group
	sparklines.Go(func() (err error) {
		answers, err = v.site.newView(v.ctx, v.page, v.query).run(sparkQuestions(usual, weekly)...)
		return err
	})
	summary, err := v.run(question{query: filters, limit: source.MaxRows})
	if err := cmp.Or(err, sparklines.Wait()); err != nil {
		return err
	}
	overview := summary[0]
	v.Days = daysOf(overview.Range)
	if filters.Get("from") != "" || filters.Get("to") != "" {
		v.Summary = overview.title("recent") + "."
	}
	recent := during(filters, overview.Range)

	compared := overview.named("recent")
	shown := slices.DeleteFunc(report.Headlines(), func(h report.Headline) bool {
		return !slices.ContainsFunc(compared.Comparisons, func(c report.Comparison) bool { return c.Measure.Name == h.Name })
	})
	if optional := slices.DeleteFunc(slices.Clone(shown), func(h report.Headline) bool { return !h.Report.IsOptional() }); len(optional) > 0 {
		more, err := v.site.newView(v.ctx, v.page, v.query).run(sparkQuestions(optional, weekly)...)
		if err != nil {
			return err
		}
		answers = append(answers, more...)
	}
	headlines := &block{Span: Full, download: offering(compared.Table)}
	headlines.Note = fmt.Sprintf("%s The small bars are the %d weeks up to the range's end, paler if not whole.", comparedWith(compared), sparkWeeks)
	// Otherwise two counts of merged pull requests would differ side by side, for no reason that shows.
	if len(params.List(filters, "author")) == 0 && filters.Get("authors") == "" {
		headlines.Note += " Times and coverage leave out bots' pull requests."
	}
	for i, h := range shown {
		weeks := answers[slices.IndexFunc(answers, func(a answer) bool { return a.Report == h.Report })]
		one := comparedTile(headline{title: h.Title, items: flowItems(h.Measure.Name)}, compared, i)
		one.Href, one.Spark = weeks.rowsHref(h.Measure.Name, recent), chart.Lay(weeks.overTime(chart.Spark, h.Measure.Name))
		if compared.Comparisons[i].HasMoved() {
			one.WhyHref = overview.explainHref(h.Report, h.Measure)
		}
		headlines.Tiles = append(headlines.Tiles, one)
		headlines.defined(h.Title, meaningOf(h.Report, h.Measure.Name))
	}

	var busiest []rank
	for _, row := range overview.section("repositories").Rows {
		name, merged := row[0].(string), float64(row[1].(int64))
		href := answers[0].rowsHref("merged", params.With(recent, "repo", name))
		busiest = append(busiest, rank{Name: name, NameHref: v.profileHref("repository", name), Href: href, value: merged})
	}
	urgent := listing(overview.title("attention"), Full, overview.section("attention"), gridOptions{columns: attentionColumns, limit: urgentShown}).withPriority()
	urgent.More = []Link{{Text: "All that need attention", Href: v.site.href("/attention", v.filters())}}
	v.add(
		headlines,
		v.signalsBlock(overview),
		ranking("Most pull requests merged", Third, table.Count, busiest, overview.section("repositories")).
			defined("merged", "Pull requests merged in the range"),
		urgent,
	)
	return nil
}

// sparkQuestions has one question for each run of headlines from the same report.
func sparkQuestions(headlines []report.Headline, weekly url.Values) (questions []question) {
	for _, h := range headlines {
		if last := len(questions) - 1; last >= 0 && questions[last].report == h.Report.Name {
			questions[last].measures = append(questions[last].measures, h.Measure.Name)
		} else {
			questions = append(questions, question{report: h.Report.Name, query: weekly, measures: []string{h.Measure.Name}})
		}
	}
	return questions
}

// sparkQuery asks for the weeks up to the end of the page's range.
func (v *view) sparkQuery() (url.Values, error) {
	request, err := v.site.Request("", v.filters())
	if err != nil {
		return nil, err
	}
	asked, err := metric.NewQuery(request.Options, metric.Population{})
	if err != nil {
		return nil, err
	}
	asked.EndToday()
	lastWeek := metric.PeriodAt("week", asked.Range.LastDay())
	first := time.Time(metric.DateOf(lastWeek.Start)).AddDate(0, 0, 7*(1-sparkWeeks))
	return params.With(v.filters(), "from", first.Format(time.DateOnly), "to", asked.Range.LastDay().Format(time.DateOnly), "by", "week"), nil
}

func (v *view) signalsBlock(overview answer) *block {
	signals, declared := overview.section("signals"), report.Signals(v.site.Project().Signals)
	signalOf := func(row table.Record) report.Signal {
		return declared[slices.IndexFunc(declared, func(s report.Signal) bool { return s.Name == row.Text("signal") })]
	}
	columns := []string{"signal", "grade", "value", "previous", "trend", "note"}
	b := listing("Signals", Full-Third, signals, gridOptions{
		columns: columns,
		links: links{"signal": func(row table.Record) string {
			signal := signalOf(row)
			if signal.Reason != "" {
				return v.site.href("/attention", params.With(v.filters(), "reason", signal.Reason))
			}
			rows := params.With(during(v.filters(), overview.Range), "report", signal.Report.Name, "rows", signal.Rows, "per", signal.Per)
			return v.rowsHref(params.With(rows, "signal", signal.Name))
		}},
	})
	for i, row := range signals.Rows {
		signal := signalOf(signals.Records()[i])
		word := func(column string) string { return render.Worded(signals, row, signals.Index(column)) }
		b.Table.Rows[i][0].Text = signal.Title
		if m := signal.Moved(signals.Records()[i]); m != nil {
			b.Table.Rows[i][slices.Index(columns, "trend")].WhyHref = overview.explainHref(signal.Report, m)
		}
		b.defined(signal.Title, signal.Meaning+". Warn at "+word("warn")+", bad at "+word("bad"))
	}
	return b
}
