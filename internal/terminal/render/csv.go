package render

import (
	"bufio"
	"encoding/csv"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

func writeCSV(out *bufio.Writer, result *table.Table) {
	writer := csv.NewWriter(out)
	defer writer.Flush()
	record := make([]string, len(result.Columns))
	for i, name := range names(result) {
		record[i] = csvText(name)
	}
	_ = writer.Write(record)
	for _, row := range result.Rows {
		for i, value := range row {
			record[i] = text(value)
			if !isNumber(value) {
				record[i] = csvText(record[i])
			}
		}
		if len(record) == 1 && record[0] == "" {
			writer.Flush()
			out.WriteString("\"\"\n") // readers skip a blank line, and the row with it
			continue
		}
		_ = writer.Write(record)
	}
}

// csvText puts an apostrophe before text that a spreadsheet would run as a formula.
func csvText(cell string) string {
	cell = termtext.Block(cell)
	if start := strings.TrimSpace(cell); start != "" && strings.IndexByte("=+-@", start[0]) >= 0 {
		return "'" + cell
	}
	return cell
}
