package chart

import (
	"cmp"
	"slices"

	"github.com/hubtally/hubtally/internal/table"
)

const (
	// widestBar, in percent, keeps a lone bar from filling the chart.
	widestBar = 12
	// With more than touchingSteps, bars touch, since gaps would look like stripes.
	touchingSteps = 80
	// sliver is the height of a bar at or near 0.
	sliver = 2
	// Dots nearer than dotSize pixels would hide each other, and stand up to dotShift percent apart.
	dotSize, dotShift = 7, 1.6
	// dotReach is how far above and below a dot a click still counts, in pixels.
	dotReach = 16
)

// placed is a mark while its step is laid out.
type placed struct {
	Mark
	series int
	value  float64
}

// placeStep adds the marks of one step. Their targets stay within its column, so that a click never reaches a neighbour.
func (c *Chart) placeStep(data Data, at int, axis scale) {
	step, slot := data.Steps[at], 100/float64(len(data.Steps))
	column := Box{X: slot * float64(at), Y: c.Base - axis.pixels, Width: slot, Height: axis.pixels + sliver}
	if data.times != nil {
		column.X, column.Width = nearestTo(data.times, at)
	}
	var marks []placed
	for n, series := range data.Series {
		if point := series.Points[at]; point.HasValue {
			mark := Mark{Step: at, Href: point.Href, IsIncomplete: step.IsIncomplete, Text: describe(data, series, step, point)}
			marks = append(marks, placed{mark, n, max(0, point.Value)})
		}
	}
	switch data.Kind {
	case Lines:
		c.placeDots(marks, column, axis)
		if data.times != nil {
			marks[0].X = placeOf(data.times, data.times[at])
		}
	case Stacked:
		marks = c.placeStack(data, marks, column, axis)
	default:
		c.placeBars(data, marks, column, axis)
	}
	for _, m := range marks {
		m.Box, m.Target = m.rounded(), m.Target.rounded()
		c.Traces[m.series].Marks = append(c.Traces[m.series].Marks, m.Mark)
		c.HasIncomplete = c.HasIncomplete || step.IsIncomplete
	}
	if data.topAt(at) > axis.top*1.001 {
		c.Peaks = append(c.Peaks, round(column.X+slot/2))
	}
}

// barsIn gives the left edge and the width of all that stands in a column.
func barsIn(column Box, data Data) (left, width float64) {
	width = min(column.Width*0.76, widestBar*float64(len(data.Series)))
	if len(data.Steps) > touchingSteps && (data.Kind == Stacked || len(data.Series) == 1) {
		width = column.Width
	}
	return column.X + (column.Width-width)/2, width
}

// barHeight shows 0 as a sliver, to tell it from no value. A count of 0 is plain enough as an empty place.
func barHeight(data Data, value float64, axis scale) float64 {
	if value == 0 && data.Unit == table.Count && data.Kind != Spark {
		return 0
	}
	return max(sliver, axis.height(value))
}

func (c *Chart) placeBars(data Data, marks []placed, column Box, axis scale) {
	left, breadth := barsIn(column, data)
	width := breadth / float64(len(data.Series))
	for i := range marks {
		m := &marks[i]
		height := barHeight(data, m.value, axis)
		m.Box = Box{left + width*float64(m.series), c.Base - height, width, height}
		m.Target = Box{m.X, column.Y, width, column.Height}
	}
}

// placeStack leaves out parts of no height, but keeps one if the whole stack is 0. A stack that is past the axis shrinks to fit.
func (c *Chart) placeStack(data Data, marks []placed, column Box, axis scale) []placed {
	if len(marks) == 0 {
		return nil
	}
	left, width := barsIn(column, data)
	total := data.topAt(marks[0].Step)
	whole := barHeight(data, total, axis)
	if total == 0 {
		marks[0].Box, marks[0].Target = Box{left, c.Base - whole, width, whole}, column
		return marks[:1]
	}
	marks = slices.DeleteFunc(marks, func(m placed) bool { return m.value == 0 })
	y := c.Base
	for i := range marks {
		height := whole * marks[i].value / total
		y -= height
		marks[i].Box, marks[i].Target = Box{left, y, width, height}, Box{column.X, y, column.Width, height}
	}
	return marks
}

// placeDots shares a column among its dots. Those that would hide each other stand side by side.
func (c *Chart) placeDots(marks []placed, column Box, axis scale) {
	for i := range marks {
		marks[i].Y = c.Base - axis.height(marks[i].value)
	}
	slices.SortStableFunc(marks, func(x, y placed) int { return cmp.Compare(x.Y, y.Y) })
	ceiling := 0.0
	for len(marks) > 0 {
		size := 1
		for size < len(marks) && marks[size].Y-marks[size-1].Y < dotSize {
			size++
		}
		top, lowest := max(ceiling, marks[0].Y-dotReach), marks[size-1].Y
		bottom := lowest + dotReach
		if size < len(marks) {
			bottom = min(bottom, (lowest+marks[size].Y)/2)
		}
		placeAbreast(marks[:size], Box{column.X, top, column.Width, bottom - top})
		marks, ceiling = marks[size:], bottom
	}
}

// placeAbreast centres dots in a band, in the order of their series, and divides the band between them.
func placeAbreast(dots []placed, band Box) {
	slices.SortFunc(dots, func(x, y placed) int { return cmp.Compare(x.series, y.series) })
	count := float64(len(dots))
	// The outer dots keep clear of the next column.
	shift, left := min(dotShift, 0.8*band.Width/count), band.X
	for i := range dots {
		dots[i].X = band.X + band.Width/2 + shift*(float64(i)-(count-1)/2)
		right := dots[i].X + shift/2
		if i == len(dots)-1 {
			right = band.X + band.Width
		}
		dots[i].Target = Box{left, band.Y, right - left, band.Height}
		left = right
	}
}

// joinDots breaks a line where a value is missing.
func (c *Chart) joinDots() {
	for n := range c.Traces {
		trace := &c.Traces[n]
		for i := 1; i < len(trace.Marks); i++ {
			from, to := trace.Marks[i-1], trace.Marks[i]
			if to.Step == from.Step+1 {
				trace.Segments = append(trace.Segments, Segment{from.X, from.Y, to.X, to.Y, from.IsIncomplete || to.IsIncomplete})
			}
		}
	}
}

func (b Box) rounded() Box { return Box{round(b.X), round(b.Y), round(b.Width), round(b.Height)} }
