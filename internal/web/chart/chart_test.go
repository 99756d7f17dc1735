package chart

import (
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

// The axis is at 212 and the top line at 26, so the highest value is 186 pixels tall. A spark's is 34.
func TestMarksStandWhereTheirValuesAre(t *testing.T) {
	for name, c := range map[string]struct {
		data Data
		want []Mark
	}{
		"bars stand side by side, and 0 has none": {dataOf(Bars, []float64{20, 0}, []float64{10, 5}), []Mark{
			{X: 13, Width: 12, Y: 26, Height: 186}, {X: 25, Width: 12, Y: 119, Height: 93, Style: 1}, {X: 75, Width: 12, Y: 165.5, Height: 46.5, Style: 1},
		}},
		"a tiny bar can still be seen": {dataOf(Bars, []float64{2000, 1}), []Mark{
			{X: 19, Width: 12, Y: 26, Height: 186}, {X: 69, Width: 12, Y: 210.5, Height: 1.5},
		}},
		"a stack is scaled to its sum": {dataOf(Stacked, []float64{5, missing}, []float64{15, 10}), []Mark{
			{X: 13, Width: 24, Y: 165.5, Height: 46.5}, {X: 13, Width: 24, Y: 26, Height: 139.5, Style: 1}, {X: 63, Width: 24, Y: 119, Height: 93, Style: 1},
		}},
		"a line has a dot at 0": {dataOf(Lines, []float64{20, 0, missing, 10}), []Mark{{X: 12.5, Y: 26}, {X: 37.5, Y: 212}, {X: 87.5, Y: 119}}},
		"a spark has a sliver at 0": {dataOf(Spark, []float64{6, 3, 0, missing}), []Mark{
			{X: 6.5, Width: 12, Y: 0, Height: 34}, {X: 31.5, Width: 12, Y: 17, Height: 17}, {X: 56.5, Width: 12, Y: 32.5, Height: 1.5},
		}},
	} {
		expect(t, name, c.want, Lay(c.data).Marks, cmpopts.IgnoreFields(Mark{}, "Text"))
	}
}

func TestALineBreaksWhereAValueIsMissing(t *testing.T) {
	got := Lay(dataOf(Lines, []float64{20, 0, missing, 10}, []float64{missing, missing, 5, 10})).Segments
	expect(t, "segments", []Segment{{X1: 12.5, Y1: 26, X2: 37.5, Y2: 212}, {X1: 62.5, Y1: 165.5, X2: 87.5, Y2: 119, Style: 1}}, got)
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
		{table.Hours, 0.7, []string{"0", "15m", "30m", "45m"}},
		{table.Hours, 30, []string{"0", "12h", "1d", "36h"}},
		{table.Days, 13, []string{"0", "5d", "10d", "15d"}},
	} {
		data := dataOf(Bars, []float64{c.top})
		data.Unit = c.unit
		var got []string
		for _, line := range Lay(data).Grid {
			got = append(got, line.Text)
		}
		expect(t, "the axis in "+string(c.unit), c.want, got)
	}
}

func TestTheLastStepAlwaysHasALabel(t *testing.T) {
	data := dataOf(Bars, []float64{1, 1, 1, 1, 1, 1, 1, 1, 1, 1})
	data.Steps[9].IsIncomplete = true
	expect(t, "labels", []Tick{{95, "10*", false}, {75, "8", true}, {55, "6", false}, {35, "4", true}, {15, "2", false}}, Lay(data).Labels)
	data.HasNamedSteps = true
	expect(t, "labels of named steps", 10, len(Lay(data).Labels))
}

func TestAMarkNamesItsStepSeriesAndValue(t *testing.T) {
	data := dataOf(Bars, []float64{missing, 1200}, []float64{3, missing})
	data.FirstStyle, data.Steps[1].IsIncomplete, data.Series[1].Points[0].Href = Styles-1, true, "/rows"
	c := Lay(data)
	want := []Mark{{Text: "Step 2, a: 1,200 (incomplete)", IsIncomplete: true, Style: Styles - 1}, {Text: "Step 1, b: 3", Href: "/rows"}}
	expect(t, "marks", want, c.Marks, cmpopts.IgnoreFields(Mark{}, "X", "Y", "Width", "Height"))
	expect(t, "legend", []Key{{"a", Styles - 1}, {"b", 0}}, c.Legend)
	expect(t, "the note on incomplete steps", true, c.HasIncomplete)
}

func TestManyBarsTouchAndNoValuesDrawNothing(t *testing.T) {
	values := make([]float64, 50)
	expect(t, "a chart of zeros", nil, Lay(dataOf(Bars, values)))
	values[1] = 4
	expect(t, "a dense bar", []Mark{{X: 2, Width: 2, Y: 26, Height: 186, Text: "Step 2: 4"}}, Lay(dataOf(Bars, values)).Marks)
}
