// Package effect answers how far setting a cause moves an outcome, given what is known of the graph.
package effect

import (
	"math"

	"github.com/etio/etio/internal/causal/scm"
)

// Question is an effect that is asked for, in the table's codes.
type Question struct {
	Cause    int
	Target   scm.Target
	Steps    []scm.Step
	Subgroup Subgroup
	Seed     uint64
}

// Interval is an estimate with its 95% interval.
type Interval struct{ Estimate, Low, High float64 }

// Contrast is the effect of one step; etio.Contrast describes its parts.
type Contrast struct {
	Interval
	IfPath, IfCauseFirst *Interval
}

// Path is a chain of variables from the cause to the outcome; etio.Path describes it.
type Path struct {
	Variables           []int
	Effect, Probability float64
}

// Answer is what is found of a question, with a contrast for each of its steps.
type Answer struct {
	Contrasts       []Contrast
	PathProbability float64
	Curve           []Point
	Paths           []Path
	Pivots          []Pivot
}

// largest returns the step with the largest effect.
func (a *Answer) largest() int {
	largest := 0
	for i, contrast := range a.Contrasts {
		if math.Abs(contrast.Estimate) > math.Abs(a.Contrasts[largest].Estimate) {
			largest = i
		}
	}
	return largest
}
