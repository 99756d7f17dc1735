package pages

import (
	"cmp"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/web/chart"
)

// headline names a measure that a page opens with.
type headline struct {
	measure, title string
	// items names what a median or a share rests on, to follow their number: "of 40 merged".
	items string
	// isUncompared hides the range before, for a count of what is still open: "was 3" would pass for the queue of that time.
	isUncompared bool
}

// tile is one headline figure.
type tile struct {
	Title, Value, Href string
	// Change is the move since the range before, and Trend the word that colours it: better, worse or steady.
	Change, Trend  string
	Previous, Note string
	// WhyHref leads to the explanation of the change.
	WhyHref string
	// Caveat says why there is no trend.
	Caveat string
	// Grade colours it: ok, warn or bad.
	Grade string
	Spark *chart.Chart
}

// countTile shows a number that has no earlier one to compare with. Its address may be empty.
func countTile(title string, count int, note, href string) tile {
	return tile{Title: title, Value: termtext.Number(count), Note: note, Href: href}
}

func withHeadlines(request report.Request, headlines []headline) report.Request {
	for _, h := range headlines {
		request.WantsTotals, request.Measures = true, append(request.Measures, h.measure)
	}
	return request
}

// openWithTiles adds to the figures at the top of the page.
func (v *view) openWithTiles(tiles ...tile) *block {
	v.Headlines = cmp.Or(v.Headlines, &block{Span: Full})
	v.Headlines.Tiles = append(v.Headlines.Tiles, tiles...)
	return v.Headlines
}

// openWith puts the answers to questions with headlines at the top of the page.
func (v *view) openWith(answers ...answer) {
	for _, a := range answers {
		compared := a.Sections[0]
		for i, h := range a.headlines {
			one := comparedTile(h, compared, i)
			one.Href = a.rowsHref(h.measure, during(a.query, a.Range))
			if !h.isUncompared && compared.Comparisons[i].HasMoved() {
				one.WhyHref = a.explainHref(a.Report, a.Report.Measure(h.measure))
			}
			v.openWithTiles(one).defined(h.title, meaningOf(a.Report, h.measure)).Note = comparedWith(compared)
		}
	}
}

func comparedWith(compared report.Section) string {
	return "Compared with " + daysOf(compared.Earlier) + "."
}

func meaningOf(r *report.Report, measure string) string {
	if r.HumansByDefault {
		return r.Measure(measure).Meaning + ". What bots authored is left out, unless a filter asks for it"
	}
	return r.Measure(measure).Meaning
}

// comparedTile words one row of a comparison.
func comparedTile(h headline, compared report.Section, row int) tile {
	c, result := compared.Comparisons[row], compared.Table
	word := func(column string) string { return render.Worded(result, result.Rows[row], result.Index(column)) }
	one := tile{Title: h.title, Value: word("value"), Change: changeOf(c, word("change")), Trend: c.Trend}
	switch isTotal := c.Measure.WhenEmpty() != nil; {
	case c.Value == nil && isTotal:
		one.Value = "unknown"
	case c.Value == nil:
		one.Value, one.Note = "none", "nothing to measure in this range"
	case !isTotal:
		one.Note = "of " + termtext.Number(c.Items) + " " + cmp.Or(h.items, "in all")
		if c.Measure.Aggregate == metric.Median {
			one.Note = "median " + one.Note
		}
	}
	if h.isUncompared {
		one.Change, one.Trend = "", ""
		return one
	}
	if c.AreBothStored && c.Previous != nil {
		one.Previous = word("previous")
	}
	if c.Note != "" {
		one.Caveat = "No verdict: " + c.Note
	}
	return one
}

// changeOf puts an arrow in place of a change's sign. It is empty where the report gives no change, or calls it steady.
func changeOf(c report.Comparison, worded string) string {
	value, _ := metric.Number(c.Value)
	previous, _ := metric.Number(c.Previous)
	switch {
	case !c.HasMoved():
		return ""
	case value > previous:
		return "▲ " + strings.TrimPrefix(worded, "+")
	}
	return "▼ " + strings.TrimLeft(worded, "+-")
}
