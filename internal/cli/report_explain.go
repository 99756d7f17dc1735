package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/document"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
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

// warehouseFlags repeats the typed flags without which a printed command would read other data.
func warehouseFlags(command *cobra.Command) (flags string) {
	for _, name := range []string{"db", "config"} {
		if flag := command.Flag(name); flag.Changed {
			flags += " --" + name + " " + termtext.ShellWord(flag.Value.String())
		}
	}
	return flags
}
