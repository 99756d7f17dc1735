// Package params reads and edits the parameters of a URL.
package params

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hubtally/hubtally/internal/usage"
)

// List reads a parameter that may be repeated, or hold several values with commas between.
func List(query url.Values, name string) (values []string) {
	for _, value := range query[name] {
		for part := range strings.SplitSeq(value, ",") {
			if part := strings.TrimSpace(part); part != "" {
				values = append(values, part)
			}
		}
	}
	return values
}

// Values reads a repeatable parameter whose values may themselves hold commas.
func Values(query url.Values, name string) []string {
	return slices.DeleteFunc(slices.Clone(query[name]), func(value string) bool { return strings.TrimSpace(value) == "" })
}

// Flag reads true or false. A parameter with no value is true.
func Flag(query url.Values, name string) (bool, error) {
	if !query.Has(name) {
		return false, nil
	}
	isSet, err := strconv.ParseBool(cmp.Or(query.Get(name), "true"))
	if err != nil {
		return false, usage.Field{Name: name}.Errorf("%s is %.40q: use true or false", name, query.Get(name))
	}
	return isSet, nil
}

// Number reads a whole number from least to most, and gives usual if there is none.
func Number(query url.Values, name string, usual, least, most int) (int, error) {
	if query.Get(name) == "" {
		return usual, nil
	}
	n, err := strconv.Atoi(query.Get(name))
	if err != nil || n < least || n > most {
		return 0, usage.Field{Name: name}.Errorf("%s is %.40q: use a whole number from %d to %d", name, query.Get(name), least, most)
	}
	return n, nil
}

// Pick returns only the named parameters that have a value.
func Pick(query url.Values, names ...string) url.Values {
	picked := url.Values{}
	for _, name := range names {
		if values := Values(query, name); len(values) > 0 {
			picked[name] = values
		}
	}
	return picked
}

// With returns the query with the parameters, given as names and values in turn, set. An empty value removes one.
func With(query url.Values, pairs ...string) url.Values {
	changed := maps.Clone(query)
	if changed == nil {
		changed = url.Values{}
	}
	for pair := range slices.Chunk(pairs, 2) {
		changed.Set(pair[0], pair[1])
		if pair[1] == "" {
			changed.Del(pair[0])
		}
	}
	return changed
}
