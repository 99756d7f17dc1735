package fakehub

import (
	"fmt"
	"reflect"
	"strconv"
	"time"
)

// arguments are a field's argument values. A null reads as absent.
type arguments map[string]any

func (a arguments) has(name string) bool { return a[name] != nil }
func (a arguments) paged() bool          { return a.has("first") || a.has("last") }
func (a arguments) flag(name string) bool {
	on, _ := a[name].(bool)
	return on
}

func (a arguments) text(name string) string {
	s, _ := a[name].(string)
	return s
}

func (a arguments) number(name string) int {
	if !a.has(name) {
		return 0
	}
	n, _ := strconv.Atoi(fmt.Sprint(a[name])) // validation has made sure of an Int
	return n
}

func (a arguments) input(name string) arguments {
	fields, _ := a[name].(map[string]any)
	return fields
}

// list reads a list of strings or enum values. A lone value is a list of one.
func (a arguments) list(name string) []string {
	if !a.has(name) {
		return nil
	}
	v := reflect.ValueOf(a[name])
	if v.Kind() != reflect.Slice {
		return []string{fmt.Sprint(a[name])}
	}
	values := make([]string, v.Len())
	for i := range values {
		values[i] = fmt.Sprint(v.Index(i).Interface())
	}
	return values
}

// moment reads a timestamp, which is zero when absent.
func (a arguments) moment(name string) (time.Time, *apiError) {
	if !a.has(name) {
		return time.Time{}, nil
	}
	t, err := time.Parse(time.RFC3339, a.text(name))
	if err != nil {
		return t, failure("", "Argument '%s' has an invalid value (%q). Expected an ISO-8601 time.", name, a.text(name))
	}
	return t, nil
}
