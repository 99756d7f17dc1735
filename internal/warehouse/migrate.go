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
	err := db.transact(ctx, func(l *Lease) error {
		for n := version; n < len(schema.Migrations); n++ {
			if _, err := l.Exec(ctx, schema.WithComments(schema.Migrations[n])); err != nil {
				return fmt.Errorf("migrate to format %d: %w", n+1, err)
			}
		}
		if _, err := l.Exec(ctx, "UPDATE hubtally_file SET format_version = ?", len(schema.Migrations)); err != nil {
			return err
		}
		return l.makeModels(ctx)
	})
	if err != nil {
		return err
	}
	return db.checkpoint(ctx)
}
