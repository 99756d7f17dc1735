package render

import (
	"cmp"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// comfortableText is the width that a column of text keeps before details are dropped for it.
const comfortableText = 28

// narrow fits a report's table to the terminal: short headings, and then without its finest
// details. It returns the names of the columns that it left out.
func (p Printer) narrow(table *warehouse.Table) (narrowed *warehouse.Table, dropped []string) {
	if p.Width == 0 || !slices.ContainsFunc(table.Columns, func(c warehouse.Column) bool { return c.Detail > 0 || c.Label != "" }) {
		return table, nil
	}
	widths := make([]int, len(table.Columns))
	kept := make([]int, len(table.Columns))
	total := -len(gutter)
	for i, c := range table.Columns {
		kept[i], widths[i] = i, ansi.StringWidth(cmp.Or(c.Label, c.Name))
		for _, row := range table.Rows {
			widths[i] = max(widths[i], ansi.StringWidth(readable(row[i])))
		}
		if c.Name != "url" && c.Name != "command" { // wrapped, they could not be copied
			widths[i] = min(widths[i], comfortableText)
		}
		total += widths[i] + len(gutter)
	}
	for total > p.Width {
		finest := 0
		for at, i := range kept {
			if table.Columns[i].Detail >= table.Columns[kept[finest]].Detail {
				finest = at
			}
		}
		if table.Columns[kept[finest]].Detail == 0 {
			break
		}
		total -= widths[kept[finest]] + len(gutter)
		dropped = append(dropped, table.Columns[kept[finest]].Name)
		kept = slices.Delete(kept, finest, finest+1)
	}
	narrowed = table.Pick(kept...)
	for i, c := range narrowed.Columns {
		narrowed.Columns[i].Name = cmp.Or(c.Label, c.Name)
	}
	return narrowed, dropped
}
