package design

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

const (
	// weakF is the first-stage F below which an instrument is called weak (Staiger and Stock 1997).
	weakF = 10
	// largestF stands for the infinite F of an instrument that fixes the cause.
	largestF = 1e12
	// mostInstruments bounds the instruments' columns, of which a label makes one.
	mostInstruments = 500
	// mostLearned is how many of those get a learner each. More get splines.
	mostLearned = 8
)

// FirstStage tells how well the instruments move the cause.
type FirstStage struct {
	// F is the robust F statistic; for several instruments, the effective F of Montiel Olea and Pflueger (2013).
	F    float64
	Weak bool
	// Compliers is the share of rows whose cause the instrument switches, if both are yes/no, and else 0.
	Compliers float64
	// Wald is the estimate with so many standard errors either side. It is too narrow if Weak.
	Wald estimate.Interval
	// Gap is set if the Anderson–Rubin set is two rays, and holds the slopes between them.
	Gap *[2]float64
}

// instrumented solves Σ w·z·(y − β·d) = 0, where the instrument z, the outcome y and the cause d are
// what the covariates leave of them. With least squares that is two-stage least squares; with cross-fitted
// learners, the partially linear model of Chernozhukov and others (2018).
func (s *sample) instrumented(ctx context.Context) (*Answer, error) {
	columns, err := s.instrumentColumns()
	if err != nil {
		return nil, err
	}
	adjust, err := s.newAdjustment(ctx, columns)
	if err != nil {
		return nil, err
	}
	cause, outcome, err := s.causeAndOutcomeLeft(ctx, adjust.residuals)
	if err != nil {
		return nil, err
	}
	instruments := adjust.instruments
	fitted := make([]float64, len(cause))
	for _, z := range instruments {
		linalg.AddScaled(fitted, z, weightedDot(s.weight, z, cause))
	}
	strength := weightedDot(s.weight, fitted, fitted)
	if strength <= collinear*weightedDot(s.weight, cause, cause) {
		return nil, fmt.Errorf("%s does not move %q at all, so it is no instrument for it", quoted(s.Instruments, "or"), s.Cause.Name)
	}
	textbook, err := s.textbookSandwich(adjust.parameters + 1)
	if err != nil {
		return nil, err
	}
	v := textbook
	if !s.Linear {
		v = s.corrected(textbook, fitted)
	}

	slope := weightedDot(s.weight, fitted, outcome) / strength
	scores := s.scores(fitted, outcome, slope, cause)
	wald := estimate.NewInterval(slope, math.Sqrt(v.covariance(scores, scores))/strength, v.df)
	test := s.singleMoment(v, fitted, cause, outcome)
	if len(instruments) > 1 {
		test, err = s.jackknifeMoment(ctx, v, instruments, cause, outcome)
		if err != nil {
			return nil, err
		}
		if test.cause == 0 {
			return nil, fmt.Errorf("no two rows or clusters share a value of %s, so its effect on %q cannot be learned", quoted(s.Instruments, "or"), s.Cause.Name)
		}
		if !s.Linear {
			wald = test.wald(v.df)
		}
	}

	noise := 0.0
	for _, z := range instruments {
		scores := s.scores(z, cause, 1, fitted)
		noise += v.covariance(scores, scores)
	}
	stage := &FirstStage{F: min(strength/noise, largestF), Wald: wald}
	answer := &Answer{Strategy: Instrument, FirstStage: stage}
	answer.Slope, stage.Gap = test.invert(wald)
	stage.Weak = stage.F < weakF || math.IsInf(answer.Slope.High-answer.Slope.Low, 0)
	if len(columns) == 1 && newFactor(s.cause).count == 2 && newFactor(columns[0]).count == 2 {
		moved := strength / weightedDot(s.weight, fitted, columns[0])
		stage.Compliers = min(1, math.Abs(moved*span(columns[0])/span(s.cause)))
	}
	s.describeInstrument(answer, adjust, len(instruments))
	return answer, nil
}

func span(values []float64) float64 { return floats.Max(values) - floats.Min(values) }

// instrumentColumns returns each numeric instrument as it is, and indicators for a categorical one.
func (s *sample) instrumentColumns() ([][]float64, error) {
	var columns [][]float64
	for _, instrument := range s.Instruments {
		values := s.values(instrument)
		if !varies(values) {
			return nil, s.nothingLeft("instrument", instrument.Name, values)
		}
		if instrument.Kind != table.Categorical {
			columns = append(columns, values)
			continue
		}
		labels := newFactor(values)
		count := len(columns) + labels.count - 1
		if count > mostInstruments {
			return nil, &fault.LimitError{Unit: "instrument labels", Limit: mostInstruments, Needed: float64(count), Message: fmt.Sprintf(
				"the instrument %q has %d labels, and the limit is %d", instrument.Name, labels.count, mostInstruments)}
		}
		const copiesHeld = 4
		job := fmt.Sprintf("an instrument of %d labels on %d rows", labels.count, len(values))
		if err := usage.CheckMemory(job, 8*copiesHeld*float64(count)*float64(len(values)), "merge some of the labels"); err != nil {
			return nil, err
		}
		columns = append(columns, labels.indicators()...)
	}
	return columns, nil
}

