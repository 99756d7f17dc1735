package pages

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/ledger"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

func peoplePage(v *view) error {
	login := v.query.Get("login")
	v.Form = &form{}
	v.Form.add(field{Name: "login", Label: "One person", Value: login, Hint: "a login", SuggestFrom: "author"})
	if login != "" {
		return v.person(login)
	}
	v.ignore("by")
	whole := params.With(v.filters(), "by", "all", "authors", "humans")
	answers, err := v.run(
		question{report: "throughput", query: params.With(whole, "per", "author"), measures: []string{"merged"}},
		question{report: "commits", query: whole},
		question{report: "throughput", query: whole, headlines: []headline{
			{measure: "authors", title: "People with merged work"}, {measure: "new_authors", title: "First-time authors"},
			{measure: "merged", title: "Merged, by people"},
		}},
		question{report: "commits", query: whole, headlines: []headline{{measure: "commits", title: "Commits, by people"}}},
	)
	if err != nil {
		return err
	}
	v.openWith(answers[2:]...)
	sum, err := v.site.ledger.get(v.site.dataVersion()+v.now().UTC().Format(time.DateOnly), func() (ledger.Sheet, error) {
		return ledger.Tally(v.ctx, v.site.Warehouse, ledger.Options{Weeks: ledger.DefaultWeeks, Project: v.site.Project(), Now: v.now()})
	})
	if err != nil {
		return err
	}
	logins, ranks := sum.Ranking(), render.NewTable("login", "merged_prs", "reviews", "issues", "total")
	for _, login := range logins {
		c := sum[login]
		ranks.Rows = append(ranks.Rows, []any{login, int64(c.MergedPRs), int64(c.Reviews), int64(c.Issues), int64(c.Total)})
	}
	ranks.Columns[1].Label = "merged"
	ranks.Columns[3].Detail = metric.Usual
	v.Form.Fields[0].Suggestions = logins[:min(len(logins), suggestionsInPage)]
	title := fmt.Sprintf("Contributor ledger: %d weeks, public repositories", ledger.DefaultWeeks)
	contributors := listing(title, Full, ranks, gridOptions{limit: rowsPerPage, links: v.profileLinks("login")})
	if len(v.filters()) > 0 {
		contributors.Title += ", not filtered"
	}
	v.add(
		v.rankChart("Pull requests merged", Half, answers[0], "author", "merged"),
		v.rankChart("Commits", Half, answers[1], "author", "commits"),
		contributors.defined("Ledger", "Merged pull requests, merged pull requests reviewed, and issues opened, by humans. The filter bar does not apply"),
	)
	return nil
}

// person is the person report's figures, asked of the reports that have their rows.
func (v *view) person(login string) error {
	v.Title, v.Summary = login, "What they shipped and reviewed, and who reviewed them."
	v.ignore("team", "author")
	filters := v.filters()
	own, given := params.With(filters, "author", login), params.With(filters, "reviewer", login)
	answers, err := v.run(
		question{report: "throughput", query: own, measures: []string{"opened", "merged"}},
		question{report: "reviews", query: params.With(given, "by", v.period())},
		question{report: "reviews", query: params.With(given, "by", "", "per", "author"), measures: []string{"reviews"}},
		question{report: "reviews", query: params.With(own, "by", ""), measures: []string{"reviews"}},
		question{report: "throughput", query: params.With(own, "by", "", "rows", "merged")},
		question{report: "throughput", query: own, headlines: []headline{{measure: "opened", title: "Pull requests opened"}, {measure: "merged", title: "Pull requests merged"}}},
		question{report: "reviews", query: given, headlines: []headline{
			{measure: "reviews", title: "Reviews given"}, {measure: "median_response_hours", title: "Time to answer a request", items: "answered"},
		}},
	)
	if err != nil {
		return err
	}
	v.openWith(answers[5:]...)
	shipped := listing("Shipped", Full, answers[4].table(), gridOptions{
		columns: []string{"repository", "number", "title", "merged_at", "additions", "deletions", "merge_hours"}, zone: v.zone(), limit: 25,
	})
	shipped.More = []Link{{Text: "All merged pull requests", Href: answers[0].rowsHref("merged", own)}}
	queue := params.With(params.Pick(v.query, filtersOf("attention")...), "waiting-for", login)
	shipped.More = append(shipped.More, Link{Text: "What waits for them now", Href: v.site.href("/attention", queue)})
	v.add(
		answers[0].timeChart("Pull requests", Half, chart.Bars, "opened", "merged"),
		answers[1].timeChart("Reviews and comments given", Half, chart.Stacked, "reviews", "review_comments", "comments"),
		v.rankChart("Reviewed", Half, answers[2], "author", "reviews"),
		v.rankChart("Reviewed by", Half, answers[3], "reviewer", "reviews"),
		shipped,
	)
	return nil
}

func (v *view) period() string { return cmp.Or(v.query.Get("by"), "month") }

var botHeadlines = []headline{
	{measure: "opened", title: "Pull requests opened"},
	{measure: "reviews", title: "Reviews"},
	{measure: "review_comments", title: "Inline comments"},
	{measure: "comments", title: "Conversation comments"},
}

func botsPage(v *view) error {
	login := v.query.Get("login")
	v.Form = &form{}
	v.Form.add(field{Name: "login", Label: "One bot", Value: login, Hint: "a login", SuggestFrom: "reviewer"})
	if login != "" {
		v.Title, v.Summary = login, "What this bot does on pull requests."
		own := params.With(v.filters(), "reviewer", login, "by", v.period())
		answers, err := v.run(question{report: "bots", query: own}, question{report: "bots", query: own, headlines: botHeadlines})
		if err != nil {
			return err
		}
		v.openWith(answers[1])
		v.add(
			answers[0].timeChart("Reviews and comments", Half, chart.Stacked, "reviews", "review_comments", "comments"),
			answers[0].timeChart("Pull requests", Half, chart.Bars, "pull_requests", "opened"),
		)
		return nil
	}
	answers, err := v.run(
		question{report: "bots", query: params.With(v.filters(), "by", "")},
		question{report: "throughput", query: params.With(v.filters(), "authors", "bots"), measures: []string{"opened", "merged"}},
		question{report: "bots", query: v.filters(), headlines: botHeadlines},
	)
	if err != nil {
		return err
	}
	v.openWith(answers[2])
	v.add(
		v.measureTable("All bots", answers[0]),
		v.rankChart("Pull requests touched", Half, answers[0], "bot", "pull_requests"),
		answers[1].timeChart("Pull requests by bots", Half, chart.Bars, "opened", "merged"),
	)
	return nil
}
