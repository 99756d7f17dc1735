package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const rangeHelp = "A range is N, >N, >=N, <N, <=N or A..B, of numbers, dates or RFC 3339 times.\nRepeated ranges all hold, and repeated names are alternatives."

func newTopCommand(a *app) *cobra.Command {
	var filter catalog.Filter
	command := &cobra.Command{
		Use:   "top",
		Short: "List the repositories with the best scores, or the fastest growth",
		Args:  cobra.NoArgs,
		RunE:  a.offline(func(command *cobra.Command, _ []string) error { return a.listRepositories(command.Context(), filter) }),
	}
	registerKinds(command, &filter)
	registerOrder(command, &filter)
	command.Flags().IntVarP(&filter.Limit, "limit", "n", 20, "`number` of repositories; 0 for all")
	return command
}

func newScoutSearchCommand(a *app) *cobra.Command {
	var filter catalog.Filter
	var sample catalog.Sample
	command := &cobra.Command{
		Use:     "search",
		Short:   "Filter and sort the stored repositories, offline",
		Long:    "Filter and sort the stored repositories, offline.\n" + rangeHelp,
		Example: "  hubtally scout search --topic llm --stars 100..5000 --pushed '>2026-01-01' --archived=false --sort stars",
		Args:    cobra.NoArgs,
	}
	registerCatalogFilter(command, &filter, 50)
	registerSample(command, &sample)
	namesOnly := command.Flags().Bool("names", false, "print only each owner/name, one to a line, as 'hubtally sync -' reads them")
	command.RunE = a.offline(func(command *cobra.Command, _ []string) error {
		return a.searchCatalog(command, filter, sample, *namesOnly)
	})
	return command
}

// registerKinds adds the filters that every command with filters takes. The command's PreRun completes the filter.
func registerKinds(command *cobra.Command, filter *catalog.Filter) {
	command.Flags().StringSliceVar(&filter.Tiers, "tier", nil, "age or maturity `tiers`: "+strings.Join(catalog.Tiers(), ", "))
	completeWith(command, "tier", catalog.Tiers()...)
	registerTexts(command.Flags(), true)
	command.PreRun = func(*cobra.Command, []string) { filter.Texts = givenTexts(command.Flags()) }
}

func registerTexts(flags *pflag.FlagSet, areKinds bool) {
	for _, field := range catalog.TextFields {
		if field.IsKind == areKinds {
			flags.StringArrayP(field.Name, field.Shorthand, nil, field.Help)
		}
	}
}

func givenTexts(flags *pflag.FlagSet) map[string][]string {
	texts := map[string][]string{}
	for _, field := range catalog.TextFields {
		texts[field.Name] = valuesOf(flags.Lookup(field.Name))
	}
	return texts
}

// registerCatalogFilter adds every filter's flag. The command's PreRun completes the filter.
func registerCatalogFilter(command *cobra.Command, filter *catalog.Filter, limit int) {
	registerKinds(command, filter)
	flags := command.Flags()
	registerTexts(flags, false)
	isFork := flags.Bool("fork", false, "only forks; --fork=false leaves them out")
	isArchived := flags.Bool("archived", false, "only archived ones; --archived=false leaves them out")
	flags.BoolVar(&filter.PublicOnly, "public", false, "leave out private ones")
	flags.BoolVar(&filter.IncludeGone, "gone", false, "include those that a poll found deleted or hidden")
	registerOrder(command, filter)
	flags.BoolVar(&filter.Reverse, "reverse", false, "put the smallest or oldest first")
	flags.IntVarP(&filter.Limit, "limit", "n", limit, "`number` of repositories; 0 for all")
	flags.IntVar(&filter.Offset, "offset", 0, "`number` of repositories to skip")
	columns := maps.Clone(catalog.Counts)
	maps.Copy(columns, catalog.Dates)
	filter.Ranges = map[string][]string{}
	for field, column := range columns {
		flags.StringArray(field, nil, "`range` of "+column)
	}
	command.PreRun = func(*cobra.Command, []string) {
		filter.Texts = givenTexts(flags)
		for field := range columns {
			filter.Ranges[field] = valuesOf(flags.Lookup(field))
		}
		filter.IsFork, filter.IsArchived = ifGiven(flags, "fork", isFork), ifGiven(flags, "archived", isArchived)
	}
}

func (a *app) listRepositories(ctx context.Context, filter catalog.Filter) error {
	page, err := catalog.Search(ctx, a.warehouse(), a.timed(filter))
	if err != nil {
		return err
	}
	if _, err := a.warnOfLaterStars(ctx, filter); err != nil {
		return err
	}
	defer a.sayIfCut(page)
	a.warnOfUnknownOrder(filter, page)
	if !a.isForPeople() {
		return a.print(page.Table)
	}
	defer a.sayIfGainIsShort(page.Table, filter.Window)
	var positions []int
	for _, name := range []string{"name", "potential_score", "stars", "forecast_stars", "stars_gained", filter.SortColumn(), "primary_language", "age_tier", "maturity_tier", "description"} {
		if at := page.Table.Index(name); !slices.Contains(positions, at) {
			positions = append(positions, at)
		}
	}
	table := page.Table.Pick(positions...)
	table.Columns[1].Name = "score"
	roundForecasts(table)
	for name, short := range map[string]string{
		"forecast_stars": "forecast", "stars_gained": "gained", "primary_language": "language", "age_tier": "age", "maturity_tier": "maturity",
	} {
		table.Columns[table.Index(name)].Name = short
	}
	for rank, name := range []string{"age", "maturity", "description"} {
		table.Columns[table.Index(name)].Detail = rank + 1
	}
	return a.print(a.roundedForPeople(table))
}

func (a *app) sayIfCut(page catalog.Page) {
	if len(page.Table.Rows) < page.Total || page.Total == 0 {
		a.infof("Shown: %s of %s matches.", termtext.Number(len(page.Table.Rows)), termtext.Number(page.Total))
	}
}
