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

// comments gives a COMMENT ON statement for each declaration that has a comment.
func comments(script string) string {
	var comments strings.Builder
	for _, d := range Declarations(script) {
		subject := d.Kind + " " + d.Table
		if d.Column != "" {
			subject = "COLUMN " + d.Table + `."` + d.Column + `"`
		}
		if d.Comment != "" {
			fmt.Fprintf(&comments, "COMMENT ON %s IS '%s';\n", subject, strings.ReplaceAll(d.Comment, "'", "''"))
		}
	}
	return "\n;" + comments.String()
}