// adjustment takes the covariates out of the columns of an instrumental regression.
type adjustment struct {
	residuals residualizer
	// instruments are orthonormal, and free of the covariates.
	instruments [][]float64
	// parameters counts the coefficients of least squares, which the learners fit on all rows as well.
	parameters int
	learned    bool
}

func (s *sample) newAdjustment(ctx context.Context, columns [][]float64) (*adjustment, error) {
	c, err := s.newControls(ctx)
	if err != nil {
		return nil, err
	}
	// Least squares goes first in any case: a learner would leave its own error of a column that the
	// covariates determine, and that would pass for an instrument.
	a := &adjustment{residuals: c.residuals, parameters: c.parameters}
	columns, err = a.setInstruments(ctx, s.weight, columns)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, s.nothingLeft("instrument", s.Instruments[0].Name, s.values(s.Instruments[0]))
	}
	if s.Linear || s.axis != nil || len(s.Covariates) == 0 || len(columns) > mostLearned {
		return a, nil
	}
	if _, _, err := s.causeAndOutcomeLeft(ctx, c.residuals); err != nil {
		return nil, err
	}
	adjuster, err := s.newLearner(ctx)
	if err != nil {
		return nil, err
	}
	a = &adjustment{residuals: adjuster.Residuals, parameters: c.parameters, learned: true}
	columns, err = a.setInstruments(ctx, s.weight, columns)
	if err == nil && len(columns) == 0 {
		return nil, s.nothingLeft("instrument", s.Instruments[0].Name, s.values(s.Instruments[0]))
	}
	return a, err
}

// setInstruments returns the columns that add something to the covariates and to each other.
func (a *adjustment) setInstruments(ctx context.Context, weight []float64, columns [][]float64) (kept [][]float64, err error) {
	instruments := basis{weight: weight}
	for _, column := range columns {
		left, err := a.residuals(ctx, column)
		if err != nil {
			return nil, err
		}
		if instruments.add(centred(left, weight), variation(column, weight)) {
			kept = append(kept, column)
		}
	}
	a.instruments = instruments.columns
	return kept, nil
}

func (s *sample) newLearner(ctx context.Context) (*estimate.Adjuster, error) {
	covariates := make([]*table.Column, len(s.Covariates))
	for i, c := range s.Covariates {
		covariates[i] = &table.Column{Name: c.Name, Kind: c.Kind, Levels: c.Levels, Log: c.Log, Values: linalg.Pick(c.Values, s.rows)}
	}
	var sampling estimate.Sampling
	if s.clustered {
		sampling.Clusters = slices.Clone(s.clusters.label)
	}
	if s.Design.Weights != nil {
		sampling.Weights = s.samplingWeight
	}
	if s.Design.Frequency != nil {
		sampling.Frequencies = s.values(s.Design.Frequency)
	}
	return estimate.NewAdjuster(ctx, covariates, len(s.rows), sampling, s.Seed)
}

func (s *sample) describeInstrument(answer *Answer, adjust *adjustment, instruments int) {
	stage, named := answer.FirstStage, quoted(s.Instruments, "or")
	answer.Method = "two-stage least squares"
	if instruments > 1 && !s.Linear {
		answer.Method = "jackknife instrumental variables"
	}
	switch {
	case adjust.learned:
		answer.Method += " after cross-fitted adjustment"
	case s.axis != nil:
		answer.Method += fmt.Sprintf(" with a fixed effect for each %q and each %q", s.Design.Unit.Name, s.Design.Time.Name)
	}
	answer.Population = fmt.Sprintf("those whose %q is moved by %s, each as far as it is", s.Cause.Name, named)
	if stage.Compliers > 0 {
		answer.Population = fmt.Sprintf("the compliers: the %.0f%% or so whose %q is switched by %s", 100*stage.Compliers, s.Cause.Name, named)
	}
	answer.Assumption = fmt.Sprintf("%s is as good as random%s, moves %q only through %q, and moves that the same way in all whom it moves",
		named, s.givenCovariates(), s.Outcome.Name, s.Cause.Name)
	if stage.Weak {
		s.warnings = append(s.warnings, table.Warning{Code: "weak-instrument", Columns: names(s.Instruments), Message: fmt.Sprintf(
			"%s moves %q too little (first-stage F %.3g), so the estimate and its standard error are not to be trusted", named, s.Cause.Name, stage.F)})
	}
}
