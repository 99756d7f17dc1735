package schema

import (
	"slices"
	"strings"
	"sync"
)

// Columns lists the columns that hubtally gives each of its tables.
var Columns = sync.OnceValue(func() map[string][]string {
	columns := map[string][]string{}
	for _, script := range slices.Concat([]string{Identity}, Migrations, modelSources) {
		for _, d := range Declarations(script) {
			if d.Column != "" && d.Kind == "TABLE" {
				columns[d.Table] = append(columns[d.Table], d.Column)
			}
		}
	}
	return columns
})

// Declaration is a table, a view or a column that a script makes.
type Declaration struct {
	Kind  string // TABLE or VIEW
	Table string
	// Column is empty for the table or view itself.
	Column string
	// Comment is the one that trails its line.
	Comment string
}

// Declarations reads a script's CREATE TABLE and VIEW lines, their column lines, and its ADD COLUMN lines.
func Declarations(script string) (found []Declaration) {
	var kind, table string
	for line := range strings.Lines(script) {
		code, comment, _ := strings.Cut(line, "-- ")
		code, comment = strings.TrimSpace(code), strings.TrimSpace(comment)
		if m := tableLine.FindStringSubmatch(code); m != nil {
			kind, table = strings.ToUpper(m[1]), m[2]
			found = append(found, Declaration{kind, table, "", comment})
		} else if m := addColumnLine.FindStringSubmatch(code); m != nil {
			found = append(found, Declaration{"TABLE", m[1], strings.Trim(m[2], `"`), comment})
		} else if table != "" && code != "" && code[0] != ')' {
			found = append(found, Declaration{kind, table, strings.Trim(strings.Fields(code)[0], `",`), comment})
		}
		if strings.HasSuffix(code, ";") || code == ") AS" {
			table = ""
		}
	}
	return found
}
