// Package catalog works offline on the repositories that crawls have stored.
package catalog

import (
	"context"
	"embed"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

//go:embed sql
var scripts embed.FS

func script(name string) string {
	text, _ := scripts.ReadFile("sql/" + name + ".sql") // every name is a constant
	return string(text)
}

// shownSQL is every column but the bookkeeping.
const shownSQL = "SELECT * EXCLUDE (needs_enrichment, needs_contributors, is_imported, etag) FROM "

// Page is the rows between a filter's offset and limit, and the number of all its matches.
type Page struct {
	Table *table.Table
	Total int
}

// Search gives the repositories that match, with the columns of scout.repositories and then those of their growth.
func Search(ctx context.Context, w *warehouse.Warehouse, f Filter) (page Page, err error) {
	query, where, err := f.query()
	if err != nil {
		return page, err
	}
	err = w.Read(ctx, func(lease *warehouse.Lease) error {
		page.Table, err = lease.Table(ctx, query, where.args...)
		if err != nil {
			return err
		}
		page.Total, err = count(ctx, lease, f.matches(where), where.args...)
		return err
	})
	return page, err
}

// Export writes what Search would give to a file, in the format of its extension.
func Export(ctx context.Context, w *warehouse.Warehouse, f Filter, path string) (rows int64, err error) {
	format := warehouse.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if !slices.Contains([]warehouse.Format{warehouse.CSV, warehouse.Parquet, warehouse.JSON}, format) {
		return 0, usage.Errorf("cannot tell the format of %.80q: end its name in .csv, .parquet or .json", path)
	}
	query, where, err := f.query()
	if err != nil {
		return 0, err
	}
	return w.ExportQuery(ctx, path, format, query, where.args...)
}

// matches is what follows FROM to select the repositories that meet the conditions at the filter's moment.
func (f Filter) matches(where *conditions) string {
	repositories := f.Moment.repositoriesSQL()
	if !f.Moment.AsOf.IsZero() {
		repositories = f.Moment.fill("rescored", "{repositories}", repositories, "{scores}", f.Moment.scoresSQL(f.Weights))
	}
	return "(" + repositories + ") WHERE " + where.sql()
}

// query selects the filter's rows. It takes the arguments of the conditions.
func (f Filter) query() (query string, where *conditions, err error) {
	where, err = f.where()
	if err != nil {
		return "", nil, err
	}
	order, err := f.orderBy()
	if err != nil {
		return "", nil, err
	}
	// Unless growth decides the order, it is worked out only for the rows that are shown.
	before, after := order+f.limit(), order
	if f.SortsByGrowth() || f.Limit+f.Offset == 0 {
		before, after = "", before
	}
	return "WITH picked AS (" + shownSQL + f.matches(where) + before + ") " +
		"FROM picked LEFT JOIN (" + f.Moment.growthSQL("picked", f.Window) + ") USING (id)" + after, where, nil
}

func count(ctx context.Context, lease *warehouse.Lease, from string, args ...any) (int, error) {
	return warehouse.First[int](ctx, lease, "SELECT count(*) FROM "+from, args...)
}

// mustExist keeps a Write from creating an empty warehouse.
func mustExist(ctx context.Context, w *warehouse.Warehouse) error {
	return w.Read(ctx, func(*warehouse.Lease) error { return nil })
}

// Statistics describes the repositories that a filter picks.
type Statistics struct {
	Repositories                                  int
	Languages, Topics, Velocity, Scores, Trending *table.Table
}

// Stats sums up a filter's matches. Its sort, limit and offset play no part.
func Stats(ctx context.Context, w *warehouse.Warehouse, f Filter) (*Statistics, error) {
	where, err := f.where()
	if err != nil {
		return nil, err
	}
	s, from := &Statistics{}, f.matches(where)
	with, recent := "WITH picked AS (FROM "+from+") ", f.Moment.momentumSQL("picked")
	return s, w.Read(ctx, func(lease *warehouse.Lease) error {
		for name, result := range map[string]**table.Table{
			"languages": &s.Languages, "topics": &s.Topics, "velocity": &s.Velocity, "scores": &s.Scores, "trending": &s.Trending,
		} {
			*result, err = lease.Table(ctx, with+f.Moment.fill("stats_"+name, "{recent}", recent), where.args...)
			if err != nil {
				return err
			}
		}
		s.Repositories, err = count(ctx, lease, from, where.args...)
		return err
	})
}
