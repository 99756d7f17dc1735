package schema

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	tableLine     = regexp.MustCompile(`(?i)^CREATE (?:OR REPLACE )?(TABLE|VIEW) (?:IF NOT EXISTS )?([\w."]+) *\($`)
	addColumnLine = regexp.MustCompile(`(?i)^ALTER TABLE ([\w."]+) ADD COLUMN ([\w"]+) `)
)

// WithComments adds the statements that store a script's descriptions in the database.
func WithComments(script string) string { return script + comments(script) }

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
			fmt.Fprintf(&comments, "COMMENT ON %s IS '%s';\n", subject, strings.ReplaceAll(comment, "'", "''"))
		}
		if strings.HasSuffix(code, ";") || code == ") AS" {
			table = ""
		}
	}
	return "\n;" + comments.String()
}
