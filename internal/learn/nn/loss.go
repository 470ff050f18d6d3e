package nn

import (
	"math"

	"github.com/etio/etio/internal/num/kernel"
)

// lossOp holds a loss's gradient, worked out with its value.
type lossOp struct {
	x    *Tensor
	grad []float32
}

func (op lossOp) Backward(t *Tape) { kernel.Axpy(t.Grad(op.x), t.lossWeight, op.grad) }

// Loss records a loss of your own by its gradient with respect to x, which must stay unchanged
// until Backward: [Tape.Floats] is a good home for it.
func (t *Tape) Loss(x *Tensor, grad []float32) {
	if len(grad) != len(x.Data) {
		x.mustBe("Loss", len(grad), 1)
	}
	Record(t, lossOp{x, grad})
}

// BCE records and returns weight times the mean binary cross-entropy of sigmoid(logits) against
// targets in [0, 1].
func (t *Tape) BCE(logits *Tensor, targets []float32, weight float64) float64 {
	scale := weight / float64(len(targets))
	grad := t.Floats(len(targets))
	kernel.Sigmoid(grad, logits.Data)
	total := 0.0
	for i, target := range targets {
		z := float64(logits.Data[i])
		total += max(z, 0) - z*float64(target) + math.Log1p(math.Exp(-math.Abs(z)))
		grad[i] = float32(scale) * (grad[i] - target)
	}
	t.Loss(logits, grad)
	return scale * total
}

// MSE records and returns weight times the mean of (x − targets)².
func (t *Tape) MSE(x *Tensor, targets []float32, weight float64) float64 {
	scale := weight / float64(len(targets))
	grad := t.Floats(len(targets))
	kernel.Scale(grad, -1, targets)
	kernel.Add(grad, grad, x.Data)
	total := float64(kernel.Dot(grad, grad))
	kernel.Scale(grad, float32(2*scale), grad)
	t.Loss(x, grad)
	return scale * total
}
