package condfip

import (
	"errors"
	"math"
	"slices"
)

// chunkRows is how many rows are decoded at once: few enough to stay in cache.
const chunkRows = 256

// Mechanism is the decoder conditioned on one variable's embedding. It is safe for concurrent use.
type Mechanism struct {
	network       *Network
	start         linearStart
	node, sources []float32
	parents       [][]int
	slots         []int
}

// Mechanism checks an embedding, which may come from a file, against the network.
func (n *Network) Mechanism(e Embedding) (*Mechanism, error) {
	count, width := len(e.Parents), n.config.Width
	wrongWidth := func(row []float32) bool { return len(row) != width }
	if wrongWidth(e.Node) || slices.ContainsFunc(e.Parents, wrongWidth) || len(e.Linear) != count+1 {
		return nil, errors.New("the embedding does not fit the network's weights")
	}
	m := &Mechanism{
		network: n,
		start:   linearStart{weights: slices.Clone(e.Linear[:count]), intercept: e.Linear[count], scale: e.Scale},
		node:    slices.Clone(e.Node),
		sources: slices.Concat(e.Parents...),
		parents: star(count),
	}
	m.slots = m.start.slots()
	if count == 0 {
		m.sources = make([]float32, width)
	}
	if !finite(m.node...) || !finite(m.sources...) || !finite(e.Linear...) || !finite(e.Scale) {
		return nil, errors.New("the embedding holds a number that is not finite")
	}
	return m, nil
}

func finite[T float32 | float64](values ...T) bool {
	return !slices.ContainsFunc(values, func(value T) bool { return !(math.Abs(float64(value)) <= math.MaxFloat64) })
}

// Features returns the number of features of the solved last layer, which is 0 if the network has none.
func (m *Mechanism) Features() int {
	if m.network.solver.sines == 0 {
		return 0
	}
	return m.network.solver.sines + 1 + len(m.start.weights) + 1 // the sines, T, the parents and a constant
}

// Predict sets prediction[row] to the estimate of F at parents[j][row]. Unless features is nil, it also
// fills that with [Mechanism.Features] numbers a row, Φ. They are scaled for a unit ridge: with
// β = (ΦᵀΦ + I)⁻¹·Φᵀ·(x − prediction) over the context rows, the solved estimate is prediction + Φ·β.
// A row's result does not depend on the other rows.
func (m *Mechanism) Predict(parents [][]float64, prediction, features []float64) {
	n, count := m.network, m.Features()
	m.start.predict(prediction, parents)
	for from := 0; from < len(prediction); from += chunkRows {
		to := min(from+chunkRows, len(prediction))
		n.infer(func(p pass) {
			chunk := window(parents, from, to)
			c := condition{
				nodes:   p.Constant(1, len(m.node), m.node),
				sources: p.Constant(len(m.sources)/len(m.node), len(m.node), m.sources),
				parents: m.parents,
				slots:   m.slots,
			}
			values := stack(p.Tape, chunk, to-from)
			if n.config.refines() {
				values = m.start.inputs(p.Tape, chunk, to-from)
			}
			out := n.decoder.forward(p, c, values)
			for s, estimate := range out.estimate.Data {
				prediction[from+s] += m.start.scale * float64(estimate)
			}
			if features != nil && count > 0 {
				part := features[from*count : to*count]
				for i, value := range n.solver.features(p.Tape, c, 0, out, values, chunk).Data {
					part[i] = float64(value)
				}
			}
		})
	}
}
