package condfip

import (
	"math"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
	"github.com/etio/etio/internal/num/linalg"
)

// The weights of the three errors when there is a solved last layer.
const (
	encoderWeight = 0.3
	decoderWeight = 0.3
	solvedWeight  = 1
)

// wildError, in units of the linear start's scale, is the most that one node's error may count for.
// Beyond it the queries lie where the context says nothing.
const wildError = 5

// rootLoss records and returns weight times the mean, over groups of cells, of each group's root mean
// square error. Cell c is in group c mod groups.
func rootLoss(t *nn.Tape, estimate *nn.Tensor, truth []float32, groups int, weight float64) float64 {
	grad, size, total := t.Floats(len(truth)), float64(len(truth)/groups), 0.0
	weight /= float64(groups)
	for group := range groups {
		squares := 0.0
		for c := group; c < len(truth); c += groups {
			grad[c] = estimate.Data[c] - truth[c]
			squares += float64(grad[c]) * float64(grad[c])
		}
		root := math.Sqrt(squares/size + 1e-12)
		for c := group; c < len(truth); c += groups {
			grad[c] *= float32(weight / (size * root))
		}
		total += weight * root
	}
	t.Loss(estimate, grad)
	return total
}

// tableLoss is the loss of the attention network on a whole table.
func (n *Network) tableLoss(p pass, e episode) float64 {
	t, rows := p.Tape, len(e.values[0])
	context := stack(t, window(e.values, 0, e.known), e.known)
	encoderShare, decoderShare := 1.0, 1.0
	if n.solver.sines > 0 {
		encoderShare, decoderShare = encoderWeight, decoderWeight
	}

	var cells *nn.Tensor
	loss := 0.0
	if n.config.Stage == stageDecoder {
		cells = t.Constant(len(context.Data), n.config.Width, nil)
		n.infer(func(frozen pass) { copy(cells.Data, n.encoder.encode(frozen.Tape, context, e.parents).Data) })
	} else {
		cells = n.encoder.encode(t, context, e.parents)
		truth := stack(t, window(e.means, 0, e.known), e.known)
		loss = rootLoss(t, n.encoder.denoise(t, cells), truth.Data, e.known, encoderShare)
	}
	if n.config.Stage == stageEncoder {
		return loss
	}

	c := n.encoder.embed(p, cells, e.parents)
	truth := stack(t, window(e.means, e.known, rows), rows-e.known).Data
	if n.solver.sines == 0 {
		out := n.decoder.forward(p, c, stack(t, window(e.values, e.known, rows), rows-e.known))
		return loss + rootLoss(t, out.estimate, truth, 1, decoderShare)
	}
	values := stack(t, e.values, rows)
	out := n.decoder.forward(p, c, values)
	var plain, solved []*nn.Tensor
	for i, parents := range e.parents {
		features := n.solver.features(t, c, i, out, values, linalg.Pick(e.values, parents))
		solved = append(solved, ridge(t, features, t.SliceRows(out.estimate, i*rows, (i+1)*rows), context.Row(i)))
		plain = append(plain, t.SliceRows(out.estimate, i*rows+e.known, (i+1)*rows))
	}
	loss += rootLoss(t, t.ConcatRows(plain...), truth, 1, decoderShare)
	return loss + rootLoss(t, t.ConcatRows(solved...), truth, 1, solvedWeight)
}

// nodeLoss is the loss of the refining network on the first node, times weight.
func (n *Network) nodeLoss(p pass, e episode, weight float64) float64 {
	t, rows := p.Tape, len(e.values[0])
	parents := linalg.Pick(e.values, e.parents[0])
	contextParents, contextChild := window(parents, 0, e.known), e.values[0][:e.known]
	fit := fitLinear(contextParents, contextChild)
	// Errors count in standardised units, but nodes with hardly any noise must still be learned.
	weight *= max(fit.scale, 0.05)

	in := newRefinerInput(t, fit, contextParents, contextChild)
	c, estimates := n.refiner.embed(p, n.decoder, in)
	// Where F is not known the values stand in for it. They equal it on average, which will do for
	// the queries, but on the context would reward overfitting.
	target := e.means[0]
	if target == nil {
		target, estimates = e.values[0], nil
	}
	truth := fit.residuals(t, parents, target)
	weight /= max(1, math.Sqrt(float64(kernel.Dot(truth, truth))/float64(rows))/wildError)
	loss := 0.0
	for _, estimate := range estimates {
		loss += rootLoss(t, estimate, truth[:e.known], 1, weight*encoderWeight/float64(len(estimates)))
	}
	values := fit.inputs(t, parents, rows)
	out := n.decoder.forward(p, c, values)
	plain := t.SliceRows(out.estimate, e.known, rows)
	if n.solver.sines == 0 {
		return loss + rootLoss(t, plain, truth[e.known:], 1, weight)
	}
	c.slots = fit.slots()
	solved := ridge(t, n.solver.features(t, c, 0, out, values, parents), out.estimate, in.residuals.Data)
	loss += rootLoss(t, plain, truth[e.known:], 1, weight*decoderWeight)
	return loss + rootLoss(t, solved, truth[e.known:], 1, weight*solvedWeight)
}

// window returns rows from to to−1 of each column.
func window(columns [][]float64, from, to int) [][]float64 {
	parts := make([][]float64, len(columns))
	for j, column := range columns {
		parts[j] = column[from:to]
	}
	return parts
}
