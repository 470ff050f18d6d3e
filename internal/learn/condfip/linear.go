package condfip

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
	"github.com/etio/etio/internal/num/linalg"
)

const (
	minScale = 1e-12
	// precisionRidge, a share of a parent's variance, bounds the steps taken along collinear parents.
	precisionRidge = 0.2
)

// linearStart is where the refining network starts from: F = weights·parents + intercept + scale·T.
// It is kept in float64, because a child's noise can be far below float32's resolution.
type linearStart struct {
	weights          []float64
	intercept, scale float64
}

func (l linearStart) predict(dst []float64, parents [][]float64) {
	for s := range dst {
		dst[s] = l.intercept
	}
	for j, parent := range parents {
		floats.AddScaled(dst, l.weights[j], parent)
	}
}

// residuals returns what is left of target for T to explain.
func (l linearStart) residuals(t *nn.Tape, parents [][]float64, target []float64) []float32 {
	predicted := make([]float64, len(target))
	l.predict(predicted, parents)
	residuals := t.Floats(len(target))
	for s, value := range target {
		residuals[s] = narrow((value - predicted[s]) / l.scale)
	}
	return residuals
}

func (l linearStart) sign(parent int) float64 { return math.Copysign(1, l.weights[parent]) }

// slots numbers the parents by the size of their weights, which does not depend on the order they come in.
func (l linearStart) slots() []int {
	order, slots := linalg.Sequence(len(l.weights)), make([]int, max(1, len(l.weights)))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(l.weights[b]), math.Abs(l.weights[a])) })
	for rank, parent := range order {
		slots[parent] = rank % frequencySlots
	}
	return slots
}

// inputs returns the parents' values for the decoder: softened, and turned so that the child rises
// with each, which halves what there is to learn about it.
func (l linearStart) inputs(t *nn.Tape, parents [][]float64, rows int) *nn.Tensor {
	values := stack(t, parents, rows)
	for j := range parents {
		kernel.Scale(values.Row(j), float32(l.sign(j)), values.Row(j))
	}
	soften(values.Data)
	return values
}

type linearFit struct {
	linearStart
	freedom   float64    // the effective number of weights
	precision *mat.Dense // (the parents' covariance + precisionRidge·I)⁻¹; nil for a root
}

// fitLinear is ridge regression with the penalty of greatest marginal likelihood, and so also works
// with more parents than rows.
func fitLinear(parents [][]float64, child []float64) linearFit {
	rows, count := float64(len(child)), len(parents)
	fit := linearFit{linearStart: linearStart{weights: make([]float64, count)}}
	target, mean := centred(child)
	fit.intercept = mean
	if count > 0 {
		columns, means := make([][]float64, count), make([]float64, count)
		covariance, cross := mat.NewSymDense(count, nil), mat.NewVecDense(count, nil)
		for j, parent := range parents {
			columns[j], means[j] = centred(parent)
			cross.SetVec(j, floats.Dot(columns[j], target)/rows)
			for k := range j + 1 {
				covariance.SetSym(j, k, floats.Dot(columns[j], columns[k])/rows)
			}
		}
		fit.solve(covariance, cross, floats.Dot(target, target)/rows, rows)
		for j, column := range columns {
			floats.AddScaled(target, -fit.weights[j], column)
		}
		fit.intercept -= floats.Dot(fit.weights, means)
	}
	fit.scale = max(minScale, math.Sqrt(floats.Dot(target, target)/max(1, rows-1-fit.freedom)))
	return fit
}

func (fit *linearFit) solve(covariance *mat.SymDense, cross *mat.VecDense, variance, rows float64) {
	count := cross.Len()
	fit.precision = mat.NewDense(count, count, nil)
	var eigen mat.EigenSym
	if !eigen.Factorize(covariance, true) {
		return // the weights stay zero, and T is left to explain everything
	}
	var axes mat.Dense
	var along mat.VecDense
	eigen.VectorsTo(&axes)
	along.MulVec(axes.T(), cross)
	spreads := eigen.Values(nil)
	for i := range spreads {
		spreads[i] = max(0, spreads[i])
	}
	penalty := bestPenalty(spreads, along.RawVector().Data, variance, rows)
	for i, spread := range spreads {
		axis := axes.ColView(i)
		for j := range count {
			fit.weights[j] += axis.AtVec(j) * along.AtVec(i) / (spread + penalty)
		}
		fit.freedom += spread / (spread + penalty)
		fit.precision.RankOne(fit.precision, 1/(spread+precisionRidge), axis, axis)
	}
}

// bestPenalty minimises (rows − 1)·ln(variance − Σ along²/(spread + λ)) + Σ ln(1 + spread/λ) over a grid
// of λ: minus twice the log marginal likelihood, with the noise variance at its best.
func bestPenalty(spreads, along []float64, variance, rows float64) float64 {
	best, lowest := 0.0, math.Inf(1)
	for penalty := 4.0; penalty > 1e-13; penalty /= 4 {
		unexplained, complexity := variance, 0.0
		for i, spread := range spreads {
			unexplained -= along[i] * along[i] / (spread + penalty)
			complexity += math.Log1p(spread / penalty)
		}
		if cost := (rows-1)*math.Log(max(unexplained, 1e-14)) + complexity; cost < lowest {
			best, lowest = penalty, cost
		}
	}
	return best
}

func centred(values []float64) (deviations []float64, mean float64) {
	mean = floats.Sum(values) / float64(len(values))
	deviations = make([]float64, len(values))
	for s, value := range values {
		deviations[s] = value - mean
	}
	return deviations, mean
}
