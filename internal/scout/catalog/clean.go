package catalog

import (
	"context"
	"math"
	"time"

	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Job names the lock that a crawl, a poll, an import and a clean share. A sync has its own.
const Job = warehouse.ScoutJob

// Cleaning says what to remove. The conditions on repositories are joined by AND.
type Cleaning struct {
	Before          []time.Time // on scraped_at
	ScoreBelow      []float64   // or unscored
	Archived, Forks bool
	Languages       []string // alternatives
	// OrphanSnapshots is removed in addition to the matches. All cannot be combined with anything.
	OrphanSnapshots, All bool
}

// Removal is the number of rows that leave one table.
type Removal struct {
	Table string
	Rows  int
}

type deletion struct {
	table, where string
	args         []any
}

// deletions puts the repositories last, because the other deletions look them up.
func (c Cleaning) deletions() ([]deletion, error) {
	var picked conditions
	for _, moment := range c.Before {
		picked.add("scraped_at < ?::TIMESTAMP", moment)
	}
	for _, score := range c.ScoreBelow {
		if math.IsNaN(score) {
			return nil, usage.Errorf("--score-below is not a number: use one from 0 to 100")
		}
		picked.add("potential_score IS NULL OR potential_score < ?::DOUBLE", score)
	}
	if c.Archived {
		picked.add("is_archived")
	}
	if c.Forks {
		picked.add("is_fork")
	}
	picked.addAny(hasLanguage, c.Languages)
	const orphans = "repository_id NOT IN (SELECT id FROM scout.repositories)"
	switch hasFilter := len(picked.terms) > 0; {
	case c.All && (hasFilter || c.OrphanSnapshots):
		return nil, usage.Errorf("--all stands alone: leave out either it or the other filters")
	case c.All:
		var all []deletion
		for _, table := range []string{"repo_snapshots", "readmes", "sightings", "done_slices", "crawl_runs", "repositories"} {
			all = append(all, deletion{table: table, where: "true"})
		}
		return all, nil
	case !hasFilter && c.OrphanSnapshots:
		return []deletion{{table: "repo_snapshots", where: orphans}}, nil
	case !hasFilter:
		return nil, usage.Errorf("say what to remove: --before, --score-below, --archived, --forks, --language, --orphan-snapshots or --all")
	}
	ids := "(SELECT id FROM scout.repositories WHERE " + picked.sql() + ")"
	snapshots := "repository_id IN " + ids
	if c.OrphanSnapshots {
		snapshots += " OR " + orphans
	}
	return []deletion{
		{"repo_snapshots", snapshots, picked.args},
		{"readmes", "repository_id IN " + ids, picked.args},
		{"sightings", "repository_id IN " + ids, picked.args},
		// A crawl that resumed would take the removed repositories for stored.
		{"done_slices", "EXISTS " + ids, picked.args},
		{"repositories", picked.sql(), picked.args},
	}, nil
}

// Validate refuses a cleaning with no filter, or with filters that do not go together.
func (c Cleaning) Validate() error {
	_, err := c.deletions()
	return err
}

// Preview counts what Clean would remove.
func Preview(ctx context.Context, w *warehouse.Warehouse, c Cleaning) (removals []Removal, err error) {
	deletions, err := c.deletions()
	if err != nil {
		return nil, err
	}
	err = w.Read(ctx, func(lease *warehouse.Lease) error {
		for _, d := range deletions {
			rows, err := count(ctx, lease, "scout."+d.table+" WHERE "+d.where, d.args...)
			if err != nil {
				return err
			}
			removals = append(removals, Removal{"scout." + d.table, rows})
		}
		return nil
	})
	return removals, err
}

// Clean removes rows in one transaction. If approve is set, it gets the preview first, under
// the same lock, and its error stops the cleaning.
func Clean(ctx context.Context, w *warehouse.Warehouse, c Cleaning, approve func([]Removal) error) ([]Removal, error) {
	deletions, err := c.deletions()
	if err != nil {
		return nil, err
	}
	if err := mustExist(ctx, w); err != nil {
		return nil, err
	}
	release, err := w.Claim(Job)
	if err != nil {
		return nil, err
	}
	defer release()
	if approve != nil {
		preview, err := Preview(ctx, w, c)
		if err != nil {
			return nil, err
		}
		if err := approve(preview); err != nil {
			return nil, err
		}
	}
	var removals []Removal
	err = w.Write(ctx, func(lease *warehouse.Lease) error {
		for _, d := range deletions {
			rows, err := lease.Exec(ctx, "DELETE FROM scout."+d.table+" WHERE "+d.where, d.args...)
			if err != nil {
				return err
			}
			removals = append(removals, Removal{"scout." + d.table, int(rows)})
		}
		return nil
	})
	return removals, err
}
