package pages

import (
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/web/chart"
)

func dataPage(v *view) error {
	if err := v.readChoices(); err != nil {
		return err
	}
	status, err := v.site.Status(v.ctx)
	if err != nil {
		return err
	}
	v.Notices = append(v.Notices, status.Health.Warnings(v.site.Now())...)
	runs := status.Runs.Only("started_at", "command", "outcome", "new", "changed", "deleted", "gaps", "requests", "points", "quota_remaining", "quota_limit", "quota_reset_at")
	checks, checked, err := v.checks()
	if err != nil {
		return err
	}
	v.add(&block{Span: Full, Tiles: v.dataTiles(status.Health, checked)})
	if len(status.Unread.Rows) > 0 {
		v.add(listing("Not read yet", Full, status.Unread.Only("subject", "streams"), gridOptions{limit: 10}))
	}
	if len(status.Unsynced.Rows) > 0 {
		v.add(listing("No longer synced", Full, status.Unsynced, gridOptions{limit: 10}))
	}
	v.add(
		listing("Gaps", Full, v.completeRemedies(status.Gaps), gridOptions{columns: []string{"subject", "stream", "reason", "remedy", "noticed_at"}, limit: 50}).
			defined("Gap", "Something that GitHub would not give"),
		costChart(runs),
		runsBlock(runs),
		coverageBlock(status.Coverage),
		checks,
	)
	return nil
}

func okOrWarn(isFine bool) string { return map[bool]string{true: "ok", false: "warn"}[isFine] }

func (v *view) dataTiles(h health.Assessment, checks tile) []tile {
	now := v.site.Now()
	freshness := tile{Title: "Age of the data", Value: render.NoValue, Note: "no sync has finished"}
	if h.IsMisdated(now) {
		freshness.Note, freshness.Grade = "a sync is dated in the future", "warn"
	} else if !h.Stalest.IsZero() {
		freshness.Value = render.Figure(table.Hours, max(0, now.Sub(h.Stalest).Hours()))
		freshness.Note, freshness.Grade = "of the stalest stream", okOrWarn(!h.IsOld(now))
	}
	gaps := tile{Title: "Gaps", Value: termtext.Number(len(h.Gaps)), Href: "#gaps", Note: "things GitHub would not give", Grade: okOrWarn(len(h.Gaps) == 0)}
	if h.Incomplete() > 0 {
		read := termtext.Number(h.Synced-h.UnreadRepositories()) + " of " + termtext.Number(h.Synced)
		freshness = tile{Title: "Repositories read", Value: read, Note: "the data is incomplete", Grade: "warn"}
		// Finding nothing wrong in a part says nothing of the whole.
		for _, one := range []*tile{&gaps, &checks} {
			if one.Grade == "ok" {
				one.Grade, one.Note = "", "in what has been read so far"
			}
		}
	}
	quota := tile{Title: "Quota", Value: render.NoValue, Note: "GitHub has stated no limit"}
	if h.Quota.Limit > 0 {
		quota.Value, quota.Grade = termtext.Number(int(h.Quota.Remaining)), okOrWarn(5*h.Quota.Remaining > h.Quota.Limit)
		quota.Note = "of " + termtext.Number(int(h.Quota.Limit)) + " points left after the last sync"
	}
	return []tile{freshness, gaps, checks, quota}
}

func runsBlock(runs *table.Table) *block {
	b := listing("Runs", Full-Third, runs, gridOptions{columns: []string{"started_at", "command", "outcome", "new", "changed", "deleted", "requests", "points"}, limit: 8})
	if b.Table != nil {
		b.Note = "The latest runs. `hubtally sql 'FROM runs'` lists them all."
	}
	return b
}

func costChart(runs *table.Table) *block {
	data := chart.Data{Kind: chart.Bars, Unit: table.Count, Series: []chart.Series{{Name: "points"}}}
	for _, row := range slices.Backward(runs.Records()) {
		started, _ := row.Get("started_at").(time.Time)
		data.Steps = append(data.Steps, chart.Step{Label: started.Format("2 Jan"), Name: started.Format("2 Jan 15:04"), IsIncomplete: row.Get("outcome") != "complete"})
		data.Series[0].Points = append(data.Series[0].Points, pointOf(row.Get("points"), "#runs"))
	}
	return drawing("Cost of each run", Third, data, runs.Only("started_at", "requests", "points")).defined("Points", "GraphQL points spent, of the hourly quota")
}

// coverageBlock has a row for each repository and a column for each stream.
func coverageBlock(coverage *table.Table) *block {
	wide := render.NewTable("repository")
	for _, row := range coverage.Records() {
		if stream := row.Text("stream"); stream != "" && wide.Index(stream) < 0 {
			column := table.Column{Name: stream}
			if stream != "pulls" && stream != "issues" {
				column.Detail = metric.Extra // a phone has room for the two that most figures rest on
			}
			wide.Columns = append(wide.Columns, column)
		}
	}
	for _, row := range coverage.Records() {
		if len(wide.Rows) == 0 || wide.Rows[len(wide.Rows)-1][0] != row.Get("repository") {
			wide.Rows = append(wide.Rows, append([]any{row.Get("repository")}, make([]any, len(wide.Columns)-1)...))
		}
		if to, ok := row.Get("covered_to").(time.Time); ok {
			from := ""
			if start, ok := row.Get("covered_from").(time.Time); ok {
				from = start.Format(time.DateOnly) + " "
			}
			wide.Rows[len(wide.Rows)-1][wide.Index(row.Text("stream"))] = from + "to " + to.Format("2006-01-02 15:04")
		}
	}
	b := listing("Coverage", Full, wide, gridOptions{limit: 50}).defined("Coverage", "From when to when, in UTC, each stream of each repository is complete. With no first day, it is complete from the start")
	b.download = offering(coverage)
	return b
}
