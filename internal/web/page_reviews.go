package web

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/hubtally/hubtally/internal/report"
)

// matrixSide is the most reviewers, and the most authors, that the matrix shows.
const matrixSide = 12

func reviewsPage(v *view) error {
	v.ignore("by")
	whole := v.filters()
	answers, err := v.run(ask{report: "reviews", query: whole}, ask{report: "reviews", query: with(whole, "per", "author"), measures: []string{"reviews"}})
	if err != nil {
		return err
	}
	v.add(
		v.rankChart("Review load", half, answers[0], "reviewer", "reviews"),
		v.rankChart("Response time, the slowest first", half, answers[0], "reviewer", "median_response_hours"),
		v.matrix(answers[1]),
		v.measureTable("All reviewers", answers[0]),
	)
	return nil
}

func (v *view) matrix(a answer) *block {
	table := where(only(a.table(), "reviewer", "author", "reviews"), func(cell func(string) any) bool { return cell("reviews") != int64(0) })
	b := &block{Title: "Who reviews whom", Span: full, download: offering(table)}
	b.defined("Reviews", "Reviews that the row's person submitted on pull requests by the column's")
	pairs, reviewers, authors, top := map[[2]string]float64{}, map[string]float64{}, map[string]float64{}, 0.0
	for _, row := range table.Rows {
		reviewer, author := textOf(row[0]), textOf(row[1])
		reviews, _ := report.Number(row[2])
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
	b.Table = &grid{Class: "matrix", Heads: []cell{{Text: "Reviewer ↓ Author →"}}}
	columns := busiest(authors)
	for _, author := range columns {
		b.Table.Heads = append(b.Table.Heads, cell{Text: author, Href: v.profileHref("author", author)})
	}
	for _, reviewer := range busiest(reviewers) {
		row := []cell{{Text: reviewer, Href: v.profileHref("reviewer", reviewer)}}
		for _, author := range columns {
			one := cell{}
			if reviews := pairs[[2]string{reviewer, author}]; reviews > 0 {
				one = cell{
					Text: fmt.Sprint(reviews), Class: fmt.Sprint("heat-", math.Ceil(4*reviews/top)), Hint: fmt.Sprintf("%s reviewed %s", reviewer, author),
					Href: a.rowsHref("reviews", with(during(a.query, a.Range), "reviewer", reviewer, "author", author)),
				}
			}
			row = append(row, one)
		}
		b.Table.Rows = append(b.Table.Rows, row)
	}
	return b
}

func busiest(totals map[string]float64) (names []string) {
	var entries []ranked
	for _, name := range slices.Sorted(maps.Keys(totals)) {
		entries = append(entries, ranked{name: name, value: totals[name]})
	}
	for _, entry := range largestFirst(entries)[:min(len(entries), matrixSide)] {
		names = append(names, entry.name)
	}
	return names
}
