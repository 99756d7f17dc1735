package render

import (
	"bufio"
	"strings"
	"unicode"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

func writeMarkdown(out *bufio.Writer, result *table.Table) {
	for _, name := range names(result) {
		out.WriteString("| " + EscapeMarkdown(name) + " ")
	}
	out.WriteString("|\n")
	for i := range result.Columns {
		if isNumberColumn(result, i) {
			out.WriteString("| ---: ")
		} else {
			out.WriteString("| --- ")
		}
	}
	out.WriteString("|\n")
	for _, row := range result.Rows {
		for _, value := range row {
			out.WriteString("| " + EscapeMarkdown(text(value)) + " ")
		}
		out.WriteString("|\n")
	}
}

// EscapeMarkdown keeps text on one line and free of inline markup.
func EscapeMarkdown(cell string) string {
	runes := []rune(termtext.Line(cell))
	isWordAt := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var escaped strings.Builder
	for i, r := range runes {
		// An underscore inside a word is not markup, and column names are full of them.
		if strings.ContainsRune("\\`*[]<>|~&$", r) || r == '_' && (!isWordAt(i-1) || !isWordAt(i+1)) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
