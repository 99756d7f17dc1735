package metric

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
)

// CompareNames orders texts as people do: whatever their case, and with v9 before v10.
func CompareNames(a, b string) int {
	a, b = strings.ToLower(a), strings.ToLower(b)
	for a != "" && b != "" {
		x, y := leadingDigits(a), leadingDigits(b)
		if x == "" || y == "" {
			x, y = a[:1], b[:1]
		}
		// Of two numbers, the shorter is the smaller. Any other two parts are a byte each.
		order := cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y))
		if order != 0 {
			return order
		}
		a, b = a[len(x):], b[len(y):]
	}
	return strings.Compare(a, b)
}

func leadingDigits(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
}

// groupRanks gives each name of a group or subgroup its place, with the null group last. Names are slow to compare, and lines repeat them.
func groupRanks(lines iter.Seq[Line]) map[string]int {
	ranks := map[string]int{}
	for l := range lines {
		ranks[l.Group], ranks[l.Subgroup] = 0, 0
	}
	names := slices.SortedFunc(maps.Keys(ranks), func(a, b string) int { return cmp.Or(CompareNames(a, b), strings.Compare(a, b)) })
	for i, name := range names {
		ranks[name] = i
	}
	ranks[""] = len(names)
	return ranks
}
