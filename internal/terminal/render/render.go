// Package render prints results as aligned text, JSON, CSV or Markdown. Whatever a cell holds stays text:
// it cannot drive a terminal, start a formula or become markup.
package render

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// Format is a way to print.
type Format string

// The formats of --format.
const (
	Table    Format = "table"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
)

// Formats lists the names that ParseFormat knows.
func Formats() []string { return []string{string(Table), string(JSON), string(CSV), string(Markdown)} }

// ParseFormat reads a format's name, in any case.
func ParseFormat(name string) (Format, error) {
	lower := strings.ToLower(strings.TrimSpace(name))
	if lower == "md" {
		return Markdown, nil
	}
	if !slices.Contains(Formats(), lower) {
		return "", fmt.Errorf("unknown format %.40q: %s", name, suggest.Hint(name, Formats()))
	}
	return Format(lower), nil
}

// Printer writes results to one stream.
type Printer struct {
	Out    io.Writer
	Format Format
	Width  int  // of the terminal; zero for a pipe or a file, where nothing is cut short
	Styled bool // whether bold and faint text may be used
}

// Section is one of several tables in a result.
type Section struct {
	Name  string // its key in JSON
	Title string // its heading for people
	Table *table.Table
	Note  string // a line for people under the table, or in place of an empty one
}

// Print writes one table.
func (p Printer) Print(result *table.Table) error {
	out := bufio.NewWriterSize(p.Out, 64<<10)
	p.write(out, result)
	if p.Format == JSON {
		out.WriteByte('\n')
	}
	return out.Flush()
}

// PrintHeading writes a line above all the tables of a result. The formats that programs read have none.
func (p Printer) PrintHeading(heading string) (err error) {
	switch p.Format {
	case Markdown:
		_, err = fmt.Fprintf(p.Out, "# %s\n\n", EscapeMarkdown(heading))
	case Table:
		_, err = fmt.Fprintf(p.Out, "%s\n\n", p.title(heading))
	}
	return err
}

// title styles each line apart, since a block of several would be padded with spaces.
func (p Printer) title(text string) string {
	lines := strings.Split(ansi.Wrap(termtext.Line(text), p.Width, ""), "\n")
	for i, line := range lines {
		lines[i] = p.styled(titleStyle, line)
	}
	return strings.Join(lines, "\n")
}

// PrintSections writes several tables: in JSON as one object, and otherwise each under its name.
func (p Printer) PrintSections(sections ...Section) error {
	out := bufio.NewWriterSize(p.Out, 64<<10)
	if p.Format == JSON {
		writeJSONSections(out, sections)
		return out.Flush()
	}
	for i, section := range sections {
		if i > 0 {
			out.WriteByte('\n')
		}
		p.writeSection(out, section)
	}
	return out.Flush()
}

// A bufio.Writer keeps its first error for Flush, so the writers here and below need not check.
func (p Printer) write(out *bufio.Writer, result *table.Table) {
	switch p.Format {
	case JSON:
		writeJSON(out, result)
	case CSV:
		writeCSV(out, result)
	case Markdown:
		writeMarkdown(out, result)
	default:
		narrowed, dropped := p.narrow(result)
		p.writeAligned(out, narrowed)
		if len(dropped) > 0 {
			out.WriteString(p.note(fmt.Sprintf("A wider window, a pipe or --format shows %d more of its columns.", len(dropped))) + "\n")
		}
	}
}

func (p Printer) writeSection(out *bufio.Writer, section Section) {
	var note string
	switch p.Format {
	case CSV:
		fmt.Fprintf(out, "# %s\n", section.Name)
		writeCSV(out, section.Table)
		return
	case Markdown:
		fmt.Fprintf(out, "## %s\n", EscapeMarkdown(section.Title))
		if len(section.Table.Rows) > 0 {
			out.WriteByte('\n')
		}
		note = "\n" + EscapeMarkdown(section.Note)
	default:
		fmt.Fprintln(out, p.title(section.Title))
		note = p.note(section.Note)
	}
	if len(section.Table.Rows) > 0 {
		p.write(out, section.Table)
	}
	if section.Note != "" {
		fmt.Fprintln(out, note)
	}
}
