package pages

import (
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/check"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const checkExamples = 3

type checkRun struct {
	results []check.Result
	at      time.Time
}

// checks gives the Data page's block of checks, and the tile that sums it up.
// A server does not run them during a sync: they read the whole warehouse, and its commits would have to wait for each new run.
func (v *view) checks() (*block, tile, error) {
	if !v.site.isStatic && v.site.Warehouse.Running(syncJob) {
		b, summary := v.checksDuringSync()
		return b, summary, nil
	}
	run, err := v.site.checks.get(v.site.dataVersion(), func() (checkRun, error) {
		results, err := check.Run(v.ctx, v.site.Warehouse.Under(warehouse.Settings{Project: v.site.Project()}), nil, checkExamples)
		return checkRun{results, v.site.Now()}, err
	})
	b, summary := v.showChecks(run.results)
	return b, summary, err
}

func (v *view) checksDuringSync() (*block, tile) {
	const later = "The checks run when the sync has ended. `hubtally check` runs them now."
	last := v.site.checks.last()
	b, summary := v.showChecks(last.results)
	if last.results == nil {
		b.Note, summary.Value, summary.Grade, summary.Note = later, render.NoValue, "", "not run during a sync"
		return b, summary
	}
	summary.Caveat = "as of " + last.at.In(v.zone()).Format("2 Jan 15:04 MST")
	b.Note = "These results are " + summary.Caveat + ". " + later
	return b, summary
}

func (v *view) showChecks(results []check.Result) (*block, tile) {
	outcomes, failing := checksTable(results)
	return listing("Checks", Full, withoutEmptyColumns(v.completeRemedies(outcomes)), gridOptions{}), checksTile(failing)
}

func checksTile(failing int) tile {
	return tile{Title: "Checks with findings", Value: termtext.Number(failing), Href: "#checks", Note: "the copy, tested against itself", Grade: okOrWarn(failing == 0)}
}

// checksTable has those with findings first.
func checksTable(results []check.Result) (outcomes *table.Table, failing int) {
	outcomes = render.NewTable("title", "result", "findings", "detail", "remedy")
	outcomes.Columns[0].Label = "fault looked for"
	for _, result := range results {
		at := len(outcomes.Rows)
		var subjects []string
		for _, finding := range result.Findings {
			subjects = append(subjects, finding.Subject)
		}
		row := []any{result.Title, string(result.Status()), int64(result.Count), nil, nil}
		if result.Count > 0 {
			at = failing
			failing++
			if more := result.Count - len(subjects); more > 0 {
				subjects = append(subjects, "and "+termtext.Number(more)+" more")
			}
			row[3], row[4] = strings.Join(subjects, ", "), result.Remedy
		}
		outcomes.Rows = slices.Insert(outcomes.Rows, at, row)
	}
	return outcomes, failing
}
