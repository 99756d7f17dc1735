package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/hubtally/hubtally/internal/scratch"
)

// ReadParquet hands take the column names of a Parquet file, and then each row as text. Null is "".
// The slice is valid only during the call.
func ReadParquet(ctx context.Context, content io.Reader, take func(cells []string) error) error {
	folder, err := scratch.New(os.TempDir())
	if err != nil {
		return err
	}
	defer folder.Remove()
	// DuckDB reads a copy, since it would take the user's file name for a pattern.
	file, err := os.Create(filepath.Join(folder.Path, "copy.parquet"))
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	db, err := newDatabase(ctx)
	if err != nil {
		return err
	}
	defer db.close()
	rows, err := db.pool.QueryContext(ctx, "SELECT coalesce(COLUMNS(*)::VARCHAR, '') FROM read_parquet(?, hive_partitioning = false)", file.Name())
	if err != nil {
		return queryError(ctx, err)
	}
	defer func() { _ = rows.Close() }()
	return queryError(ctx, takeAsText(rows, take))
}

func takeAsText(rows *sql.Rows, take func(cells []string) error) error {
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	if err := take(names); err != nil {
		return err
	}
	cells, targets := make([]string, len(names)), make([]any, len(names))
	for i := range cells {
		targets[i] = &cells[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := take(cells); err != nil {
			return err
		}
	}
	return rows.Err()
}
