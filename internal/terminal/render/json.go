package render

import (
	"bufio"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

func writeJSONSections(out *bufio.Writer, sections []Section) {
	out.WriteString("{\n")
	for i, section := range sections {
		if i > 0 {
			out.WriteString(",\n")
		}
		out.Write(appendJSONString(nil, section.Name))
		out.WriteString(": ")
		writeJSON(out, section.Table)
	}
	out.WriteString("\n}\n")
}

// writeJSON writes an array with one object to a line, its keys in column order.
func writeJSON(out *bufio.Writer, result *table.Table) {
	if len(result.Rows) == 0 {
		out.WriteString("[]")
		return
	}
	var keys [][]byte
	for i, name := range distinct(names(result)) {
		keys = append(keys, appendKey(nil, i, name))
	}
	var line []byte
	separator := "[\n  {"
	for _, row := range result.Rows {
		line = append(line[:0], separator...)
		for i, value := range row {
			line = appendJSON(append(line, keys[i]...), value)
		}
		line = append(line, '}')
		out.Write(line)
		separator = ",\n  {"
	}
	out.WriteString("\n]")
}

// distinct renames repeats, which a JSON reader would drop: id, id becomes id, id_1, as in DuckDB.
func distinct(names []string) []string {
	keys := slices.Clone(names)
	for i, name := range names {
		if !slices.Contains(names[:i], name) {
			continue
		}
		key := name
		for n := 1; slices.Contains(keys, key); n++ {
			key = name + "_" + strconv.Itoa(n)
		}
		keys[i] = key
	}
	return keys
}

func appendKey(b []byte, position int, key string) []byte {
	if position > 0 {
		b = append(b, ',')
	}
	return append(appendJSONString(b, key), ':')
}

func appendJSON(b []byte, value any) []byte {
	switch v := value.(type) {
	case nil:
		return append(b, "null"...)
	case bool:
		return strconv.AppendBool(b, v)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return append(b, "null"...)
		}
	case []any:
		b = append(b, '[')
		for i, element := range v {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendJSON(b, element)
		}
		return append(b, ']')
	case table.Object:
		b = append(b, '{')
		for i, field := range v {
			b = appendJSON(appendKey(b, i, field.Name), field.Value)
		}
		return append(b, '}')
	}
	if isNumber(value) {
		return append(b, text(value)...)
	}
	return appendJSONString(b, text(value))
}

// appendJSONString also escapes what JSON allows raw but a terminal obeys: C1 controls and bidi marks.
func appendJSONString(b []byte, s string) []byte {
	b = append(b, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r >= ' ' && r <= '~':
			b = append(b, byte(r))
		case r == '\n':
			b = append(b, `\n`...)
		case termtext.IsUnsafe(r):
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, '"')
}
