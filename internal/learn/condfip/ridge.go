package condfip

import (
	"math"
	"sync"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
	"github.com/etio/etio/internal/num/linalg"
)

// ridgeSpace is the float64 memory of one solve.
type ridgeSpace struct{ context, factor linalg.Matrix }

var ridgeSpaces = sync.Pool{New: func() any { return new(ridgeSpace) }}

// ridge is the solved last layer, in a form that training can differentiate. The first len(observed)
// rows of features Φ and of the column prior are the context. For the other rows it returns prior + Φ·β, with
//
//	β = A⁻¹·Φᵀ·(observed − prior),   A = ΦᵀΦ + I   over the context.
func ridge(t *nn.Tape, features, prior *nn.Tensor, observed []float32) *nn.Tensor {
	known, count := len(observed), features.Cols
	op := ridgeOp{features: features, prior: prior, space: ridgeSpaces.Get().(*ridgeSpace), misfit: make([]float64, known)}
	context, factor := op.space.context.Reset(known, count), op.space.factor.Reset(count, count)
	for s := range known {
		row := context.Row(s)
		for i, value := range features.Row(s) {
			row[i] = float64(value)
		}
		op.misfit[s] = float64(observed[s]) - float64(prior.Data[s])
	}
	for i := range count {
		factor.Row(i)[i] = 1
	}
	_, solvable := factor.AddGram(context, 1).Cholesky()
	weights := factor.Solve(context.TransposeTimes(op.misfit))
	if !solvable { // the features are not finite; nor is the loss then, and training skips the step
		weights[0] = math.NaN()
	}
	linalg.AddScaled(op.misfit, context.Times(weights), -1)
	op.weights = narrowed(t, weights)

	op.out = t.New(features.Rows-known, 1)
	for s := range op.out.Data {
		op.out.Data[s] = prior.Data[known+s] + kernel.Dot(features.Row(known+s), op.weights)
	}
	if !t.Recording() {
		ridgeSpaces.Put(op.space)
	}
	nn.Record(t, op)
	return op.out
}

type ridgeOp struct {
	features, prior, out *nn.Tensor
	space                *ridgeSpace
	weights              []float32
	misfit               []float64 // observed − prior − Φ·β
}

// Backward uses v = A⁻¹·∂β, with which a context row φ gets ∂φ = misfit·v − ⟨φ, v⟩·β and ∂prior = −⟨φ, v⟩.
func (op ridgeOp) Backward(t *nn.Tape) {
	defer ridgeSpaces.Put(op.space)
	known := len(op.misfit)
	dFeatures, dPrior := gradOf(t, op.features), t.Grad(op.prior)
	dWeights := make([]float64, len(op.weights))
	for s, grad := range t.Grad(op.out) {
		dPrior[known+s] += grad
		kernel.Axpy(dFeatures.Row(known+s), grad, op.weights)
		for i, value := range op.features.Row(known + s) {
			dWeights[i] += float64(grad) * float64(value)
		}
	}
	adjoint := op.space.factor.Solve(dWeights)
	direction := narrowed(t, adjoint)
	for s, along := range op.space.context.Times(adjoint) {
		dPrior[s] -= float32(along)
		kernel.Axpy(dFeatures.Row(s), float32(op.misfit[s]), direction)
		kernel.Axpy(dFeatures.Row(s), float32(-along), op.weights)
	}
}

func narrowed(t *nn.Tape, values []float64) []float32 {
	out := t.Floats(len(values))
	for i, value := range values {
		out[i] = float32(value)
	}
	return out
}
