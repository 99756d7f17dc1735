package report

import (
	"fmt"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

var (
	openedThreads = &metric.Source{Model: metric.Threads, Time: "created_at"}
	mergedThreads = &metric.Source{Model: metric.Threads, Time: "merged_at", Where: metric.ByContributor, Person: "author_id", TeamMember: "author"}
	firstPulls    = &metric.Source{Model: metric.Newcomers, Time: "created_at"}

	newContributors = &metric.Measure{Name: "new_contributors", Aggregate: metric.Count, Source: firstPulls, Better: metric.Higher,
		Label: "new", Meaning: "Newcomers: people who opened their first pull request in these repositories"}
	returnedNewcomers = &metric.Measure{Name: "returned", Aggregate: metric.Count, Source: firstPulls, Where: "returned_at IS NOT NULL",
		Better: metric.Higher, SettlesLate: true, Detail: metric.Usual, Meaning: "Newcomers who opened another pull request within 180 days"}
	returnedShare = &metric.Measure{Name: "returned_share", Aggregate: metric.Ratio, Part: returnedNewcomers, Whole: newContributors, Unit: table.Share,
		Better: metric.Higher, Label: "return rate", Detail: metric.Extra, Meaning: "Share of newcomers who returned; unknown until 180 days after the period"}

	unansweredThreads = &metric.Measure{Name: "unanswered", Aggregate: metric.Count, Source: openedThreads, Value: "waiting_days", ListsLargestFirst: true,
		Where:  "closed_at IS NULL AND first_response_at IS NULL", // the value implies it, but this drops the others before the joins
		Better: metric.Lower, SettlesLate: true, Meaning: "Threads that are still open and have no response"}
	dueThreads = &metric.Measure{Name: "had_48h", Aggregate: metric.Count, Source: openedThreads, Where: "has_had_time",
		Label: "had 48h", Detail: metric.Fine, Meaning: "Threads that were opened at least 48 hours before the last sync"}
	promptThreads = &metric.Measure{Name: "answered_in_48h", Aggregate: metric.Count, Source: openedThreads,
		Where: metric.All(dueThreads.Where, fmt.Sprint("first_response_hours <= ", metric.PromptHours)),
		Label: "answered in 48h", Detail: metric.Fine, Meaning: "Threads that have had 48 hours, and got a response within them"}

	answeredThreads = &metric.Measure{Name: "answered", Aggregate: metric.Count, Source: openedThreads, Value: "first_response_hours"}
	instantThreads  = &metric.Measure{Name: "answered_at_once", Aggregate: metric.Count, Source: openedThreads, Where: "first_response_hours * 60 < 1"}

	askedQuestions = &metric.Measure{Name: "questions", Aggregate: metric.Count, Source: openedThreads, Where: "is_question",
		Detail: metric.Extra, Meaning: "Discussions opened in a category that takes answers"}
	acceptedQuestions = &metric.Measure{Name: "accepted", Aggregate: metric.Count, Source: openedThreads, Where: "is_question AND accepted_at IS NOT NULL",
		SettlesLate: true, Detail: metric.Extra, Meaning: "Questions that have an accepted answer"}
	acceptedShare = &metric.Measure{Name: "accepted_share", Aggregate: metric.Ratio, Part: acceptedQuestions, Whole: askedQuestions, Unit: table.Share,
		Better: metric.Higher, SettlesLate: true, Label: "accepted share", Detail: metric.Fine, Meaning: "Share of questions that have an accepted answer"}

	contributors = &metric.Measure{Name: "contributors", Aggregate: metric.Distinct, Source: openedThreads, Value: "author_id", Where: metric.ByContributor,
		Better: metric.Higher, Meaning: "People who opened a pull request"}
)

var community = &Report{
	Name: "community", Summary: "Who comes and who stays, and which threads get a response", defaultRows: "opened",
	Population:    metric.Population{HumansByDefault: true},
	leavesOutBots: true,
	check:         prepareCommunity, amend: dropUnknownCommunityFigures, caveats: communityNotes,
	noteCounts: []*metric.Measure{answeredThreads, instantThreads}, spreadsScans: true,
	Measures: []*metric.Measure{
		contributors, newContributors, returnedNewcomers, returnedShare,
		{Name: "gone_quiet", Aggregate: metric.Count, Source: &metric.Source{Model: metric.QuietRegulars, Time: "quiet_at"},
			Better: metric.Lower, SettlesLate: true, Label: "gone quiet", Detail: metric.Extra,
			Meaning: "Regulars, with 5 pull requests in a year, who reached 90 days with no thread, review or comment, and have not come back"},
		{Name: "bus_factor", Aggregate: metric.FewestForHalf, Source: mergedThreads,
			Label: "bus factor", Detail: metric.Usual, Meaning: "The fewest people who wrote at least half of the merged pull requests"},
		{Name: "opened", Aggregate: metric.Count, Source: openedThreads, Meaning: "Threads opened: pull requests, issues and discussions"},
		unansweredThreads,
		{Name: "answered_in_48h_share", Aggregate: metric.Ratio, Part: promptThreads, Whole: dueThreads, Unit: table.Share,
			Better: metric.Higher, Label: "in 48h", Meaning: "Share of threads with a response within 48 hours, of those that have had 48 hours"},
		{Name: "median_first_response_hours", Aggregate: metric.Median, Source: openedThreads, Value: "first_response_hours", Unit: table.Hours,
			Better: metric.Lower, SettlesLate: true, Label: "response", Meaning: "Median time to the first comment, reply or review by a human other than the author"},
		{Name: "median_newcomer_response_hours", Aggregate: metric.Median, Source: firstPulls, Value: "first_response_hours", Unit: table.Hours,
			Better: metric.Lower, SettlesLate: true, Label: "to newcomers", Detail: metric.Usual, Meaning: "Median time to the first response to a newcomer's pull request"},
		{Name: "newcomers_without_response", Aggregate: metric.Count, Source: firstPulls, Where: "first_response_at IS NULL",
			Better: metric.Lower, SettlesLate: true, Label: "new, no response", Detail: metric.Extra,
			Meaning: "Newcomers whose pull request got no response, be it open, closed or merged"},
		askedQuestions, acceptedQuestions, acceptedShare,
		{Name: "merged", Aggregate: metric.Count, Source: mergedThreads, Detail: metric.Fine, Meaning: "Pull requests merged, by people with an account"},
		dueThreads, promptThreads,
	},
}
