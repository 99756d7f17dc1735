package warehouse

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// WriteFrom is Write with another DuckDB file attached read-only, as the catalog "source".
func (w *Warehouse) WriteFrom(ctx context.Context, source string, fn func(*Lease) error) error {
	// DuckDB would take a relative name such as md:x for an extension's.
	file, err := filepath.Abs(source)
	if err != nil {
		return err
	}
	if err := checkSignature(file); errors.Is(err, ErrRefused) {
		return refuse(source, "it is not a DuckDB database; name one")
	} else if err != nil {
		return fmt.Errorf("cannot read %s: check the path (%w)", source, err)
	}
	if w.isFile(file) {
		return refuse(source, "it is the warehouse itself; name another file")
	}
	return w.explain(w.exclusively(ctx, func(_ string, h *handle) error {
		if err := h.db.attach(ctx, file, "source", "READ_ONLY"); err != nil {
			return fmt.Errorf("cannot open %s: let any program that writes to it finish, or use a sound copy (%w)", source, err)
		}
		if err := h.db.seal(ctx); err != nil {
			return err
		}
		if err := h.db.transact(ctx, fn); err != nil {
			return err
		}
		return h.db.checkpoint(ctx)
	}))
}

func (w *Warehouse) isFile(path string) bool {
	own, ownErr := os.Stat(w.path)
	other, otherErr := os.Stat(path)
	return ownErr == nil && otherErr == nil && os.SameFile(own, other)
}
