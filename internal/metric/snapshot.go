package metric

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse"
)

type Engine interface {
	Table(ctx context.Context, query string, args ...any) (*table.Table, error)
}

// Snapshot is the data that queries read, with the names that their filters are resolved against.
// It is for one goroutine.
type Snapshot struct {
	SQL     *Dialect
	ctx     context.Context
	engine  Engine
	project config.Project
	log     *slog.Logger

	repositories []Repository
	logins       map[string][]string // account ids by login in lower case, read on first use
	allTeams     []*team             // read on first use
	hasRows      map[string]bool     // by table, read on first use
	copies       int                 // temporary tables made so far
}

// Read calls fn with a snapshot of the warehouse, whose models follow the options' Project and AsOf.
func Read(ctx context.Context, w *warehouse.Warehouse, options Options, fn func(*Snapshot) error) error {
	return w.Under(warehouse.Settings{Project: options.Project, AsOf: options.AsOf, ListsBotsOnce: true}).Read(ctx, func(lease *warehouse.Lease) error {
		s, err := newSnapshot(ctx, lease, duckDB, options)
		if err != nil {
			return err
		}
		return fn(s)
	})
}

func newSnapshot(ctx context.Context, engine Engine, sql *Dialect, options Options) (*Snapshot, error) {
	s := &Snapshot{SQL: sql, ctx: ctx, engine: engine, project: options.Project, log: options.Log, hasRows: map[string]bool{}}
	return s, s.loadRepositories()
}

// Engine gives what the snapshot's queries run on.
func (s *Snapshot) Engine() Engine { return s.engine }

func (s *Snapshot) execute(sql string) (*table.Table, error) {
	started := time.Now()
	result, err := s.engine.Table(s.ctx, sql)
	if s.log != nil {
		s.log.Debug("report query", "took", time.Since(started), "sql", sql)
	}
	return result, err
}

func (s *Snapshot) Select(sql string) ([][]any, error) {
	result, err := s.execute(sql)
	if err != nil {
		return nil, err
	}
	return result.Rows, nil
}

// Copy stores a costly query's rows in a temporary table, and gives its name. Only DuckDB can.
func (s *Snapshot) Copy(sql string) (name string, err error) {
	s.copies++
	name = fmt.Sprint("report_copy_", s.copies)
	_, err = s.execute("CREATE TEMP TABLE " + name + " AS " + sql)
	return name, err
}

// Text reads a cell as text. Null is the empty text.
func Text(cell any) string {
	value, _ := cell.(string)
	return value
}

// Number reads a cell as a number. It is false for null.
func Number(cell any) (float64, bool) {
	switch value := cell.(type) {
	case int64:
		return float64(value), true
	case float64:
		return value, true
	}
	return 0, false
}

// IsTrue reads a boolean, which ClickHouse gives as a number.
func IsTrue(cell any) bool { return cell == true || cell == int64(1) }
