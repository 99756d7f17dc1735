package report

import (
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

var (
	peerActs = &metric.Source{Model: metric.Acts, Time: "acted_at", Person: "actor", Where: "NOT is_own AND NOT actor_is_bot"}

	// peerReviews equals the report's first measure. Taken alone it is quicker, since its source leaves comments out.
	peerReviews = &metric.Measure{Name: "reviews", Aggregate: metric.Count, Meaning: "Reviews submitted",
		Source: &metric.Source{Model: metric.Acts, Time: "acted_at", Person: "actor", Where: peerActs.Where + " AND act = 'review'"}}
)

var reviews = &Report{
	Name: "reviews", Summary: "Who reviews other people's pull requests, how much and how soon", defaultRows: "reviews",
	Population: metric.Population{Subject: "reviewer"}, accepts: []string{"reviewer", "working-hours"},
	Measures: append(actCounts(peerActs), []*metric.Measure{
		{Name: "pull_requests", Aggregate: metric.Distinct, Source: peerActs, Value: "pull_request_id", Where: "act = 'review'",
			PreviousAt: "previous_review_at", Label: "pull requests", Detail: metric.Extra, Meaning: "Distinct pull requests reviewed"},
		{Name: "median_response_hours", Aggregate: metric.Median, Source: peerActs, Value: "response_hours", Unit: table.Hours,
			Label: "response", Better: metric.Lower, Meaning: "Median time from being asked to the next review, less the time as a draft"},
	}...),
}

// actCounts declares what a person or a bot did on pull requests.
func actCounts(acts *metric.Source) []*metric.Measure {
	return []*metric.Measure{
		{Name: "reviews", Aggregate: metric.Count, Source: acts, Where: "act = 'review'", Meaning: "Reviews submitted, not counting bare replies"},
		{Name: "approvals", Aggregate: metric.Count, Source: acts, Where: "state = 'APPROVED'",
			Label: "approved", Meaning: "Reviews that approve and were not dismissed"},
		{Name: "changes_requested", Aggregate: metric.Count, Source: acts, Where: "state = 'CHANGES_REQUESTED'",
			Label: "changes", Detail: metric.Usual, Meaning: "Reviews that request changes and were not dismissed"},
		{Name: "comments", Aggregate: metric.Count, Source: acts, Where: "act = 'comment'",
			Detail: metric.Usual, Meaning: "Conversation comments on pull requests"},
		{Name: "review_comments", Aggregate: metric.Count, Source: acts, Where: "act = 'review_comment'",
			Label: "inline", Detail: metric.Usual, Meaning: "Inline comments"},
	}
}
