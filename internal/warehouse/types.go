package warehouse

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// readableType gives the type to which a value must be cast for the driver to read it whole. The driver
// rounds the numbers in JSON, so that comes as text, and it refuses a struct whose fields have no names.
func readableType(sqlType string) (readable string, needsCast bool) {
	if strings.HasSuffix(sqlType, "]") {
		at := strings.LastIndexByte(sqlType, '[')
		element, needsCast := readableType(sqlType[:at])
		return element + sqlType[at:], needsCast
	}
	var parts []string
	for _, m := range structMembers(sqlType) {
		inner, isCast := readableType(m.sqlType)
		parts, needsCast = append(parts, quoteName(m.name)+" "+inner), needsCast || isCast || m.isUnnamed
	}
	for _, argument := range typeArguments(sqlType, "MAP") {
		inner, isCast := readableType(argument)
		parts, needsCast = append(parts, inner), needsCast || isCast
	}
	kind, _, _ := strings.Cut(sqlType, "(")
	switch {
	case parts != nil:
		return kind + "(" + strings.Join(parts, ", ") + ")", needsCast
	case kind == "JSON", kind == "ENUM": // the driver names no enum's values, so there is none to cast to
		return "VARCHAR", kind == "JSON"
	}
	return sqlType, false
}

var textType = regexp.MustCompile(`"[^"]*"|VARCHAR`)

// withJSONOf corrects the driver's name for a type by DuckDB's own, which has the same text types in the same order.
func withJSONOf(declared, driverName string) string {
	words, _ := tokens(declared)
	words = slices.DeleteFunc(words, func(word string) bool { return word != "VARCHAR" && word != "JSON" })
	return textType.ReplaceAllStringFunc(driverName, func(match string) string {
		if match == "VARCHAR" && len(words) > 0 {
			match, words = words[0], words[1:]
		}
		return match
	})
}

// member is one field of a struct type. One with no name goes by its position.
type member struct {
	name, sqlType string
	isUnnamed     bool
}

func structMembers(sqlType string) (members []member) {
	for i, text := range typeArguments(sqlType, "STRUCT") {
		end := strings.LastIndexByte(text[:indexOutside(text, ' ')], '"')
		m := member{name: strings.ReplaceAll(text[1:max(1, end)], `""`, `"`), sqlType: strings.TrimSpace(text[end+1:])}
		if m.name == "" {
			m.name, m.isUnnamed = strconv.Itoa(i+1), true
		}
		members = append(members, m)
	}
	return members
}

// typeArguments returns the a and b of "KIND(a, b)".
func typeArguments(sqlType, kind string) []string {
	rest, found := strings.CutPrefix(sqlType, kind+"(")
	var parts []string
	for found && rest != "" {
		end := min(indexOutside(rest, ','), len(rest)-1)
		parts = append(parts, strings.TrimSpace(rest[:end]))
		rest = rest[end+1:]
	}
	return parts
}

// indexOutside finds c outside quotes and parentheses, or returns len(s).
func indexOutside(s string, c byte) int {
	depth, quoted := 0, false
	for i := range len(s) {
		switch {
		case s[i] == '"':
			quoted = !quoted
		case quoted:
		case s[i] == c && depth == 0:
			return i
		case s[i] == '(':
			depth++
		case s[i] == ')':
			depth--
		}
	}
	return len(s)
}
