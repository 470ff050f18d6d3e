// Package regress fits one variable to others in closed form, in float64 and in time linear in the
// number of rows.
//
// [Fit] averages Bayesian linear regressions on several bases by their evidence, and gives held-out
// residuals and posterior draws. [FitClassifier] does the like for a discrete outcome. A [Smoother]
// regresses many targets on the same inputs.
//
// Inputs are given as x[input][row], in any units, and must be finite. There may be no inputs, but
// there must be a row. A fit is deterministic, and does not depend on the order of rows beyond
// rounding. Exported fields hold all that prediction needs, so that a fit can be stored.
package regress

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// Family is a set of candidate bases.
type Family uint8

// The families. Any stands for all of them, Learned only where a network is supplied.
const (
	Linear   Family = 1 << iota // straight lines
	Additive                    // a curve per input
	Smooth                      // one Gaussian kernel with a long length scale, on a few centres
	Adaptive                    // one Gaussian kernel with a length scale per input, found from the data
	Learned                     // a network's prediction, corrected by a unit ridge fit on its features
	Any      Family = 0
)

func (f Family) includes(other Family) bool { return f == Any || f&other != 0 }

// Network is a pretrained predictor, already conditioned on the data. Inputs and prediction are
// standardised by mean and deviation.
type Network interface {
	// Predict fills prediction, and features with Features values for each row in turn.
	Predict(inputs [][]float64, prediction, features []float64)
	Features() int
}

// Part is one regression of an average.
type Part struct {
	Family Family
	Weight float64
	Basis  Basis
	// Coefficients weigh the features of Basis. A Learned part's end with those of the network's
	// features, and may lack the ones before.
	Coefficients []float64
}

// Regression is a fitted mean function.
type Regression struct {
	Inputs []Scaling
	Output Scaling
	Parts  []Part
	// NetworkInputs scales the inputs for a Learned part.
	NetworkInputs []Scaling
	// Spread is nil unless Options.VaryingNoise was set and the noise does vary.
	Spread *Spread
	// Shifts holds what each label adds to Predict's mean, for each set of Options.Labels.
	Shifts [][]float64
	// Nuisance holds the slope of each nuisance column, in the output's units.
	Nuisance []float64
	// HeldOut holds each row's residual under the fit to all other rows, in the output's units.
	// Prior variances and length scales are those found on all rows.
	HeldOut []float64
	// Leverages holds each row's weight in its own fitted value.
	Leverages []float64
	// LogEvidence is the ln of the output's marginal density in its own units.
	LogEvidence float64

	network    Network
	candidates []candidate
	format1    bool
}

// Predict returns the mean at each row. A row's result does not depend on the other rows.
func (r *Regression) Predict(x [][]float64, rows int) []float64 {
	in, mean := prepare(r.Inputs, x, rows), make([]float64, rows)
	for _, part := range r.Parts {
		own, learned := r.split(part)
		if len(own) > 0 {
			part.Basis.each(in, func(row int, features []float64) { mean[row] += part.Weight * linalg.Dot(own, features) })
		}
		if part.Family == Learned {
			runNetwork(r.network, r.NetworkInputs, x, rows, func(row int, prediction float64, features []float64) {
				mean[row] += part.Weight * (prediction + linalg.Dot(learned, features))
			})
		}
	}
	for row := range mean {
		mean[row] = r.Output.Centre + r.Output.Scale*mean[row]
	}
	return mean
}

// split returns the coefficients of a part's basis, and those of the network's features.
func (r *Regression) split(part Part) (own, learned []float64) {
	count := len(part.Coefficients)
	if part.Family == Learned {
		count = max(0, count-r.network.Features())
	}
	return part.Coefficients[:count], part.Coefficients[count:]
}

func runNetwork(network Network, scalings []Scaling, x [][]float64, rows int, visit func(row int, prediction float64, features []float64)) {
	const batch, reach = 256, 1e6 // the network works in float32
	width, size := network.Features(), min(batch, rows)
	inputs, prediction, features := make([][]float64, len(x)), make([]float64, size), make([]float64, size*width)
	for first := 0; first < rows; first += batch {
		count := min(batch, rows-first)
		for k, scaling := range scalings {
			inputs[k] = inputs[k][:0]
			for _, value := range x[k][first:][:count] {
				inputs[k] = append(inputs[k], max(-reach, min(reach, scaling.Apply(value))))
			}
		}
		network.Predict(inputs, prediction[:count], features[:count*width])
		for i := range count {
			visit(first+i, prediction[i], features[i*width:][:width])
		}
	}
}

// Weight returns the share of the average that the given families have.
func (r *Regression) Weight(family Family) float64 {
	var weight float64
	for _, part := range r.Parts {
		if family.includes(part.Family) {
			weight += part.Weight
		}
	}
	return weight
}

// candidate is a regression that was tried, whether or not it became a part.
type candidate struct {
	family    Family
	basis     Basis
	posterior *posterior
	shifts    *shiftPosterior // nil without labels
	logWeight float64
}

// What Draw does to a curved regression.
const temperature, curvedWidening = 3, 1.17

// Draw returns a mean function drawn from the posterior. It needs Options.Posterior.
//
// Where the data is curved no candidate is exactly right, and each takes its length scales for known,
// so the plain posterior is too sure. The candidates' weights are then tempered and their draws
// widened, by amounts set for the coverage of simulated effects.
func (r *Regression) Draw(rng *rand.Rand) *Regression {
	tempering, widening := 1.0, 1.0
	if r.Weight(Linear) < 0.5 {
		tempering, widening = temperature, curvedWidening
		if r.Spread != nil && r.format1 {
			widening *= 1.25 // in place of the sandwich
		}
	}
	weights := make([]float64, len(r.candidates))
	for i, c := range r.candidates {
		weights[i] = math.Exp(c.logWeight / tempering)
	}
	c, drawn := r.candidates[drawIndex(weights, floats.Sum(weights)*rng.Float64())], *r
	normal := func() float64 { return widening * rng.NormFloat64() }
	drawn.Parts = []Part{{Family: c.family, Weight: 1, Basis: c.basis, Coefficients: c.posterior.draw(normal)[0]}}
	if c.shifts != nil {
		shifts := c.shifts.draw(drawn.Parts[0].Coefficients, normal)
		floats.Scale(r.Output.Scale, shifts)
		drawn.Shifts = c.shifts.split(shifts)
	}
	return &drawn
}

// Restore readies a stored regression, and reports whether it is whole and has that many inputs.
// The network may be nil if no part is Learned.
func (r *Regression) Restore(inputs int, network Network) bool {
	r.network = network
	if len(r.Inputs) != inputs || len(r.Parts) == 0 {
		return false
	}
	if r.Spread != nil && (r.Spread.LogScale == nil || !r.Spread.LogScale.Restore(inputs+1, nil)) {
		return false
	}
	return !slices.ContainsFunc(r.Parts, func(part Part) bool {
		if !part.Basis.valid(inputs) || part.Family == Learned && (network == nil || len(r.NetworkInputs) != inputs) {
			return true
		}
		own, _ := r.split(part)
		return len(own) != part.Basis.width(inputs) && (len(own) > 0 || part.Family != Learned)
	})
}
