package design

import (
	"context"
	"fmt"
	"math"

	"github.com/etio/etio/internal/causal/estimate"
)

// fixedEffects fits outcome = β·cause + unit effect + period effect + covariates by least squares. It
// assumes that, given those, the cause is unrelated to the unit's errors at every time (Wooldridge,
// Econometric Analysis of Cross Section and Panel Data, chapter 10).
func (s *sample) fixedEffects(ctx context.Context) (*Answer, error) {
	c, err := s.newControls(ctx)
	if err != nil {
		return nil, err
	}
	cause, outcome, err := s.causeAndOutcomeLeft(ctx, c.residuals)
	if err != nil {
		return nil, err
	}
	textbook, err := s.textbookSandwich(c.parameters + 1)
	if err != nil {
		return nil, err
	}
	size := weightedDot(s.weight, cause, cause)
	slope := weightedDot(s.weight, cause, outcome) / size
	scores := s.scores(cause, outcome, slope, cause)
	interval := func(v sandwich) estimate.Interval {
		return estimate.NewInterval(slope, math.Sqrt(v.covariance(scores, scores))/size, v.df)
	}
	return &Answer{
		Strategy: FixedEffects, Slope: s.choose(interval(textbook), interval(s.corrected(textbook, cause))),
		Method:     fmt.Sprintf("least squares with a fixed effect for each %q and each %q", s.Design.Unit.Name, s.Design.Time.Name),
		Population: fmt.Sprintf("the units in which %q changes, each as far as it does", s.Cause.Name),
		Assumption: fmt.Sprintf("whatever else moves both %q and %q is constant within a unit, or common to all units at a time%s; and the effect comes at once",
			s.Cause.Name, s.Outcome.Name, s.givenCovariates()),
	}, nil
}

// residualizer takes the controls out of a column.
type residualizer func(context.Context, []float64) ([]float64, error)

func (s *sample) causeAndOutcomeLeft(ctx context.Context, residuals residualizer) (cause, outcome []float64, err error) {
	cause, err = residuals(ctx, s.cause)
	if err != nil {
		return nil, nil, err
	}
	if weightedDot(s.weight, cause, cause) <= collinear*variation(s.cause, s.weight) {
		return nil, nil, s.nothingLeft("cause", s.Cause.Name, s.cause)
	}
	outcome, err = residuals(ctx, s.outcome)
	return cause, outcome, err
}

// nothingLeft says why the controls leave nothing of a column.
func (s *sample) nothingLeft(role, name string, values []float64) error {
	switch {
	case !varies(values):
		return fmt.Errorf("the %s %q never varies, so the table says nothing of the effect", role, name)
	case s.axis != nil && s.units.nestedIn(newFactor(values)):
		return fmt.Errorf("the %s %q never changes within a unit, so a panel cannot tell its effect from the units' own levels; "+
			"to compare the units with each other, give %q as `cluster` and leave out `unit` and `time`", role, name, s.Design.Unit.Name)
	case s.axis != nil && len(s.Covariates) == 0:
		return fmt.Errorf("the %s %q changes alike in every unit, so a panel cannot tell its effect from that of %q", role, name, s.Design.Time.Name)
	case s.axis != nil:
		return fmt.Errorf("the %s %q never varies once the unit, the time and the adjusted columns are allowed for", role, name)
	}
	return fmt.Errorf("the %s %q never varies once the adjusted columns are allowed for", role, name)
}
