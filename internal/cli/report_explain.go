package cli

import (
	"fmt"
	"strings"

	"github.com/hubtally/hubtally/internal/document"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/terminal/render"
)

// printExplanation opens with the finding, which the table then backs.
func (a *app) printExplanation(result *report.Result) error {
	section := result.Sections[0]
	sentence := section.Explanation.Sentence
	section.Note = strings.TrimSpace(section.Note + strings.TrimPrefix(result.Basis, sentence))
	opening := &document.Document{Title: result.Heading, Lead: []string{sentence}}
	if len(section.Table.Rows) == 0 && section.Note != "" {
		opening.Lead = append(opening.Lead, section.Note)
	}
	if err := a.printer().PrintDocument(opening); err != nil || len(section.Table.Rows) == 0 {
		return outputError(err)
	}
	if _, err := fmt.Fprintln(a.Out); err != nil {
		return outputError(err)
	}
	section.Title = "Groups, by their share of the change"
	below := ""
	if a.format == render.Table {
		below = commands(section.Table, a.OutWidth)
	}
	if below != "" {
		section.Table = without(section.Table, "command")
	}
	section.Table = without(section.Table, "stands_out") // the note says it in words
	if err := a.printForPeople(section); err != nil {
		return err
	}
	_, err := fmt.Fprint(a.Out, below)
	return outputError(err)
}
