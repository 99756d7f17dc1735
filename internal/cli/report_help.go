package cli

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
)

// helpWidth is where a column's meaning wraps.
const helpWidth = 120

// reportHelp describes the report that the command line names, or else all of them.
func reportHelp(command *cobra.Command, args []string) {
	if r := reportAskedAbout(command); r != nil {
		describeReport(command, r)
	}
	command.Root().HelpFunc()(command, args)
}

// reportAskedAbout finds the name in `report NAME --help` or in `help report NAME`.
func reportAskedAbout(command *cobra.Command) *report.Report {
	name := command.Flags().Arg(0)
	if help, _, err := command.Root().Find([]string{"help"}); name == "" && err == nil {
		name = help.Flags().Arg(1)
	}
	if name == "" {
		return nil
	}
	return report.Find(strings.ToLower(name))
}

// describeReport narrows the command's help to one report: its text, its figures and the options that it takes.
func describeReport(command *cobra.Command, r *report.Report) {
	useHelpFile(command, "help/report_"+r.Name+".txt")
	command.Use = strings.TrimSpace("report " + r.Name + " " + r.Argument)
	command.Long = strings.TrimSpace(r.Summary + ".\n\n" + command.Long + "\n\n" + describeMeasures(r.Measures))
	for _, p := range metric.Parameters {
		command.Flag(p.Name).Hidden = !r.Takes(p)
	}
	command.Flag("post").Hidden = r.Name != postedReport
	isLocalOnly := len(r.Measures) == 0
	command.Flag("warehouse").Hidden, command.Flag("source").Hidden = isLocalOnly, isLocalOnly
}

func describeMeasures(measures []*metric.Measure) string {
	if len(measures) == 0 {
		return ""
	}
	width := 0
	for _, m := range measures {
		width = max(width, len(m.Name))
	}
	text := "Figures:"
	for _, m := range measures {
		name := m.Name
		for line := range strings.SplitSeq(ansi.Wrap(m.Meaning, helpWidth-width, ""), "\n") {
			text += fmt.Sprintf("\n  %-*s  %s", width, name, line)
			name = ""
		}
	}
	return text
}
