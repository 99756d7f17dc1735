package warehouse

import (
	"context"
	"fmt"

	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// ownColumn is a row of hubtally_columns.
type ownColumn struct {
	Table string `db:"relation"`
	Name  string `db:"name"`
}

// tableColumns lists the columns of every table. They are hubtally's own only in a database that no user has touched.
func (l *Lease) tableColumns(ctx context.Context) ([]ownColumn, error) {
	return Select[ownColumn](ctx, l, "SELECT "+ourName+` AS relation, column_name AS name
		FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (database_name, schema_name, table_name)
		WHERE database_name = ? ORDER BY 1, column_index`, catalogName)
}

// blueprint is what the migrations and the models make of an empty database.
type blueprint struct {
	// byFormat[n] has the columns of format n, without the models'.
	byFormat [][]ownColumn
	complete []ownColumn
}

// drawBlueprint builds a warehouse in memory, and notes its columns after each step.
func drawBlueprint(ctx context.Context) (drawn blueprint, err error) {
	db, err := newDatabase(ctx)
	if err != nil {
		return drawn, err
	}
	defer db.close()
	if err := db.attach(ctx, ":memory:", catalogName, "READ_WRITE"); err != nil {
		return drawn, err
	}
	err = db.transact(ctx, func(l *Lease) (err error) {
		for _, script := range append([]string{schema.Identity}, schema.Migrations...) {
			if _, err := l.Exec(ctx, script); err != nil {
				return fmt.Errorf("migrate to format %d: %w", len(drawn.byFormat), err)
			}
			columns, err := l.tableColumns(ctx)
			if err != nil {
				return err
			}
			drawn.byFormat = append(drawn.byFormat, columns)
		}
		if err := l.makeModels(ctx); err != nil {
			return err
		}
		drawn.complete, err = l.tableColumns(ctx)
		return err
	})
	return drawn, err
}

func (l *Lease) storeOwnColumns(ctx context.Context, columns []ownColumn) error {
	var rows Batch
	Insert(&rows, "hubtally_columns", columns...)
	return rows.Apply(ctx, l)
}
