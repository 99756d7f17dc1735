package warehouse

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const tablesIntroduction = `# Tables

Ids are GitHub's node ids, enums keep GitHub's spelling, and times are UTC. An ` + "`item_id`" + ` names an issue or a pull request.
What GitHub has deleted is not here. This page is generated from the comments in the database, which ` + "`hubtally sql`" + ` shows too.
`

func TestTablesPageIsCurrent(t *testing.T) {
	w := New(Options{Path: filepath.Join(t.TempDir(), "new.duckdb")})
	if err := w.Write(t.Context(), func(*Lease) error { return nil }); err != nil {
		t.Fatal(err)
	}
	relations, err := w.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	page.WriteString(tablesIntroduction)
	for _, r := range relations {
		fmt.Fprintf(&page, "\n## %s\n\n%s (%s).\n\n| Column | Type | Meaning |\n|---|---|---|\n", r.Name, r.Comment, r.Kind)
		for _, c := range r.Columns {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", c.Name, strings.ToLower(c.Type), c.Comment)
		}
	}
	const path = "../../docs/tables.md"
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, _ := os.ReadFile(path); strings.ReplaceAll(string(written), "\r\n", "\n") != page.String() {
		t.Error("docs/tables.md is out of date: run this test with UPDATE_SCRIPTS=1")
	}
}
