package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
)

func registerSample(command *cobra.Command, sample *catalog.Sample) {
	flags := command.Flags()
	flags.IntVar(&sample.Size, "sample", 0, "draw this `number` at random from all the matches; needs --seed")
	flags.StringVar(&sample.Seed, "seed", "", "number or `text` that fixes the sample, on any machine")
	flags.StringVar(&sample.Stratify, "stratify", "", "give each `group` its share of the sample: "+strings.Join(catalog.Stratifications(), " or "))
	completeWith(command, "stratify", catalog.Stratifications()...)
}

// drawSample narrows the filter to the sample that the flags ask for. Without one, the drawing is nil.
func (a *app) drawSample(command *cobra.Command, filter catalog.Filter, sample catalog.Sample) (catalog.Filter, *catalog.Drawing, error) {
	flags := command.Flags()
	switch {
	case !flags.Changed("sample") && (flags.Changed("seed") || flags.Changed("stratify")):
		return filter, nil, usage.Errorf("--seed and --stratify shape a sample: give its size, as in --sample 100")
	case !flags.Changed("sample"):
		return filter, nil, nil
	case !flags.Changed("seed"):
		return filter, nil, usage.Errorf("a sample needs a seed, so that it can be drawn again: add one, as in --seed 1")
	case flags.Changed("limit") && filter.Limit != 0 || filter.Offset != 0:
		return filter, nil, usage.Errorf("a sample is drawn from all the matches and given whole: leave out --limit and --offset")
	}
	drawing, err := catalog.Draw(command.Context(), a.warehouse(), a.timed(filter), sample)
	if err != nil {
		return filter, nil, err
	}
	filter.IDs, filter.Limit = drawing.IDs, 0
	if !flags.Changed("sort") {
		filter.Sort = "name" // the order by score would change with each scoring
	}
	a.describeDrawing(drawing)
	return filter, drawing, nil
}

func (a *app) describeDrawing(drawing *catalog.Drawing) {
	matches := termtext.Number(drawing.Matches)
	if drawing.Matches < drawing.Size {
		a.warnf("there are fewer matches (%s) than --sample %d asks for, so all are given", matches, drawing.Size)
		return
	}
	a.infof("Sample: %s of %s matches, with the seed %q.", termtext.Number(drawing.Size), matches, drawing.Seed)
	var missed []string
	for _, stratum := range drawing.Strata {
		if stratum.Drawn == 0 {
			missed = append(missed, stratum.Name)
		}
	}
	if missed != nil {
		a.infof("Too rare for a place in it: %s.", andMore(missed[0], len(missed)-1))
	}
}

func (a *app) searchCatalog(command *cobra.Command, filter catalog.Filter, sample catalog.Sample, namesOnly bool) error {
	ctx := command.Context()
	sampled, drawing, err := a.drawSample(command, filter, sample)
	if err != nil {
		return err
	}
	if drawing != nil {
		if _, err := a.traceOrigin(ctx, filter); err != nil {
			return err
		}
	}
	if namesOnly {
		return a.listNames(ctx, sampled)
	}
	return a.listRepositories(ctx, sampled)
}

// traceOrigin also warns of what the matches may lack.
func (a *app) traceOrigin(ctx context.Context, filter catalog.Filter) (catalog.Origin, error) {
	origin, err := catalog.Trace(ctx, a.warehouse(), a.timed(filter))
	if err != nil {
		return origin, err
	}
	for _, caveat := range origin.Caveats() {
		a.warnf("%s", caveat)
	}
	return origin, nil
}

func (a *app) listNames(ctx context.Context, filter catalog.Filter) error {
	page, err := catalog.Search(ctx, a.warehouse(), a.timed(filter))
	if err != nil {
		return err
	}
	if _, err := a.warnOfLaterStars(ctx, filter); err != nil {
		return err
	}
	defer a.sayIfCut(page)
	a.warnOfUnknownOrder(filter, page)
	for _, record := range page.Table.Records() {
		if _, err := fmt.Fprintln(a.Out, termtext.Line(record.Text("name"))); err != nil {
			return outputError(err)
		}
	}
	return nil
}
