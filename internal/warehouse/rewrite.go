package warehouse

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// create makes an empty warehouse in the present format.
func create(ctx context.Context, file string) error {
	return replaceFile(file, 0o600, func(draft string) error {
		db, err := newDatabase(ctx)
		if err != nil {
			return err
		}
		defer db.close()
		if err := db.attach(ctx, draft, catalogName, createOptions); err != nil {
			return err
		}
		if err := db.transact(ctx, func(l *Lease) error { return l.build(ctx) }); err != nil {
			return err
		}
		return db.checkpoint(ctx)
	})
}

// Scrub runs fn, which deletes rows, and replaces the file with a copy of what
// remains: DuckDB leaves deleted text in free blocks, dictionaries and
// statistics. Either both happen or neither does.
func (w *Warehouse) Scrub(ctx context.Context, fn func(*Lease) error) error {
	if _, err := w.existingFile(); err != nil {
		return err
	}
	sweepSpills()
	return w.explain(w.exclusively(ctx, func(file string, h *handle) error {
		info, err := os.Stat(file)
		if err != nil {
			return err
		}
		// With no log and no checkpoint, this commit never reaches the old file.
		err = h.db.transact(ctx, func(l *Lease) error {
			if err := l.loadIndexes(ctx); err != nil {
				return err
			}
			return fn(l)
		})
		if err != nil {
			return err
		}
		return replaceFile(file, info.Mode().Perm(), func(draft string) error {
			// Windows cannot rename an open file, nor over one.
			defer h.db.close()
			if err := h.db.attach(ctx, draft, draftCatalog, createOptions); err != nil {
				return err
			}
			return h.db.copyToDraft(ctx)
		})
	}))
}

// replaceFile has build make a database in a private folder, then moves it to
// file in one step. The caller holds the exclusive lock.
func replaceFile(file string, mode os.FileMode, build func(draft string) error) error {
	dir := file + draftSuffix
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	draft := filepath.Join(dir, "draft.duckdb")
	if err := build(draft); err != nil {
		return err
	}
	if err := os.Chmod(draft, mode); err != nil {
		return err
	}
	// A log that outlived its database must not be replayed into this one.
	if err := os.Remove(logPath(file)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return os.Rename(draft, file)
}
