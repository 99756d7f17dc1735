package chart

import (
	"testing"
	"time"
)

func readingOn(day int, value float64) Reading {
	return Reading{time.Date(2026, time.January, 1+day, 0, 0, 0, 0, time.UTC), value}
}

func TestTimelineOfManyReadingsKeepsItsEndsAndItsPeak(t *testing.T) {
	var readings []Reading
	for day := range 1000 {
		readings = append(readings, readingOn(day, 10))
	}
	readings[999].Value = 5000
	c := Lay(Timeline("stars", "", readings))
	marks := c.Traces[0].Marks
	if len(marks) > timelineDots+2 || marks[0].Text != "1 Jan 2026 00:00: 10" || marks[len(marks)-1].X != 100-timeMargin || c.Peaks != nil {
		t.Errorf("%d dots from %+v to %+v, with %v past the axis", len(marks), marks[0], marks[len(marks)-1], c.Peaks)
	}
}

func TestTrail(t *testing.T) {
	for want, readings := range map[string][]Reading{
		"":                        {readingOn(0, 5)},
		"0.0,100 10.0,50 100.0,0": {readingOn(0, 100), readingOn(1, 200), readingOn(10, 300)},
		"50.0,100 100.0,100":      {readingOn(5, 9000), readingOn(10, 9001)},
	} {
		if got := Trail(readings, readingOn(0, 0).At, readingOn(10, 0).At); got != want {
			t.Errorf("%v gave %q, want %q", readings, got, want)
		}
	}
}
