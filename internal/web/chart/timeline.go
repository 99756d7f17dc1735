package chart

import (
	"fmt"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/table"
)

// Reading is a count at one moment. Readings come oldest first, at any distance from each other.
type Reading struct {
	At    time.Time
	Value float64
}

const (
	// timeMargin, in percent, keeps the first and last labels inside the chart.
	timeMargin = 4
	// timelineDots and trailPoints are about the most readings that each can show apart.
	timelineDots, trailPoints = 120, 40
	// A trail's height stands for at least leastRise of its highest value, and leastCount, so that a tiny gain looks tiny.
	leastRise, leastCount = 0.25, 10
)

// Timeline is a line of counts, each at its true place in time. Every dot leads to href.
func Timeline(name, href string, readings []Reading) Data {
	data := Data{Kind: Lines, Unit: table.Count, Series: []Series{{Name: name}}}
	for _, r := range thinned(readings, timelineDots) {
		data.times = append(data.times, r.At)
		data.Steps = append(data.Steps, Step{Name: r.At.Format("2 Jan 2006 15:04")})
		data.Series[0].Points = append(data.Series[0].Points, Point{Value: r.Value, HasValue: true, Href: href})
	}
	return data
}

// thinned keeps the first reading, and the last in each of so many equal parts of their span.
func thinned(readings []Reading, parts int) (kept []Reading) {
	if len(readings) <= parts {
		return readings
	}
	last := len(readings) - 1
	partOf := func(i int) int {
		return int(float64(parts) * shareOf(readings[0].At, readings[last].At, readings[i].At))
	}
	for i, r := range readings {
		if i == 0 || i == last || partOf(i) != partOf(i+1) {
			kept = append(kept, r)
		}
	}
	return kept
}

// shareOf says how far along a span a moment lies, from 0 to 1.
func shareOf(from, to, moment time.Time) float64 {
	if !to.After(from) {
		return 0.5
	}
	return float64(moment.Sub(from)) / float64(to.Sub(from))
}

func placeOf(times []time.Time, moment time.Time) float64 {
	return timeMargin + (100-2*timeMargin)*shareOf(times[0], times[len(times)-1], moment)
}

// nearestTo gives the stretch of the axis that is nearer to one step than to any other.
func nearestTo(times []time.Time, at int) (left, width float64) {
	own, right := placeOf(times, times[at]), 100.0
	if at > 0 {
		left = (placeOf(times, times[at-1]) + own) / 2
	}
	if at < len(times)-1 {
		right = (own + placeOf(times, times[at+1])) / 2
	}
	return left, right - left
}

// labelTimes labels moments a whole number of days apart, back from the last.
func (c *Chart) labelTimes(times []time.Time) {
	const day = 24 * time.Hour
	first, last := times[0], times[len(times)-1]
	days := int(last.Sub(first) / day)
	every, year := days/maxLabels+1, ""
	for n := days / every; n >= 0; n-- {
		moment := last.Add(-time.Duration(n*every) * day)
		label := Tick{At: round(placeOf(times, moment)), Text: moment.Format("2 Jan"), IsMinor: n%2 == 1}
		if !label.IsMinor && moment.Format("2006") != year {
			year = moment.Format("2006")
			label.Year = year
		}
		c.Labels = append(c.Labels, label)
	}
	c.Height += yearLine
}

// Trail gives the points of a small line with no axes, in a box of 100 by 100 whose width is the time from one moment to another.
func Trail(readings []Reading, from, to time.Time) string {
	if len(readings) < 2 {
		return ""
	}
	lowest, highest := readings[0].Value, readings[0].Value
	for _, r := range readings {
		lowest, highest = min(lowest, r.Value), max(highest, r.Value)
	}
	rise := max(highest-lowest, leastRise*highest, leastCount)
	var points []string
	for _, r := range thinned(readings, trailPoints) {
		points = append(points, fmt.Sprintf("%.1f,%.0f", 100*shareOf(from, to, r.At), 100-100*(r.Value-lowest)/rise))
	}
	return strings.Join(points, " ")
}
