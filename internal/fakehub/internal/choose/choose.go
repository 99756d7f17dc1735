// Package choose picks values out of lists, for the three parts of fakehub.
package choose

import (
	"math/rand/v2"
	"slices"
)

// If gives yes when the condition holds, and otherwise no. Both are evaluated.
func If[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// First gives the first element, or nil for an empty list.
func First[T any](list []*T) *T {
	if len(list) == 0 {
		return nil
	}
	return list[0]
}

// Find gives the first element that matches, or nil.
func Find[T any](list []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i]
	}
	return nil
}

// Filter copies the elements to keep.
func Filter[T any](list []T, keep func(T) bool) []T {
	var kept []T
	for _, v := range list {
		if keep(v) {
			kept = append(kept, v)
		}
	}
	return kept
}

// Without copies, so that callers may remove from a list while they range over it.
func Without[T comparable](list []T, unwanted T) []T {
	return Filter(list, func(v T) bool { return v != unwanted })
}

// Random gives a random element, or the zero value for an empty list.
func Random[T any](random *rand.Rand, list []T) (chosen T) {
	if len(list) > 0 {
		chosen = list[random.IntN(len(list))]
	}
	return chosen
}

// RandomExcept gives a random element that is not among the taken ones.
func RandomExcept[T comparable](random *rand.Rand, list []T, taken ...T) T {
	return Random(random, Filter(list, func(v T) bool { return !slices.Contains(taken, v) }))
}
