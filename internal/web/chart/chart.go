// Package chart lays out charts for a template to draw as SVG. Horizontal places are percentages
// and vertical ones pixels, so that a chart fits any width with its text at one size.
package chart

import (
	"fmt"
	"math"
	"slices"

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

// Styles is how many looks a series can have, each with its own colour and pattern.
const Styles = 7

// Step is a place along the horizontal axis.
type Step struct {
	// Label is for the axis, and Name for a mark's description.
	Label, Name  string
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
}

// Chart is Data laid out.
type Chart struct {
	Kind          Kind
	Height, Base  float64
	Grid, Labels  []Tick
	Marks         []Mark
	Segments      []Segment
	Legend        []Key
	HasIncomplete bool
	HasNamedSteps bool
	IsDense       bool
}

// Tick is a labelled place on an axis. On a narrow screen a minor one is left out, or lowered if it is a name.
type Tick struct {
	At      float64
	Text    string
	IsMinor bool
}

// Mark is a bar, or a line's point if it has no width.
type Mark struct {
	X, Y, Width, Height float64
	Style               int
	Text, Href          string
	IsIncomplete        bool
}

// Segment joins two points of a line.
type Segment struct {
	X1, Y1, X2, Y2 float64
	Style          int
}

// Key is an entry of the legend.
type Key struct {
	Name  string
	Style int
}

const (
	maxLabels = 7
	// headroom holds the text of the mark under the pointer.
	headroom = 26
	// widestBar, in percent, keeps a lone bar from filling the chart.
	widestBar = 12
	// With more than denseSteps, bars touch, since gaps would look like stripes.
	denseSteps = 45
)

// Lay places the data's marks. It returns nil if there is nothing to draw.
func Lay(data Data) *Chart {
	top := data.highest()
	if top <= 0 && data.Kind != Spark || len(data.Steps) == 0 {
		return nil
	}
	c := &Chart{Kind: data.Kind, Height: 236, Base: 212, HasNamedSteps: data.HasNamedSteps}
	plotHeight := c.Base - headroom
	if data.Kind == Spark {
		c.Height, c.Base, plotHeight, top = 52, 34, 34, max(top, 1e-9)
	} else {
		step := gridStep(data.Unit, top)
		top = math.Ceil(top/step-1e-9) * step
		for i := 0.0; i*step <= top*1.001; i++ {
			c.Grid = append(c.Grid, Tick{At: round(c.Base - plotHeight*i*step/top), Text: axisText(data.Unit, i*step)})
		}
		c.labelSteps(data.Steps)
	}
	c.placeMarks(data, func(value float64) float64 { return plotHeight * max(0, value) / top })
	return c
}

func (d Data) highest() (top float64) {
	for at := range d.Steps {
		stack := 0.0
		for _, series := range d.Series {
			top = max(top, stack+series.Points[at].Value)
			if d.Kind == Stacked {
				stack += max(0, series.Points[at].Value)
			}
		}
	}
	return top
}

// gridStep is a round distance that gives about four lines. Times are round in hours or in days.
func gridStep(unit table.Unit, top float64) float64 {
	decimal := func(least float64) float64 {
		power := math.Pow(10, math.Floor(math.Log10(least)))
		return power * []float64{1, 2, 5, 10}[slices.IndexFunc([]float64{1, 2, 5, 10}, func(n float64) bool { return n*power >= least*0.999 })]
	}
	least := top / 4
	switch unit {
	case table.Days:
		return gridStep(table.Hours, top*24) / 24
	case table.Hours:
		for _, step := range []float64{1.0 / 60, 1.0 / 12, 0.25, 0.5, 1, 2, 3, 6, 12, 24} {
			if step >= least {
				return step
			}
		}
		return 24 * decimal(least/24)
	case table.Share:
		return decimal(least)
	default:
		return max(1, decimal(least))
	}
}

func axisText(unit table.Unit, value float64) string {
	if unit == table.Days {
		unit, value = table.Hours, math.Round(value*24*60)/60
	}
	switch {
	case value == 0:
		return "0"
	case unit == table.Hours && math.Mod(value, 24) == 0:
		return fmt.Sprintf("%.0fd", value/24)
	case unit == table.Hours && value == math.Trunc(value):
		return fmt.Sprintf("%.0fh", value)
	case unit == table.Count && value >= 1e6:
		return fmt.Sprintf("%gM", value/1e6)
	case unit == table.Count && value >= 1e4:
		return fmt.Sprintf("%gk", value/1e3)
	}
	return render.Figure(unit, value)
}

// labelSteps labels every few steps. It starts at the last, which is the one that people look for.
func (c *Chart) labelSteps(steps []Step) {
	every := (len(steps) + maxLabels - 1) / maxLabels
	if c.HasNamedSteps {
		every = 1
	}
	for n, at := 0, len(steps)-1; at >= 0; n, at = n+1, at-every {
		text := steps[at].Label
		if steps[at].IsIncomplete {
			text += "*"
		}
		c.Labels = append(c.Labels, Tick{At: round(100 * (float64(at) + 0.5) / float64(len(steps))), Text: text, IsMinor: n%2 == 1})
	}
}

func (c *Chart) placeMarks(data Data, scale func(float64) float64) {
	slot := 100 / float64(len(data.Steps))
	breadth := min(slot*0.76, widestBar*float64(len(data.Series)))
	c.IsDense = len(data.Steps) > denseSteps
	if c.IsDense {
		breadth = slot
	}
	stacks := make([]float64, len(data.Steps))
	for n, series := range data.Series {
		style := (data.FirstStyle + n) % Styles
		if len(data.Series) > 1 {
			c.Legend = append(c.Legend, Key{series.Name, style})
		}
		var last *Mark
		for at, point := range series.Points {
			step, height := data.Steps[at], scale(point.Value)
			if !point.HasValue || (height == 0 && data.Kind != Lines && data.Kind != Spark) {
				last = nil
				continue
			}
			mark := Mark{Style: style, Href: point.Href, IsIncomplete: step.IsIncomplete, Text: describe(data, series, step, point)}
			c.HasIncomplete = c.HasIncomplete || step.IsIncomplete
			left, width := slot*(float64(at)+0.5)-breadth/2, breadth
			switch data.Kind {
			case Lines:
				mark.X, mark.Y = round(left+width/2), round(c.Base-height)
				if last != nil {
					c.Segments = append(c.Segments, Segment{last.X, last.Y, mark.X, mark.Y, style})
				}
				last = &mark
			case Stacked:
				stacks[at] += height
				mark.X, mark.Width, mark.Y, mark.Height = round(left), round(width), round(c.Base-stacks[at]), round(height)
			default:
				width, height = width/float64(len(data.Series)), max(height, 1.5)
				mark.X, mark.Width, mark.Y, mark.Height = round(left+width*float64(n)), round(width), round(c.Base-height), round(height)
			}
			c.Marks = append(c.Marks, mark)
		}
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
