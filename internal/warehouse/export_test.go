package warehouse

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestExportFormats(t *testing.T) {
	w := newWarehouse(t)
	write(t, w, `CREATE TABLE "a/b" (title TEXT, n INT, t TIMESTAMP, tags TEXT[]);
		INSERT INTO "a/b" VALUES ('=1+1', -1, '2026-01-02 03:04:05', ['x']);
		CREATE VIEW mine AS FROM comments;
		CREATE TABLE dropped (n INT); CREATE VIEW broken AS FROM dropped; DROP TABLE dropped`)
	for format, want := range map[Format]string{
		CSV:     "title,n,t,tags\n'=1+1,-1,2026-01-02T03:04:05Z,\"[\"\"x\"\"]\"\n",
		JSONL:   `{"title":"=1+1","n":-1,"t":"2026-01-02T03:04:05Z","tags":["x"]}` + "\n",
		Parquet: "PAR1",
	} {
		dir := filepath.Join(t.TempDir(), "it's out")
		files, err := w.Export(t.Context(), dir, ExportOptions{Format: format})
		must(t, err)
		if got := contents(t, files[0].Path); !strings.HasPrefix(got, want) || files[0].Rows != 1 {
			t.Errorf("%s: got %q in %+v, want %q", format, got, files[0], want)
		}
		if len(folderContents(t, dir)) != len(files) || !slices.ContainsFunc(files, func(f ExportedFile) bool { return f.Table == "mine" }) {
			t.Errorf("%s: the files, or the view, do not match the report %v", format, files)
		}
	}
}

func TestExportNoPersonal(t *testing.T) {
	var notices []string
	w := New(Options{Path: newWarehouse(t).Path(), Notify: func(m string) { notices = append(notices, m) }})
	write(t, w, `INSERT INTO comments (id, item_id, body) VALUES ('kept', '1', 'hush');
		INSERT INTO commits (repository_id, oid, author_name, author_email) VALUES ('1', 'kept', 'hush', 'hush@example.com');
		CREATE VIEW mine AS SELECT id, body AS words FROM comments; COMMENT ON COLUMN mine.id IS 'Its id'`)
	dir := t.TempDir()
	_, err := w.Export(t.Context(), dir, ExportOptions{Format: CSV, NoPersonal: true})
	must(t, err)
	var kept []string
	for path, text := range folderContents(t, dir) {
		if name := filepath.Base(path); name == "hubtally_columns.csv" || name == "hubtally_stamps.csv" { // their rows are the names of columns and tables
			continue
		}
		// The headers show that a new table's bodies and addresses are marked too.
		for _, personal := range []string{"hush", "body", "email"} {
			if strings.Contains(text, personal) {
				t.Errorf("%s holds %q", path, personal)
			}
		}
		if strings.Contains(text, "kept") {
			kept = append(kept, filepath.Base(path))
		}
	}
	slices.Sort(kept)
	if !slices.Equal(kept, []string{"comments.csv", "commits.csv", "credited_commits.csv", "mine.csv"}) {
		t.Errorf("the other columns are in %v", kept)
	}
	// A second notice would mean that one of hubtally's own columns has no comment.
	if len(notices) != 1 || !strings.Contains(notices[0], `words of "mine"`) {
		t.Errorf("got the notices %q", notices)
	}
}
