package publish_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hubtally/hubtally/internal/cli"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/warehouse"
)

var today = time.Date(2026, time.June, 10, 12, 0, 0, 0, time.UTC)

// servers gives the addresses in a variable, or skips the test.
func servers(t *testing.T, variable string) []string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Skipf("%s names no server: run .ci/clickhouse", variable)
	}
	return strings.Split(os.Getenv(variable), ",")
}

// store is a new database on a real engine.
type store struct {
	t        *testing.T
	nodes    []string
	database string
}

func newStore(t *testing.T, nodes ...string) store {
	s := store{t, nodes, "test_" + rand.Text()}
	t.Cleanup(func() {
		for _, node := range nodes {
			s.askAt(context.WithoutCancel(t.Context()), node, "DROP DATABASE IF EXISTS DB")
		}
	})
	return s
}

func nodes(t *testing.T) []string { return servers(t, "HUBTALLY_TEST_CLICKHOUSE") }

func onEachEngine(t *testing.T, test func(*testing.T, store)) {
	t.Run("node", func(t *testing.T) { test(t, newStore(t, nodes(t)[0])) })
	t.Run("cluster", func(t *testing.T) { test(t, newStore(t, nodes(t)...)) })
	t.Run("chdb", func(t *testing.T) { test(t, newStore(t, servers(t, "HUBTALLY_TEST_CHDB")...)) })
}

func (s store) url() string { return s.nodes[0] + "/" + s.database }

func (s store) publishing(flags ...string) []string {
	if len(s.nodes) > 1 {
		flags = append(flags, "--cluster", "pair", "--node", s.nodes[1])
	}
	return append([]string{"publish", s.url()}, flags...)
}

// ask runs a statement, in which DB stands for the database.
func (s store) ask(statement string) string {
	s.t.Helper()
	return s.askAt(s.t.Context(), s.nodes[0], statement)
}

func (s store) askAt(ctx context.Context, node, statement string) string {
	s.t.Helper()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, node, strings.NewReader(strings.ReplaceAll(statement, "DB", s.database)))
	if err != nil {
		s.t.Fatal(err)
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		s.t.Fatalf("%s: %v %s", statement, err, answer)
	}
	return strings.TrimSpace(string(answer))
}

func (s store) want(query, want string) {
	s.t.Helper()
	if got := s.ask(query); got != want {
		s.t.Errorf("%s: got %q, want %q", query, got, want)
	}
}

// collector is a folder with a warehouse and a config, in which commands run.
type collector struct {
	t       *testing.T
	hub     *fakehub.Hub
	dir     string
	environ []string
	// stoppedAt, if set, takes the place of the hub's running clock.
	stoppedAt time.Time
}

func serve(t *testing.T, w *world.World) *fakehub.Hub {
	w.Advance(time.Hour)
	hub := fakehub.Start(w, fakehub.Options{Limit: 1_000_000})
	t.Cleanup(hub.Close)
	return hub
}

// collect syncs acme into a new warehouse.
func collect(t *testing.T, hub *fakehub.Hub, config string, flags ...string) collector {
	t.Helper()
	c := collector{t: t, hub: hub, dir: t.TempDir(), environ: []string{"GH_TOKEN=test"}}
	c.configure(config)
	c.run(append([]string{"sync", "acme"}, flags...)...)
	return c
}

// in gives the same folder to a subtest.
func (c collector) in(t *testing.T) collector {
	c.t = t
	return c
}

func (c collector) path() string { return filepath.Join(c.dir, "hubtally.duckdb") }

func (c collector) configure(config string) {
	if err := os.WriteFile(filepath.Join(c.dir, "hubtally.yaml"), []byte(config), 0o600); err != nil {
		c.t.Fatal(err)
	}
}

func (c collector) now() time.Time {
	if c.stoppedAt.IsZero() {
		return c.hub.Now()
	}
	return c.stoppedAt
}

