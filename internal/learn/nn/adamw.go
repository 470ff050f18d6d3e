package nn

import (
	"math"

	"github.com/etio/etio/internal/num/kernel"
)

// AdamW is Adam with decoupled weight decay (Loshchilov and Hutter 2019) and gradient clipping.
type AdamW struct {
	Beta1, Beta2, Epsilon float64
	WeightDecay           float64 // spares parameters of a single row
	ClipNorm              float64 // the largest norm of the whole gradient; 0 for no limit
	// Muon updates the weight matrices by orthogonalised momentum, and leaves only the rest to Adam.
	Muon bool

	// Steps, Mean and Square are its whole state. The moments are laid out like [Params.Data].
	Steps        int
	Mean, Square []float32

	scratch arena[float32]
}

// NewAdamW returns an optimiser for p with β = (0.9, 0.999), ε = 1e-8, no decay and no clipping.
func NewAdamW(p *Params) *AdamW {
	return &AdamW{
		Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8,
		Mean: make([]float32, len(p.Data)), Square: make([]float32, len(p.Data)),
	}
}

// Step moves p against grads at the given learning rate, and returns the gradient's norm before
// clipping. If that is not finite, it changes nothing.
func (o *AdamW) Step(p *Params, grads []float32, rate float64) float64 {
	norm := math.Sqrt(float64(kernel.Dot(grads, grads)))
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		return norm
	}
	o.Steps++
	step := kernel.AdamStep{
		GradScale:  1,
		Beta1:      float32(o.Beta1),
		Beta2:      float32(o.Beta2),
		Correction: float32(1 / (1 - math.Pow(o.Beta2, float64(o.Steps)))),
		Epsilon:    float32(o.Epsilon),
	}
	if o.ClipNorm > 0 && norm > o.ClipNorm {
		step.GradScale = float32(o.ClipNorm / norm)
	}
	for _, entry := range p.entries {
		rate := rate * entry.pace
		step.Rate, step.Keep = float32(rate/(1-math.Pow(o.Beta1, float64(o.Steps)))), 1
		if entry.Rows > 1 {
			step.Keep = float32(1 - rate*(o.WeightDecay+entry.decay))
		}
		if o.Muon && min(entry.Rows, entry.Cols) >= narrowestMatrix {
			o.muonStep(entry.Param, p.Data, grads, step, rate)
			continue
		}
		kernel.AdamW(entry.In(p.Data), entry.In(o.Mean), entry.In(o.Square), entry.In(grads), step)
	}
	return norm
}
