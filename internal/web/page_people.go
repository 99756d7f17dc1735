package web

import (
	"cmp"
	"time"

	"github.com/hubtally/hubtally/internal/ledger"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/web/chart"
)

func peoplePage(v *view) error {
	login := v.query.Get("login")
	v.Form = &form{Kept: v.query}
	v.Form.add(field{Name: "login", Label: "One person", Value: login, Hint: "a login"})
	if login != "" {
		return v.person(login)
	}
	v.ignore("by")
	whole := with(v.filters(), "by", "all", "authors", "humans")
	answers, err := v.run(
		ask{report: "throughput", query: with(whole, "per", "author"), measures: []string{"merged"}},
		ask{report: "commits", query: whole},
	)
	if err != nil {
		return err
	}
	weeks, err := v.site.ledger.get(v.site.stamp()+v.now().UTC().Format(time.DateOnly), func() (map[ledger.Week]ledger.Sheet, error) {
		return ledger.Tally(v.ctx, v.site.Warehouse, ledger.Options{Weeks: ledger.DefaultWeeks, Project: v.site.Project(), Now: v.now()})
	})
	if err != nil {
		return err
	}
	sum, table := ledger.Sum(weeks), render.NewTable("login", "merged_prs", "reviews", "issues", "total")
	for _, login := range sum.Ranking() {
		c := sum[login]
		table.Rows = append(table.Rows, []any{login, int64(c.MergedPRs), int64(c.Reviews), int64(c.Issues), int64(c.Total)})
	}
	table.Columns[1].Label = "merged"
	v.Form.Fields[0].Suggestions = sum.Ranking()[:min(len(sum), 500)]
	v.add(
		v.rankChart("Pull requests merged", half, answers[0], "author", "merged"),
		v.rankChart("Commits", half, answers[1], "author", "commits"),
		listing("Contributor ledger: 52 weeks, public repositories", full, table, gridOptions{limit: 100, link: func(column string, cell func(string) any) string {
			if column == "login" {
				return v.profileHref(column, textOf(cell(column)))
			}
			return ""
		}}).defined("Ledger", "Merged pull requests, merged pull requests reviewed, and issues opened, by humans. The filter bar does not apply"),
	)
	return nil
}

// person is the person report's figures, asked of the reports that have their rows.
func (v *view) person(login string) error {
	v.Title, v.Summary = login, "What they shipped and reviewed, and who reviewed them."
	v.ignore("team")
	filters := v.filters()
	own, given := with(filters, "author", login), with(filters, "reviewer", login)
	answers, err := v.run(
		ask{report: "throughput", query: own, measures: []string{"opened", "merged"}},
		ask{report: "reviews", query: with(given, "by", v.period())},
		ask{report: "reviews", query: with(given, "by", "", "per", "author"), measures: []string{"reviews"}},
		ask{report: "reviews", query: with(own, "by", ""), measures: []string{"reviews"}},
		ask{report: "throughput", query: with(own, "by", "", "rows", "merged"), limit: 25},
	)
	if err != nil {
		return err
	}
	shipped := listing("Shipped", full, answers[4].table(), gridOptions{
		columns: []string{"repository", "number", "title", "merged_at", "additions", "deletions", "merge_hours"}, zone: v.zone(),
	})
	shipped.More = []link{{Text: "All merged pull requests", Href: answers[0].rowsHref("merged", own)}}
	v.add(
		answers[0].timeChart("Pull requests", half, chart.Bars, "opened", "merged"),
		answers[1].timeChart("Reviews and comments given", half, chart.Stacked, "reviews", "review_comments", "comments"),
		v.rankChart("Reviewed", half, answers[2], "author", "reviews"),
		v.rankChart("Reviewed by", half, answers[3], "reviewer", "reviews"),
		shipped,
	)
	return nil
}

func (v *view) period() string { return cmp.Or(v.query.Get("by"), "month") }

func botsPage(v *view) error {
	if login := v.query.Get("login"); login != "" {
		v.Title, v.Summary = login, "What this bot does on pull requests."
		answers, err := v.run(ask{report: "bots", query: with(v.filters(), "reviewer", login, "by", v.period())})
		if err != nil {
			return err
		}
		v.add(
			answers[0].timeChart("Reviews and comments", half, chart.Stacked, "reviews", "review_comments", "comments"),
			answers[0].timeChart("Pull requests", half, chart.Bars, "pull_requests", "opened"),
		)
		return nil
	}
	answers, err := v.run(
		ask{report: "bots", query: with(v.filters(), "by", "")},
		ask{report: "throughput", query: with(v.filters(), "authors", "bots"), measures: []string{"opened", "merged"}},
	)
	if err != nil {
		return err
	}
	v.add(
		v.measureTable("All bots", answers[0]),
		v.rankChart("Pull requests touched", half, answers[0], "bot", "pull_requests"),
		answers[1].timeChart("Pull requests by bots", half, chart.Bars, "opened", "merged"),
	)
	return nil
}
