package catalog

import (
	"math"
	"slices"
	"sort"
)

// spearman is the correlation of two lists' ranks. It is nil if all the values of either are the same.
func spearman(xs, ys []float64) *float64 {
	a, b := centredRanks(xs), centredRanks(ys)
	var ab, aa, bb float64
	for i := range a {
		ab += a[i] * b[i]
		aa += a[i] * a[i]
		bb += b[i] * b[i]
	}
	if aa == 0 || bb == 0 {
		return nil
	}
	correlation := ab / math.Sqrt(aa*bb)
	return &correlation
}

// centredRanks gives each value's distance from the middle rank. Ties share their mean rank.
func centredRanks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	ranks := make([]float64, len(values))
	for i, value := range values {
		below := sort.SearchFloat64s(sorted, value)
		above := len(sorted) - sort.Search(len(sorted), func(at int) bool { return sorted[at] > value })
		ranks[i] = float64(below-above) / 2
	}
	return ranks
}
