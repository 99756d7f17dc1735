package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/usage"
)

var errChangedMeanwhile = errors.New("the stored repositories changed while they were read: run this again when the crawl, poll or import has ended")

func newScoutExportCommand(a *app) *cobra.Command {
	var filter catalog.Filter
	var sample catalog.Sample
	var path string
	command := &cobra.Command{
		Use:     "export -o FILE",
		Short:   "Write the stored repositories as CSV, Parquet or JSON",
		Long:    "Write the stored repositories to a file, with the filters of search.\n" + rangeHelp,
		Example: "  hubtally scout export -o rising.csv --score '>=70'",
		Args:    cobra.NoArgs,
	}
	registerCatalogFilter(command, &filter, 0)
	command.Flags().StringVarP(&path, "output", "o", "", "`file` to write or replace: .csv, .parquet or .json")
	registerSample(command, &sample)
	withManifest := command.Flags().Bool("manifest", false, "also write FILE.manifest.json: the queries, filters, seed, crawls, version and hash")
	command.RunE = a.offline(func(command *cobra.Command, _ []string) error {
		if path == "" {
			return usage.Errorf("name the file to write, as in -o repositories.csv")
		}
		return a.exportCatalog(command, filter, sample, path, *withManifest)
	})
	return command
}

// givenFilters gives the flags of the export that its manifest states nowhere else. Global ones stay out: they hold paths and addresses.
func givenFilters(command *cobra.Command) map[string][]string {
	filters := map[string][]string{}
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed || slices.Contains([]string{"output", "manifest", "sample", "seed", "stratify"}, flag.Name) {
			return
		}
		filters[flag.Name] = valuesOf(flag)
		if filters[flag.Name] == nil {
			filters[flag.Name] = []string{flag.Value.String()}
		}
	})
	return filters
}

func (a *app) exportCatalog(command *cobra.Command, filter catalog.Filter, sample catalog.Sample, path string, withManifest bool) error {
	ctx := command.Context()
	sampled, drawing, err := a.drawSample(command, filter, sample)
	if err != nil {
		return err
	}
	var origin catalog.Origin
	if withManifest || drawing != nil {
		origin, err = a.traceOrigin(ctx, filter)
		if err != nil {
			return err
		}
	}
	rows, err := catalog.Export(ctx, a.warehouse(), a.timed(sampled), path)
	if err != nil {
		return err
	}
	if drawing != nil && (drawing.Matches != origin.Matches || int(rows) != len(drawing.IDs)) {
		return errChangedMeanwhile
	}
	laterStars, err := a.warnOfLaterStars(ctx, filter)
	if err != nil {
		return err
	}
	manifestPath := catalog.ManifestPath(path)
	if !withManifest {
		if _, err := os.Stat(manifestPath); err == nil {
			a.warnf("%s describes an earlier export: remove it, or export with --manifest", manifestPath)
		}
		return a.printRow([]string{"rows", "path"}, rows, path)
	}
	manifest := catalog.Manifest{
		Version: strings.TrimSpace(versionLine()), ExportedAt: a.Now().UTC().Truncate(time.Second), AsOf: a.asOf, File: catalog.DataFile{Rows: rows},
		Filters: givenFilters(command), Sample: drawing, Population: origin, Caveats: origin.Caveats(),
	}
	if laterStars != "" {
		manifest.Caveats = append(manifest.Caveats, laterStars)
	}
	if err := manifest.WriteBeside(path); err != nil {
		return fmt.Errorf("the data is written, but %s cannot be: export under another name (%w)", manifestPath, err)
	}
	return a.printRow([]string{"rows", "path", "manifest"}, rows, path, manifestPath)
}
