package condfip

import (
	"strconv"

	"github.com/etio/etio/internal/learn/nn"
)

// refiner is an encoder for one node at a time. It keeps a code for the node and one for each edge into
// it. In each round the decoder predicts the context rows from the codes, which gives an estimate of
// their noise. Means over the rows of noise × decoder state, and of the same times each parent, are in
// effect the gradient of the error, and a small network turns them into a step for the codes.
type refiner struct {
	nodeInput, edgeInput nn.Linear
	rounds               []round
	// norms[r] prepares the codes for round r, and the last for the decoder.
	norms []codeNorms
}

type round struct{ node, edge nn.MLP }

type codeNorms struct{ node, edge nn.LayerNorm }

func newRefiner(p *nn.Params, c config) *refiner {
	r := &refiner{
		nodeInput: nn.NewLinear(p, "refiner.node_input", nodeStatistics, c.Width),
		edgeInput: nn.NewLinear(p, "refiner.edge_input", edgeStatistics, c.Width),
	}
	for i := range c.Rounds + 1 {
		name := "refiner." + strconv.Itoa(i)
		r.norms = append(r.norms, codeNorms{
			node: nn.NewLayerNorm(p, name+".node_norm", c.Width),
			edge: nn.NewLayerNorm(p, name+".edge_norm", c.Width),
		})
		if i < c.Rounds {
			r.rounds = append(r.rounds, round{
				node: nn.NewMLP(p, name+".node", 4*c.Width+1, 2*c.Width, c.Width),
				edge: nn.NewMLP(p, name+".edge", 4*c.Width, 2*c.Width, c.Width),
			})
		}
	}
	return r
}

// embed returns the node's condition, and each round's estimate of F on the context rows.
func (r *refiner) embed(p pass, d decoder, in refinerInput) (c condition, estimates []*nn.Tensor) {
	t := p.Tape
	node, edges := r.nodeInput.Forward(t, in.node), r.edgeInput.Forward(t, in.edges)
	normalised := func(norms codeNorms) condition {
		return condition{nodes: norms.node.Forward(t, node), sources: norms.edge.Forward(t, edges), parents: in.parents}
	}
	for i, round := range r.rounds {
		c = normalised(r.norms[i])
		out := d.forward(p, c, in.values)
		estimates = append(estimates, out.estimate)

		// The factor brings the moments, which are small, near the scale of the codes.
		noise := t.Scale(t.Asinh(t.Scale(t.Add(t.Scale(out.estimate, -1), in.residuals), 1/softLimit)), 3*softLimit)
		level := t.Scale(t.Asinh(t.Scale(t.MeanRows(t.Mul(noise, noise)), 20)), 0.5)
		states := weighRows(t, in.weights, out.state)
		gradients := weighRows(t, in.weights, t.ScaleRows(out.state, noise))
		moments := t.ConcatCols(states, gradients)

		ofEdges := t.ConcatCols(t.SliceRows(moments, 1, moments.Rows), c.sources, repeatRows(t, c.nodes, edges.Rows))
		edges = round.edge.ForwardAdd(t, ofEdges, edges)
		ofNode := t.ConcatCols(t.SliceRows(moments, 0, 1), c.nodes, t.MeanRows(edges), level)
		node = round.node.ForwardAdd(t, ofNode, node)
	}
	return normalised(r.norms[len(r.rounds)]), estimates
}
