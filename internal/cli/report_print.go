package cli

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const (
	// maxSparkline is the most periods that a sparkline draws.
	maxSparkline = 60
	// maxSectionRows keeps one of several tables from pushing the others off the screen.
	maxSectionRows = 20

	incompleteNote = "still running, cut by the range, or not covered by a sync"
)

func (a *app) report(ctx context.Context, request report.Request) error {
	return a.reportBy(ctx, request, func(ctx context.Context, request report.Request) (*report.Result, error) {
		return report.Run(ctx, a.warehouse(), request)
	})
}

func (a *app) withSettings(request report.Request) report.Request {
	request.Now, request.AsOf, request.Project, request.Log = a.Now(), a.asOf, a.settings.Project, a.logger()
	return request
}

// reportBy prints the result that run gives.
func (a *app) reportBy(ctx context.Context, request report.Request, run func(context.Context, report.Request) (*report.Result, error)) error {
	result, err := run(ctx, a.withSettings(request))
	if err != nil {
		return err
	}
	if result.Document != nil && a.isForPeople() { // its text has the warnings
		if err := a.printer().PrintDocument(result.Document); err != nil {
			return outputError(err)
		}
		return a.printExplainCommands(result)
	}
	a.summarizeBoard(result, request.Sort != "")
	defer a.warnOfData(result)
	if result.Sections[0].Explanation != nil && a.isForPeople() {
		return a.printExplanation(result)
	}
	if a.format == render.Table || a.format == render.Markdown {
		result.Sections[0].Note = strings.TrimSpace(result.Sections[0].Note + " " + result.Basis)
	} else if result.Basis != "" { // these formats have no place for a note
		a.infof("%s", result.Basis)
	}
	if len(result.Sections) > 1 || a.format != render.Table {
		if err := a.printer().PrintHeading(result.Heading); err != nil {
			return outputError(err)
		}
	}
	if len(result.Sections) > 1 {
		if err := a.printForPeople(result.Sections...); err != nil {
			return err
		}
		return a.printExplainCommands(result)
	}
	table := result.Sections[0].Table
	if a.format != render.Table {
		worded, isIncomplete := a.printer().ForPeople(table)
		err := a.print(worded)
		if err == nil && isIncomplete {
			_, err = fmt.Fprintf(a.Out, "\n\\* %s\n", incompleteNote)
		}
		if note := result.Sections[0].Note; err == nil && note != "" && a.format == render.Markdown {
			_, err = fmt.Fprintf(a.Out, "\n%s\n", note)
		}
		return outputError(err)
	}
	section := report.Section{Title: result.Heading, Table: table, Note: result.Sections[0].Note}
	if result.By == "all" && table.Index(report.PeriodColumn) >= 0 {
		section.Table = without(table, report.PeriodColumn) // the title has the range
	}
	if err := a.printForPeople(section); err != nil {
		return err
	}
	below := commands(table, a.OutWidth)
	if request.Sort == "" { // a sparkline needs the periods in their order
		below = sparklines(table) + below
	}
	_, err = fmt.Fprint(a.Out, below)
	return outputError(err)
}

// printExplainCommands stands in for the dashboard's links. It comes last, out of the reader's way.
func (a *app) printExplainCommands(result *report.Result) error {
	if len(result.ExplainCommands) == 0 || !a.isForPeople() {
		return nil
	}
	return outputError(a.printer().PrintCommands("To see why a figure changed:", result.ExplainCommands))
}

// warnOfData gives each note a line in a terminal, where several in one are hard to read. A script gets one line.
func (a *app) warnOfData(result *report.Result) {
	notes := result.Notes
	if a.OutWidth == 0 && len(notes) > 0 {
		notes = []string{result.Notice}
	}
	for _, note := range notes {
		a.warnf("%s", termtext.Line(note))
	}
}

// printForPeople prints sections with their figures worded, in the formats that people read.
func (a *app) printForPeople(sections ...report.Section) error {
	var printed []render.Section
	for _, section := range sections {
		table, isIncomplete := a.printer().ForPeople(section.Table)
		note := section.Note
		switch more := len(table.Rows) - maxSectionRows; {
		case isIncomplete && table.Index(report.PeriodColumn) >= 0:
			note = strings.TrimSuffix("* "+incompleteNote+". "+note, ". ")
		case isIncomplete:
			note = strings.TrimSpace("The range is still running, or a sync does not cover all of it. " + note)
		case len(table.Rows) == 0 && note == "":
			note = "None."
		case more > 0 && len(sections) > 1 && a.format == render.Table && a.OutWidth > 0:
			table.Rows, note = table.Rows[:maxSectionRows], fmt.Sprintf("And %s more, which a pipe or --format gives.", termtext.Number(more))
		}
		printed = append(printed, render.Section{Name: section.Name, Title: section.Title, Table: table, Note: note})
	}
	return a.printSections(printed...)
}

func without(result *table.Table, name string) *table.Table {
	var kept []int
	for i, c := range result.Columns {
		if c.Name != name {
			kept = append(kept, i)
		}
	}
	return result.Pick(kept...)
}

// sparklines draws the essential measures of a table that has one row for each period.
func sparklines(result *table.Table) string {
	if result.Index(report.PeriodColumn) != 0 || len(result.Rows) < 3 {
		return ""
	}
	rows := result.Rows[max(0, len(result.Rows)-maxSparkline):]
	lines := ""
	for i, c := range result.Columns {
		if c.Unit == "" || c.Detail > 0 {
			continue
		}
		values := make([]float64, len(rows))
		for r, row := range rows {
			values[r] = math.NaN()
			if value, ok := metric.Number(row[i]); ok {
				values[r] = value
			}
		}
		if known := slices.DeleteFunc(slices.Clone(values), math.IsNaN); len(known) > 0 {
			lines += fmt.Sprintf("%-12s  %s  %s to %s\n", c.Label, render.Sparkline(values),
				render.Figure(c.Unit, slices.Min(known)), render.Figure(c.Unit, slices.Max(known)))
		}
	}
	if lines == "" {
		return ""
	}
	return "\n" + lines
}

// commands lists each signal's command on a line of its own, as a terminal has no room for them in the table.
func commands(result *table.Table, width int) string {
	at := result.Index("command")
	if at < 0 || width == 0 {
		return ""
	}
	lines := "\nThe rows behind each:\n"
	for _, row := range result.Rows {
		lines += "  " + termtext.Line(fmt.Sprint(row[at])) + "\n"
	}
	return lines
}
