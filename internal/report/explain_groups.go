package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
)

const (
	// nearlyAll is the part of a set of items that is as good as all of it, and muchTheSame the part that two like groups have in common.
	nearlyAll   = 0.9
	muchTheSame = 0.8
	// mostMeasured bounds the groups whose share is taken, as each takes a pass over all items.
	mostMeasured = 50
	mostFactors  = 8
	// leastOfStage is the part of a change that a stage must have moved by to be named.
	leastOfStage = 0.25
)

// The ways in which a group moves a figure.
const (
	changed = "changed"
	grew    = "grew"
	shrank  = "shrank"
)

// candidate is a group that may account for a change.
type candidate struct {
	metric.ItemGroup
	own byRange
	// pull estimates its share, and strength is how far that exceeds the other groups', in units of spread.
	pull, strength, spread float64
	standsOut              bool
	share                  float64
}

// analyze finds the verdict and the factors.
func (e *Explanation) analyze(items *metric.Items) {
	everything := placesWithout(items, nil)
	all := split(items, everything)
	change := all.change(items)
	e.Verdict, e.unread = UsualVariation, items.Unread
	if change == 0 {
		return
	}
	candidates := candidatesOf(items, all)
	weigh(items, all, math.Copysign(1, change), candidates)
	for _, c := range withoutLookalikes(measured(items, change, candidates)) {
		e.Factors = append(e.Factors, c.factor(items, all, change))
	}
	if !isTotal(e.Measure) {
		e.Factors = withoutMirrors(e.Factors)
	}
	slices.SortStableFunc(e.Factors, func(a, b Factor) int { return cmp.Compare(b.Share, a.Share) })
	if isBeyondNoise(items, everything) {
		e.Verdict, e.stage = Widespread, stageThatMoved(items, all)
		if len(e.Factors) > 0 && e.Factors[0].StandsOut {
			e.Verdict = Found
		}
	}
}

func placesWithout(items *metric.Items, members []int) []int {
	places := make([]int, 0, len(items.All)-len(members))
	for at := range items.All {
		if len(members) > 0 && members[0] == at {
			members = members[1:]
		} else {
			places = append(places, at)
		}
	}
	return places
}

// candidatesOf leaves out the groups that are too small to judge, or leave too little to judge by.
func candidatesOf(items *metric.Items, all byRange) (candidates []*candidate) {
	for _, group := range items.Groups {
		own := split(items, group.Members)
		fewestLeft := min(len(all[earlier])-len(own[earlier]), len(all[latest])-len(own[latest]))
		isNearlyAll := float64(len(group.Members)) > nearlyAll*float64(len(items.All)) || (!isTotal(items.Measure) && fewestLeft < fewestToCompare)
		if !isNearlyAll && max(items.Count(own[earlier]), items.Count(own[latest])) >= fewestToCompare {
			candidates = append(candidates, &candidate{ItemGroup: group, own: own})
		}
	}
	return candidates
}

// measured takes the shares of the groups that stand out, the strongest first. If none does, it gives those with the largest shares.
func measured(items *metric.Items, change float64, candidates []*candidate) []*candidate {
	withShares := func(some []*candidate) (kept []*candidate) {
		for _, c := range some[:min(len(some), mostMeasured)] {
			c.share = 1 - split(items, placesWithout(items, c.Members)).change(items)/change
			if c.share >= noise {
				kept = append(kept, c)
			}
		}
		return kept
	}
	standing := slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !c.standsOut })
	slices.SortStableFunc(standing, func(a, b *candidate) int { return cmp.Compare(b.strength, a.strength) })
	if kept := withShares(standing); kept != nil {
		return kept
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(b.pull, a.pull) })
	kept := withShares(candidates)
	slices.SortStableFunc(kept, func(a, b *candidate) int { return cmp.Compare(b.share, a.share) })
	return kept
}

// withoutLookalikes keeps the first of two groups with much the same items. It also drops one that only wraps an earlier one.
func withoutLookalikes(candidates []*candidate) (kept []*candidate) {
	for _, c := range candidates {
		isLike := func(other *candidate) bool {
			common := 0.0
			for _, at := range other.Members {
				if _, isInBoth := slices.BinarySearch(c.Members, at); isInBoth {
					common++
				}
			}
			wraps := common >= nearlyAll*float64(len(other.Members)) && other.share >= muchTheSame*min(1, c.share)
			return wraps || common >= muchTheSame*(float64(len(c.Members)+len(other.Members))-common)
		}
		if len(kept) < mostFactors && !slices.ContainsFunc(kept, isLike) {
			kept = append(kept, c)
		}
	}
	return kept
}

// withoutMirrors drops a group that merely shrank because another of its dimension grew.
func withoutMirrors(factors []Factor) []Factor {
	return slices.DeleteFunc(slices.Clone(factors), func(f Factor) bool {
		return f.How == shrank && slices.ContainsFunc(factors, func(other Factor) bool { return other.Dimension == f.Dimension && other.How == grew })
	})
}

func (c *candidate) factor(items *metric.Items, all byRange, change float64) Factor {
	f := Factor{
		Dimension: c.Dimension, Group: c.Name, Share: c.share, StandsOut: c.standsOut, How: c.how(items, all, change),
		Value: cellOf(items.Measure, items.Take(c.own[latest])), Previous: cellOf(items.Measure, items.Take(c.own[earlier])),
		Items: items.Count(c.own[latest]), PreviousItems: items.Count(c.own[earlier]),
	}
	if f.How != grew && f.How != shrank {
		stage := stageThatMoved(items, c.own)
		f.Stage, f.stageWords = stage.Name, stage.Words
	}
	return f
}

// how says whether the group's items are different, or there are only more or fewer of them.
// For a total that is by their number, and otherwise by their part of all items.
func (c *candidate) how(items *metric.Items, all byRange, change float64) string {
	m, size := items.Measure, float64(len(c.Members))
	expected, ownChange := float64(len(all[latest]))/float64(len(items.All)), c.own.change(items)
	if isTotal(m) {
		expected = 0.5
	}
	excess, resized := float64(len(c.own[latest]))-expected*size, grew
	if excess < 0 {
		resized = shrank
	}
	if m.Aggregate == metric.Sum { // what changes is its mean
		ofMean := *items
		ofMean.Measure = &metric.Measure{Aggregate: metric.Mean}
		items, ownChange = &ofMean, c.own.change(&ofMean)
	}
	isResized := math.Abs(excess) > max(2*math.Sqrt(size*expected*(1-expected)), noise*expected*size)
	movedWithAll := ownChange*change > 0 // false without a figure in both ranges
	switch {
	case m.Aggregate == metric.Distinct && ownChange > 0:
		return grew
	case m.Aggregate == metric.Distinct:
		return shrank
	case m.Aggregate == metric.Count || !movedWithAll:
		return resized
	case !isResized:
		return changed
	case isBeyondNoise(items, c.Members):
		return changed + " and " + resized
	}
	return resized
}

// stageThatMoved gives the stage that moved most with these items' own figure, or none.
func stageThatMoved(items *metric.Items, own byRange) (moved metric.Stage) {
	change, most := own.change(items), leastOfStage
	for i, stage := range items.Stages {
		part := (items.TakeStage(i, own[latest]) - items.TakeStage(i, own[earlier])) / change
		if part > most {
			moved, most = stage, part
		}
	}
	return moved
}
