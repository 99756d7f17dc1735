package report

import (
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

var (
	openedPulls = &metric.Source{Model: metric.PullRequests, Time: "created_at"}
	mergedPulls = &metric.Source{Model: metric.PullRequests, Time: "merged_at"}
	closedPulls = &metric.Source{Model: metric.PullRequests, Time: "closed_at"}

	pullsMerged = &metric.Measure{Name: "merged", Aggregate: metric.Count, Source: mergedPulls, Better: metric.Higher, Meaning: "Pull requests merged"}
	pullsClosed = &metric.Measure{Name: "closed", Aggregate: metric.Count, Source: closedPulls,
		Detail: metric.Usual, Meaning: "Pull requests closed, the merged ones included"}
)

var throughput = &Report{
	Name: "throughput", Summary: "Pull requests opened, merged and closed, and their size", defaultRows: "merged",
	Measures: []*metric.Measure{
		{Name: "opened", Aggregate: metric.Count, Source: openedPulls, Meaning: "Pull requests opened"},
		pullsMerged,
		pullsClosed,
		{Name: "merge_rate", Aggregate: metric.Ratio, Part: pullsMerged, Whole: pullsClosed, Unit: table.Share,
			Label: "merge rate", Meaning: "Merged, as a share of closed"},
		{Name: "additions", Aggregate: metric.Sum, Source: mergedPulls, Value: "additions",
			Label: "added", Detail: metric.Usual, Meaning: "Lines added by those merged"},
		{Name: "deletions", Aggregate: metric.Sum, Source: mergedPulls, Value: "deletions",
			Label: "deleted", Detail: metric.Extra, Meaning: "Lines deleted by those merged"},
		{Name: "median_additions", Aggregate: metric.Median, Source: mergedPulls, Value: "additions",
			Label: "added p50", Detail: metric.Extra, Meaning: "Median lines added by those merged"},
		{Name: "median_deletions", Aggregate: metric.Median, Source: mergedPulls, Value: "deletions",
			Label: "deleted p50", Detail: metric.Fine, Meaning: "Median lines deleted by those merged"},
		{Name: "median_days_to_merge", Aggregate: metric.Median, Source: mergedPulls, Value: "merge_hours", Scale: "/ 24", Unit: table.Days,
			Label: "to merge", Better: metric.Lower, Meaning: "Median time from creation to the merge"},
		{Name: "median_comments", Aggregate: metric.Median, Source: mergedPulls, Value: "comments",
			Label: "comments p50", Detail: metric.Fine, Meaning: "Median conversation comments on those merged"},
		{Name: "median_reviews", Aggregate: metric.Median, Source: mergedPulls, Value: "reviews",
			Label: "reviews p50", Detail: metric.Fine, Meaning: "Median submitted reviews of those merged"},
		{Name: "authors", Aggregate: metric.Distinct, Source: mergedPulls, Value: "author_id", Meaning: "Distinct authors of those merged"},
		{Name: "new_authors", Aggregate: metric.Firsts, Source: mergedPulls, Value: "author_id",
			Label: "new", Detail: metric.Usual, Meaning: "Authors whose first merge it was, within the group and the filters; unknown in the first year of a history that is cut short"},
	},
}
