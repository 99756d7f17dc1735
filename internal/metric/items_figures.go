package metric

import (
	"math"
	"slices"
)

// Take gives the measure of the items at these places, which are in order. It is NaN where a report would have null.
func (items *Items) Take(places []int) float64 {
	m := items.Measure
	switch m.Aggregate {
	case Median, P90:
		return quantile(m.Aggregate, len(places), func(i int) float64 { return items.All[places[i]].Value })
	case Distinct:
		values := 0
		for i, at := range places {
			if i == 0 || items.All[at].Value != items.All[places[i-1]].Value {
				values++
			}
		}
		return float64(values)
	}
	var part, whole tally
	for _, at := range places {
		part.add(items.All[at].Value)
		whole.add(items.All[at].Whole)
	}
	switch {
	case m.Aggregate != Ratio:
		return part.of(m)
	case whole.of(m.Whole) > 0:
		return part.of(m.Part) / whole.of(m.Whole)
	}
	return math.NaN()
}

// Count gives how many items the measure of these places rests on, as Measure.Items does.
func (items *Items) Count(places []int) (count int) {
	if items.Measure.Aggregate == Distinct {
		return int(items.Take(places))
	}
	for _, at := range places {
		if items.Measure.Aggregate != Ratio || !math.IsNaN(items.All[at].Whole) {
			count++
		}
	}
	return count
}

// TakeStage gives the median or p90 of one of the Stages, as the measure does of the whole time.
func (items *Items) TakeStage(stage int, places []int) float64 {
	var times []float64
	for _, at := range places {
		times = append(times, items.All[at].Stages[stage])
	}
	times = slices.DeleteFunc(times, math.IsNaN)
	slices.Sort(times)
	return quantile(items.Measure.Aggregate, len(times), func(i int) float64 { return times[i] })
}

// quantile interpolates between sorted values, as the engines do.
func quantile(how Aggregate, count int, value func(int) float64) float64 {
	if count == 0 {
		return math.NaN()
	}
	place := 0.5 * float64(count-1)
	if how == P90 {
		place = 0.9 * float64(count-1)
	}
	below, above := value(int(place)), value(int(math.Ceil(place)))
	return below + (above-below)*(place-math.Floor(place))
}

type tally struct{ sum, count float64 }

func (t *tally) add(value float64) {
	if !math.IsNaN(value) {
		t.sum, t.count = t.sum+value, t.count+1
	}
}

func (t *tally) of(m *Measure) float64 {
	if m.Aggregate == Mean {
		return t.sum / t.count
	}
	return t.sum
}
