package render

import (
	"cmp"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/hubtally/hubtally/internal/table"
)

// comfortableText is the width that a column of text keeps before details are dropped for it.
const comfortableText = 28

// narrow fits a report's table to the terminal: it uses short headings, and then drops the least
// important columns. It returns the names of the columns that it left out.
func (p Printer) narrow(result *table.Table) (narrowed *table.Table, dropped []string) {
	if p.Width == 0 || !slices.ContainsFunc(result.Columns, func(c table.Column) bool { return c.Detail > 0 || c.Label != "" }) {
		return result, nil
	}
	widths := make([]int, len(result.Columns))
	kept := make([]int, len(result.Columns))
	total := -len(gutter)
	for i, c := range result.Columns {
		kept[i], widths[i] = i, ansi.StringWidth(cmp.Or(c.Label, c.Name))
		for _, row := range result.Rows {
			widths[i] = max(widths[i], ansi.StringWidth(readable(row[i])))
		}
		if c.Name != "url" && c.Name != "command" { // these cannot be copied if they wrap
			widths[i] = min(widths[i], comfortableText)
		}
		total += widths[i] + len(gutter)
	}
	for total > p.Width {
		finest := 0
		for at, i := range kept {
			if result.Columns[i].Detail >= result.Columns[kept[finest]].Detail {
				finest = at
			}
		}
		if result.Columns[kept[finest]].Detail == 0 {
			break
		}
		total -= widths[kept[finest]] + len(gutter)
		dropped = append(dropped, result.Columns[kept[finest]].Name)
		kept = slices.Delete(kept, finest, finest+1)
	}
	narrowed = result.Pick(kept...)
	for i, c := range narrowed.Columns {
		narrowed.Columns[i].Name = cmp.Or(c.Label, c.Name)
	}
	return narrowed, dropped
}
