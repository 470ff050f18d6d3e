package regress

import (
	"context"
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
	// Shifts holds what each label adds to those logits, as [set][logit][label].
	Shifts [][][]float64
	// HeldOutLoss is the mean negative log-likelihood of a row under the fit to all other rows, to
	// first order.
	HeldOutLoss float64
	// LogEvidence is by Laplace's approximation.
	LogEvidence float64

	posterior *posterior
	labels    *labelLogits
}

// mostJointWeights bounds the weights that are fitted together, since a step costs rows × weights².
const mostJointWeights = 400

// FitClassifier regresses each row's class, which is below classes, on x. Of the Linear, Additive and
// Smooth families it keeps the one with the most evidence. It ignores VaryingNoise and Network, and
// its only error is the context's.
func FitClassifier(ctx context.Context, x [][]float64, classOfRow []int, classes int, options Options) (*Classifier, error) {
	const weakPrior = 3 // doubled by newSoftmax, to about the 2.5² of Gelman, Jakulin, Pittau and Su (2008)
	if len(x) == 0 && len(options.Labels) == 0 && !options.Format1 {
		return countClasses(classOfRow, classes), nil
	}
	key := make([]float64, len(classOfRow))
	for i, class := range classOfRow {
		key[i] = float64(class)
	}
	s := newSample(x, len(key), key).heed(ctx, options)
	switch {
	case options.forEffects():
		s.leastSlopes = weakPrior
	case classes > 2 && !options.Format1:
		s.leastSlopes /= 20 // so many slopes show their own spread
	}
	outputs := outputsFor(classes)
	joint := outputs
	if outputs*(1+len(x)) > mostJointWeights && !options.Format1 {
		joint = 1
	}
	best := newSoftmax(s.design(Linear, options.Nuisance), classOfRow, classes, joint).climb()
	try := func(family Family, kernels ...placedKernel) {
		d := s.design(family, options.Nuisance, kernels...)
		if !options.Family.includes(family) || d.width()*d.width()*joint*outputs > mostJointWeights*mostJointWeights {
			return
		}
		other := newSoftmax(d, classOfRow, classes, joint).climb()
		if other.logEvidence > best.logEvidence+1 {
			best = other
		}
	}
	if len(s.curved) > 0 {
		try(Additive, s.additiveKernels()...)
	}
	if len(x) > 1 {
		try(Smooth, s.smoothKernel(min(16+4*len(x), 48)))
	}

	posterior := best.posterior(best.weights, best.factors, 1)
	c := &Classifier{
		Inputs: s.scalings, Classes: classes, Family: best.family, Basis: best.basis,
		Coefficients: posterior.coefficients(best.weights), HeldOutLoss: best.heldOutLoss(), LogEvidence: best.logEvidence,
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if best.own != nil {
		c.Shifts = best.own.shifts(c.Coefficients, nil)
	}
	if options.Posterior {
		c.posterior, c.labels = posterior, best.own
	}
	return c, nil
}

// countClasses returns the classifier without inputs, whose probabilities are the classes' shares.
func countClasses(classOfRow []int, classes int) *Classifier {
	const unseen = 1e-3 // rows, of a class that has none
	counts := make([]float64, classes)
	for _, class := range classOfRow {
		counts[class]++
	}
	c, base := &Classifier{Classes: classes, Family: Linear}, max(counts[0], unseen)
	for _, count := range counts[classes-outputsFor(classes):] {
		c.Coefficients = append(c.Coefficients, []float64{math.Log(max(count, unseen) / base)})
	}
	return c
}

// Probabilities returns the probability of each class at each row, as [row*Classes+class], given the
// rows' labels in each set. If the last set is left out, the probabilities are averaged over the labels
// of that set that usual lists, one for each of some rows.
func (c *Classifier) Probabilities(x [][]float64, labels [][]int, usual []int, rows int) []float64 {
	all, first := make([]float64, rows*c.Classes), c.Classes-len(c.Coefficients)
	known, shifted := make([]float64, c.Classes), make([]float64, c.Classes)
	var shares []labelShare
	if len(labels) < len(c.Shifts) {
		shares = sharesOf(usual, c.Shifts[len(labels)][0])
	}
	c.Basis.each(prepare(c.Inputs, x, rows), func(row int, features []float64) {
		for output, coefficients := range c.Coefficients {
			known[first+output] = linalg.Dot(features, coefficients)
			for k, of := range labels {
				known[first+output] += c.Shifts[k][output][of[row]]
			}
		}
		p := all[row*c.Classes:][:c.Classes]
		if len(labels) == len(c.Shifts) {
			copy(p, known)
			normalize(p)
			return
		}
		for _, usual := range shares {
			copy(shifted, known)
			for output, shifts := range c.Shifts[len(labels)] {
				shifted[first+output] += shifts[usual.label]
			}
			normalize(shifted)
			floats.AddScaled(p, usual.share, shifted)
		}
	})
	return all
}

// Draw returns a classifier drawn from the posterior. It needs Options.Posterior.
func (c *Classifier) Draw(rng *rand.Rand) *Classifier {
	if c.posterior == nil {
		return c // it has no inputs, and so no part in an effect
	}
	drawn := *c
	drawn.Coefficients = c.posterior.draw(rng.NormFloat64)
	if c.labels != nil {
		drawn.Shifts = c.labels.shifts(drawn.Coefficients, rng)
	}
	return &drawn
}

// Valid reports whether a stored classifier is whole and has that many inputs, and that many labels in each set.
func (c *Classifier) Valid(inputs int, labels []int) bool {
	whole := func(set [][]float64, count int) bool {
		return len(set) == len(c.Coefficients) && !slices.ContainsFunc(set, func(shifts []float64) bool { return len(shifts) != count })
	}
	return slices.EqualFunc(c.Shifts, labels, whole) &&
		len(c.Inputs) == inputs && len(c.Coefficients) == outputsFor(c.Classes) && c.Basis.valid(inputs) &&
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
