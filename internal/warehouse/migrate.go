package warehouse

import (
	"context"
	"fmt"

	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

func (db *database) isOutdated(version int) bool {
	return version < len(schema.Migrations) || db.modelsDigest != schema.ModelsDigest
}

// migrate brings the file from version to the present format, all or nothing.
func (db *database) migrate(ctx context.Context, version int) error {
	if !db.isOutdated(version) {
		return nil
	}
	drawn, err := drawBlueprint(ctx)
	if err != nil {
		return err
	}
	err = db.transact(ctx, func(l *Lease) error {
		for n := version; n < len(schema.Migrations); n++ {
			notices, err := l.makeRoom(ctx, drawn.byFormat[n], drawn.byFormat[n+1])
			if err != nil {
				return err
			}
			db.notices = append(db.notices, notices...)
			if err := l.runMigration(ctx, n); err != nil {
				return err
			}
		}
		if err := l.makeModels(ctx); err != nil {
			return err
		}
		return l.storeOwnColumns(ctx, drawn.complete)
	})
	if err != nil {
		return err
	}
	return db.checkpoint(ctx)
}

// build makes the present format in an empty database. That holds nothing of a user's, so it needs no blueprint.
func (l *Lease) build(ctx context.Context) error {
	if _, err := l.Exec(ctx, schema.WithComments(schema.Identity)); err != nil {
		return err
	}
	for n := range schema.Migrations {
		if err := l.runMigration(ctx, n); err != nil {
			return err
		}
	}
	if err := l.makeModels(ctx); err != nil {
		return err
	}
	columns, err := l.tableColumns(ctx)
	if err != nil {
		return err
	}
	return l.storeOwnColumns(ctx, columns)
}

func (l *Lease) runMigration(ctx context.Context, from int) error {
	if _, err := l.Exec(ctx, schema.WithComments(schema.Migrations[from])); err != nil {
		return fmt.Errorf("migrate to format %d: %w", from+1, err)
	}
	_, err := l.Exec(ctx, "UPDATE hubtally_file SET format_version = ?", from+1)
	return err
}

func (l *Lease) makeModels(ctx context.Context) error {
	for _, script := range schema.ModelScripts() {
		if _, err := l.Exec(ctx, script); err != nil {
			return fmt.Errorf("make a model: %w", err)
		}
	}
	if _, err := l.Exec(ctx, "UPDATE hubtally_file SET models_digest = ?", schema.ModelsDigest); err != nil {
		return err
	}
	if err := l.fillStamps(ctx); err != nil {
		return err
	}
	return l.RefreshAllItems(ctx)
}

// RefreshItems brings the digests up to date for the issues and pull requests whose
// ids a query gives. Whoever changes an item's rows calls it in the same transaction.
func (l *Lease) RefreshItems(ctx context.Context, ids string, args ...any) error {
	changed, err := l.Exec(ctx, "CREATE OR REPLACE TEMP TABLE changed_items (id VARCHAR); INSERT INTO changed_items "+ids, args...)
	if err == nil && changed > 0 {
		_, err = l.Exec(ctx, schema.RefreshDigests)
	}
	if err != nil {
		return fmt.Errorf("refresh the models: %w", err)
	}
	return nil
}

// RefreshAllItems makes all digests anew.
func (l *Lease) RefreshAllItems(ctx context.Context) error {
	for _, t := range digestTables() {
		if _, err := l.Exec(ctx, "DELETE FROM "+t.Name); err != nil {
			return err
		}
	}
	return l.RefreshItems(ctx, schema.Item.Select("id"))
}
