// Package design estimates effects that rest on how a study was laid out, rather than on having
// measured every confounder: instruments, and panels of units followed over time. docs/designs.md
// describes the methods.
//
// [Effect] chooses the design from the [Question]. [DependentRows] tells of groups and times that a
// question should have named.
package design

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/table"
)

// Question asks how far the cause moves the outcome. It needs instruments, or a Design with a unit
// and a time, or both.
type Question struct {
	// Cause is numeric, ordinal or has two labels. Outcome is read as numbers.
	Cause, Outcome *table.Column
	// Instruments move the cause, and the outcome only through it, given the Covariates.
	Instruments, Covariates []*table.Column
	Design                  table.Design
	// Where marks the rows to use, or is nil for all.
	Where []bool
	// Linear asks for the textbook estimator and its textbook standard error.
	Linear bool
	Seed   uint64
}

// Strategy names a design.
type Strategy string

// The designs.
const (
	Instrument              Strategy = "instrument"
	FixedEffects            Strategy = "fixed-effects"
	DifferenceInDifferences Strategy = "difference-in-differences"
)

// Answer is the result of [Effect].
type Answer struct {
	Strategy Strategy
	// Slope is the outcome's change per unit of the cause. A weak instrument may make its bounds infinite.
	Slope estimate.Interval
	// Unadjusted is the slope of the least-squares line through the same rows.
	Unadjusted float64
	// Method names the estimator, Population says whose effect this is, and Assumption what it rests on.
	Method, Population, Assumption string
	// Rows counts the observations averaged over, which for an adopted policy are the treated ones. Clusters
	// counts the groups taken to be independent, if any.
	Rows, Clusters int
	// FirstStage is set for an instrument, and Adoption for difference-in-differences.
	FirstStage *FirstStage
	Adoption   *Adoption
	Warnings   []table.Warning

	logCause bool
}

// Effect estimates the effect by the design that the question describes.
func Effect(ctx context.Context, q Question) (*Answer, error) {
	isPanel := q.Design.Unit != nil && q.Design.Time != nil
	if !isPanel && len(q.Instruments) == 0 {
		return nil, errors.New("a design needs `instrument`, or `unit` and `time`")
	}
	s, err := newSample(q)
	if err != nil {
		return nil, err
	}
	var answer *Answer
	switch {
	case len(q.Instruments) > 0:
		answer, err = s.instrumented(ctx)
	case s.policy != nil:
		answer, err = s.differenceInDifferences(ctx)
	default:
		answer, err = s.fixedEffects(ctx)
	}
	if err != nil {
		return nil, err
	}
	if q.Outcome.Log {
		s.warn("log-scale", q.Outcome, "the effect is on the logarithm of %q, so 0.1 is a rise of about 10%%", q.Outcome.Name)
	}
	answer.Unadjusted, answer.Rows = s.plainSlope(), cmp.Or(answer.Rows, int(s.observations))
	answer.Warnings, answer.logCause = s.warnings, q.Cause.Log
	if s.clustered {
		answer.Clusters = s.clusters.count
	}
	return answer, nil
}

// Distance returns the units of Slope that lie between two values of the cause.
func (a *Answer) Distance(step estimate.Step) (float64, error) {
	if !a.logCause {
		return step.To - step.From, nil
	}
	if min(step.From, step.To) <= 0 {
		return 0, fmt.Errorf("%v has no logarithm, and the cause is analysed as one", min(step.From, step.To))
	}
	return math.Log(step.To / step.From), nil
}

// Scaled returns the interval of a multiple of the estimate.
func Scaled(i estimate.Interval, factor float64) estimate.Interval {
	if factor == 0 {
		return estimate.Interval{DF: i.DF}
	}
	low, high := factor*i.Low, factor*i.High
	return estimate.Interval{Estimate: factor * i.Estimate, SE: math.Abs(factor) * i.SE, Low: min(low, high), High: max(low, high), DF: i.DF}
}
