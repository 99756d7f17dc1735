package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/scratch"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// Format is an export's file format, and its file extension.
type Format string

// The formats of an export.
const (
	Parquet Format = "parquet"
	CSV     Format = "csv"
	JSONL   Format = "jsonl"
	// JSON is one array of objects. Only ExportQuery writes it.
	JSON Format = "json"
)

var copyOptions = map[Format]string{
	Parquet: "FORMAT parquet, COMPRESSION zstd",
	CSV:     "FORMAT csv, HEADER",
	JSONL:   "FORMAT json",
	JSON:    "FORMAT json, ARRAY true",
}

// personalMark ends the comment with which users mark a column of their own as personal.
const personalMark = "(personal)"

// ExportOptions shapes an export.
type ExportOptions struct {
	// Format defaults to Parquet.
	Format Format
	// NoPersonal leaves out the columns that the registry or the user calls personal, and
	// every column with no comment: a user's own view may hold a body under any name.
	NoPersonal bool
	// Tables, if set, names the only tables and views to write, in any case.
	Tables []string
}

// ExportedFile is one table or view as written.
type ExportedFile struct {
	Table string `json:"table"`
	Path  string `json:"path"`
	Rows  int64  `json:"rows"`
}

// Export writes every table and view to dir from one snapshot. Files of the
// same name are replaced once all the new ones are complete.
func (w *Warehouse) Export(ctx context.Context, dir string, opts ExportOptions) ([]ExportedFile, error) {
	opts.Format = cmp.Or(opts.Format, Parquet)
	if copyOptions[opts.Format] == "" || opts.Format == JSON {
		return nil, fmt.Errorf("unknown export format %q: use parquet, csv or jsonl", opts.Format)
	}
	if _, err := w.existingFile(); err != nil {
		return nil, err
	}
	// DuckDB creates files by the umask, so they start out in a private folder.
	staging, err := makeStaging(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot export to %s: name a folder that you can write to (%w)", dir, err)
	}
	defer staging.Remove()

	var files []ExportedFile
	err = w.Spool(ctx, staging.Path, func(l *Lease) (err error) {
		files, err = w.exportAll(ctx, l, staging.Path, opts)
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, f := range files {
		files[i].Path = filepath.Join(dir, filepath.Base(f.Path))
		if err := os.Chmod(f.Path, 0o600); err != nil {
			return nil, err
		}
		if err := os.Rename(f.Path, files[i].Path); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// ExportQuery writes a query's rows to one file, which is replaced only once the new one is complete.
func (w *Warehouse) ExportQuery(ctx context.Context, path string, format Format, query string, args ...any) (rows int64, err error) {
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
	defer staging.Remove()
	draft := filepath.Join(staging.Path, "draft")
	err = w.Spool(ctx, staging.Path, func(l *Lease) error {
		shape, err := l.Table(ctx, "FROM ("+query+") LIMIT 0", args...)
		if err != nil {
			return err
		}
		rows, err = l.Exec(ctx, copyStatement(shape.Columns, "("+query+")", draft, format), args...)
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

func makeStaging(dir string) (*scratch.Folder, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	scratch.Sweep(dir)
	return scratch.New(dir)
}

// Spool runs fn on one read-only snapshot that may also write files, in dir alone.
func (w *Warehouse) Spool(ctx context.Context, dir string, fn func(*Lease) error) error {
	open := func(ctx context.Context, file string) (*database, error) { return openReadOnly(ctx, file, dir) }
	return w.upgrading(ctx, func() error { return w.readApart(ctx, open, w.shadowed(ctx, fn)) })
}

func (w *Warehouse) exportAll(ctx context.Context, l *Lease, staging string, opts ExportOptions) ([]ExportedFile, error) {
	if err := l.shadowRolloutsForOwnViews(ctx); err != nil {
		return nil, err
	}
	relations, err := l.relations(ctx, opts.Tables)
	if err != nil {
		return nil, err
	}
	var files []ExportedFile
	for _, r := range relations {
		if r.Rows < 0 {
			w.notify(fmt.Sprintf("left out the view %q, which fails or reads other files", r.Name))
			continue
		}
		if opts.NoPersonal {
			r.Columns = w.impersonalColumns(r)
		}
		if len(r.Columns) == 0 {
			continue
		}
		// A user's own table can have a slash in its name.
		path := filepath.Join(staging, url.PathEscape(r.Name)+"."+string(opts.Format))
		if _, err := l.Exec(ctx, copyStatement(r.Columns, r.quoted, path, opts.Format)); err != nil {
			return nil, fmt.Errorf("export %s: %w", r.Name, err)
		}
		files = append(files, ExportedFile{Table: r.Name, Path: path, Rows: r.Rows})
	}
	return files, nil
}

func (w *Warehouse) impersonalColumns(r Relation) (kept []table.Column) {
	var unknown []string
	declared, _ := schema.Find(r.Name)
	for _, c := range r.Columns {
		if c.Comment == "" {
			unknown = append(unknown, c.Name)
		} else if !slices.Contains(declared.Personal, c.Name) && !strings.HasSuffix(c.Comment, personalMark) {
			kept = append(kept, c)
		}
	}
	if len(unknown) > 0 {
		w.notify(fmt.Sprintf("left out %s of %q: a column with no comment may be personal; describe it with COMMENT ON COLUMN to export it",
			strings.Join(unknown, ", "), r.Name))
	}
	return kept
}

func copyStatement(columns []table.Column, from, path string, format Format) string {
	var selected []string
	for _, c := range columns {
		selected = append(selected, exportExpression(c, format)+" AS "+quoteName(c.Name))
	}
	return fmt.Sprintf("COPY (SELECT %s FROM %s) TO %s (%s)", strings.Join(selected, ", "), from, QuoteText(path), copyOptions[format])
}

func exportExpression(c table.Column, format Format) string {
	name := quoteName(c.Name)
	isList := strings.HasSuffix(c.Type, "]")
	switch {
	case format == Parquet:
		return name
	case format == CSV && isList:
		return "to_json(" + name + ")"
	case strings.HasPrefix(c.Type, "TIMESTAMP") && !isList:
		return "replace(" + name + "::TIMESTAMP::VARCHAR, ' ', 'T') || 'Z'"
	case format == CSV && (c.Type == "VARCHAR" || strings.HasPrefix(c.Type, "ENUM")):
		// A leading apostrophe makes a spreadsheet show the cell as text.
		return `regexp_replace(` + name + `::VARCHAR, '^(\s*[=+@-]|[\t\r])', '''\1')`
	}
	return name
}
