package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/thread"
)

// threadsForPeople is the default limit of the formats that people read. A program gets every thread.
const threadsForPeople = 30

func newSearchCommand(a *app) *cobra.Command {
	var query thread.Query
	var limit int
	command := &cobra.Command{
		Use: "search WORD...", Short: "Find pull requests, issues and discussions by their text",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("give a word or a phrase to search for")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		PreRunE:           refuseEmptyFlags,
		RunE: func(command *cobra.Command, args []string) error {
			query.Words, query.Options = args, a.underSettings(reportOptions(command.Flags()))
			if command.Flag("limit").Changed || a.isForPeople() {
				query.Limit = limit
			}
			found, err := thread.Search(command.Context(), a.warehouse(), query)
			if err != nil {
				return err
			}
			defer a.warnOfNotes(found.Notes)
			return a.printFound(found, args)
		},
	}
	addParameterFlags(command, slices.DeleteFunc(slices.Clone(metric.Parameters), func(p *metric.Parameter) bool { return !thread.Takes(p) }))
	flags := command.Flags()
	flags.Lookup("from").Usage = "only threads opened on or after this `day`: 2026-03-05, 2026-03, 2026-Q3, 90d or today"
	flags.Lookup("to").Usage = "only threads opened on or before this `day`"
	flags.Lookup("authors").Usage = "only threads by this `kind` of author: " + strings.Join(metric.Find("authors").Values, ", ")
	flags.StringVar(&query.State, "state", "", "only threads in this `state`: "+strings.Join(thread.States, ", ")+"; closed includes merged")
	flags.IntVar(&limit, "limit", threadsForPeople, "the most threads to list, a `number` or 0 for all; JSON and CSV have all unless it is given")
	completeWith(command, "state", thread.States...)
	command.SetFlagErrorFunc(explainLeadingDash)
	return command
}

// explainLeadingDash covers a search for something like --force.
func explainLeadingDash(command *cobra.Command, err error) error {
	err = suggestFlag(command, err)
	if strings.HasPrefix(err.Error(), "unknown ") {
		return fmt.Errorf("%w\nTo search for text that starts with a dash, put -- before the words", err)
	}
	return err
}

func (a *app) underSettings(options metric.Options) metric.Options {
	options.Now, options.AsOf, options.Project, options.Log = a.Now(), a.asOf, a.settings.Project, a.logger()
	return options
}

func (a *app) warnOfNotes(notes []string) {
	a.warnOfData(&report.Result{Notes: notes, Notice: strings.Join(notes, "; ")})
}

func (a *app) printFound(found *thread.Found, words []string) (err error) {
	shown := len(found.Table.Rows)
	switch {
	case shown == 0 && a.isForPeople():
		_, err = fmt.Fprintln(a.Out, "No thread matches.")
	case a.format == render.Table && a.OutWidth > 0:
		_, err = fmt.Fprint(a.Out, a.foundAsList(found, words))
	default:
		err = a.printer().Print(found.Table)
	}
	if err != nil || shown == found.Total {
		return outputError(err)
	}
	cut := fmt.Sprintf("The first %s of %s threads: --limit 0 lists all.", termtext.Number(shown), termtext.Number(found.Total))
	if !a.isForPeople() {
		a.warnf("%s", cut)
		return nil
	}
	_, err = fmt.Fprintf(a.Out, "\n%s\n", cut)
	return outputError(err)
}

// foundAsList gives each thread a few lines, since a title, a URL and a passage do not fit side by side in a terminal.
func (a *app) foundAsList(found *thread.Found, words []string) string {
	var entries []string
	for _, row := range found.Table.Records() {
		name := fmt.Sprintf("%s#%v", row.Text("repository"), row.Get("number"))
		openedAt, _ := row.Get("created_at").(time.Time)
		facts := fmt.Sprintf("%s %s by %s, %s", row.Text("state"), spaced(row.Text("kind")), thread.AuthorName(row.Text("author")), openedAt.Format(time.DateOnly))
		entry := a.wrapped("", a.styled(nameStyle, name)+" "+a.marked(row.Text("title"), words))
		entry += a.wrapped("  ", a.styled(factStyle, facts)) + "  " + a.styled(factStyle, row.Text("url")) + "\n"
		if place := row.Text("found_in"); place != "title" {
			entry += a.wrapped("  ", a.styled(factStyle, spaced(place)+":")+" "+a.marked(row.Text("passage"), words))
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, "\n")
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

var (
	nameStyle  = ansi.Style{}.Bold().ForegroundColor(ansi.Cyan)
	matchStyle = ansi.Style{}.Bold().ForegroundColor(ansi.Yellow)
	factStyle  = ansi.Style{}.Faint()
)

func (a *app) marked(text string, words []string) (line string) {
	for _, piece := range thread.Mark(text, words) {
		if piece.IsMatch {
			line += a.styled(matchStyle, piece.Text)
		} else {
			line += termtext.Line(piece.Text)
		}
	}
	return line
}

// styled makes text safe for one line, and gives it the style if the output takes any.
func (a *app) styled(style ansi.Style, text string) string {
	if !a.printer().Styled {
		return termtext.Line(text)
	}
	return style.Styled(termtext.Line(text))
}

// wrapped fits safe text to the terminal, with a margin before each line. A pipe gets the lines whole.
func (a *app) wrapped(margin, text string) string {
	var out strings.Builder
	for line := range strings.SplitSeq(ansi.Wrap(text, a.OutWidth-ansi.StringWidth(margin), ""), "\n") {
		out.WriteString(strings.TrimRight(margin+line, " ") + "\n")
	}
	return out.String()
}
