package pages

import (
	"errors"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/check"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const checkExamples = 3

var errSyncing = errors.New("a sync is running")

// checks gives the Data page's block of checks, and the tile that sums it up.
// A server does not run them during a sync: they read the whole warehouse, and its commits would have to wait for each new run.
func (v *view) checks() (*block, tile, error) {
	now := v.site.moment()
	isSyncing := now.isSyncing && !v.site.isStatic
	results, err := v.site.checks.get(now.settled, func() ([]check.Result, error) {
		if isSyncing {
			return nil, errSyncing
		}
		return check.Run(v.ctx, v.site.Warehouse.Under(warehouse.Settings{Project: v.site.Project()}), nil, checkExamples)
	})
	outcomes, failing := checksTable(results)
	summary := checksTile(failing)
	if errors.Is(err, errSyncing) {
		summary.Value, summary.Grade, summary.Note = render.NoValue, "", "not run during a sync"
		return &block{Title: "Checks", Span: Full, Note: "They run when the sync has ended. `hubtally check` runs them now."}, summary, nil
	}
	b := listing("Checks", Full, withoutEmptyColumns(v.completeRemedies(outcomes)), gridOptions{})
	if isSyncing {
		summary.Note, b.Note = "before the running sync", "These results are from before the running sync."
	}
	return b, summary, err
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
