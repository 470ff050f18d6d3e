package evidence

import (
	"math"
	"slices"

	"github.com/etio/etio/internal/num/kernel"
)

// interactingParents is the most parents for which all products of two are offered as terms.
const interactingParents = 6

// fit is how well one set of parents explains a column.
type fit struct {
	score float64 // the penalised log-likelihood
	rows  mask
	count float64
	// The rest is per row, in nats: the log of the residual variance; what curved terms, and then
	// products, take off it; and the gains from a scale that follows the parents and from noise that
	// is not Gaussian.
	logVariance, bend, interaction, scaleGain, negentropy float64
	terms                                                 int
	residual                                              []float32 // standardised, zero outside rows
	shape                                                 *residualShape
	source                                                *vectors // of the residual and its shape; nil for a fit without one
}

// discard gives back the memory of a fit that nothing refers to any more.
func (f *fit) discard() {
	if f.source == nil {
		return
	}
	f.source.giveBack(f.residual)
	if f.shape != nil {
		f.source.giveBack(f.shape.functions[1:]...)
	}
	f.source = nil
}

// fitter fits one column on others, over the rows of a mask.
type fitter interface {
	fit(target int, parents []int, rows mask) *fit
}

// regression is the location–scale model y = f(parents) + g(parents)·noise, with noise of any law.
// It works either on values or on normal scores, which undo a monotone distortion of y.
type regression struct {
	sample *sample
	lead   int // value or normal
	steps  stepwise
	price  float64 // of a term
}

func newRegression(s *sample, lead int) *regression {
	return &regression{s, lead, stepwise{source: &s.vectors}, s.termPrice()}
}

// termPrice is a little above BIC's, as terms are chosen among many.
func (s *sample) termPrice() float64 { return math.Log(float64(s.rows))/2 + 1 }

func (r *regression) fit(target int, parents []int, rows mask) *fit {
	f, child := &fit{rows: rows, source: &r.sample.vectors}, r.sample.columns[target]
	prediction := r.fitMean(f, target, parents)
	f.count, f.terms, f.logVariance = r.steps.count, len(r.steps.directions), r.steps.logVariance()
	f.residual = r.sample.vectors.take()
	copy(f.residual, r.steps.residual)
	rows.standardise(f.residual, leastVariance)

	extra := 0.0
	if !child.lumpy() && f.logVariance > math.Log(10*leastVariance) {
		resolution := child.resolution[r.lead] * math.Exp(-f.logVariance/2)
		f.negentropy = r.negentropy(f.residual, rows, resolution)
		extra = f.count * f.negentropy
		if len(parents) > 0 {
			extra = max(extra, r.fitScale(f, parents, prediction, resolution))
		}
	}
	// A parent costs a term more than its terms, as a link is less likely than a bend in one.
	f.score = -f.count*f.logVariance/2 + extra - r.price*(float64(max(f.terms, len(parents)))+float64(len(parents))/2)
	return f
}

// predict returns the fitted mean at every row.
func (r *regression) predict(target int, parents []int, rows mask) []float64 {
	prediction := make([]float64, r.sample.rows)
	for row, x := range r.fitMean(&fit{rows: rows}, target, parents) {
		prediction[row] = float64(x)
	}
	return prediction
}

