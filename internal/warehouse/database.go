package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/hubtally/hubtally/internal/scratch"
)

// catalogName is what the file is attached as. Attaching it to an in-memory
// instance keeps its name out of both the driver's DSN and DuckDB's namespace.
const catalogName = "hubtally"

// A lease ends in a checkpoint, which is atomic, so a write-ahead log would
// only write everything twice. A checkpoint rewrites each table's last row
// group, so small groups keep its cost from growing with the file.
const writeOptions = "RECOVERY_MODE 'no_wal_writes', " + rowGroups

// The file does not record this size. A reader that is not told it scans up to 122,880 rows on one core.
const rowGroups = "ROW_GROUP_SIZE 16384"

// Format 1.5 takes less than half the CPU time of 1.2 to checkpoint text.
const createOptions = writeOptions + ", STORAGE_VERSION 'v1.5.0'"

// database is one DuckDB instance.
type database struct {
	pool  *sql.DB
	spill *scratch.Folder // nil if none could be made
	// modelsDigest is that of the models in the attached file.
	modelsDigest string
	// notices are what the user must be told about a migration.
	notices []string
	// readers is set if the instance is the read-only one that this process's readers share.
	readers *handle
	// lentCores are those that DuckDB's threads leave to a reader's further connections. The handle's lock guards it.
	lentCores int
}

func newDatabase(ctx context.Context) (*database, error) {
	// Without a temporary folder, queries still run as long as they fit in memory.
	db, spillDir := &database{}, ""
	if spill, err := scratch.New(os.TempDir()); err == nil {
		db.spill, spillDir = spill, spill.Path
	}
	settings := url.Values{
		"autoinstall_known_extensions": {"false"},
		"autoload_known_extensions":    {"false"},
		"temp_directory":               {spillDir},
		// Only checkpoint may change the file: DuckDB hides the errors of its own.
		"checkpoint_threshold": {"1TB"},
	}
	connector, err := duckdb.NewConnector("?"+settings.Encode(), nil)
	if err != nil {
		db.close()
		return nil, fmt.Errorf("start DuckDB: %w", err)
	}
	db.pool = sql.OpenDB(connector)
	// A reused connection would carry one lease's temporary tables into the next.
	db.pool.SetMaxIdleConns(0)
	if err := db.exec(ctx, "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'; PRAGMA disable_checkpoint_on_shutdown"); err != nil {
		db.close()
		return nil, err
	}
	return db, nil
}

// openChecked attaches file read-only, so that refusing it changes no byte,
// and hands its format version to prepare.
func openChecked(ctx context.Context, file string, prepare func(db *database, version int) error) (*database, error) {
	if err := checkSignature(file); err != nil {
		return nil, err
	}
	db, err := newDatabase(ctx)
	if err != nil {
		return nil, err
	}
	version, err := db.identify(ctx, file)
	if err == nil {
		err = prepare(db, version)
	}
	if err != nil {
		db.close()
		return nil, err
	}
	return db, nil
}

// openReadOnly gives a sealed instance, which can write files only in exportDir, if that is set.
func openReadOnly(ctx context.Context, file, exportDir string) (*database, error) {
	return openChecked(ctx, file, func(db *database, version int) error {
		if db.isOutdated(version) {
			return errOutdated
		}
		if exportDir != "" {
			if err := db.exec(ctx, "SET allowed_directories = ["+QuoteText(exportDir)+"]"); err != nil {
				return err
			}
		}
		return db.seal(ctx)
	})
}

func openWritable(ctx context.Context, file string) (*database, error) {
	return openChecked(ctx, file, func(db *database, version int) error {
		if _, err := os.Stat(logPath(file)); err == nil {
			// Another DuckDB client was killed. Fold its log in while logging is on.
			if err := db.reattach(ctx, file, "READ_WRITE"); err != nil {
				return err
			}
			if err := db.checkpoint(ctx); err != nil {
				return err
			}
		}
		if err := db.reattach(ctx, file, writeOptions); err != nil {
			return err
		}
		return db.migrate(ctx, version)
	})
}

// logPath is where DuckDB keeps a write-ahead log.
func logPath(file string) string { return file + ".wal" }

func (db *database) attach(ctx context.Context, file, name, options string) error {
	return db.exec(ctx, fmt.Sprintf("ATTACH %s AS %s (TYPE duckdb, %s)", QuoteText(file), name, options))
}

