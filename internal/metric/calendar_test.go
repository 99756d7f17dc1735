package metric

import (
	"testing"
	"time"
)

func TestRanges(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", "2025-04-01 2026-04-01"}, {"30d", "", "2026-03-03 2026-04-01"}, {"60d", "30d", "2026-02-01 2026-03-02"},
		{"2024-02", "2024-02", "2024-02-01 2024-02-29"}, {" 2026-03-05 ", "2026-03-05", "2026-03-05 2026-03-05"},
	} {
		r, err := parseRange(c[0], c[1], time.Date(2026, time.April, 1, 12, 0, 0, 0, time.UTC))
		if got := r.Start.Format(time.DateOnly) + " " + r.LastDay().Format(time.DateOnly); err != nil || got != c[2] {
			t.Errorf("%q: got %s, %v", c, got, err)
		}
	}
}
