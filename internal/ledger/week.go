package ledger

import (
	"fmt"
	"time"
)

const weekLength = 7 * 24 * time.Hour

// Week is an ISO week in UTC, held as its first second.
type Week struct{ Start time.Time }

// WeekOf gives the week that a moment lies in.
func WeekOf(t time.Time) Week {
	// Go counts from 1 January of the year 1, which was a Monday.
	return Week{t.UTC().Truncate(weekLength)}
}

// End is the first second of the next week.
func (w Week) End() time.Time { return w.Start.Add(weekLength) }

func (w Week) String() string {
	year, number := w.Start.ISOWeek()
	return fmt.Sprintf("%04d-W%02d", year, number)
}

func (w Week) compare(other Week) int { return w.Start.Compare(other.Start) }

func (w Week) fileName() string { return w.String() + ".json" }

// weekOfFile reads a file's name. It is false for any but that of a week which exists.
func weekOfFile(name string) (Week, bool) {
	var year, number int
	if _, err := fmt.Sscanf(name, "%4d-W%2d.json", &year, &number); err != nil {
		return Week{}, false
	}
	// The first week is the one with 4 January in it.
	w := WeekOf(time.Date(year, time.January, 4+7*(number-1), 0, 0, 0, 0, time.UTC))
	return w, w.fileName() == name
}

// ring gives the running week and those before it, the oldest first.
func ring(now time.Time, length int) []Week {
	weeks := make([]Week, length)
	for i := range weeks {
		weeks[i] = WeekOf(now.UTC().AddDate(0, 0, 7*(i+1-length)))
	}
	return weeks
}
