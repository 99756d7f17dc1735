// Package schema says what a warehouse holds: its migrations, its models, and the registry of its tables.
package schema

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

//go:embed migrations models digests *.sql
var files embed.FS

var (
	// Identity marks a file as hubtally's. Every version must be able to read it, so no migration may change it.
	Identity = read("identity.sql")[0]
	// Relations lists the columns of every table and view.
	Relations = read("relations.sql")[0]
	// Migrations[n] takes a file from format n to format n+1.
	Migrations   = read("migrations/*.sql")
	modelSources = append([]string{reviewCountsMacro}, read("models/*.sql")...)
	// RefreshDigests fills the digests again for the ids in the table changed_items.
	RefreshDigests = refreshDigests()
	// ModelsDigest identifies the models. They hold no data of their own, so they need no
	// migrations: a file with another digest gets them made again.
	ModelsDigest = fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(modelSources, "")+RefreshDigests)))
)

// read gives the embedded files that match, in the order of their names. Neither call can fail on those.
func read(pattern string) (scripts []string) {
	names, _ := fs.Glob(files, pattern)
	for _, name := range names {
		script, _ := files.ReadFile(name)
		scripts = append(scripts, strings.ReplaceAll(string(script), "\r", ""))
	}
	return scripts
}

// namedColumns finds a view's column list, which must move inside: DuckDB cannot comment on those names.
var namedColumns = regexp.MustCompile(`(?s)VIEW ([\w]+) \((.*?)\n\) AS(.*);`)

// ModelScripts gives the statements that make each model, in the order in which they must run.
func ModelScripts() (scripts []string) {
	for _, script := range modelSources {
		scripts = append(scripts, namedColumns.ReplaceAllString(script, "VIEW $1 AS FROM ($3\n) $1($2\n);")+comments(script))
	}
	return scripts
}

func refreshDigests() (script string) {
	for _, t := range Tables {
		if t.Kind == Digest {
			script += fmt.Sprintf("DELETE FROM %s WHERE %s IN (FROM changed_items); INSERT INTO %[1]s %[3]s", t.Name, t.Parent.Column, t.DigestQuery())
		}
	}
	return script
}

// DigestQuery gives a digest's rows for the ids in the table changed_items. The same facts must always give the same rows.
func (t Table) DigestQuery() string { return read("digests/" + t.Name + ".sql")[0] }
