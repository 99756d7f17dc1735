package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

// sparkWeeks is the span of a headline's sparkline.
const sparkWeeks = 12

func overviewPage(v *view) error {
	filters := v.filters()
	thisWeek := metric.PeriodAt("week", v.now())
	weekly := params.With(filters, "from", time.Time(metric.DateOf(thisWeek.Start)).AddDate(0, 0, 7*(1-sparkWeeks)).Format(time.DateOnly), "by", "week")
	var questions []question
	for _, h := range report.Headlines() {
		if last := len(questions) - 1; last >= 0 && questions[last].report == h.Report.Name {
			questions[last].measures = append(questions[last].measures, h.Measure.Name)
		} else {
			questions = append(questions, question{report: h.Report.Name, query: weekly, measures: []string{h.Measure.Name}})
		}
	}
	// These are many small queries, each of which keeps only one core busy, so the sparklines go alongside.
	var answers []answer
	var sparklines errgroup.Group
	sparklines.Go(func() (err error) {
		answers, err = v.site.newView(v.ctx, v.page, v.query).run(questions...)
		return err
	})
	summary, err := v.run(question{query: filters})
	if err := cmp.Or(err, sparklines.Wait()); err != nil {
		return err
	}
	overview := summary[0]
	v.Days = daysOf(overview.Range)
	recent := during(filters, overview.Range)

	result := overview.section("recent")
	headlines := &block{Span: Full, download: offering(result)}
	for i, h := range report.Headlines() {
		weeks := answers[slices.IndexFunc(answers, func(a answer) bool { return a.Report == h.Report })]
		word := func(column string) string { return render.Worded(result, result.Rows[i], result.Index(column)) }
		one := tile{
			Title: h.Title, Value: word("value"), Note: "was " + word("previous"), Href: weeks.rowsHref(h.Measure.Name, recent),
			Spark: chart.Lay(weeks.overTime(chart.Spark, h.Measure.Name)),
		}
		if change, ok := metric.Number(result.Records()[i].Get("change")); ok {
			one.Change = map[bool]string{true: "▲ ", false: "▼ "}[change >= 0] + strings.TrimLeft(word("change"), "+-")
			if strings.HasSuffix(one.Change, " 0%") {
				one.Change = "steady"
			}
		}
		headlines.Tiles = append(headlines.Tiles, one)
		headlines.defined(h.Title, h.Measure.Meaning)
	}
	headlines.defined("Small bars", fmt.Sprintf("The last %d weeks. The running week is paler", sparkWeeks))

	var busiest []rank
	for _, row := range overview.section("repositories").Rows {
		name, merged := row[0].(string), float64(row[1].(int64))
		href := answers[0].rowsHref("merged", params.With(recent, "repo", name))
		busiest = append(busiest, rank{Name: name, NameHref: v.profileHref("repository", name), Href: href, value: merged})
	}
	urgent := listing("Most in need of attention", Full, overview.section("attention"), gridOptions{columns: attentionColumns}).withPriority()
	urgent.More = []Link{{Text: "All that need attention", Href: v.site.href("/attention", v.filters())}}
	v.add(
		headlines,
		v.signalsBlock(overview),
		ranking("Busiest repositories", Third, table.Count, busiest, overview.section("repositories")).
			defined("merged", "Pull requests merged in the last 30 days"),
		urgent,
	)
	return nil
}

func (v *view) signalsBlock(overview answer) *block {
	signals, declared := overview.section("signals"), report.Signals(v.site.Project().Signals)
	b := listing("Signals", Full-Third, signals, gridOptions{
		columns: []string{"signal", "grade", "value", "previous", "trend", "note"},
		links: links{"signal": func(row table.Record) string {
			signal := declared[slices.IndexFunc(declared, func(s report.Signal) bool { return s.Name == row.Text("signal") })]
			if signal.Reason != "" {
				return v.site.href("/attention", params.With(v.filters(), "reason", signal.Reason))
			}
			return v.site.href(rowsPath, params.With(during(v.filters(), overview.Range), "report", signal.Report.Name, "rows", signal.Rows, "per", signal.Per))
		}},
	})
	for i, row := range signals.Rows {
		signal := declared[i]
		word := func(column string) string { return render.Worded(signals, row, signals.Index(column)) }
		b.Table.Rows[i][0].Text = signal.Title
		b.defined(signal.Title, signal.Meaning+". Warn at "+word("warn")+", bad at "+word("bad"))
	}
	return b
}
