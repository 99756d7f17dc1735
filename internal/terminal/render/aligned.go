package render

import (
	"bufio"
	"cmp"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const (
	gutter = "  "
	// minTextWidth is the narrowest that a column of text is squeezed to. It holds a time.
	minTextWidth = len(time.DateTime)
	// maxCellLines keeps one long body from filling the screen.
	maxCellLines = 6
)

var (
	titleStyle  = lipgloss.NewStyle().Bold(true).Foreground(lipgloss.Cyan)
	headerStyle = lipgloss.NewStyle().Bold(true)
	faintStyle  = lipgloss.NewStyle().Faint(true)
)

type column struct {
	width    int
	isNumber bool
	isLink   bool // a link that wraps cannot be copied, so other text narrows first
}

// writeAligned lays out the rows itself: lipgloss's table styles and measures each cell several times, and
// cannot keep numbers whole while it narrows text.
func (p Printer) writeAligned(out *bufio.Writer, result *table.Table) {
	header := make([]string, len(result.Columns))
	columns := make([]column, len(result.Columns))
	for i, name := range names(result) {
		header[i] = termtext.Line(name)
		columns[i] = column{max(ansi.StringWidth(header[i]), 1), isNumberColumn(result, i), name == "url"}
	}
	rows := make([][]string, len(result.Rows))
	for r, values := range result.Rows {
		rows[r] = make([]string, len(values))
		for i, value := range values {
			rows[r][i] = readable(value)
			columns[i].width = max(columns[i].width, ansi.StringWidth(rows[r][i]))
		}
	}
	if p.Width == 0 {
		for i := range columns {
			columns[i].width = min(columns[i].width, maxPaddedWidth)
		}
	} else if !fit(columns, p.Width) {
		p.writeRecords(out, header, rows)
		return
	}

	rules := make([]string, len(columns))
	for i, c := range columns {
		rules[i] = strings.Repeat("─", c.width)
	}
	for _, line := range p.lines(columns, header) {
		out.WriteString(p.styled(headerStyle, line) + "\n")
	}
	out.WriteString(p.styled(faintStyle, strings.Join(rules, gutter)) + "\n")
	for _, row := range rows {
		p.writeRow(out, columns, row)
	}
}

// maxPaddedWidth bounds a piped column. A longer cell is printed whole and pushes its own row aside, so that
// one long body does not pad every other row to its length.
const maxPaddedWidth = 120

// writeRecords gives each value a line of its own, for a table with too many columns for the terminal.
func (p Printer) writeRecords(out *bufio.Writer, header []string, rows [][]string) {
	if len(rows) == 0 {
		out.WriteString(p.note(strings.Join(header, ", ")) + "\n")
	}
	nameWidth := 0
	for _, name := range header {
		nameWidth = max(nameWidth, min(ansi.StringWidth(name), p.Width/2))
	}
	columns := []column{{width: max(nameWidth, 1)}, {width: max(p.Width-nameWidth-len(gutter), 1)}}
	rule := p.styled(faintStyle, strings.Repeat("─", p.Width)) + "\n"
	for _, row := range rows {
		out.WriteString(rule)
		for i, cell := range row {
			p.writeRow(out, columns, []string{header[i], cell})
		}
	}
}

// fit narrows the widest text until the columns fit in width, and reports whether they do.
func fit(columns []column, width int) bool {
	excess := -width - len(gutter)
	for i := range columns {
		if !columns[i].isNumber {
			columns[i].width = min(columns[i].width, width)
		}
		excess += columns[i].width + len(gutter)
	}
	for ; excess > 0; excess-- {
		widest := &column{width: minTextWidth}
		for i := range columns {
			c := &columns[i]
			isWider := c.width > widest.width && (!c.isLink || widest.isLink || widest.width == minTextWidth)
			if !c.isNumber && (isWider || (widest.isLink && !c.isLink && c.width > minTextWidth)) {
				widest = c
			}
		}
		if widest.width == minTextWidth {
			return false
		}
		widest.width--
	}
	return true
}

func (p Printer) writeRow(out *bufio.Writer, columns []column, cells []string) {
	for _, line := range p.lines(columns, cells) {
		out.WriteString(line)
		out.WriteByte('\n')
	}
}

// lines aligns one row, wrapping its cells if there is a terminal to fit.
func (p Printer) lines(columns []column, cells []string) []string {
	if p.Width == 0 {
		return []string{align(columns, cells)}
	}
	var wrapped [][]string // by line, then by column
	for i, cell := range cells {
		for n, part := range wrap(cell, columns[i].width) {
			if n == len(wrapped) {
				wrapped = append(wrapped, make([]string, len(cells)))
			}
			wrapped[n][i] = part
		}
	}
	lines := make([]string, len(wrapped))
	for n, parts := range wrapped {
		lines[n] = align(columns, parts)
	}
	return lines
}

func wrap(cell string, width int) []string {
	if ansi.StringWidth(cell) <= width {
		return []string{cell}
	}
	lines := strings.Split(ansi.Wrap(ansi.Truncate(cell, width*maxCellLines, "…"), width, "/"), "\n")
	for i, line := range lines {
		lines[i] = ansi.Truncate(strings.TrimRight(line, " "), width, "…")
	}
	return lines
}

func align(columns []column, cells []string) string {
	var line strings.Builder
	for i, cell := range cells {
		padding := strings.Repeat(" ", max(columns[i].width-ansi.StringWidth(cell), 0))
		if columns[i].isNumber {
			cell, padding = padding, cell
		}
		line.WriteString(cell)
		line.WriteString(padding)
		line.WriteString(gutter)
	}
	return strings.TrimRight(line.String(), " ")
}

// readable formats a value for a person.
func readable(value any) string {
	if moment, ok := value.(time.Time); ok {
		return moment.UTC().Format(time.DateTime)
	}
	return termtext.Line(text(value))
}

func (p Printer) note(note string) string {
	lines := strings.Split(ansi.Wrap(termtext.Line(note), p.Width, ""), "\n")
	for i, line := range lines {
		lines[i] = p.styled(faintStyle, line)
	}
	return strings.Join(lines, "\n")
}

func (p Printer) styled(style lipgloss.Style, line string) string {
	if !p.Styled {
		return line
	}
	return style.Render(line)
}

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
