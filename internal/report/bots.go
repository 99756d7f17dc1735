package report

import "github.com/hubtally/hubtally/internal/metric"

var (
	// A team's bots are those that work on its pull requests.
	botActs  = &metric.Source{Model: metric.Acts, Time: "acted_at", Person: "actor", TeamMember: "author", Where: "actor_is_bot"}
	botPulls = &metric.Source{Model: metric.PullRequests, Time: "created_at", Where: "author_is_bot"}
)

var bots = &Report{
	Name: "bots", Summary: "What each bot does on pull requests", defaultRows: "reviews",
	Population: metric.Population{Subject: "bot"}, accepts: []string{"reviewer"},
	Measures: append(actCounts(botActs), []*metric.Measure{
		{Name: "pull_requests", Aggregate: metric.Distinct, Source: botActs, Value: "pull_request_id",
			Label: "touched", Meaning: "Distinct pull requests reviewed or commented on"},
		{Name: "opened", Aggregate: metric.Count, Source: botPulls, Meaning: "Pull requests opened"},
	}...),
}
