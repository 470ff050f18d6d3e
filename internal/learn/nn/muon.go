package nn

import (
	"math"

	"github.com/etio/etio/internal/num/kernel"
)

// narrowestMatrix keeps embeddings of a scalar and heads of a few outputs with Adam.
const narrowestMatrix = 8

// muonStep moves one matrix along its Nesterov momentum with every singular value brought near 1
// (Jordan et al. 2024), so that directions with faint gradients are learned as fast as the rest.
// The step is scaled to the size of Adam's, so one learning rate serves both (Liu et al. 2025).
func (o *AdamW) muonStep(p Param, weights, grads []float32, step kernel.AdamStep, rate float64) {
	o.scratch.next = position{}
	weights, grads = p.In(weights), p.In(grads)
	mean, direction := p.In(o.Mean), o.scratch.take(len(grads))
	fresh := (1 - step.Beta1) * step.GradScale
	kernel.Scale(mean, step.Beta1, mean)
	kernel.Axpy(mean, fresh, grads)
	kernel.FlushTiny(mean)
	kernel.Scale(direction, step.Beta1, mean)
	kernel.Axpy(direction, fresh, grads)

	direction = o.orthogonalise(kernel.Dense(p.Rows, p.Cols, direction))
	kernel.Scale(weights, step.Keep, weights)
	kernel.Axpy(weights, float32(-0.2*rate*math.Sqrt(float64(max(p.Rows, p.Cols)))), direction)
}

// orthogonalise applies s ← a·s + b·s³ + c·s⁵ to the singular values of x five times, by way of its
// smaller Gram matrix. That takes any from 0.002 of the norm upwards to between 0.7 and 1.2.
func (o *AdamW) orthogonalise(x kernel.Matrix) []float32 {
	const a, b, c = 3.4445, -4.7750, 2.0315
	norm := math.Sqrt(float64(kernel.Dot(x.Data, x.Data)))
	kernel.Scale(x.Data, float32(1/(norm+1e-12)), x.Data)
	side := min(x.Rows, x.Cols)
	gram := kernel.Dense(side, side, o.scratch.take(side*side))
	factor := kernel.Dense(side, side, o.scratch.take(side*side))
	next := kernel.Dense(x.Rows, x.Cols, o.scratch.take(len(x.Data)))
	for range 5 {
		if x.Rows < x.Cols {
			kernel.MatMulTB(gram, x, x, kernel.Overwrite)
		} else {
			kernel.MatMulTA(gram, x, x, kernel.Overwrite)
		}
		kernel.MatMul(factor, gram, gram, kernel.Overwrite)
		kernel.Scale(factor.Data, c, factor.Data)
		kernel.Axpy(factor.Data, b, gram.Data)
		for i := range side {
			factor.Data[i*side+i] += a
		}
		if x.Rows < x.Cols {
			kernel.MatMul(next, factor, x, kernel.Overwrite)
		} else {
			kernel.MatMul(next, x, factor, kernel.Overwrite)
		}
		x, next = next, x
	}
	return x.Data
}
