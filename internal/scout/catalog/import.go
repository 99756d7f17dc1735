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

// Import merges another warehouse's scout tables, or a GitHub Scout database, in one transaction, and then scores.
func Import(ctx context.Context, w *warehouse.Warehouse, path string, weights config.Weights, now time.Time) (result Imported, err error) {
	release, err := w.Claim(Job)
	if err != nil {
		return result, err
	}
	defer release()
	err = w.ForJob(Job).WriteFrom(ctx, path, func(lease *warehouse.Lease) error {
		if err := stageSource(ctx, lease); err != nil {
			return fmt.Errorf("cannot import %s: %w", path, err)
		}
		return result.merge(ctx, lease)
	})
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
