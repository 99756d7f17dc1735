// Package catalog works offline on the repositories that crawls have stored.
package catalog

import (
	"context"
	"embed"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
const shownSQL = "SELECT * EXCLUDE (needs_enrichment, needs_contributors, is_imported, etag) FROM scout.repositories WHERE "

// Page is the rows between a filter's offset and limit, and the number of all its matches.
type Page struct {
	Table *table.Table
	Total int
}

// Search gives the repositories that match, with the columns of scout.repositories.
func Search(ctx context.Context, w *warehouse.Warehouse, f Filter) (page Page, err error) {
	where, tail, err := f.clauses()
	if err != nil {
		return page, err
	}
	err = w.Read(ctx, func(lease *warehouse.Lease) error {
		page.Table, err = lease.Table(ctx, shownSQL+where.sql()+tail, where.args...)
		if err != nil {
			return err
		}
		page.Total, err = count(ctx, lease, "scout.repositories WHERE "+where.sql(), where.args...)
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
	where, tail, err := f.clauses()
	if err != nil {
		return 0, err
	}
	return w.ExportQuery(ctx, path, format, shownSQL+where.sql()+tail, where.args...)
}

func (f Filter) clauses() (where *conditions, tail string, err error) {
	where, err = f.where()
	if err == nil {
		tail, err = f.tail()
	}
	return where, tail, err
}

// Snapshot is a repository's counts at one time.
type Snapshot struct {
	TakenAt    time.Time `db:"taken_at" json:"taken_at"`
	Stars      int64     `db:"stars" json:"stars"`
	Forks      int64     `db:"forks" json:"forks"`
	OpenIssues int64     `db:"open_issues" json:"open_issues"`
}

// History gives the snapshots of the repository named owner/name, the oldest first.
func History(ctx context.Context, w *warehouse.Warehouse, name string) (snapshots []Snapshot, err error) {
	err = w.Read(ctx, func(lease *warehouse.Lease) error {
		id, err := idOf(ctx, lease, name)
		if err != nil {
			return err
		}
		snapshots, err = warehouse.Select[Snapshot](ctx, lease,
			"SELECT taken_at, stars, forks, open_issues FROM scout.repo_snapshots WHERE repository_id = ? ORDER BY taken_at", id)
		return err
	})
	return snapshots, err
}

// idOf finds the repository that had a name most recently.
func idOf(ctx context.Context, lease *warehouse.Lease, name string) (string, error) {
	id, err := warehouse.First[string](ctx, lease, `SELECT id FROM scout.repositories WHERE lower(name) = lower(?)
		ORDER BY gone_at IS NOT NULL, checked_at DESC, id LIMIT 1`, strings.TrimSpace(name))
	if err == nil && id == "" {
		return "", usage.Errorf("no repository named %.140q is stored: find its OWNER/NAME with `hubtally scout search --name TEXT`", name)
	}
	return id, err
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
func Stats(ctx context.Context, w *warehouse.Warehouse, f Filter, now time.Time) (*Statistics, error) {
	where, err := f.where()
	if err != nil {
		return nil, err
	}
	s, from := &Statistics{}, "scout.repositories WHERE "+where.sql()
	with, args := "WITH picked AS (SELECT *, ?::TIMESTAMP AS now FROM "+from+") ", append([]any{now}, where.args...)
	return s, w.Read(ctx, func(lease *warehouse.Lease) error {
		for name, result := range map[string]**table.Table{
			"languages": &s.Languages, "topics": &s.Topics, "velocity": &s.Velocity, "scores": &s.Scores, "trending": &s.Trending,
		} {
			*result, err = lease.Table(ctx, with+script("stats_"+name), args...)
			if err != nil {
				return err
			}
		}
		s.Repositories, err = count(ctx, lease, from, where.args...)
		return err
	})
}
