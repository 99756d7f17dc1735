package report

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
)

const (
	// rounds is how often the items are dealt to the two ranges at random.
	rounds = 200
	// A change is noise if chance matches it in changeByChance rounds, and a group's part in it if any group's does in groupByChance.
	changeByChance = 10
	groupByChance  = 4
)

// seeded gives the same numbers each time, and so the same answer to the same question.
func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// deal puts each batch of items in the latest range, with the given chance, or else in the earlier.
func deal(random *rand.Rand, toLatest float64, isLatest []bool) {
	for batch := range isLatest {
		isLatest[batch] = random.Float64() < toLatest
	}
}

// byRange holds places in Items.All, at the indexes earlier and latest.
type byRange [2][]int

func split(items *metric.Items, places []int) (ranges byRange) {
	for _, at := range places {
		if items.All[at].IsLatest {
			ranges[latest] = append(ranges[latest], at)
		} else {
			ranges[earlier] = append(ranges[earlier], at)
		}
	}
	return ranges
}

func (b byRange) change(items *metric.Items) float64 {
	return items.Take(b[latest]) - items.Take(b[earlier])
}

// isBeyondNoise reports whether the change among some items is larger than dealing them to the ranges at random gives.
func isBeyondNoise(items *metric.Items, places []int) bool {
	dealt, random := split(items, places), seeded()
	observed, toLatest := math.Abs(dealt.change(items)), float64(len(dealt[latest]))/float64(len(places))
	if isTotal(items.Measure) { // the number of items is itself in question
		toLatest = 0.5
	}
	matched, isLatest := 0, make([]bool, len(items.All))
	for range rounds {
		deal(random, toLatest, isLatest)
		dealt = byRange{dealt[0][:0], dealt[1][:0]}
		for _, at := range places {
			to := earlier
			if isLatest[items.All[at].Batch] {
				to = latest
			}
			dealt[to] = append(dealt[to], at)
		}
		if isSmaller := math.Abs(dealt.change(items)) < observed; !isSmaller { // also where a range has no figure
			matched++
		}
		if matched == changeByChance {
			return false
		}
	}
	return true
}

// weightsOf says how far each item pulls its own range's figure up. A group's share follows the sum of its items' weights,
// which is far steadier than a median of few items, and quick to take again.
func weightsOf(items *metric.Items, all byRange) []float64 {
	m, weights := items.Measure, make([]float64, len(items.All))
	for _, places := range all {
		var sum, wholes float64
		var end int
		for start := 0; start < len(places); start = end {
			value := items.All[places[start]].Value
			end = start + 1
			for end < len(places) && items.All[places[end]].Value == value {
				end++
			}
			rank := float64(start+end) / 2 / float64(len(places))
			weight := zeroIfNaN(value)
			switch m.Aggregate {
			case metric.Median:
				weight = rank
			case metric.P90, metric.Mean:
				weight = rank * rank // the slow end matters most
			case metric.Distinct:
				weight = 1 / float64(end-start)
			}
			for _, at := range places[start:end] {
				weights[at] = weight
				sum, wholes = sum+weight, wholes+wholeOf(items, at)
			}
		}
		if !isTotal(m) {
			for _, at := range places {
				weights[at] -= sum / wholes * wholeOf(items, at)
			}
		}
	}
	return weights
}

func wholeOf(items *metric.Items, at int) float64 {
	if items.Measure.Aggregate == metric.Ratio {
		return zeroIfNaN(items.All[at].Whole)
	}
	return 1
}

func zeroIfNaN(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return value
}

// weigh sets each candidate's pull and strength in the direction of the change, and whether it stands out.
// Each round keeps the strongest of all groups, so that the bar rises with the number of groups tried.
func weigh(items *metric.Items, all byRange, direction float64, candidates []*candidate) {
	weights := weightsOf(items, all)
	toLatest := float64(len(all[latest])) / float64(len(items.All))
	even := toLatest
	if isTotal(items.Measure) { // a group that keeps its part of a total does not stand out
		toLatest, even = sumAt(weights, all[latest])/(sumAt(weights, all[earlier])+sumAt(weights, all[latest])), 0.5
	}
	ofBatch := make([]float64, len(weights))
	for _, c := range candidates {
		for _, at := range c.Members {
			ofBatch[items.All[at].Batch] += weights[at]
		}
		for _, at := range c.Members {
			batch := items.All[at].Batch
			c.spread += ofBatch[batch] * ofBatch[batch]
			ofBatch[batch] = 0 // so that it counts once
		}
		before, now := sumAt(weights, c.own[earlier]), sumAt(weights, c.own[latest])
		c.spread = math.Sqrt(c.spread)
		c.pull = direction * (now - even*(before+now))
		c.strength = zeroIfNaN(direction * (now - toLatest*(before+now)) / c.spread)
	}
	random, dealt, strongest := seeded(), make([]float64, len(weights)), make([]float64, rounds)
	isLatest := make([]bool, len(weights))
	for round := range strongest {
		deal(random, toLatest, isLatest)
		for at, weight := range weights {
			dealt[at] = -toLatest * weight
			if isLatest[items.All[at].Batch] {
				dealt[at] += weight
			}
		}
		for _, c := range candidates {
			strongest[round] = max(strongest[round], zeroIfNaN(direction*sumAt(dealt, c.Members)/c.spread))
		}
	}
	slices.Sort(strongest)
	for _, c := range candidates {
		c.standsOut = c.strength > strongest[rounds-groupByChance]
	}
}

func sumAt(values []float64, places []int) (sum float64) {
	for _, at := range places {
		sum += values[at]
	}
	return sum
}
