package chart

import (
	"fmt"
	"math"
	"slices"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
)

// scale turns values into heights.
type scale struct {
	// top is the value that stands pixels tall.
	top, pixels float64
	// hour is set if the scale is logarithmic. It is an hour in the data's unit, and below it the scale runs evenly to 0.
	hour  float64
	lines []float64
	note  string
}

const (
	// Lines of times get a logarithmic scale if the longest is more than wideSpread times the middle one.
	wideSpread = 8
	// The axis stops short of the highest tenth of the steps if the highest is more than outlying times all the rest.
	outlying = 4
	// With fewer than fewestSteps, nothing says which values are the usual ones.
	fewestSteps = 6
	// lineGap is the fewest pixels between two lines of a logarithmic grid.
	lineGap = 22
)

// hourIn has the length of an hour in each unit of time.
var hourIn = map[table.Unit]float64{table.Hours: 1, table.Days: 1.0 / 24, table.WorkingHours: 1, table.WorkingDays: 1.0 / 24, table.MachineHours: 1}

// staysInHours is true of times that are never worded in days.
func staysInHours(unit table.Unit) bool {
	return unit == table.WorkingHours || unit == table.WorkingDays || unit == table.MachineHours
}

// scaleFor chooses a scale on which a few large values do not flatten the rest.
func scaleFor(data Data, pixels float64) scale {
	tops, hour := data.tops(), hourIn[data.Unit]
	if len(tops) == 0 {
		return evenScale(data.Unit, 1, pixels)
	}
	highest := tops[len(tops)-1]
	if data.Kind == Lines && hour > 0 && highest > 24*hour && highest > wideSpread*data.middleValue() {
		return logScale(data.Unit, highest, pixels)
	}
	if len(tops) >= fewestSteps && data.Unit != table.Share && !data.HasNamedSteps && data.times == nil {
		usual := tops[len(tops)-1-(len(tops)+9)/10]
		if highest > outlying*usual {
			s := evenScale(data.Unit, 1.5*usual, pixels)
			s.note = "▲ past the axis, up to " + render.Figure(data.Unit, highest)
			if data.Kind == Stacked {
				s.note += ", with its parts shrunk to fit"
			}
			return s
		}
	}
	if data.Unit == table.Share && highest < 0.04 {
		highest = 0.04 // so that the lines are whole percents
	}
	return evenScale(data.Unit, highest, pixels)
}

func (d Data) middleValue() float64 {
	var values []float64
	for _, series := range d.Series {
		for _, point := range series.Points {
			if point.HasValue {
				values = append(values, point.Value)
			}
		}
	}
	slices.Sort(values)
	return values[len(values)/2]
}

func evenScale(unit table.Unit, highest, pixels float64) scale {
	step := gridStep(unit, highest)
	s := scale{top: max(1, math.Ceil(highest/step-1e-9)) * step, pixels: pixels}
	for i := 0.0; i*step <= s.top*1.001; i++ {
		s.lines = append(s.lines, i*step)
	}
	return s
}

func logScale(unit table.Unit, highest, pixels float64) scale {
	hour, roundHours := hourIn[unit], []float64{1, 6, 24, 7 * 24, 30 * 24, 100 * 24, 365 * 24, 1000 * 24, 3650 * 24}
	if staysInHours(unit) {
		roundHours = []float64{1, 8, 40, 200, 1000, 5000, 25000}
	}
	s := scale{top: highest, pixels: pixels, hour: hour, lines: []float64{0}, note: "logarithmic scale"}
	for _, hours := range roundHours {
		s.lines = append(s.lines, hours*hour)
		if hours*hour >= highest {
			s.top = hours * hour
			break
		}
	}
	// From the top down, so that the top line stays.
	for at := len(s.lines) - 2; at > 0; at-- {
		if s.height(s.lines[at+1])-s.height(s.lines[at]) < lineGap {
			s.lines = slices.Delete(s.lines, at, at+1)
		}
	}
	return s
}

// height holds a value that is past the axis at its top.
func (s scale) height(value float64) float64 {
	value = min(max(0, value), s.top)
	if s.hour > 0 {
		return s.pixels * math.Log1p(value/s.hour) / math.Log1p(s.top/s.hour)
	}
	return s.pixels * value / s.top
}

func (s scale) grid(unit table.Unit, base float64) (ticks []Tick) {
	for _, value := range s.lines {
		ticks = append(ticks, Tick{At: round(base - s.height(value)), Text: axisText(unit, value)})
	}
	return ticks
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
	case table.WorkingDays:
		return gridStep(table.WorkingHours, top*24) / 24
	case table.WorkingHours, table.MachineHours:
		if least > 1 {
			return decimal(least)
		}
		return gridStep(table.Hours, top)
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
	allowsDays := !staysInHours(unit)
	if hour := hourIn[unit]; hour > 0 {
		unit, value = table.Hours, math.Round(value/hour*60)/60
	}
	switch {
	case value == 0:
		return "0"
	case unit == table.Hours && allowsDays && math.Mod(value, 24) == 0:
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
