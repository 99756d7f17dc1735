package metric

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func nowIn(t *testing.T, name string) time.Time {
	t.Helper()
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return time.Date(2026, time.March, 2, 12, 0, 0, 0, zone)
}

func TestDaysWhereClocksChangeAtMidnight(t *testing.T) {
	for _, c := range []struct {
		zone, from, to, lastDay string
		starts                  []string
	}{
		{"Pacific/Apia", "2011-12-29", "2011-12-31", "2011-12-31", []string{"2011-12-29T00:00:00-10:00", "2011-12-31T00:00:00+14:00"}},
		{"Pacific/Apia", "2011-12-29", "2011-12-30", "2011-12-29", []string{"2011-12-29T00:00:00-10:00"}},
		{"Asia/Amman", "2021-10-29", "2021-10-30", "2021-10-30", []string{"2021-10-29T00:00:00+03:00", "2021-10-30T00:00:00+02:00"}},
		{"America/Santiago", "2025-09-07", "2025-09-07", "2025-09-07", []string{"2025-09-07T01:00:00-03:00"}},
		{"America/Santiago", "2025-04-06", "2025-04-06", "2025-04-06", []string{"2025-04-06T00:00:00-04:00"}},
		{"Europe/Paris", "2040-12-31", "2041-01-01", "2041-01-01", []string{"2040-12-31T00:00:00+01:00", "2041-01-01T00:00:00+01:00"}},
	} {
		r, err := parseRange(c.from, c.to, nowIn(t, c.zone))
		if err != nil {
			t.Fatal(err)
		}
		periods, _ := r.Periods("day")
		var starts []string
		for _, period := range periods {
			starts = append(starts, period.Start.Format(time.RFC3339))
		}
		if !slices.Equal(starts, c.starts) || r.LastDay().Format(time.DateOnly) != c.lastDay {
			t.Errorf("%s from %s: days start at %v, and the last is %v", c.zone, c.from, starts, r.LastDay())
		}
	}
}

func TestADayThatWasSkipped(t *testing.T) {
	now := nowIn(t, "Pacific/Apia")
	if _, err := parseRange("2011-12-30", "2011-12-30", now); err == nil || !strings.Contains(err.Error(), "skipped") {
		t.Errorf("got %v", err)
	}
	after, _ := parseRange("2011-12-31", "2011-12-31", now)
	if before := after.daysBefore(); before.Start.Format(time.DateOnly) != "2011-12-29" || before.End.Sub(before.Start) != day {
		t.Errorf("the day before is %v", before)
	}
}
