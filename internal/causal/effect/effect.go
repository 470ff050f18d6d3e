// Package effect answers how far setting a cause moves an outcome, given what is known of the graph.
//
// [Stated] takes the user's word for what to adjust for, [Identified] asks the graph, and both leave
// the arithmetic to package estimate. [Designed] uses an instrument or a panel, and [Simulate] goes through
// the fitted mechanisms.
package effect

import (
	"math"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// Question is an effect that is asked for, in the table's codes.
type Question struct {
	Table  *table.Table
	Data   *scm.Data
	Cause  int
	Target scm.Target
	Steps  []scm.Step
	// Doses are the values of the cause at which the curve is taken.
	Doses    []float64
	Subgroup Subgroup
	On       estimate.Population
	// StepsStated and OnStated tell that those are the user's own, rather than defaults.
	StepsStated, OnStated bool
	// Linear asks for the textbook form of the estimator.
	Linear bool
	Seed   uint64
}

// The strategies that no graph gives.
const (
	Randomized   graph.Strategy = "randomized"
	ThroughModel graph.Strategy = "model"
)

// Interval is an estimate with its 95% interval.
type Interval struct{ Estimate, Low, High float64 }

// Contrast is the effect of one step; etio.Contrast describes its parts.
type Contrast struct {
	Interval
	SE                          float64
	Unadjusted                  *float64
	Ratio, IfPath, IfCauseFirst *Interval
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
	Rows            int
	// Strategy is that of the likeliest plan, unless a plan that matters identifies nothing.
	Strategy graph.Strategy
	// Plans are the ways in which the effect was estimated, likeliest first. Simulate has none.
	Plans []*Plan
	// Obstacle is why the mechanisms do not identify what Simulate gives, if they do not.
	Obstacle *graph.Obstacle
}

// mix makes the contrasts of an average over graphs. CauseFirst may be empty.
func (a *Answer) mix(likely, causeFirst ensemble, steps int) {
	linked := likely.Linked()
	a.PathProbability = linked.Weight()
	for step := range steps {
		contrast := Contrast{Interval: likely.interval(step)}
		_, contrast.SE = likely.moments(step)
		if a.PathProbability > 0 && a.PathProbability < 1 {
			contrast.IfPath = new(linked.interval(step))
		}
		if len(causeFirst) > 0 {
			contrast.IfCauseFirst = new(causeFirst.interval(step))
		}
		a.Contrasts = append(a.Contrasts, contrast)
	}
}

// Largest returns the step with the largest effect.
func (a *Answer) Largest() int {
	largest := 0
	for i, contrast := range a.Contrasts {
		if math.Abs(contrast.Estimate) > math.Abs(a.Contrasts[largest].Estimate) {
			largest = i
		}
	}
	return largest
}
