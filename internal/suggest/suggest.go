// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate closest to name, ignoring case, or false if none is close enough to be a typo.
func Nearest(name string, candidates []string) (string, bool) {
	name = strings.ToLower(name)
	best, bestDistance := "", 0
	for _, candidate := range candidates {
		if len(name) > 2*len(candidate)+2 {
			continue // too far in any case, and the distance costs the product of the lengths
		}
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(name, lower)
		isTypo := distance <= max(2, len(lower)/3) && distance < len(lower)
		isPart := len(name) >= 3 && strings.Contains(lower, name)
		if (isTypo || isPart) && (best == "" || distance < bestDistance) {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

// Closest is Nearest for a caller to whom the empty text can mean none.
func Closest(name string, candidates []string) string {
	nearest, _ := Nearest(name, candidates)
	return nearest
}

// Hint gives the next step for an unknown name: the nearest candidate, or failing that all of them.
func Hint(name string, candidates []string) string {
	if nearest, ok := Nearest(name, candidates); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "choose from " + strings.Join(candidates, ", ")
}
