package chart

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hubtally/hubtally/internal/table"
)

// missing stands for a point with no value.
const missing = -1

// dataOf names its steps 1, 2, 3 and its series a, b, c.
func dataOf(kind Kind, values ...[]float64) Data {
	data := Data{Kind: kind, Unit: table.Count}
	for at := range values[0] {
		data.Steps = append(data.Steps, Step{Label: strconv.Itoa(at + 1), Name: "Step " + strconv.Itoa(at+1)})
	}
	for n, row := range values {
		series := Series{Name: string(rune('a' + n))}
		for _, value := range row {
			series.Points = append(series.Points, Point{Value: max(0, value), HasValue: value != missing})
		}
		data.Series = append(data.Series, series)
	}
	return data
}

func expect[T any](t *testing.T, what string, want, got T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func boxesOf(c *Chart) (boxes []Box) {
	for _, trace := range c.Traces {
		for _, mark := range trace.Marks {
			boxes = append(boxes, mark.Box)
		}
	}
	return boxes
}

func axisOf(c *Chart) (texts []string) {
	for _, line := range c.Grid {
		texts = append(texts, line.Text)
	}
	return texts
}

func in(unit table.Unit, data Data) Data {
	data.Unit = unit
	return data
}

// The axis is at 212 and the top line at 26, so the highest value is 186 pixels tall. A spark's is 34.
func TestMarksStandWhereTheirValuesAre(t *testing.T) {
	for name, c := range map[string]struct {
		data Data
		want []Box
	}{
		"bars stand side by side": {
			dataOf(Bars, []float64{20, 0}, []float64{10, 5}), []Box{{13, 26, 12, 186}, {63, 212, 12, 0}, {25, 119, 12, 93}, {75, 165.5, 12, 46.5}},
		},
		"a tiny bar can still be seen": {dataOf(Bars, []float64{2000, 1}), []Box{{19, 26, 12, 186}, {69, 210, 12, 2}}},
		"a stack is scaled to its sum": {
			dataOf(Stacked, []float64{5, missing}, []float64{15, 10}), []Box{{13, 165.5, 24, 46.5}, {13, 26, 24, 139.5}, {63, 119, 24, 93}},
		},
		"a line has a dot at 0":      {dataOf(Lines, []float64{20, 0, missing, 10}), []Box{{X: 12.5, Y: 26}, {X: 37.5, Y: 212}, {X: 87.5, Y: 119}}},
		"a line of zeros is drawn":   {dataOf(Lines, []float64{0}), []Box{{X: 50, Y: 212}}},
		"equal dots stand abreast":   {dataOf(Lines, []float64{20}, []float64{20}), []Box{{X: 49.2, Y: 26}, {X: 50.8, Y: 26}}},
		"a share of 0 is a sliver":   {in(table.Share, dataOf(Bars, []float64{0, missing})), []Box{{19, 210, 12, 2}}},
		"a stack of no time has one": {in(table.Hours, dataOf(Stacked, []float64{0}, []float64{0})), []Box{{38, 210, 24, 2}}},
		"a spark has a sliver at 0":  {dataOf(Spark, []float64{6, 3, 0, missing}), []Box{{6.5, 0, 12, 34}, {31.5, 17, 12, 17}, {56.5, 32, 12, 2}}},
	} {
		expect(t, name, c.want, boxesOf(Lay(c.data)))
	}
}

func TestALineBreaksWhereAValueIsMissing(t *testing.T) {
	traces := Lay(dataOf(Lines, []float64{20, 0, missing, 10}, []float64{missing, missing, 5, 20})).Traces
	expect(t, "the first line", []Segment{{X1: 12.5, Y1: 26, X2: 37.5, Y2: 212}}, traces[0].Segments)
	expect(t, "the second", []Segment{{X1: 62.5, Y1: 165.5, X2: 87.5, Y2: 26}}, traces[1].Segments)
}

func TestAMarkIsInItsOwnTargetAndNoOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 90 {
		values, steps := make([][]float64, 1+random.IntN(4)), 1+random.IntN(60)
		for n := range values {
			for range steps {
				values[n] = append(values[n], float64(random.IntN(30)+missing))
			}
		}
		var marks []Mark
		for _, trace := range Lay(dataOf([]Kind{Lines, Bars, Stacked}[trial%3], values...)).Traces {
			marks = append(marks, trace.Marks...)
		}
		for _, mark := range marks {
			x, y := mark.X+mark.Width/2, mark.Y+mark.Height/2
			for _, other := range marks {
				box := other.Target
				if isInside := x > box.X && x < box.X+box.Width && y > box.Y && y < box.Y+box.Height; isInside != (other == mark) {
					t.Fatalf("trial %d: %+v against the target of %+v", trial, mark, other)
				}
			}
		}
	}
}

