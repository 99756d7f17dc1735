package cli

import (
	"fmt"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// oldestInProgress is how many cards the board's summary shows.
const oldestInProgress = 10

// summarizeBoard cuts the board report down to its columns and its oldest work, if a person reads it at a terminal.
func (a *app) summarizeBoard(result *report.Result, isSorted bool) {
	if result.Report != report.Find("board") || len(result.Sections) == 1 || a.format != render.Table || a.OutWidth == 0 {
		return
	}
	named := map[string]report.Section{}
	for _, section := range result.Sections {
		named[section.Name] = section
	}
	wip := named["wip"]
	if all := wip.Table.Rows; len(all) > oldestInProgress {
		which := "oldest"
		if isSorted {
			which = "first"
		}
		wip.Title += fmt.Sprintf(": the %s %d of %s", which, oldestInProgress, termtext.Number(len(all)))
		wip.Table = &table.Table{Columns: wip.Table.Columns, Rows: all[:oldestInProgress]}
	}
	if len(wip.Table.Rows) == 0 {
		wip.Note = "None.\n\n"
	}
	wip.Note += "This is a summary. --rows lists the cards; a pipe or --format json adds the daily flow."
	result.Sections = []report.Section{named["columns"], wip}
}
