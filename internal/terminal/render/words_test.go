package render

import (
	"math"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/table"
)

func TestFigure(t *testing.T) {
	for unit, cases := range map[table.Unit]map[float64]string{
		table.Hours:  {0: "0m", 0.999: "1h 00m", 3.333: "3h 20m", 23.999: "1d 0h", 47.6: "2d 0h", -0.5: "-30m"},
		table.Days:   {1.5: "1d 12h"},
		table.Share:  {0.854: "85%"},
		table.Points: {4.6: "+5 pts", -0.2: "+0 pts", -12: "-12 pts"},
		table.Change: {0.12: "+12%", -0.001: "+0%", -0.5: "-50%"},
		table.Count:  {1204: "1,204", 2.5: "2.5", 100.5: "101"},
	} {
		for value, want := range cases {
			if got := Figure(unit, value); got != want {
				t.Errorf("%v %s is %q, want %q", value, unit, got, want)
			}
		}
	}
}

func TestSparkline(t *testing.T) {
	for want, values := range map[string][]float64{"": nil, "▁▁": {0, -1}, " ": {math.NaN()}, "▁▂ █": {0, 1, math.NaN(), 7}} {
		if got := Sparkline(values); got != want {
			t.Errorf("%v is %q, want %q", values, got, want)
		}
	}
}

func TestNarrowDropsTheFinestDetailFirst(t *testing.T) {
	wide := &table.Table{Columns: []table.Column{{Name: "essential", Label: "main"}, {Name: "fine", Detail: 2}, {Name: "more", Detail: 1}}}
	for width, want := range map[int]string{0: "essential fine more", 16: "main fine more", 15: "main more", 2: "main"} {
		narrowed, dropped := Printer{Width: width}.narrow(wide)
		if got := strings.Join(names(narrowed), " "); got != want || len(dropped) != 3-len(narrowed.Columns) {
			t.Errorf("width %d keeps %q and drops %q, want %q", width, got, dropped, want)
		}
	}
}
