package condfip

import (
	"math"

	"github.com/etio/etio/internal/learn/nn"
)

const (
	// A feature's scale is exp(±logScaleLimit) at the most.
	logScaleLimit  = 6
	sineAmplitude  = 0.3
	maxBandwidth   = 4
	frequencySlots = 32
)

// solver supplies the features of the solved last layer: a ridge regression of what T leaves unexplained
// in the context rows. The embedding predicts each feature's scale, which stands in for a search over kernels.
type solver struct {
	sines                    int
	phase                    nn.Linear
	nodeScales, sourceScales nn.Linear

	// In the refining network each edge also has its own frequencies: a predicted part, and a row of
	// random ones times a predicted bandwidth, which make the sines the features of a Gaussian kernel.
	refines                bool
	frequencies, bandwidth nn.Linear
	randomFrequencies      nn.Param
}

func newSolver(p *nn.Params, c config) solver {
	s := solver{sines: c.Sines, refines: c.refines()}
	if s.sines == 0 {
		return s
	}
	s.phase = nn.Linear{
		Weight: p.Add("solver.phase.weight", c.Width, c.Sines, nn.Uniform(0.5/math.Sqrt(float64(c.Width)))),
		Bias:   p.Add("solver.phase.bias", 1, c.Sines, nn.Uniform(math.Pi)),
	}
	s.nodeScales = newQuietLinear(p, "solver.node_scales", c.Width, c.Sines+2, nn.Fill(0))
	s.sourceScales = newQuietLinear(p, "solver.source_scales", c.Width, 1, nn.Fill(0))
	if s.refines {
		s.frequencies = newQuietLinear(p, "solver.frequencies", c.Width, c.Sines, nn.Fill(0))
		s.bandwidth = newQuietLinear(p, "solver.bandwidth", c.Width, 1, nn.Fill(-1.5))
		s.randomFrequencies = p.Add("solver.random_frequencies", frequencySlots, c.Sines, nn.Normal(1))
	}
	return s
}

// features returns one node's scaled features, a row for each table row: the sines, T itself, the
// parents' values and a constant. Values is what the decoder read, and parents the node's own, unsoftened.
func (s solver) features(t *nn.Tape, c condition, node int, out decoded, values *nn.Tensor, parents [][]float64) *nn.Tensor {
	rows := values.Cols
	var direct *nn.Tensor
	if s.refines {
		bandwidths := t.Scale(t.Sigmoid(s.bandwidth.Forward(t, c.sources)), maxBandwidth)
		random := t.ScaleRows(t.Gather(t.Param(s.randomFrequencies), c.slots), bandwidths)
		direct = spread(t, values, s.frequencies.ForwardAdd(t, c.sources, random))
	}
	sines := t.Sin(s.phase.ForwardAdd(t, t.SliceRows(out.state, node*rows, (node+1)*rows), direct))
	linear := t.Constant(rows, len(parents)+1, nil)
	for row := range rows {
		cells := linear.Row(row)
		for j, parent := range parents {
			cells[j] = narrow(parent[row])
		}
		cells[len(parents)] = 1
	}
	features := t.ConcatCols(sines, t.SliceRows(out.estimate, node*rows, (node+1)*rows), linear)
	return t.Mul(features, s.scales(t, c, node))
}

func (s solver) scales(t *nn.Tape, c condition, node int) *nn.Tensor {
	own := s.nodeScales.Forward(t, t.SliceRows(c.nodes, node, node+1))
	parts := []*nn.Tensor{t.ScaleShift(t.SliceCols(own, 0, s.sines), 1, float32(math.Log(sineAmplitude))), t.SliceCols(own, s.sines, s.sines+1)}
	if parents := c.parents[node]; len(parents) > 0 {
		parts = append(parts, t.Reshape(s.sourceScales.Forward(t, t.Gather(c.sources, parents)), 1, len(parents)))
	}
	logs := t.ConcatCols(append(parts, t.SliceCols(own, s.sines+1, s.sines+2))...)
	// limit·tanh(x/limit) = 2·limit·sigmoid(2x/limit) − limit
	return t.Exp(t.ScaleShift(t.Sigmoid(t.Scale(logs, 2.0/logScaleLimit)), 2*logScaleLimit, -logScaleLimit))
}
