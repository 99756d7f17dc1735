package warehouse

import (
	"reflect"
	"strings"
	"time"
	"unicode/utf8"
)

var timeType = reflect.TypeFor[time.Time]()

// field is a struct field with a `db:"column"` or `db:"column,null"` tag.
type field struct {
	column     string
	path       []int
	zeroIsNull bool
}

func fieldsOf(t reflect.Type) []field {
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		column, option, _ := strings.Cut(f.Tag.Get("db"), ",")
		if column != "" && column != "-" {
			fields = append(fields, field{column: column, path: f.Index, zeroIsNull: option == "null"})
		}
	}
	return fields
}

func (f field) valueIn(row reflect.Value) any {
	v := row.FieldByIndex(f.path)
	if f.zeroIsNull && v.IsZero() {
		return nil
	}
	return storable(v)
}

// storable turns a Go value into one that the driver takes.
func storable(v reflect.Value) any {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return StorableText(v.String())
	case kind == reflect.Bool:
		return v.Bool()
	case v.CanInt():
		return v.Int()
	case kind == reflect.Pointer && v.IsNil():
		return nil
	case kind == reflect.Pointer:
		return storable(v.Elem())
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.String:
		list := make([]string, v.Len())
		for i := range list {
			list[i] = StorableText(v.Index(i).String())
		}
		return list
	}
	return v.Interface()
}

// textBytes adds up the lengths of the strings in a value.
func textBytes(v reflect.Value) (total int) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return v.Len()
	case kind == reflect.Pointer:
		return textBytes(v.Elem())
	case kind == reflect.Slice:
		for i := range v.Len() {
			total += textBytes(v.Index(i))
		}
	case kind == reflect.Struct && v.Type() != timeType:
		for i := range v.NumField() {
			total += textBytes(v.Field(i))
		}
	}
	return total
}

// StorableText replaces invalid UTF-8, which DuckDB rejects, and NUL, at which
// its C interface would cut the text short.
func StorableText(s string) string {
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, "\uFFFD")
	}
	return strings.ReplaceAll(s, "\x00", "\uFFFD")
}
