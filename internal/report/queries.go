package report

import (
	"embed"
	"strings"
)

//go:embed queries
var queryFiles embed.FS

// sqlOf gives an embedded query, with each $name replaced by the SQL that follows it. What is put in is not searched for more names.
func sqlOf(name string, namesAndSQL ...string) string {
	text, _ := queryFiles.ReadFile("queries/" + name + ".sql") // the names are fixed, and tests run each
	return strings.NewReplacer(namesAndSQL...).Replace(string(text))
}
