package metric

import (
	"cmp"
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
