package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// NoValue stands for null where a figure is expected.
const NoValue = "–"

// Figure formats a number for people: 1,204, 3h 20m, 85%, +12% or -3 pts.
func Figure(unit table.Unit, value float64) string {
	switch unit {
	case table.Hours:
		return hours(value)
	case table.WorkingHours, table.MachineHours:
		minutes := int(math.Round(value * 60))
		return fmt.Sprintf("%sh %02dm", termtext.Number(minutes/60), minutes%60)
	case table.WorkingDays:
		return Figure(table.WorkingHours, value*24)
	case table.Days:
		return hours(value * 24)
	case table.Share:
		return fmt.Sprintf("%.0f%%", value*100)
	case table.Change:
		return strings.Replace(fmt.Sprintf("%+.0f%%", value*100), "-0%", "+0%", 1)
	case table.Points:
		return strings.Replace(fmt.Sprintf("%+.0f pts", value), "-0 ", "+0 ", 1)
	}
	if value == math.Trunc(value) || math.Abs(value) >= 100 {
		return termtext.Number(int(math.Round(value)))
	}
	return fmt.Sprintf("%.1f", value)
}

func hours(value float64) string {
	switch minutes := int(math.Round(value * 60)); {
	case minutes < 0:
		return "-" + hours(-value)
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	case minutes < 24*60:
		return fmt.Sprintf("%dh %02dm", minutes/60, minutes%60)
	default:
		whole := (minutes + 30) / 60
		return fmt.Sprintf("%dd %dh", whole/24, whole%24)
	}
}

// figure is a number that has been formatted as text. It is still aligned to the right.
type figure string

// Worded gives a cell as people should read it, by its column's unit. It is not yet safe for any format.
func Worded(result *table.Table, row []any, column int) string {
	return readable(word(result, row, column))
}

func word(result *table.Table, row []any, column int) any {
	unit := result.Columns[column].Unit
	if unit == table.ByRow {
		name, _ := row[result.Index("unit")].(string)
		unit = table.Unit(name)
	}
	// A percentage of a percentage misleads, so a share's change is shown in points.
	if unit == table.Change {
		if points := result.Index("change_points"); points >= 0 && row[points] != nil {
			return word(result, row, points)
		}
	}
	switch value := row[column].(type) {
	case []any:
		parts := make([]string, len(value))
		for i, entry := range value {
			parts[i] = text(entry)
		}
		return strings.Join(parts, ", ")
	case int64:
		if unit != "" {
			return figure(Figure(unit, float64(value)))
		}
	case float64:
		return figure(Figure(unit, value))
	case nil:
		if name := result.Columns[column].WhenNull; name != "" {
			return name
		}
		if unit != "" {
			return figure(NoValue)
		}
	}
	return row[column]
}

// ForPeople formats a report's table for the table and Markdown formats. An incomplete period is
// starred in place of its own column. The other formats keep the exact values.
func (p Printer) ForPeople(result *table.Table) (worded *table.Table, isIncomplete bool) {
	if p.Format == JSON || p.Format == CSV {
		return result, false
	}
	period, complete := result.Index("period"), result.Index("complete")
	var kept []int
	worded = &table.Table{}
	for i, c := range result.Columns {
		if i != complete && c.Name != "unit" && c.Unit != table.Points {
			kept, worded.Columns = append(kept, i), append(worded.Columns, c)
		}
	}
	for _, row := range result.Rows {
		isRowIncomplete := complete >= 0 && row[complete] == false
		cells := make([]any, len(kept))
		for at, i := range kept {
			cells[at] = word(result, row, i)
			if i == period && isRowIncomplete {
				cells[at] = text(row[i]) + "*"
			}
		}
		isIncomplete = isIncomplete || isRowIncomplete
		worded.Rows = append(worded.Rows, cells)
	}
	return worded, isIncomplete
}

// Sparkline draws values as one bar each, scaled from zero. A NaN is left blank.
func Sparkline(values []float64) string {
	bars := []rune("▁▂▃▄▅▆▇█")
	top := slices.Max(append(slices.DeleteFunc(slices.Clone(values), math.IsNaN), 0))
	var line strings.Builder
	for _, value := range values {
		switch {
		case math.IsNaN(value):
			line.WriteByte(' ')
		case value <= 0:
			line.WriteRune(bars[0])
		default:
			line.WriteRune(bars[int(math.Round(value/top*float64(len(bars)-1)))])
		}
	}
	return line.String()
}
