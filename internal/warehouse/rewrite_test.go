package warehouse

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestScrubLeavesNoTraceAndKeepsTheRest(t *testing.T) {
	w, ctx := seeded(t), t.Context()
	const secret = "zqxjkvwsecret"
	write(t, w, `INSERT INTO item_labels VALUES ('2', '`+secret+`');
		CREATE SCHEMA mine; CREATE TABLE mine.notes (n INT PRIMARY KEY); INSERT INTO mine.notes VALUES (1);
		CREATE VIEW bugs AS FROM item_labels WHERE name = 'bug'; COMMENT ON VIEW bugs IS 'Bugs'; COMMENT ON COLUMN bugs.name IS 'Who (personal)'`)
	must(t, os.Chmod(w.Path(), 0o640))
	// An earlier Scrub was killed.
	must(t, os.Mkdir(w.Path()+".hubtally-draft", 0o700))
	must(t, os.WriteFile(w.Path()+".hubtally-draft/draft.duckdb", []byte(secret), 0o600))
	describe := func() string {
		relations, err := w.Catalog(ctx)
		must(t, err)
		info, err := os.Stat(w.Path())
		must(t, err)
		lines := []string{info.Mode().String()}
		for _, r := range relations {
			lines = append(lines, r.Name, r.Comment)
			for _, c := range r.Columns {
				lines = append(lines, c.Name, c.Type, c.Comment)
			}
		}
		return strings.Join(lines, "\n")
	}
	before := describe()
	if !strings.Contains(contents(t, w.Path()), secret) {
		t.Fatal("the text is not visible to begin with")
	}
	must(t, w.Scrub(ctx, func(l *Lease) error {
		_, err := l.Exec(ctx, "DELETE FROM item_labels WHERE item_id = '2'")
		return err
	}))
	// Eight bytes is what DuckDB's statistics keep of a column's largest text.
	for file, text := range folderContents(t, filepath.Dir(w.Path())) {
		if strings.Contains(text, secret[:8]) {
			t.Errorf("%s still holds the text", file)
		}
	}
	wantLabels(t, w, "bug")
	if describe() != before || len(read[int](t, w, "FROM mine.notes")) != 1 {
		t.Error("tables, comments or permissions changed")
	}
}

// Compressed text cannot be searched for, but it cannot hide in a file that has no room for it.
func TestScrubDropsTextThatEarlierWritesDeleted(t *testing.T) {
	w := seeded(t)
	must(t, w.Scrub(t.Context(), nothing))
	bare := len(contents(t, w.Path()))
	write(t, w, "INSERT INTO item_labels SELECT 'x', sha256(range::VARCHAR) || md5(range::VARCHAR) FROM range(15000)")
	write(t, w, "DELETE FROM item_labels WHERE item_id = 'x'")
	before := len(contents(t, w.Path()))
	must(t, w.Scrub(t.Context(), nothing))
	if after := len(contents(t, w.Path())); before <= bare || after != bare {
		t.Errorf("the file went from %d to %d bytes, want %d", before, after, bare)
	}
}

func TestFailedScrubChangesNothing(t *testing.T) {
	w := seeded(t)
	before := folderContents(t, filepath.Dir(w.Path()))
	err := w.Scrub(t.Context(), func(l *Lease) error {
		_, err := l.Exec(t.Context(), "DELETE FROM item_labels")
		return errors.Join(err, io.EOF)
	})
	if !errors.Is(err, io.EOF) || !maps.Equal(folderContents(t, filepath.Dir(w.Path())), before) {
		t.Errorf("got %v, or the folder changed", err)
	}
}
