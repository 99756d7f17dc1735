package warehouse

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrations[n] takes a file from format n to format n+1.
var migrations = loadScripts(migrationFiles, "migrations")

func loadScripts(files embed.FS, folder string) []string {
	names, err := fs.Glob(files, folder+"/*.sql")
	if err != nil {
		panic(err)
	}
	scripts := make([]string, len(names))
	for i, name := range names {
		script, err := files.ReadFile(name)
		if err != nil {
			panic(err)
		}
		scripts[i] = string(script)
	}
	return scripts
}

func (db *database) isOutdated(version int) bool {
	return version < len(migrations) || db.modelsDigest != modelsDigest
}

// migrate brings the file from version to the present format, all or nothing.
func (db *database) migrate(ctx context.Context, version int) error {
	if !db.isOutdated(version) {
		return nil
	}
	err := db.transact(ctx, func(l *Lease) error {
		for n := version; n < len(migrations); n++ {
			if _, err := l.Exec(ctx, withComments(migrations[n])); err != nil {
				return fmt.Errorf("migrate to format %d: %w", n+1, err)
			}
		}
		if _, err := l.Exec(ctx, "UPDATE hubtally_file SET format_version = ?", len(migrations)); err != nil {
			return err
		}
		return l.makeModels(ctx)
	})
	if err != nil {
		return err
	}
	return db.checkpoint(ctx)
}

var (
	tableLine     = regexp.MustCompile(`(?i)^CREATE (?:OR REPLACE )?(TABLE|VIEW) (?:IF NOT EXISTS )?([\w."]+) *\($`)
	addColumnLine = regexp.MustCompile(`(?i)^ALTER TABLE ([\w."]+) ADD COLUMN ([\w"]+) `)
)

func withComments(script string) string { return script + comments(script) }

// comments gives a COMMENT ON statement for each comment that trails a
// CREATE TABLE or VIEW line, one of its column lines, or an ADD COLUMN line.
func comments(script string) string {
	var comments strings.Builder
	table := ""
	for line := range strings.Lines(script) {
		code, comment, _ := strings.Cut(line, "-- ")
		code, comment = strings.TrimSpace(code), strings.TrimSpace(comment)
		subject := ""
		if m := tableLine.FindStringSubmatch(code); m != nil {
			table, subject = m[2], m[1]+" "+m[2]
		} else if m := addColumnLine.FindStringSubmatch(code); m != nil {
			subject = "COLUMN " + m[1] + "." + m[2]
		} else if table != "" && code != "" && code[0] != ')' {
			subject = "COLUMN " + table + "." + strings.TrimSuffix(strings.Fields(code)[0], ",")
		}
		if subject != "" && comment != "" {
			fmt.Fprintf(&comments, "COMMENT ON %s IS %s;\n", subject, QuoteText(comment))
		}
		if strings.HasSuffix(code, ";") || code == ") AS" {
			table = ""
		}
	}
	return "\n;" + comments.String()
}
