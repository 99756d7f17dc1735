package cli

import (
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

func (a *app) moment() catalog.Moment { return catalog.Moment{Now: a.Now(), AsOf: a.asOf} }

// timed gives a filter the time that it is for, and the weights that score an earlier one.
func (a *app) timed(filter catalog.Filter) catalog.Filter {
	filter.Moment, filter.Weights = a.moment(), a.settings.Scout.Weights
	return filter
}

func registerOrder(command *cobra.Command, filter *catalog.Filter) {
	command.Flags().StringVar(&filter.Sort, "sort", "score", "`field` to order by: forecast, gained, growth, name, or any that search takes a range of")
	completeWith(command, "sort", catalog.Sorts()...)
	registerWindow(command, filter)
}

func registerWindow(command *cobra.Command, filter *catalog.Filter) {
	filter.Window = catalog.DefaultWindow
	command.Flags().Var((*windowFlag)(&filter.Window), "window", "`days` that stars_gained covers")
}

type windowFlag time.Duration

func (w *windowFlag) Set(text string) error {
	window, err := catalog.ParseWindow(text)
	*w = windowFlag(window)
	return err
}

func (w *windowFlag) String() string {
	return strconv.FormatFloat(time.Duration(*w).Hours()/24, 'f', -1, 64)
}

func (w *windowFlag) Type() string { return "days" }

// warnOfUnknownOrder keeps a list that fell back on stars from passing as a ranking by growth.
func (a *app) warnOfUnknownOrder(filter catalog.Filter, page catalog.Page) {
	column := page.Table.Index(filter.SortColumn())
	isKnown := slices.ContainsFunc(page.Table.Rows, func(row []any) bool { return row[column] != nil })
	if filter.SortsByGrowth() && len(page.Table.Rows) > 0 && !isKnown {
		a.warnf("%s is unknown for all of these, for want of recent snapshots: run `hubtally scout poll`, or give --as-of a day that has some", filter.SortColumn())
	}
}

// warnOfLaterStars keeps counts from after --as-of from passing as that day's. It returns what it said.
func (a *app) warnOfLaterStars(ctx context.Context, filter catalog.Filter) (string, error) {
	caveat, err := catalog.LaterStars(ctx, a.warehouse(), a.timed(filter))
	if caveat != "" {
		a.warnf("%s", caveat)
	}
	return caveat, err
}

// sayIfGainIsShort stands in for days_measured, which a table for people leaves out.
func (a *app) sayIfGainIsShort(result *table.Table, window time.Duration) {
	short := 0
	for _, row := range result.Records() {
		if catalog.IsShortOf(row, window) {
			short++
		}
	}
	if short > 0 {
		a.infof("The gain covers less than %s days for %s of these, whose history is shorter: JSON and CSV give days_measured.",
			(*windowFlag)(&window).String(), termtext.Number(short))
	}
}

// roundForecasts gives whole stars, since a fraction would overstate how exact the guess is.
func roundForecasts(result *table.Table) {
	column := result.Index("forecast_stars")
	for _, row := range result.Rows {
		if stars, ok := row[column].(float64); ok {
			row[column] = math.Round(stars)
		}
	}
}
