package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

const chooseAnother = "name another file with --db"

// checkSignature comes before DuckDB sees the file, as DuckDB would try it as CSV or SQLite.
func checkSignature(file string) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	const signature, offset = "DUCK", 8
	found := make([]byte, len(signature))
	if _, err := f.ReadAt(found, offset); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if string(found) != signature {
		return refuse(file, "it is not a DuckDB database; "+chooseAnother)
	}
	return nil
}

// IsDatabase reports whether file can be read, and is a DuckDB database.
func IsDatabase(file string) bool { return checkSignature(file) == nil }

// identify attaches file read-only and returns its format version.
func (db *database) identify(ctx context.Context, file string) (version int, err error) {
	if err := db.attach(ctx, file, catalogName, "READ_ONLY, "+rowGroups); err != nil {
		if ctx.Err() != nil || holderOf(err) != "" || forbidden.MatchString(err.Error()) || causeOf(file, err) != "" {
			return 0, err
		}
		return 0, refuse(file, fmt.Sprintf("it is damaged, or from a newer DuckDB; restore a copy, upgrade hubtally, or %s (%v)", chooseAnother, err))
	}
	err = db.pool.QueryRowContext(ctx, "SELECT format_version, coalesce(models_digest, '') FROM "+quoteTable("hubtally_file")).Scan(&version, &db.modelsDigest)
	switch {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case causeOf(file, err) != "":
		return 0, err
	case err != nil || version < 0:
		return 0, refuse(file, "it is another program's DuckDB database, not a hubtally warehouse; "+chooseAnother)
	case version > len(schema.Migrations):
		return 0, refuse(file, fmt.Sprintf("a newer hubtally wrote it (format %d; this one knows up to %d); upgrade hubtally, or %s", version, len(schema.Migrations), chooseAnother))
	}
	return version, nil
}

// CheckHost refuses a warehouse that was filled from another GitHub host. It
// changes nothing, not even an older format.
func (w *Warehouse) CheckHost(ctx context.Context, host string) error {
	check := func(l *Lease) error { return l.checkHost(ctx, w.path, host) }
	err := w.read(ctx, check)
	if errors.Is(err, errOutdated) {
		err = w.readApart(ctx, openAnyFormat, check)
	}
	if errors.Is(err, ErrMissing) {
		return nil
	}
	return err
}

func openAnyFormat(ctx context.Context, file string) (*database, error) {
	return openChecked(ctx, file, func(*database, int) error { return nil })
}

// Host returns the GitHub host that the data came from, or "" before the first sync.
func (l *Lease) Host(ctx context.Context) (string, error) {
	return First[string](ctx, l, "SELECT github_host FROM hubtally_file")
}

// BindHost records the GitHub host of a new warehouse, and refuses any other later.
func (l *Lease) BindHost(ctx context.Context, host string) error {
	if err := l.checkHost(ctx, "this warehouse", host); err != nil {
		return err
	}
	_, err := l.Exec(ctx, "UPDATE hubtally_file SET github_host = ? WHERE github_host IS NULL", strings.ToLower(host))
	return err
}

func (l *Lease) checkHost(ctx context.Context, file, host string) error {
	bound, err := l.Host(ctx)
	if err != nil || bound == "" || strings.EqualFold(bound, host) {
		return err
	}
	return refuse(file, fmt.Sprintf("it was filled from the GitHub host %s, not %s; a warehouse holds one host, so %s", bound, host, chooseAnother))
}

// Collector returns the warehouse's own id, and the share of the repositories that it holds.
func (l *Lease) Collector(ctx context.Context) (id string, shard config.Shard, err error) {
	type row struct {
		ID    string `db:"id"`
		Shard string `db:"shard"`
	}
	stored, err := First[row](ctx, l, "SELECT id, shard FROM collector")
	if err != nil || stored.ID == "" {
		return "", shard, err
	}
	shard, err = config.ParseShard(stored.Shard)
	return stored.ID, shard, err
}
