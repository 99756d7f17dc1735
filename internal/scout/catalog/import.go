package catalog

import (
	"context"
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Imported counts what an import did. Unreadable rows lack an id, a name or a snapshot's time.
type Imported struct{ New, Updated, Snapshots, Unreadable int }

// Import merges another warehouse's scout tables, a GitHub Scout database, or a CSV or Parquet file of snapshots,
// in one transaction, and then scores.
func Import(ctx context.Context, w *warehouse.Warehouse, path string, weights config.Weights, now time.Time) (result Imported, err error) {
	var file *snapshotFile
	if !warehouse.IsDatabase(path) {
		file, err = readSnapshots(ctx, path)
		if err != nil {
			return result, fmt.Errorf("cannot import %s: %w", path, err)
		}
	}
	release, err := w.Claim(Job)
	if err != nil {
		return result, err
	}
	defer release()
	mergeFrom := func(stage func(context.Context, *warehouse.Lease) error) func(*warehouse.Lease) error {
		return func(lease *warehouse.Lease) error {
			if _, err := lease.Exec(ctx, script("import_tables")); err != nil {
				return err
			}
			if err := stage(ctx, lease); err != nil {
				return fmt.Errorf("cannot import %s: %w", path, err)
			}
			return result.merge(ctx, lease)
		}
	}
	if file != nil {
		err = w.ForJob(Job).Write(ctx, mergeFrom(file.stage))
	} else {
		err = w.ForJob(Job).WriteFrom(ctx, path, mergeFrom(stageSource))
	}
	if err != nil {
		return Imported{}, err
	}
	_, err = Score(ctx, w, weights, now)
	return result, err
}

func (result *Imported) merge(ctx context.Context, lease *warehouse.Lease) (err error) {
	for _, step := range []struct {
		sql   string
		tally *int
	}{
		{"DELETE FROM new_repositories WHERE id IS NULL OR name IS NULL", &result.Unreadable},
		{"DELETE FROM new_snapshots WHERE repository_id IS NULL OR taken_at IS NULL", &result.Unreadable},
		{script("import_match"), new(int)},
		{script("import_repositories"), &result.New},
		{script("import_snapshots"), &result.Snapshots},
	} {
		rows, err := lease.Exec(ctx, step.sql)
		if err != nil {
			return err
		}
		*step.tally += int(rows)
	}
	result.Updated, err = count(ctx, lease, "fresher WHERE in_summary OR in_details")
	return err
}
