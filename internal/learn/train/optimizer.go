package train

import "github.com/etio/etio/internal/learn/nn"

// optimizer steps a part of the parameters on each thread. With Muon, a single thread would take a
// tenth of the step.
type optimizer struct {
	mean, square []float32
	threads      *threads
	parts        []*nn.Params
	adams        []nn.AdamW

	// The step in hand, which job reads and writes.
	gradient   []float32
	rate, norm float64
	job        func(thread, part int)
}

func newOptimizer(params *nn.Params, settings Optimizer, threads *threads) *optimizer {
	whole := nn.NewAdamW(params)
	whole.Beta1, whole.Beta2, whole.Epsilon = settings.Beta1, settings.Beta2, settings.Epsilon
	whole.WeightDecay, whole.ClipNorm, whole.Muon = settings.Decay, settings.Clip, settings.Muon
	o := &optimizer{mean: whole.Mean, square: whole.Square, threads: threads, parts: params.Split(threads.count)}
	for range o.parts {
		o.adams = append(o.adams, *whole)
	}
	o.job = func(_, part int) {
		if norm := o.adams[part].Step(o.parts[part], o.gradient, o.rate); part == 0 {
			o.norm = norm
		}
	}
	return o
}

// step makes the update that follows done others, and returns the gradient's norm. If that is not
// finite, it changes nothing.
func (o *optimizer) step(done int, gradient []float32, rate float64) float64 {
	for i := range o.adams {
		o.adams[i].Steps = done
	}
	o.gradient, o.rate = gradient, rate
	o.threads.run(len(o.parts), o.job)
	return o.norm
}
