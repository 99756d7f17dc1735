package catalog

import (
	"testing"

	"github.com/hubtally/hubtally/internal/usage"
)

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

func TestShorthandsMeanWhatTheySay(t *testing.T) {
	for text, want := range map[string]string{">1k": "[1000]", "1.5K..2m": "[1500 2e+06]", "1,500": "[1500]"} {
		c, err := Filter{Ranges: values{"stars": {text}}}.where()
		must(t, err)
		same(t, c.args, want)
	}
	_, err := Filter{Ranges: values{"pushed": {"<Today"}}}.where()
	must(t, err)
	for text, want := range map[string]string{"500+": ">=500", "100-1k": "100..1k", "2k..900": "900..2k", "1,5": ""} {
		if _, err := (Filter{Ranges: values{"stars": {text}}}).where(); usage.FieldOf(err) != (usage.Field{Name: "stars", Typed: text, Suggestion: want}) {
			t.Errorf("%s gives %+v", text, usage.FieldOf(err))
		}
	}
}
