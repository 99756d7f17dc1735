package pages

import (
	"slices"

	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

const slowestShown = 10

var flowHeadlines = []headline{
	{measure: "median_first_review_hours", title: "Wait for first review", items: "reviewed and merged"},
	{measure: "median_merge_hours", title: "Time to merge", items: "merged"},
	{measure: "p90_merge_hours", title: "9 in 10 merge within", items: "merged"},
	{measure: "review_coverage", title: "Review coverage", items: "merged"},
}

// flowItems names what one of the flow report's headlines rests on. It is empty for any other measure.
func flowItems(measure string) string {
	for _, h := range flowHeadlines {
		if h.measure == measure {
			return h.items
		}
	}
	return ""
}

func flowPage(v *view) error {
	filters := v.filters()
	stages := []string{"median_coding_hours", "median_draft_hours", "median_first_review_hours", "median_review_hours"}
	toMerge := []string{"median_merge_hours", "median_reviewed_merge_hours", "p90_merge_hours"}
	slowest := params.With(filters, "rows", "median_merge_hours", "largest", "true", "by", "")
	answers, err := v.run(
		question{report: "flow", query: filters, measures: slices.Concat([]string{"p90_first_review_hours", "review_coverage"}, toMerge, stages)},
		question{report: "throughput", query: filters, measures: []string{"opened", "merged", "median_additions", "median_deletions"}},
		question{report: "flow", query: slowest, limit: slowestShown},
		question{report: "flow", query: filters, headlines: flowHeadlines},
	)
	if err != nil {
		return err
	}
	v.openWith(answers[3])
	flow, throughput := answers[0], answers[1]
	longest := answers[2].topRows("Slowest pull requests", "All, the slowest first", gridOptions{
		columns: []string{"repository", "number", "title", "author", "merged_at", "draft_hours", "first_review_hours", "review_hours", "merge_hours"}, zone: v.zone(),
	})
	longest.defined("Merge", "Time from creation to the merge")
	v.add(
		flow.timeChart("Stages", Full, chart.Stacked, stages...).
			defined("Height", "Each stage is its own median, so a bar need not equal the median time to merge"),
		flow.timeChart("Spread of the wait for a first review", Half, chart.Lines, "median_first_review_hours", "p90_first_review_hours"),
		flow.timeChart("Spread of the time to merge", Half, chart.Lines, toMerge...),
		throughput.timeChart("Throughput", Third, chart.Bars, "opened", "merged"),
		throughput.timeChart("Size, in lines", Third, chart.Lines, "median_additions", "median_deletions"),
		flow.timeChart("Review coverage", Third, chart.Bars, "review_coverage"),
		longest,
	)
	return nil
}
