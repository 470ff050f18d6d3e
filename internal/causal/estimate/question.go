// Package estimate gives the effect of a cause on an outcome where adjusting for covariates
// identifies it. docs/estimator.md describes the method.
//
// [Effect] answers a [Question], and [FrontDoor] one that mediators identify. Other designs build on
// [Adjuster], which takes the covariates out of any column, and on [Sampling.Mean].
//
// Values of the cause are in the coding of its Values: a level's index, or the number itself. No
// answer depends on the order of the rows or of the covariates.
package estimate

import "github.com/etio/etio/table"

// Question asks how far setting the cause moves the outcome's mean.
type Question struct {
	Cause *table.Column
	// Outcome has a number per row, NaN where it is missing. If all are 0 or 1 it is a yes/no outcome.
	Outcome []float64
	// Covariates come before the cause and hold its confounders. They may be of any kind, with gaps.
	Covariates []*table.Column
	Sampling   Sampling
	// Where marks the rows to average over, or is nil for all. It must not depend on the cause or on
	// what the cause moves: On asks about the rows that have one value of the cause.
	Where []bool
	// Steps are the contrasts, at least one. Doses are the values at which the curve is wanted.
	Steps []Step
	Doses []float64
	On    Population
	// Randomized states that the cause was assigned at random, so that the covariates only sharpen
	// the estimate.
	Randomized bool
	// Linear asks for least squares on the cause and the covariates, with HC1 or CR1 standard errors.
	Linear bool
	Seed   uint64
}

// Step is a change of the cause.
type Step struct{ From, To float64 }

// Population says whose effect is wanted.
type Population uint8

// The populations. Treated and Untreated need a cause with few values.
const (
	All       Population = iota
	Treated              // the rows at a step's To
	Untreated            // the rows at a step's From
	Overlap              // each row as far as its cause could have been otherwise
)

// Interval is an estimate with its standard error and its 95% interval.
type Interval struct {
	Estimate, SE, Low, High float64
	// DF is the degrees of freedom of the Student distribution that gave the interval.
	DF float64
}

// Contrast is the change in the outcome's mean over a step.
type Contrast struct {
	Interval
	// Unadjusted is the plain comparison among the rows asked about: the difference of two means, or
	// the least-squares line's rise over the step. It is NaN if those rows lack one side.
	Unadjusted float64
	// Ratio is the risk at To over the risk at From, with the SE of its logarithm. It is nil unless the
	// outcome is yes/no and both risks are above zero.
	Ratio *Interval
}

// Answer is the result of [Effect] or [FrontDoor].
type Answer struct {
	// Contrasts has an entry per step, and Curve the outcome's mean at each dose.
	Contrasts []Contrast
	Curve     []Interval
	// DoseModel names the shape that was given to a numeric cause's effect, such as "straight line".
	// It is empty where each value of the cause has a mean of its own.
	DoseModel string
	// Support and Balance are those of the step that the table supports least.
	Support Support
	Balance []Balance
	// Rows counts the observations averaged over, MissingOutcome those of them that were weighted for,
	// and MissingCause those that were left out. A row counts as often as its frequency.
	Rows, MissingOutcome, MissingCause int
	Gaps                               Gaps
	// Residuals holds each row's outcome less its fit, and Influence its term in the first contrast's
	// error, whose squares sum to about SE² for independent rows. Both are NaN for a row left out, and
	// Residuals also where the outcome is missing.
	Residuals, Influence []float64

	model model
}

// Gaps says what was done about the confounders that some rows lack. The gaps of other covariates are
// only marked, which does no harm.
type Gaps struct {
	// Weighted names those whose incomplete rows were weighted for, like rows without an outcome. Rows counts them.
	Weighted []string
	Rows     int
	// Confounded names those that too many rows lack for that. Their gaps are marked, and may bias the answer.
	Confounded []string
}

// Support says how well the table covers the combinations of cause and covariates that a step needs.
type Support struct {
	Step Step
	// Arms describes the step's From and To. It is nil for a numeric cause.
	Arms []Arm
	// EffectiveRows is the size of an evenly weighted sample that would be as precise.
	EffectiveRows float64
	// Unsupported is the share of the rows asked about that have next to no chance of one side of the step.
	Unsupported float64
	// Poor says why the answer rests on combinations that the table lacks, as a clause such as "62% of
	// the rows have next to no chance of one of the two values". It is empty if it does not.
	Poor string
}

// Arm describes the rows that have one value of the cause.
type Arm struct {
	Value         float64
	Rows          int
	EffectiveRows float64
	// Histogram counts the rows by their chance of To rather than From, in 20 equal bins from 0 to 1.
	Histogram []int
}

// Balance is how far a covariate differs between the two sides of a step, in standard deviations,
// before and after weighting. For a numeric cause it is the correlation with the cause.
type Balance struct {
	Covariate string
	// Level is the label that differed most, if the covariate is categorical.
	Level         string
	Before, After float64
}
