package warehouse

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// JSON is one array of objects. Only ExportQuery writes it.
const JSON Format = "json"

// ExportQuery writes a query's rows to one file, which is replaced only once the new one is complete.
func (w *Warehouse) ExportQuery(ctx context.Context, path string, format Format, query string, args ...any) (rows int64, err error) {
	options := copyOptions[format]
	if format == JSON {
		options = "FORMAT json, ARRAY true"
	}
	if _, err := w.existingFile(); err != nil {
		return 0, err
	}
	if w.isFile(path) {
		return 0, refuse(path, "it is the warehouse itself; name another file")
	}
	staging, err := makeStaging(filepath.Dir(path))
	if err != nil {
		return 0, fmt.Errorf("cannot export to %s: name a file in a folder that you can write to (%w)", path, err)
	}
	defer func() { _ = os.RemoveAll(staging) }()
	draft := filepath.Join(staging, "draft")
	err = w.Spool(ctx, staging, func(l *Lease) error {
		shape, err := l.Table(ctx, "FROM ("+query+") LIMIT 0", args...)
		if err != nil {
			return err
		}
		var columns []string
		for _, c := range shape.Columns {
			columns = append(columns, exportExpression(c, format)+" AS "+quoteName(c.Name))
		}
		rows, err = l.Exec(ctx, fmt.Sprintf("COPY (SELECT %s FROM (%s)) TO %s (%s)", strings.Join(columns, ", "), query, QuoteText(draft), options), args...)
		return err
	})
	if err != nil {
		return 0, err
	}
	if err := os.Chmod(draft, 0o600); err != nil {
		return 0, err
	}
	return rows, os.Rename(draft, path)
}
