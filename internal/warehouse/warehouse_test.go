package warehouse

import (
	"database/sql"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

func nothing(*Lease) error { return nil }

func TestMissingFile(t *testing.T) {
	w := newWarehouse(t)
	if err := w.Read(t.Context(), nothing); !errors.Is(err, ErrMissing) {
		t.Errorf("got %v, want ErrMissing", err)
	}
	must(t, w.CheckHost(t.Context(), "github.com"))
	if left, _ := os.ReadDir(filepath.Dir(w.Path())); len(left) > 0 {
		t.Errorf("reading created %v", left)
	}
}

func TestAwkwardPaths(t *testing.T) {
	names := []string{"main.duckdb", "memory.duckdb", "scout.duckdb", "new dir/it's #1 100%.csv"}
	if runtime.GOOS != "windows" {
		names = append(names, `a="b"/c*.duckdb`)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			w := New(Options{Path: filepath.Join(t.TempDir(), name)})
			write(t, w, "CREATE SCHEMA extra; CREATE TABLE extra.labels AS FROM item_labels")
			var b Batch
			Insert(&b, "extra.labels", label{"1", "bug"})
			b.Exec("INSERT INTO main.item_labels FROM extra.labels")
			apply(t, w, &b)
			wantLabels(t, w, "bug")
		})
	}
}

func TestUnusablePaths(t *testing.T) {
	dir := t.TempDir()
	for name, want := range map[string]string{"why?/w.duckdb": "question mark", ".": "is not a file"} {
		wantError(t, New(Options{Path: filepath.Join(dir, name)}).Write(t.Context(), nothing), want)
	}
	if left := folderContents(t, dir); len(left) > 0 {
		t.Errorf("a refusal created %v", left)
	}
}

func TestSymlinkSharesFileAndLocks(t *testing.T) {
	target := newWarehouse(t)
	link := newWarehouse(t)
	if err := os.Symlink(target.Path(), link.Path()); err != nil {
		t.Skip(err)
	}
	release, err := link.Claim("sync")
	must(t, err)
	defer release()
	write(t, link, "INSERT INTO item_labels VALUES ('1', 'bug')")
	wantLabels(t, target, "bug")
	if !target.Running("sync") {
		t.Error("a claim through the link does not show on its target")
	}
}

func TestRefusedFilesStayUntouched(t *testing.T) {
	foreign := func(script string) func(*Warehouse) {
		return func(w *Warehouse) {
			db, err := sql.Open("duckdb", w.Path())
			must(t, err)
			_, err = db.ExecContext(t.Context(), script)
			must(t, errors.Join(err, db.Close()))
		}
	}
	text := func(s string) func(*Warehouse) {
		return func(w *Warehouse) { must(t, os.WriteFile(w.Path(), []byte(s), 0o600)) }
	}
	for _, c := range []struct {
		reason string
		make   func(*Warehouse)
	}{
		{"newer hubtally", func(w *Warehouse) { write(t, w, "UPDATE hubtally_file SET format_version = 999") }},
		{"another program's", foreign("CREATE TABLE t AS SELECT 1")},
		{"another program's", foreign("PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE t AS SELECT 1")},
		{"not a DuckDB database", text("a,b\n1,2\n")},
		{"truncated", text("12345678DUCK and no more")},
		{"damaged", text("12345678DUCK" + strings.Repeat("x", 1<<16))},
	} {
		w := newWarehouse(t)
		c.make(w)
		dir := filepath.Dir(w.Path())
		before := folderContents(t, dir)
		wantError(t, w.Read(t.Context(), nothing), c.reason)
		wantError(t, w.CheckHost(t.Context(), "github.com"), c.reason)
		_, err := w.Export(t.Context(), t.TempDir(), ExportOptions{})
		wantError(t, err, c.reason)
		if !maps.Equal(folderContents(t, dir), before) {
			t.Errorf("%s: reading changed the folder", c.reason)
		}
		wantError(t, w.Write(t.Context(), nothing), c.reason)
		wantError(t, w.Scrub(t.Context(), nothing), c.reason)
		for path, was := range before { // a killed client's log is among them
			if contents(t, path) != was {
				t.Errorf("%s: %s changed", c.reason, path)
			}
		}
	}
}

func TestOneHost(t *testing.T) {
	w, ctx := seeded(t), t.Context()
	must(t, w.CheckHost(ctx, "ghe.example"))
	must(t, w.Write(ctx, func(l *Lease) error { return l.BindHost(ctx, "GitHub.com") }))
	before := contents(t, w.Path())
	must(t, w.CheckHost(ctx, "github.com"))
	wantError(t, w.CheckHost(ctx, "ghe.example"), "github.com, not ghe.example")
	wantError(t, w.Write(ctx, func(l *Lease) error { return l.BindHost(ctx, "ghe.example") }), "one host")
	if contents(t, w.Path()) != before {
		t.Error("the file changed")
	}
}

func TestReadMigratesAnOlderFormat(t *testing.T) {
	w, present := seeded(t), schema.Migrations
	defer func() { schema.Migrations = present }()
	schema.Migrations = append(slices.Clone(present), "CREATE TABLE notes ( -- A user's notes\r\n  -- aside\r\n  n INT -- Count\r\n);\nALTER TABLE notes ADD COLUMN m INT; -- More")
	before := contents(t, w.Path())
	must(t, w.CheckHost(t.Context(), "github.com"))
	if contents(t, w.Path()) != before {
		t.Error("CheckHost migrated the file")
	}
	relations, err := w.Catalog(t.Context())
	must(t, err)
	notes := relations[slices.IndexFunc(relations, func(r Relation) bool { return r.Name == "notes" })]
	if notes.Comment != "A user's notes" || !slices.Equal(notes.Columns, []table.Column{{Name: "n", Type: "INTEGER", Comment: "Count"}, {Name: "m", Type: "INTEGER", Comment: "More"}}) {
		t.Errorf("got %+v", notes)
	}
	wantLabels(t, w, "bug")
}

func TestFailedWriteLeavesNothing(t *testing.T) {
	w, ctx := seeded(t), t.Context()
	for _, swallow := range []bool{false, true} {
		err := w.Write(ctx, func(l *Lease) error {
			_, err := l.Exec(ctx, "DELETE FROM item_labels; INSERT INTO item_labels VALUES (NULL, NULL)")
			if swallow {
				return nil
			}
			return err
		})
		if err == nil {
			t.Errorf("swallow=%v: Write reported success", swallow)
		}
		wantLabels(t, w, "bug")
	}
}

func TestReaderBesideTheWriter(t *testing.T) {
	w, ctx := seeded(t), t.Context()
	must(t, w.Write(ctx, func(l *Lease) error {
		_, err := l.Exec(ctx, "UPDATE item_labels SET name = 'new'")
		must(t, w.Read(ctx, func(r *Lease) error {
			_, err := r.Exec(ctx, "CREATE TEMP TABLE item_labels AS SELECT 'private' AS name")
			return err
		}))
		wantLabels(t, w, "bug")
		for query, refusal := range map[string]string{"DELETE FROM events": "read-only", "SET enable_external_access = true": "locked", "FROM glob('*')": "disabled"} {
			wantError(t, w.Read(ctx, func(r *Lease) error {
				_, err := r.Exec(ctx, query)
				return err
			}), refusal)
		}
		return err
	}))
	wantLabels(t, w, "new")
}
