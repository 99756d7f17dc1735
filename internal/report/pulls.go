package report

import (
	"slices"

	"github.com/hubtally/hubtally/internal/table"
)

var (
	pullModel = &model{
		name: "pull_request_flow", streams: []string{"pulls"}, hasLabels: true, hasBase: true,
		rows: []string{
			"repository", "number", "title", "author", "created_at", "first_review_at", "last_approval_at", "merged_at", "closed_at", "additions", "deletions",
			"coding_hours", "draft_hours", "first_review_hours", "review_hours", "approval_wait_hours", "merge_hours", "url",
		},
	}
	actModel = &model{
		name: "pull_request_acts", streams: []string{"pulls"}, hasLabels: true, hasBase: true,
		rows: []string{"repository", "number", "author", "actor", "act", "state", "asked_at", "acted_at", "response_hours", "url"},
	}

	openedPulls = &source{model: pullModel, time: "created_at"}
	mergedPulls = &source{model: pullModel, time: "merged_at"}
	closedPulls = &source{model: pullModel, time: "closed_at"}

	pullsMerged = mergedPulls.counting("merged", "merged", essential, "", "Pull requests merged")
	pullsClosed = closedPulls.counting("closed", "closed", usual, "", "Pull requests closed, the merged ones included")
)

var throughput = &Report{
	Name: "throughput", Summary: "Pull requests opened, merged and closed, and their size", defaultRows: "merged",
	Measures: []*Measure{
		openedPulls.counting("opened", "opened", essential, "", "Pull requests opened"),
		pullsMerged,
		pullsClosed,
		share("merge_rate", "merge rate", essential, pullsMerged, pullsClosed, "Merged, as a share of closed"),
		mergedPulls.taking(sum, "additions", column("additions", "added", table.Count, usual, "Lines added by those merged")),
		mergedPulls.taking(sum, "deletions", column("deletions", "deleted", table.Count, extra, "Lines deleted by those merged")),
		mergedPulls.taking(median, "additions", column("median_additions", "added p50", table.Count, extra, "Median lines added by those merged")),
		mergedPulls.taking(median, "deletions", column("median_deletions", "deleted p50", table.Count, fine, "Median lines deleted by those merged")),
		mergedPulls.taking(median, "merge_hours / 24", column("median_days_to_merge", "to merge", table.Days, essential, "Median time from creation to the merge")),
		mergedPulls.taking(median, "comments", column("median_comments", "comments p50", table.Count, fine, "Median conversation comments on those merged")),
		mergedPulls.taking(median, "reviews", column("median_reviews", "reviews p50", table.Count, fine, "Median submitted reviews of those merged")),
		mergedPulls.taking(distinct, "author_id", column("authors", "authors", table.Count, essential, "Distinct authors of those merged")),
		mergedPulls.taking(firsts, "author_id", column("new_authors", "new", table.Count, usual, "Authors whose first merge it was")),
	},
}

var pullsReviewed = mergedPulls.counting("reviewed", "reviewed", extra, "first_review_at IS NOT NULL",
	"Those merged with a review that counts: one by a human other than the author, by the merge")

// stages declares a percentile of each stage in a merged pull request's life.
func stages(how aggregate) (measures []*Measure) {
	for _, stage := range []struct {
		value, label string
		detail       int
		meaning      string
	}{
		{"coding_hours", "coding", extra, "from the earliest authored commit to creation"},
		{"draft_hours", "draft", extra, "as a draft before the first review"},
		{"first_review_hours", "first review", essential, "from creation to the first review, less the time as a draft"},
		{"review_hours", "in review", essential, "from the first review to the merge"},
		{"approval_wait_hours", "approved", usual, "from the last approval to the merge"},
		{"merge_hours", "to merge", essential, "from creation to the merge"},
	} {
		c := column("median_"+stage.value, stage.label, table.Hours, stage.detail, "Median time "+stage.meaning)
		if how == p90 {
			c = column("p90_"+stage.value, stage.label+" p90", table.Hours, min(fine, stage.detail+extra), "90th percentile of the time "+stage.meaning)
		}
		measures = append(measures, mergedPulls.taking(how, stage.value, c))
	}
	return measures
}

var countedReviews = &source{model: actModel, time: "merged_at", where: "act = 'review' AND acted_at <= merged_at AND NOT is_own AND NOT actor_is_bot"}

var flow = &Report{
	Name: "flow", Summary: "How long merged pull requests took, stage by stage", defaultRows: "merged", humansByDefault: true,
	accepts: []string{clockOption, workingHoursOption},
	Measures: slices.Concat([]*Measure{
		pullsMerged,
		pullsReviewed,
		share("review_coverage", "coverage", essential, pullsReviewed, pullsMerged, "Reviewed, as a share of merged"),
		countedReviews.taking(distinct, "actor_id", column("reviewers", "reviewers", table.Count, extra, "Distinct people whose review counts")),
	}, stages(median), stages(p90)),
}

// verdicts declares what a person or a bot did on pull requests.
func verdicts(acts *source) []*Measure {
	return []*Measure{
		acts.counting("reviews", "reviews", essential, "act = 'review'", "Reviews submitted"),
		acts.counting("approvals", "approved", essential, "state = 'APPROVED'", "Reviews that approve and were not dismissed"),
		acts.counting("changes_requested", "changes", usual, "state = 'CHANGES_REQUESTED'", "Reviews that request changes and were not dismissed"),
		acts.counting("comments", "comments", usual, "act = 'comment'", "Conversation comments on pull requests"),
		acts.counting("review_comments", "inline", usual, "act = 'review_comment'", "Inline comments"),
	}
}

var peerActs = &source{model: actModel, time: "acted_at", person: "actor", where: "NOT is_own AND NOT actor_is_bot"}

// peerReviews is the first measure of reviews, with its condition where a scan can use it.
var peerReviews = peerReviewActs.counting("reviews", "reviews", essential, "", "Reviews submitted")

var peerReviewActs = &source{model: actModel, time: "acted_at", person: "actor", where: peerActs.where + " AND act = 'review'"}

var reviews = &Report{
	Name: "reviews", Summary: "Who reviews other people's pull requests, how much and how soon", Subject: "reviewer", defaultRows: "reviews",
	accepts: []string{reviewerOption, workingHoursOption},
	Measures: append(verdicts(peerActs),
		peerActs.taking(distinct, "pull_request_id", column("pull_requests", "pull requests", table.Count, extra, "Distinct pull requests reviewed")).
			when("act = 'review'").repeating("previous_review_at"),
		peerActs.taking(median, "response_hours", column("median_response_hours", "response", table.Hours, essential, "Median time from being asked to the next review")),
	),
}

var (
	botActs  = &source{model: actModel, time: "acted_at", person: "actor", where: "actor_is_bot"}
	botPulls = &source{model: pullModel, time: "created_at", where: "author_is_bot"}
)

var bots = &Report{
	Name: "bots", Summary: "What each bot does on pull requests", Subject: "bot", defaultRows: "reviews", accepts: []string{reviewerOption},
	Measures: append(verdicts(botActs),
		botActs.taking(distinct, "pull_request_id", column("pull_requests", "touched", table.Count, essential, "Distinct pull requests reviewed or commented on")),
		botPulls.counting("opened", "opened", essential, "", "Pull requests opened"),
	),
}
