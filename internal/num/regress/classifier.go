package regress

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// Classifier is a fitted softmax regression.
type Classifier struct {
	Inputs  []Scaling
	Classes int
	Family  Family
	Basis   Basis
	// Coefficients gives the logits of the classes. Of two classes the first has logit 0 and no entry.
	Coefficients [][]float64
	// HeldOutLoss is the mean negative log-likelihood of a row under the fit to all other rows, to
	// first order.
	HeldOutLoss float64
	// LogEvidence is by Laplace's approximation.
	LogEvidence float64

	posterior *posterior
}

// FitClassifier regresses labels, each below classes, on x. Of the Linear, Additive and Smooth
// families it keeps the one with the most evidence. It ignores VaryingNoise and Network.
func FitClassifier(x [][]float64, labels []int, classes int, options Options) *Classifier {
	key := make([]float64, len(labels))
	for i, label := range labels {
		key[i] = float64(label)
	}
	s := newSample(x, len(labels), key)
	best := newSoftmax(s.design(Linear, options.Nuisance), labels, classes).climb()
	try := func(family Family, kernels ...placedKernel) {
		const mostWeights = 400 // a step costs rows × weights²
		d := s.design(family, options.Nuisance, kernels...)
		if options.Family.includes(family) && d.width()*best.outputs <= mostWeights {
			if other := newSoftmax(d, labels, classes).climb(); other.logEvidence > best.logEvidence+1 {
				best = other
			}
		}
	}
	if len(s.curved) > 0 {
		try(Additive, s.additiveKernels()...)
	}
	if len(x) > 1 {
		try(Smooth, s.smoothKernel(min(16+4*len(x), 48)))
	}

	posterior := best.posterior(best.weights, best.factor, 1)
	c := &Classifier{
		Inputs: s.scalings, Classes: classes, Family: best.family, Basis: best.basis,
		Coefficients: posterior.coefficients(best.weights), HeldOutLoss: best.heldOutLoss(), LogEvidence: best.logEvidence,
	}
	if options.Posterior {
		c.posterior = posterior
	}
	return c
}

// Probabilities returns the probability of each class at each row, as [row*Classes+class].
func (c *Classifier) Probabilities(x [][]float64, rows int) []float64 {
	all, first := make([]float64, rows*c.Classes), c.Classes-len(c.Coefficients)
	c.Basis.each(prepare(c.Inputs, x, rows), func(row int, features []float64) {
		logits := all[row*c.Classes:][:c.Classes]
		for class, coefficients := range c.Coefficients {
			logits[first+class] = linalg.Dot(features, coefficients)
		}
		normalize(logits)
	})
	return all
}

// Draw returns a classifier drawn from the posterior. It needs Options.Posterior.
func (c *Classifier) Draw(rng *rand.Rand) *Classifier {
	drawn := *c
	drawn.Coefficients = c.posterior.draw(rng.NormFloat64)
	return &drawn
}

// Valid reports whether a stored classifier is whole and has that many inputs.
func (c *Classifier) Valid(inputs int) bool {
	return len(c.Inputs) == inputs && len(c.Coefficients) == outputsFor(c.Classes) && c.Basis.valid(inputs) &&
		!slices.ContainsFunc(c.Coefficients, func(output []float64) bool { return len(output) != c.Basis.width(inputs) })
}

func outputsFor(classes int) int {
	if classes == 2 {
		return 1
	}
	return classes
}

// normalize turns logits into probabilities, none of them zero.
func normalize(logits []float64) {
	largest, total := floats.Max(logits), 0.0
	for class, logit := range logits {
		logits[class] = math.Exp(max(logit-largest, -200))
		total += logits[class]
	}
	for class := range logits {
		logits[class] /= total
	}
}