// fitMean takes every parent's straight line, then the curves and then the products that pay. It
// returns the standardised prediction, in scratch space.
func (r *regression) fitMean(f *fit, target int, parents []int) []float32 {
	steps, columns, child := &r.steps, r.sample.columns, r.sample.columns[target]
	steps.release()
	steps.begin(child.basis[r.lead], f.rows)
	for i, parent := range parents {
		steps.offerStandard(columns[parent].basis[r.lead])
		if float64(i) < steps.count/2 {
			steps.take(i)
		}
	}
	straight := steps.logVariance()
	for _, parent := range parents {
		for function, vector := range columns[parent].basis {
			if function != r.lead && columns[parent].distinct > 2 {
				steps.offerStandard(vector)
			}
		}
	}
	steps.takeWhileWorth(r.price)
	additive := steps.logVariance()

	if len(parents) > 1 {
		r.offerProducts(target, parents)
		// Functions of the prediction itself fit an outer curve, as in y = h(a·x).
		index := r.standardPrediction(child)
		squared, saturated := steps.vector(), steps.vector()
		kernel.Mul(squared, index, index)
		kernel.Scale(saturated, 2, index)
		kernel.Sigmoid(saturated, saturated)
		steps.offer(squared)
		steps.offer(saturated)
		steps.takeWhileWorth(r.price)
	}
	f.bend, f.interaction = (straight-additive)/2, (additive-steps.logVariance())/2
	return r.standardPrediction(child)
}

func (r *regression) standardPrediction(child *column) []float32 {
	prediction := r.steps.vector()
	copy(prediction, child.basis[r.lead])
	kernel.Axpy(prediction, -1, r.steps.residual)
	mask(nil).standardise(prediction, 1e-8)
	return prediction
}

func (r *regression) offerProducts(target int, parents []int) {
	offer := func(a, b []float32) {
		product := r.steps.vector()
		kernel.Mul(product, a, b)
		r.steps.offer(product)
	}
	for _, p := range r.sample.columns[target].products {
		if slices.Contains(parents, p.a) && slices.Contains(parents, p.b) {
			offer(r.sample.columns[p.a].basis[p.f], r.sample.columns[p.b].basis[p.g])
		}
	}
	if len(parents) > interactingParents {
		return
	}
	for i, first := range parents {
		for _, second := range parents[:i] {
			a, b := &r.sample.columns[first].basis, &r.sample.columns[second].basis
			offer(a[r.lead], b[r.lead])
			if len(parents) <= 3 {
				offer(a[p2], b[p1])
				offer(a[p1], b[p2])
			}
		}
	}
}

// fitScale regresses |residual| on the parents, and returns the penalised log-likelihood of the
// scaled noise above that of a Gaussian with one scale.
func (r *regression) fitScale(f *fit, parents []int, prediction []float32, resolution float64) float64 {
	steps := &r.steps
	scale, squared := steps.vector(), steps.vector()
	kernel.LeakyReLU(scale, f.residual, -1)
	floor := float32(f.rows.sum(scale) / f.count / 4)
	steps.begin(scale, f.rows)
	for _, parent := range parents {
		for _, function := range [...]int{r.lead, p2} {
			steps.offerStandard(r.sample.columns[parent].basis[function])
		}
	}
	kernel.Mul(squared, prediction, prediction)
	steps.offerStandard(prediction)
	steps.offer(squared)
	steps.takeWhileWorth(r.price + 1)
	if len(steps.directions) == 0 {
		return 0
	}

	kernel.Axpy(scale, -1, steps.residual)
	kernel.ScaleShift(scale, 1, scale, -floor)
	kernel.ReLU(scale, scale)
	kernel.ScaleShift(scale, 1, scale, floor)
	kernel.Log(scale, scale)
	meanLogScale := f.rows.sum(scale) / f.count
	noise := scale
	kernel.Scale(noise, -1, scale)
	kernel.Exp(noise, noise)
	kernel.Mul(noise, noise, f.residual)
	f.scaleGain = -meanLogScale - math.Log(f.rows.standardise(noise, leastVariance)+leastVariance)/2
	return f.count*(f.scaleGain+r.negentropy(noise, f.rows, resolution)) - r.price*float64(len(steps.directions))
}

// negentropy estimates by how much the entropy of standardised u lies below a Gaussian's: by moments
// where that is little, since they vary less, and otherwise by a kernel density.
func (r *regression) negentropy(u []float32, rows mask, resolution float64) float64 {
	const momentsTrustedTo = 0.03
	return max(min(negentropyOfMoments(bellMoments(u, r.steps.vector(), rows)), momentsTrustedTo), kernelNegentropy(u, rows, resolution))
}
