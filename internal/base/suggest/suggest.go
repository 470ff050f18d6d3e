// Package suggest words the error for a name that is not among the known ones.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/etio/etio/fault"
)

// Unknown returns an error such as: unknown column "wieght"; did you mean "weight"?
func Unknown(what, name string, known []string) error {
	return &fault.UnknownNameError{Kind: what, Name: name, Nearest: nearest(name, known)}
}

func nearest(name string, known []string) string {
	best, bestDistance := "", -1
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if bestDistance < 0 || distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best
}
