package scout

import (
	"context"
	_ "embed"
	"maps"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/warehouse"
)

const repositoriesTable = "scout.repositories"

// writes is what one commit stores. Each kind of row sets only its own columns.
type writes struct {
	// first runs before the rest, and last after it.
	first, last  warehouse.Batch
	rekeyed      [][2]string // old and new ids
	refreshed    []summaryRow
	checked      []checkRow
	details      []detailsRow
	contributors []contributorsRow
	etags        []etagRow
	sightings    []sightingRow
}

// write gives the commit in the making. A job commits on its own goroutine, so it is safe to use until then.
func (j *job) write() (waiting *writes) {
	j.committer.Add(func(w *writes) { waiting = w })
	return waiting
}

func (j *job) commitIfDue() error { return j.committer.CommitIfDue(j.ctx) }

func (j *job) commit() error { return j.committer.Commit(j.ctx) }

func (j *job) apply(ctx context.Context, lease *warehouse.Lease, w *writes) error {
	refreshed := lastOfEach(w.refreshed, func(row summaryRow) string { return row.ID })
	checked := lastOfEach(w.checked, func(row checkRow) string { return row.ID })
	for _, step := range []func() error{
		func() error { return lease.BindHost(ctx, j.client.Endpoint().Host) },
		func() error { return lease.StorePace(ctx, warehouse.Pace(j.client.Status().Pace)) },
		func() error { return w.first.Apply(ctx, lease) },
		func() error { return rekeyRows(ctx, lease, w.rekeyed) },
		func() error { return warehouse.Update(ctx, lease, repositoriesTable, refreshed) },
		func() error { return warehouse.Update(ctx, lease, repositoriesTable, checked) },
		func() error { return warehouse.Update(ctx, lease, repositoriesTable, w.details) },
		func() error { return warehouse.Update(ctx, lease, repositoriesTable, w.contributors) },
		func() error { return warehouse.Update(ctx, lease, repositoriesTable, w.etags) },
		func() error { return saveSightings(ctx, lease, w.sightings) },
		func() error { return w.last.Apply(ctx, lease) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// lastOfEach keeps the newest row for each id, since an UPDATE would take any of them.
func lastOfEach[T any](rows []T, id func(T) string) []T {
	last := make(map[string]T, len(rows))
	for _, row := range rows {
		last[id(row)] = row
	}
	return slices.Collect(maps.Values(last))
}

type sightingRow struct {
	RepositoryID string    `db:"repository_id"`
	Query        string    `db:"query"`
	FoundAt      time.Time `db:"last_found_at"`
}

func saveSightings(ctx context.Context, lease *warehouse.Lease, rows []sightingRow) error {
	if len(rows) == 0 {
		return nil
	}
	if err := warehouse.Stage(ctx, lease, "scout.sightings", rows); err != nil {
		return err
	}
	_, err := lease.Exec(ctx, `MERGE INTO scout.sightings USING staged USING (repository_id, query)
		WHEN MATCHED THEN UPDATE SET last_found_at = staged.last_found_at
		WHEN NOT MATCHED THEN INSERT VALUES (staged.repository_id, staged.query, staged.last_found_at, staged.last_found_at)`)
	return err
}

//go:embed rekey.sql
var rekeySQL string

// rekeyRows moves rows to their new ids. Where that id has a row already, the old one leaves it only its history.
func rekeyRows(ctx context.Context, lease *warehouse.Lease, pairs [][2]string) error {
	if len(pairs) == 0 {
		return nil
	}
	var oldIDs, newIDs []string
	var later [][2]string // a repository imported under two names moves twice, one after the other
	taken := map[string]bool{}
	for _, pair := range pairs {
		if taken[pair[1]] {
			later = append(later, pair)
			continue
		}
		taken[pair[1]] = true
		oldIDs, newIDs = append(oldIDs, pair[0]), append(newIDs, pair[1])
	}
	var moves warehouse.Batch
	moves.Exec("CREATE OR REPLACE TEMP TABLE moved AS SELECT unnest(?::VARCHAR[]) AS old_id, unnest(?::VARCHAR[]) AS new_id", oldIDs, newIDs)
	moves.Exec(rekeySQL)
	if err := moves.Apply(ctx, lease); err != nil {
		return err
	}
	return rekeyRows(ctx, lease, later)
}
