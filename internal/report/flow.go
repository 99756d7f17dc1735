package report

import (
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

var (
	countedReviews = &metric.Source{Model: metric.Acts, Time: "merged_at", Where: metric.All("act = 'review'", schema.ReviewCounts)}

	pullsReviewed = &metric.Measure{Name: "reviewed", Aggregate: metric.Count, Source: mergedPulls, Where: "first_review_at IS NOT NULL",
		Detail: metric.Extra, Meaning: "Those merged with a review that counts: one by a human other than the author, by the merge"}
	// Skipping review shortens the time to merge, so this leaves such pull requests out.
	reviewedMergeHours = &metric.Measure{Name: "median_reviewed_merge_hours", Aggregate: metric.Median, Source: mergedPulls, Value: "merge_hours",
		Where: pullsReviewed.Where, Unit: table.Hours, Label: "to merge, reviewed", Detail: metric.Usual, Better: metric.Lower,
		Meaning: "Median time from creation to the merge, of those with a review that counts"}
)

var flow = &Report{
	Name: "flow", Summary: "How long merged pull requests took, stage by stage", defaultRows: "merged",
	Population: metric.Population{HumansByDefault: true}, accepts: []string{"clock", "working-hours"},
	Measures: slices.Concat([]*metric.Measure{
		pullsMerged,
		pullsReviewed,
		{Name: "review_coverage", Aggregate: metric.Ratio, Part: pullsReviewed, Whole: pullsMerged, Unit: table.Share,
			Label: "coverage", Better: metric.Higher, Meaning: "Reviewed, as a share of merged"},
		{Name: "reviewers", Aggregate: metric.Distinct, Source: countedReviews, Value: "actor_id",
			Detail: metric.Extra, Meaning: "Distinct people whose review counts"},
	}, stageMeasures(), []*metric.Measure{reviewedMergeHours}),
}

// stageMeasures gives the median of each stage in a merged pull request's life, and then the p90 of each.
func stageMeasures() []*metric.Measure {
	var medians, p90s []*metric.Measure
	for _, stage := range []metric.Measure{
		{Value: "coding_hours", Label: "coding", Detail: metric.Extra, Meaning: "from the earliest authored commit to creation"},
		{Value: "draft_hours", Label: "draft", Detail: metric.Extra, Meaning: "as a draft before the first review"},
		{Value: "first_review_hours", Label: "first review", Better: metric.Lower, Meaning: "from creation to the first review, less the time as a draft"},
		{Value: "review_hours", Label: "in review", Better: metric.Lower, Meaning: "from the first review to the merge"},
		{Value: "approval_wait_hours", Label: "approved", Better: metric.Lower, Detail: metric.Usual, Meaning: "from the last approval to the merge"},
		{Value: "merge_hours", Label: "to merge", Better: metric.Lower, Meaning: "from creation to the merge"},
	} {
		medians = append(medians, &metric.Measure{Name: "median_" + stage.Value, Aggregate: metric.Median, Source: mergedPulls, Value: stage.Value,
			Better: stage.Better, Unit: table.Hours, Label: stage.Label, Detail: stage.Detail, Meaning: "Median time " + stage.Meaning})
		p90s = append(p90s, &metric.Measure{Name: "p90_" + stage.Value, Aggregate: metric.P90, Source: mergedPulls, Value: stage.Value,
			Better: stage.Better, Unit: table.Hours, Label: stage.Label + " p90", Detail: min(metric.Fine, stage.Detail+metric.Extra),
			Meaning: "90th percentile of the time " + stage.Meaning})
	}
	return append(medians, p90s...)
}
