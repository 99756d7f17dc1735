package report

// Source is what a signal means, and the request that lists its rows.
type Source struct {
	Title, Meaning string
	Request
}

// SignalSource describes the named signal.
func SignalSource(name string) Source {
	return map[string]Source{
		"first_review_hours": {"Wait for first review", "Median time to the first review, less the time as a draft", Request{Report: "flow", Rows: "median_first_review_hours"}},
		"merge_hours":        {"Time to merge", "Median time from creation to the merge", Request{Report: "flow", Rows: "median_merge_hours"}},
		"review_coverage":    {"Review coverage", "Share of merged pull requests that another human reviewed", Request{Report: "flow", Rows: "review_coverage"}},
		"throughput_drop":    {"Drop in throughput", "Fall in merged pull requests since the 30 days before", Request{Report: "throughput", Rows: "merged"}},
		"top_reviewer_share": {"Top reviewer's share", "Share of all reviews that the busiest reviewer gave", Request{Report: "reviews", Rows: "reviews"}},

		"stale_pull_requests":      {"Stale pull requests", "Open pull requests that have been idle too long", Request{Report: "attention", Reasons: []string{"stale"}}},
		"unreviewed_pull_requests": {"Unreviewed pull requests", "Open pull requests that wait for a first review", Request{Report: "attention", Reasons: []string{"unreviewed"}}},
		"one_person_repositories":  {"One-person repositories", "Busy repositories where one person made most commits", Request{Report: "commits", Per: "repo"}},
	}[name]
}
