package web

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/web/chart"
)

// sparkWeeks is the span of a headline's sparkline.
const sparkWeeks = 12

func overviewPage(v *view) error {
	filters := v.filters()
	thisWeek := report.PeriodAt("week", v.now())
	weekly := with(filters, "from", thisWeek.Start.AddDate(0, 0, 7*(1-sparkWeeks)).Format("2006-01-02"), "by", "week")
	var asks []ask
	for _, h := range report.Headlines() {
		if last := len(asks) - 1; last >= 0 && asks[last].report == h.Report.Name {
			asks[last].measures = append(asks[last].measures, h.Measure.Name)
		} else {
			asks = append(asks, ask{report: h.Report.Name, query: weekly, measures: []string{h.Measure.Name}})
		}
	}
	// These are many small queries, each of which keeps only one core busy, so the sparklines go alongside.
	var answers []answer
	var sparklines errgroup.Group
	sparklines.Go(func() (err error) {
		answers, err = v.site.newView(v.ctx, v.page, v.query).run(asks...)
		return err
	})
	summary, err := v.run(ask{query: filters})
	if err := cmp.Or(err, sparklines.Wait()); err != nil {
		return err
	}
	overview := summary[0]
	v.Days = daysOf(overview.Range)
	recent := during(filters, overview.Range)

	headlines := &block{Span: full, download: offering(overview.section("recent"))}
	for i, h := range report.Headlines() {
		weeks := answers[slices.IndexFunc(answers, func(a answer) bool { return a.Report == h.Report })]
		result := overview.section("recent")
		word := func(column string) string { return render.Worded(result, result.Rows[i], result.Index(column)) }
		one := tile{
			Title: h.Title, Value: word("value"), Note: "was " + word("previous"), Href: weeks.rowsHref(h.Measure.Name, recent),
			Spark: chart.Lay(weeks.overTime(chart.Spark, h.Measure.Name)),
		}
		if change, ok := report.Number(cellsOf(result, result.Rows[i])("change")); ok {
			one.Change = map[bool]string{true: "▲ ", false: "▼ "}[change >= 0] + strings.TrimLeft(word("change"), "+-")
			if strings.HasSuffix(one.Change, " 0%") {
				one.Change = "steady"
			}
		}
		headlines.Tiles = append(headlines.Tiles, one)
		headlines.defined(h.Title, h.Measure.Comment)
	}
	headlines.defined("Small bars", "The last 12 weeks. The running week is paler")

	var busiest []ranked
	for _, row := range overview.section("repositories").Rows {
		name, merged := textOf(row[0]), float64(row[1].(int64))
		busiest = append(busiest, ranked{name, v.profileHref("repository", name), answers[0].rowsHref("merged", with(recent, "repo", name)), merged})
	}
	urgent := listing("Most in need of attention", full, overview.section("attention"), gridOptions{columns: attentionColumns}).withPriority()
	urgent.More = []link{{Text: "All that need attention", Href: v.site.href("/attention", pick(v.query, sharedFilters...))}}
	v.add(
		headlines,
		v.signalsBlock(overview),
		ranking("Busiest repositories", third, table.Count, busiest, overview.section("repositories")).
			defined("merged", "Pull requests merged in the last 30 days"),
		urgent,
	)
	return nil
}

func (v *view) signalsBlock(overview answer) *block {
	table := overview.section("signals")
	b := listing("Signals", full-third, table, gridOptions{
		columns: []string{"signal", "grade", "value", "previous", "trend", "note"},
		link: func(column string, cell func(string) any) string {
			if column != "signal" {
				return ""
			}
			source := report.SignalSource(textOf(cell("signal")))
			if source.Rows == "" && source.Per == "" {
				return v.site.href("/attention", with(v.filters(), "reason", source.Reasons[0]))
			}
			return v.site.href(rowsPath, with(during(v.filters(), overview.Range), "report", source.Report, "rows", source.Rows, "per", source.Per))
		},
	})
	for i, row := range table.Rows {
		source := report.SignalSource(textOf(row[0]))
		word := func(column string) string { return render.Worded(table, row, table.Index(column)) }
		b.Table.Rows[i][0].Text = source.Title
		b.defined(source.Title, source.Meaning+". Warn at "+word("warn")+", bad at "+word("bad"))
	}
	return b
}