func (c collector) try(ctx context.Context, args ...string) (code int, output, messages string) {
	var stdout, stderr strings.Builder
	args = slices.Concat(args, []string{"--api-url", c.hub.URL, "--db", c.path(), "--config", filepath.Join(c.dir, "hubtally.yaml"), "--format", "json"})
	code = cli.Run(ctx, cli.Process{Args: args, Environ: c.environ, Out: &stdout, Err: &stderr, Now: c.now})
	return code, stdout.String(), stderr.String()
}

func (c collector) run(args ...string) string {
	c.t.Helper()
	code, output, messages := c.try(c.t.Context(), args...)
	if code != 0 {
		c.t.Fatalf("%q: exit code %d\n%s", args, code, messages)
	}
	return output
}

func (c collector) refuses(wantCode int, wantText string, args ...string) (messages string) {
	c.t.Helper()
	code, output, messages := c.try(c.t.Context(), args...)
	if code != wantCode || !strings.Contains(messages, wantText) || output != "" {
		c.t.Errorf("%q: got %d, %q and %q; want %d and %q", args, code, output, messages, wantCode, wantText)
	}
	return messages
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return value
}

type change struct {
	Table         string
	Sent, Deleted int
}

func (c collector) publish(to store, flags ...string) map[string]change {
	c.t.Helper()
	changes := map[string]change{}
	for _, one := range decode[[]change](c.t, c.run(to.publishing(flags...)...)) {
		changes[one.Table] = one
	}
	return changes
}

func (c collector) wantNothingSent(to store, flags ...string) {
	c.t.Helper()
	if changes := c.publish(to, flags...); len(changes) > 0 {
		c.t.Errorf("a publish with nothing new sent %v", changes)
	}
}

func (c collector) write(statement string) {
	c.t.Helper()
	err := warehouse.New(warehouse.Options{Path: c.path()}).Write(c.t.Context(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(c.t.Context(), statement)
		return err
	})
	if err != nil {
		c.t.Fatal(err)
	}
}

// wantReport compares a report of this file with that of the store, and tries each pair of figures within 1e-9.
func (c collector) wantReport(on store, args ...string) {
	c.t.Helper()
	c.stoppedAt = c.hub.Now() // or the age of what is open differs between the two
	args = append([]string{"report"}, args...)
	want := decode[[]map[string]json.RawMessage](c.t, c.run(args...))
	code, output, messages := c.try(c.t.Context(), append(args, "--warehouse", on.url())...)
	if code != 0 || len(want) == 0 {
		c.t.Errorf("%q: %d rows in the file, and exit code %d on ClickHouse\n%s", args, len(want), code, messages)
		return
	}
	cells := cmp.Transformer("cell", func(cell json.RawMessage) any { return decode[any](c.t, string(cell)) })
	if diff := cmp.Diff(want, decode[[]map[string]json.RawMessage](c.t, output), cells, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		c.t.Errorf("%q (-file +ClickHouse):\n%.1500s", args, diff)
	}
}

// wantCounts compares each published view with this file, but for those that tell of a collector's own runs.
func (c collector) wantCounts(on store, except ...string) {
	c.t.Helper()
	views := strings.Fields(on.ask("SELECT name FROM system.tables WHERE database = 'DB' AND engine = 'View' AND name NOT IN ('publishers', 'runs') FORMAT TabSeparated"))
	if len(views) < 30 {
		c.t.Fatalf("the views are only %q", views)
	}
	var counts []string
	for _, view := range slices.DeleteFunc(views, func(view string) bool { return slices.Contains(except, view) }) {
		counts = append(counts, "(SELECT count(*) FROM "+strings.Replace(view, "scout_", "scout.", 1)+") AS "+view)
	}
	for view, count := range decode[[]map[string]json.Number](c.t, c.run("sql", "SELECT "+strings.Join(counts, ", ")))[0] {
		on.want("SELECT count() FROM DB."+view, count.String())
	}
}
