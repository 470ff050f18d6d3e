// Package scm fits and runs structural causal models: each variable is a function of its parents
// and of a noise of its own.
//
// A [Fitter] fits a [Mechanism] for any variable and set of parents. A [System] joins the
// mechanisms of one DAG, and samples, recovers noise and answers counterfactuals. [Fitter.Respond]
// averages the response to an intervention over many DAGs.
//
// Values are in the table's units and coded as in [table.Column]. Callers validate what users give.
package scm

import (
	"math/rand/v2"

	"github.com/etio/etio/internal/causal/law"
)

// Mechanism is how one variable arises. Its exported fields are what a saved model stores.
type Mechanism struct {
	Parents []int
	// One of these two is set.
	Numeric *Numeric
	Choice  *Choice
	// Rows counts the rows on which it was fitted.
	Rows int
	// Score is 1 for a perfect prediction of held-out rows and 0 for one that ignores the parents:
	// R² for a number, and the share of the log loss saved for a choice.
	Score float64
	// Filled tells that too few rows were complete, so that gaps in the parents took typical values.
	// Detached tells that too few rows escaped manipulation, so that the parents are ignored.
	// Crowded tells that labels or conditions are nearly as many as the rows, and so have no shifts.
	Filled, Detached, Crowded bool
	// Repeats are tried in turn, and the last that gives a fresh value decides.
	Repeats []Repeat
	// Law, if set, is what the fresh values of a numeric variable are drawn from.
	Law *law.Context

	// spare is the degrees of freedom that the fit left for the noise.
	spare      int
	data       *Data
	variable   *Variable
	causes     []*Variable
	lawNetwork *law.Network
}

// conditional is a mechanism at given values of its parents, in a batch of rows.
type conditional interface {
	// value returns the variable for the given noise.
	value(row int, noise []float64) float64
	// abduct fills noise so that it gives the value; if many noises do, it draws one.
	abduct(row int, value float64, rng *rand.Rand, noise []float64)
	// draw returns a fresh value.
	draw(row int, rng *rand.Rand) float64
	// expect returns the mean of the variable, or the probability of the level unless that is NaN.
	// Where the mean has no closed form it returns the value for the noise.
	expect(row int, level float64, noise []float64) float64
	// logDensity is up to a constant.
	logDensity(row int, value float64) float64
	likeliest(row int) float64
}

func (m *Mechanism) given(frame Frame, rows int) conditional {
	if m.Choice != nil {
		return m.Choice.given(m.variable, m.setting(frame, rows))
	}
	return m.Numeric.given(m.variable, m.setting(frame, rows))
}

// abduct returns the noise of each row in turn, for the given values of the variable itself.
func (m *Mechanism) abduct(frame Frame, values []float64, rng *rand.Rand) []float64 {
	width := m.variable.NoiseWidth()
	given, noise := m.given(frame, len(values)), make([]float64, len(values)*width)
	for row, value := range values {
		given.abduct(row, value, rng, noise[row*width:][:width])
	}
	return noise
}

// apply returns the variable in each row for which there is noise.
func (m *Mechanism) apply(frame Frame, noise []float64) []float64 {
	width := m.variable.NoiseWidth()
	values := make([]float64, len(noise)/width)
	given := m.given(frame, len(values))
	for row := range values {
		values[row] = given.value(row, noise[row*width:][:width])
	}
	return values
}

// expectAll is conditional.expect in each row for which there is noise.
func expectAll(given conditional, width int, level float64, noise []float64) []float64 {
	means := make([]float64, len(noise)/width)
	for row := range means {
		means[row] = given.expect(row, level, noise[row*width:][:width])
	}
	return means
}

// drawn returns the mechanism with its function drawn from the posterior.
func (m *Mechanism) drawn(rng *rand.Rand) *Mechanism {
	drawn := *m
	if m.Choice != nil {
		choice := *m.Choice
		choice.Classifier = choice.Classifier.Draw(rng)
		drawn.Choice = &choice
	} else {
		numeric := *m.Numeric
		numeric.Regression = numeric.Regression.Draw(rng)
		if numeric.hasMasses() {
			shape := *numeric.Shape
			shape.Odds = shape.Odds.Draw(rng)
			numeric.Shape = &shape
		}
		drawn.Numeric = &numeric
	}
	return &drawn
}

// stepped reports whether the variable answers a small change of its parents by a rare jump.
func (m *Mechanism) stepped() bool {
	return m.Choice != nil || m.Numeric.Coarse || m.Numeric.hasMasses()
}