func TestAnOutlierDoesNotFlattenTheRest(t *testing.T) {
	values := []float64{8, 10, 6, 900, 9, 7, 10, 5}
	bars := Lay(dataOf(Bars, values))
	expect(t, "the axis", []string{"0", "5", "10", "15"}, axisOf(bars))
	expect(t, "the bar past it", []float64{43.75}, bars.Peaks)
	expect(t, "its height", 186, boxesOf(bars)[3].Height)
	expect(t, "the note", "▲ past the axis, up to 900", bars.ScaleNote)

	times := Lay(in(table.Hours, dataOf(Lines, values)))
	expect(t, "the axis of times", []string{"0", "1h", "6h", "1d", "7d", "30d", "100d"}, axisOf(times))
	expect(t, "a dot at 6 hours", times.Grid[2].At, boxesOf(times)[2].Y)
	expect(t, "its note", "logarithmic scale", times.ScaleNote)

	values[3] = 30
	expect(t, "the note without an outlier", "", Lay(dataOf(Bars, values)).ScaleNote)
}

func TestGridLinesAreRoundAndCoverTheHighestValue(t *testing.T) {
	c := Lay(dataOf(Bars, []float64{15}))
	expect(t, "grid", []Tick{{At: 212, Text: "0"}, {At: 150, Text: "5"}, {At: 88, Text: "10"}, {At: 26, Text: "15"}}, c.Grid)
	expect(t, "height and base", []float64{236, 212}, []float64{c.Height, c.Base})
	for _, c := range []struct {
		unit table.Unit
		top  float64
		want []string
	}{
		{table.Count, 2, []string{"0", "1", "2"}},
		{table.Count, 41_000, []string{"0", "20k", "40k", "60k"}},
		{table.Count, 3e6, []string{"0", "1M", "2M", "3M"}},
		{table.Share, 0.93, []string{"0", "50%", "100%"}},
		{table.Share, 0, []string{"0", "50%", "100%"}},
		{table.Hours, 0.7, []string{"0", "15m", "30m", "45m"}},
		{table.Hours, 30, []string{"0", "12h", "1d", "36h"}},
		{table.Days, 13, []string{"0", "5d", "10d", "15d"}},
	} {
		expect(t, "the axis in "+string(c.unit), c.want, axisOf(Lay(in(c.unit, dataOf(Bars, []float64{c.top})))))
	}
}

func TestTheLastStepAlwaysHasALabel(t *testing.T) {
	data := dataOf(Bars, []float64{1, 1, 1, 1, 1, 1, 1, 1, 1, 1})
	data.Steps[9].IsIncomplete = true
	for at := range data.Steps {
		data.Steps[at].Year = strconv.Itoa(2025 + at/5)
	}
	want := []Tick{{15, "2", "2025", false}, {35, "4", "", true}, {55, "6", "2026", false}, {75, "8", "", true}, {95, "10*", "", false}}
	expect(t, "labels", want, Lay(data).Labels)
	data.HasNamedSteps = true
	expect(t, "labels of named steps", 10, len(Lay(data).Names))
}

func TestAMarkNamesItsStepSeriesAndValue(t *testing.T) {
	data := dataOf(Bars, []float64{missing, 1200}, []float64{3, missing})
	data.FirstStyle, data.Steps[1].IsIncomplete, data.Series[1].Points[0].Href = Styles-1, true, "/rows"
	c := Lay(data)
	want := []Trace{
		{Name: "a", Style: Styles - 1, Marks: []Mark{{Step: 1, Text: "Step 2, a: 1,200 (incomplete)", IsIncomplete: true}}},
		{Name: "b", Marks: []Mark{{Text: "Step 1, b: 3", Href: "/rows"}}},
	}
	expect(t, "traces", want, c.Traces, cmpopts.IgnoreTypes(Box{}))
	expect(t, "the note on incomplete steps", true, c.HasIncomplete)
}

func TestOnlyASeriesThatRepeatsAColourIsHatched(t *testing.T) {
	for n, trace := range Lay(dataOf(Stacked, slices.Repeat([][]float64{{1}}, Styles+1)...)).Traces {
		expect(t, "hatching of "+trace.Name, n == Styles, trace.IsHatched)
	}
}

func TestManyBarsTouchAndNoValuesDrawNothing(t *testing.T) {
	values := make([]float64, 100)
	expect(t, "bars that count nothing", nil, Lay(dataOf(Bars, values)))
	expect(t, "a line with no values", nil, Lay(dataOf(Lines, []float64{missing})))
	values[1] = 4
	expect(t, "a dense bar", Box{1, 26, 1, 186}, boxesOf(Lay(dataOf(Bars, values)))[1])
}

func TestWorkingTimeIsNeverInDays(t *testing.T) {
	expect(t, "hours", []string{"0", "20h", "40h", "60h", "80h"}, axisOf(Lay(in(table.WorkingHours, dataOf(Bars, []float64{72})))))
	expect(t, "days", []string{"0", "20h", "40h", "60h", "80h"}, axisOf(Lay(in(table.WorkingDays, dataOf(Bars, []float64{3})))))
	expect(t, "a wide spread", []string{"0", "1h", "8h", "40h", "200h", "1000h"}, axisOf(Lay(in(table.WorkingHours, dataOf(Lines, []float64{8, 10, 900})))))
}
