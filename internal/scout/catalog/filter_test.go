package catalog

import "testing"

func TestBackwardsRangesAreRefused(t *testing.T) {
	for _, c := range []struct {
		field, text string
		isRefused   bool
	}{
		{"stars", "100..5", true}, {"stars", "5..100", false}, {"stars", "5..5", false}, {"stars", "100..*", false},
		{"created", "2026-03-01..2026-01-01", true}, {"created", "2026-03-01T12:00:00Z..2026-03-01", false},
		{"created", "2026-03-01T12:00:00Z..2026-03-01T13:00:00+02:00", true},
	} {
		if _, err := (Filter{Ranges: values{c.field: {c.text}}}).where(); (err != nil) != c.isRefused {
			t.Errorf("%s %s: %v", c.field, c.text, err)
		}
	}
}