func (db *database) reattach(ctx context.Context, file, options string) error {
	wasBare := hasOnlyHeaders(file) // then all that it holds is in its log
	if err := db.exec(ctx, "DETACH "+catalogName); err != nil {
		return err
	}
	if err := db.attach(ctx, file, catalogName, options); err != nil {
		return err
	}
	// If the file went since it was checked, DuckDB has made one with nothing but its headers.
	if !wasBare && hasOnlyHeaders(file) {
		db.close()
		return errors.Join(replaced(file), os.Remove(file))
	}
	return nil
}

func hasOnlyHeaders(file string) bool {
	const headerBytes = 3 * 4096
	info, err := os.Stat(file)
	return err == nil && info.Size() == headerBytes
}

// seal cuts the instance off from other files and from changes to its settings other than its memory and threads.
func (db *database) seal(ctx context.Context) error {
	return db.exec(ctx, "SET enable_external_access = false; SET allowed_configs = ['memory_limit', 'threads']; SET lock_configuration = true")
}

// checkpoint puts committed work on disk. It is short, and not worth
// interrupting at the price of that work.
func (db *database) checkpoint(ctx context.Context) error {
	return db.exec(context.WithoutCancel(ctx), "CHECKPOINT "+catalogName)
}

// limitMemory is for a lease's last step. A checkpoint reads each table's last row group, and
// DuckDB would keep all of it in memory, which is a gigabyte where comments are long.
func (db *database) limitMemory(ctx context.Context) {
	// It fails if the changes neither fit nor can be spilled, and then they are saved without a limit.
	_ = db.exec(ctx, "SET memory_limit = '256MB'")
}

// spareCores is for a collector's commit, beside which fetching and readers go on. On all cores it takes a sixth more CPU time.
func (db *database) spareCores(ctx context.Context) error {
	return db.useThreads(ctx, runtime.GOMAXPROCS(0)/2)
}

func (db *database) useThreads(ctx context.Context, threads int) error {
	return db.exec(ctx, fmt.Sprintf("SET threads = %d", max(1, threads)))
}

func (db *database) exec(ctx context.Context, query string) error {
	_, err := db.pool.ExecContext(ctx, query)
	return queryError(ctx, err)
}

func (db *database) snapshot(ctx context.Context, fn func(*Lease) error) error {
	return db.lease(ctx, "BEGIN TRANSACTION READ ONLY", fn)
}

func (db *database) transact(ctx context.Context, fn func(*Lease) error) error {
	return db.lease(ctx, "BEGIN", func(l *Lease) error {
		l.written = writtenTables{}
		if err := fn(l); err != nil {
			return err
		}
		if err := l.renewStamps(ctx); err != nil {
			return err
		}
		// COMMIT rolls back in silence after a failed statement; any other statement reports it.
		_, err := l.Exec(ctx, "SELECT 1; COMMIT")
		return err
	})
}

// lease runs fn on a connection of its own. Closing that rolls back whatever is not committed.
func (db *database) lease(ctx context.Context, begin string, fn func(*Lease) error) (err error) {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() {
		if closeErr := conn.Close(); err == nil && !errors.Is(closeErr, sql.ErrConnDone) {
			err = closeErr
		}
	}()
	l := &Lease{conn: conn, db: db}
	if _, err := l.Exec(ctx, "USE "+catalogName+".main; "+begin); err != nil {
		return err
	}
	return fn(l)
}

// close may be called twice. Nothing is written here, so nothing can be lost.
func (db *database) close() {
	if db.pool != nil {
		_ = db.pool.Close()
	}
	if db.spill != nil {
		db.spill.Remove()
	}
}

// QuoteText makes an SQL string literal.
func QuoteText(s string) string { return "'" + strings.ReplaceAll(StorableText(s), "'", "''") + "'" }

func quoteName(s string) string { return `"` + strings.ReplaceAll(s, `"`, `""`) + `"` }

// quoteTable quotes "table" or "schema.table".
func quoteTable(name string) string {
	schema, table := splitTable(name)
	return quoteRelation(schema, table)
}

func quoteRelation(schema, table string) string {
	return catalogName + "." + quoteName(schema) + "." + quoteName(table)
}

func splitTable(name string) (schema, table string) {
	if schema, table, found := strings.Cut(name, "."); found {
		return schema, table
	}
	return "main", name
}
