// Package chart lays out charts for a template to draw as SVG. Horizontal places are percentages
// and vertical ones pixels, so that a chart fits any width with its text at one size.
package chart

import (
	"math"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
)

// Kind is how series are drawn.
type Kind string

// The kinds of chart. A Spark is small bars with no axes.
const (
	Bars    Kind = "bars"
	Stacked Kind = "stacked"
	Lines   Kind = "lines"
	Spark   Kind = "spark"
)

// Styles is how many looks a series can have, each with its own colour, and a pattern for print.
const Styles = 7

// Step is a place along the horizontal axis.
type Step struct {
	// Label is for the axis, and Name for a mark's description.
	Label, Name string
	// Year goes under a label that does not say it, wherever it changes.
	Year         string
	IsIncomplete bool
}

// Point is one series' value at one step.
type Point struct {
	Value    float64
	HasValue bool
	Href     string
}

// Series has a point for each step.
type Series struct {
	Name   string
	Points []Point
}

// Data is what to draw.
type Data struct {
	Kind   Kind
	Unit   table.Unit
	Steps  []Step
	Series []Series
	// FirstStyle is the look of the first series. The others follow it.
	FirstStyle int
	// HasNamedSteps is set if the steps are not times, so that no label can be guessed from its neighbours.
	HasNamedSteps bool
	// times, if set, has the moment of each step, and the steps stand as far apart as these do. See Timeline.
	times []time.Time
}

// Chart is Data laid out.
type Chart struct {
	Kind         Kind
	Height, Base float64
	Grid, Labels []Tick
	// Names stand in for Labels if the steps are named, so that they can wrap.
	Names  []string
	Traces []Trace
	// Peaks are the places of steps that rise past the axis.
	Peaks []float64
	// ScaleNote says how the axis differs from a plain one.
	ScaleNote                         string
	HasLegend, HasIncomplete, IsDense bool
	// HasGroups is set if the series are named by logins, labels and the like, whose case the legend must keep.
	HasGroups bool
}

// Tick is a labelled place on an axis. On a narrow screen a minor one is left out.
type Tick struct {
	At         float64
	Text, Year string
	IsMinor    bool
}

// Trace is a series laid out.
type Trace struct {
	Name  string
	Style int
	// IsHatched is set if an earlier series has the same colour.
	IsHatched bool
	Marks     []Mark
	Segments  []Segment
}

// Box is a rectangle.
type Box struct{ X, Y, Width, Height float64 }

// Mark is a bar, or a line's dot if it has no width.
type Mark struct {
	Box
	// Target is the area that takes its clicks. No two overlap.
	Target       Box
	Step         int
	Text, Href   string
	IsIncomplete bool
}

// Segment joins two dots of a line.
type Segment struct {
	X1, Y1, X2, Y2 float64
	IsIncomplete   bool
}

const (
	maxLabels = 7
	// headroom holds the text of the mark under the pointer.
	headroom = 26
	// yearLine is the height of the years under the labels.
	yearLine = 12
	// With more than denseSteps, dots are small and bars have crisp edges.
	denseSteps = 45
)

// Lay places the data's marks. It returns nil if no point has a value, or if bars count nothing at all.
func Lay(data Data) *Chart {
	countsNothing := data.Unit == table.Count && (data.Kind == Bars || data.Kind == Stacked) && len(data.tops()) == 0
	if !data.HasValues() && data.Kind != Spark || countsNothing || len(data.Steps) == 0 {
		return nil
	}
	c := &Chart{Kind: data.Kind, Height: 236, Base: 212, IsDense: len(data.Steps) > denseSteps}
	var axis scale
	if data.Kind == Spark {
		c.Height, c.Base = 52, 34
		axis = scale{top: slices.Max(append(data.tops(), 1e-9)), pixels: c.Base}
	} else {
		axis = scaleFor(data, c.Base-headroom)
		c.Grid, c.ScaleNote, c.HasLegend = axis.grid(data.Unit, c.Base), axis.note, len(data.Series) > 1 || data.Kind == Lines
		c.labelSteps(data)
	}
	for n, series := range data.Series {
		c.Traces = append(c.Traces, Trace{Name: series.Name, Style: (data.FirstStyle + n) % Styles, IsHatched: n >= Styles})
	}
	for at := range data.Steps {
		c.placeStep(data, at, axis)
	}
	if data.Kind == Lines {
		c.joinDots()
	}
	return c
}

// HasValues reports whether any point has a value, be it 0.
func (d Data) HasValues() bool {
	return slices.ContainsFunc(d.Series, func(series Series) bool {
		return slices.ContainsFunc(series.Points, func(point Point) bool { return point.HasValue })
	})
}

// topAt is the value that a step's marks rise to.
func (d Data) topAt(step int) (top float64) {
	for _, series := range d.Series {
		value := max(0, series.Points[step].Value)
		if d.Kind == Stacked {
			value += top
		}
		top = max(top, value)
	}
	return top
}

// tops has the top of each step that rises above 0, the lowest first.
func (d Data) tops() (tops []float64) {
	for at := range d.Steps {
		if top := d.topAt(at); top > 0 {
			tops = append(tops, top)
		}
	}
	slices.Sort(tops)
	return tops
}

// labelSteps labels every few steps. It starts at the last, which is the one that people look for.
func (c *Chart) labelSteps(data Data) {
	if data.times != nil {
		c.labelTimes(data.times)
		return
	}
	steps := data.Steps
	if data.HasNamedSteps {
		for _, step := range steps {
			c.Names = append(c.Names, step.Label)
		}
		c.Height = c.Base + 6
		return
	}
	every, year := (len(steps)+maxLabels-1)/maxLabels, ""
	for at := (len(steps) - 1) % every; at < len(steps); at += every {
		label := Tick{At: round(100 * (float64(at) + 0.5) / float64(len(steps))), Text: steps[at].Label, IsMinor: (len(steps)-1-at)/every%2 == 1}
		if steps[at].IsIncomplete {
			label.Text += "*"
		}
		if !label.IsMinor && steps[at].Year != year {
			year, label.Year = steps[at].Year, steps[at].Year
		}
		c.Labels = append(c.Labels, label)
	}
	if year != "" {
		c.Height += yearLine
	}
}

func describe(data Data, series Series, step Step, point Point) string {
	text := step.Name
	if len(data.Series) > 1 {
		text += ", " + series.Name
	}
	text += ": " + render.Figure(data.Unit, point.Value)
	if step.IsIncomplete {
		text += " (incomplete)"
	}
	return text
}

func round(value float64) float64 { return math.Round(value*1000) / 1000 }
