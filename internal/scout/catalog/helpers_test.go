package catalog

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
)

var (
	now          = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	usualWeights = config.Weights{Velocity: 35, Recency: 20, Activity: 20, Momentum: 15, Readme: 10}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// filled runs a script in which ago(n) is n days before now.
func filled(t *testing.T, script string) *warehouse.Warehouse {
	t.Helper()
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "w.duckdb")})
	must(t, w.Write(t.Context(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(t.Context(), "CREATE TEMP MACRO ago(n) AS TIMESTAMP '2026-06-01' - to_hours((n * 24)::BIGINT);"+script)
		return err
	}))
	return w
}

func same(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}

func holds(t *testing.T, w *warehouse.Warehouse, query, want string) {
	t.Helper()
	table, err := w.UserQuery(t.Context(), query)
	must(t, err)
	same(t, table.Rows, want)
}
