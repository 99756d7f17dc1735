package config

import (
	"regexp"
	"testing"
)

func TestPathPattern(t *testing.T) {
	for _, c := range []struct{ path, holds, lacks string }{
		{"db", "db/a.sql", "dbx/a.sql"},
		{"./db/", "db/old/a.sql", "src/db/a.sql"},
		{"go.mod", "go.mod", "go_mod"},
		{"*.sql", "db/old/a.sql", "db/a.sqlx"},
		{"db/*.sql", "db/a.sql", "db/old/a.sql"},
		{"**/db", "db/a.sql", "src/mydb/a.sql"},
		{"app/[id]", "app/[id]/page.tsx", "app/i/page.tsx"},
	} {
		if pattern := regexp.MustCompile(PathPattern(c.path)); !pattern.MatchString(c.holds) || pattern.MatchString(c.lacks) {
			t.Errorf("%s must hold %s and not %s", c.path, c.holds, c.lacks)
		}
	}
}
