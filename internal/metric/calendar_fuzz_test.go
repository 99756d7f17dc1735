package metric

import (
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/usage"
)

func FuzzParseRange(f *testing.F) {
	// Two of these skip midnight in spring, and one skipped 30 December 2011.
	var zones []*time.Location
	for _, name := range []string{"UTC", "America/Santiago", "Asia/Beirut", "Pacific/Apia"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			f.Fatal(err)
		}
		zones = append(zones, zone)
	}
	for _, text := range []string{"", "2026", "2026-02", "2026-Q3", "today", "2025-09-07", "2025-03-30", "2011-12-30", " 90D ", "0d", "99999w", "1970", "2099-12-31", "2026-02-30", "\x1b[2J"} {
		f.Add(text, "")
		f.Add("", text)
		f.Add(text, text)
	}
	f.Fuzz(func(t *testing.T, from, to string) {
		for _, zone := range zones {
			now := time.Date(2026, time.March, 2, 12, 0, 0, 0, zone)
			r, err := parseRange(from, to, now)
			if err != nil {
				if !usage.Is(err) || len(err.Error()) > 600 {
					t.Fatalf("%s: not a short usage error: %v", zone, err)
				}
				continue
			}
			if !r.Start.Before(r.End) {
				t.Fatalf("%s: %v is empty", zone, r)
			}
			for _, edge := range []time.Time{r.Start, r.End} {
				if edge.Add(-time.Second).Day() == edge.Day() {
					t.Fatalf("%s: %v does not start a day", zone, edge)
				}
			}
			if padded, err := parseRange(pad(from), pad(to), now); err != nil || padded != r {
				t.Fatalf("%s: %v, but with spaces %v, %v", zone, r, padded, err)
			}
		}
	})
}

// pad leaves an option that was not given as it is.
func pad(text string) string {
	if text == "" {
		return text
	}
	return " " + text + "\r"
}
