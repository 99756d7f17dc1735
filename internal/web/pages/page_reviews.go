package pages

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

// matrixSide is the most reviewers, and the most authors, that the matrix shows.
const matrixSide = 12

const matrixClass = "matrix"

var reviewHeadlines = []headline{
	{measure: "reviews", title: "Reviews"},
	{measure: "approvals", title: "Approvals"},
	{measure: "review_comments", title: "Inline comments"},
	{measure: "median_response_hours", title: "Response to a request", items: "answered"},
}

func reviewsPage(v *view) error {
	whole := params.With(v.filters(), "by", "")
	answers, err := v.run(
		question{report: "reviews", query: whole, wantsItems: true},
		question{report: "reviews", query: params.With(whole, "per", "author"), measures: []string{"reviews"}},
		question{report: "reviews", query: whole, headlines: reviewHeadlines},
		question{report: "reviews", query: forEveryone("reviews", params.With(whole, "by", v.period())), measures: []string{"reviews", "median_response_hours"}},
	)
	if err != nil {
		return err
	}
	v.openWith(answers[2])
	response := v.rankChart("Response time, the slowest first", Half, answers[0], "reviewer", "median_response_hours")
	if response.Ranks != nil {
		response.Note = "Each is the median of the requests that the person answered, whose number is in brackets."
	}
	v.add(
		v.rankChart("Review load", Half, answers[0], "reviewer", "reviews"),
		response,
		v.matrix(answers[1]),
		v.measureTable("All reviewers", answers[0]),
		answers[3].timeChart("Reviews submitted", Half, chart.Bars, "reviews"),
		answers[3].timeChart("Response to a request", Half, chart.Lines, "median_response_hours"),
	)
	return nil
}

func (v *view) matrix(a answer) *block {
	counts := a.table().Only("reviewer", "author", "reviews").Where(func(row table.Record) bool { return row.Get("reviews") != int64(0) })
	b := &block{Title: "Who reviews whom", Span: Full, download: offering(counts)}
	b.defined("Reviews", "Reviews that the row's person submitted on pull requests by the column's")
	pairs, reviewers, authors, top := map[[2]string]float64{}, map[string]float64{}, map[string]float64{}, 0.0
	for _, row := range counts.Records() {
		reviewer, author := row.Text("reviewer"), row.Text("author")
		reviews, _ := metric.Number(row.Get("reviews"))
		pairs[[2]string{reviewer, author}], top = reviews, max(top, reviews)
		reviewers[reviewer] += reviews
		authors[author] += reviews
	}
	if len(pairs) == 0 {
		b.Note = nothingHere
		return b
	}
	if max(len(reviewers), len(authors)) > matrixSide {
		b.Note = fmt.Sprintf("The %d busiest on each side. The CSV has every pair.", matrixSide)
	}
	b.Table = &grid{Class: matrixClass, Heads: []cell{{Text: "Reviewer ↓ Author →"}}}
	columns := busiest(authors)
	for _, author := range columns {
		b.Table.Heads = append(b.Table.Heads, cell{Text: cmp.Or(author, noAccount), Href: v.profileHref("author", author)})
	}
	for _, reviewer := range busiest(reviewers) {
		row := []cell{{Text: cmp.Or(reviewer, noAccount), Href: v.profileHref("reviewer", reviewer)}}
		for _, author := range columns {
			one := cell{}
			if reviews := pairs[[2]string{reviewer, author}]; reviews > 0 {
				one = cell{
					Text: fmt.Sprint(reviews), Class: fmt.Sprint("heat-", math.Ceil(4*reviews/top)), Hint: fmt.Sprintf("%s reviewed %s", cmp.Or(reviewer, noAccount), cmp.Or(author, noAccount)),
					Href: a.rowsHref("reviews", params.With(during(a.query, a.Range), "reviewer", cmp.Or(reviewer, metric.Nobody), "author", cmp.Or(author, metric.Nobody))),
				}
			}
			row = append(row, one)
		}
		b.Table.Rows = append(b.Table.Rows, row)
	}
	return b
}

func busiest(totals map[string]float64) []string {
	names := slices.SortedFunc(maps.Keys(totals), func(x, y string) int { return cmp.Or(cmp.Compare(totals[y], totals[x]), cmp.Compare(x, y)) })
	return names[:min(len(names), matrixSide)]
}
