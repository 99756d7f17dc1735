package warehouse

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type label struct {
	ItemID string `db:"item_id"`
	Name   string `db:"name"`
}

var labelsByItem = &Scope{Table: "item_labels", Key: []string{"item_id"}}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func newWarehouse(t testing.TB) *Warehouse {
	return New(Options{Path: filepath.Join(t.TempDir(), "w.duckdb")})
}

// seeded returns a warehouse with one label.
func seeded(t *testing.T) *Warehouse {
	w := newWarehouse(t)
	write(t, w, "INSERT INTO item_labels VALUES ('1', 'bug')")
	return w
}

func write(t testing.TB, w *Warehouse, query string) {
	t.Helper()
	var b Batch
	b.Exec(query)
	apply(t, w, &b)
}

func apply(t testing.TB, w *Warehouse, b *Batch) {
	t.Helper()
	must(t, w.Write(t.Context(), func(l *Lease) error { return b.Apply(t.Context(), l) }))
}

func read[T any](t testing.TB, w *Warehouse, query string, args ...any) (rows []T) {
	t.Helper()
	must(t, w.Read(t.Context(), func(l *Lease) (err error) {
		rows, err = Select[T](t.Context(), l, query, args...)
		return err
	}))
	return rows
}

func wantLabels(t *testing.T, w *Warehouse, want string) {
	t.Helper()
	if got := strings.Join(read[string](t, w, "SELECT name FROM item_labels ORDER BY name"), " "); got != want {
		t.Errorf("labels are %q, want %q", got, want)
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// folderContents maps the path of every file under dir to its bytes.
func folderContents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = contents(t, path)
		}
		return err
	}))
	return files
}
