package pairnet

import (
	"fmt"
	"math"

	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/internal/num/kernel"
)

// The reviser's logits of a token. With trust and keep summed over a pair's two tokens,
//
//	log-odds of i → j against j → i = σ(trust)·(the trunk's log-odds) + lean(i → j) − lean(j → i)
//	P(hidden common cause)          = σ(keep)·(the trunk's probability)
//
// The probability of a link stays the trunk's: labels say which column is earlier, not which are linked.
const (
	trustLogit = iota
	leanLogit
	keepLogit
	revisionCount
)

// verdictWidth is the room in a token's input for the trunk's answer.
const verdictWidth = 16

// reviser corrects the trunk by what real tables teach. No gradient flows from it into the trunk.
type reviser struct {
	members []*tower
	config  ReviserConfig
}

func newReviser(p *nn.Params, c Config) *reviser {
	if c.Reviser.Members == 0 {
		return nil
	}
	r, width := &reviser{config: c.Reviser}, c.Reviser.Width
	sizes := towerSizes{
		nodeInput: evidence.NodeWidth + evidence.NodeTraitWidth, pairInput: verdictWidth + evidence.PairTraitWidth + c.Width,
		width: width, hidden: 2 * width, channels: width / 2, blocks: c.Reviser.Blocks, logits: revisionCount,
	}
	first := len(p.Data)
	for member := range c.Reviser.Members {
		r.members = append(r.members, newTower(p, fmt.Sprintf("%s%d.", train.ReviserPrefix, member), sizes))
	}
	p.Hasten(first, c.Reviser.Pace, c.Reviser.Decay)
	return r
}

// inputs joins what the reviser reads of each column, and of each ordered pair.
func (*reviser) inputs(t *nn.Tape, in *input, trunk opinion) (nodes, pairs *nn.Tensor) {
	nodes = t.Constant(len(in.Columns), evidence.NodeWidth+evidence.NodeTraitWidth, nil)
	for i := range in.Columns {
		row := nodes.Row(i)
		copy(row[:evidence.NodeWidth], in.NodeFeatures[i*evidence.NodeWidth:])
		copy(row[evidence.NodeWidth:], in.NodeTraits[i*evidence.NodeTraitWidth:])
	}
	pairs = t.Constant(len(in.From), verdictWidth+evidence.PairTraitWidth+trunk.states.Cols, nil)
	for p := range in.From {
		row := pairs.Row(p)
		describeVerdict(row[:verdictWidth], in, trunk.logits, p)
		copy(row[verdictWidth:][:evidence.PairTraitWidth], in.PairTraits[p*evidence.PairTraitWidth:])
		copy(row[verdictWidth+evidence.PairTraitWidth:], trunk.states.Row(p))
	}
	return nodes, pairs
}

func describeVerdict(row []float32, in *input, logits *nn.Tensor, p int) {
	states, odds := in.states(logits, p), in.difference(logits, p, edgeLogit)
	verdict := [...]float64{
		2 * states[forward], 2 * states[backward], 2 * (1 - states[none]), math.Asinh(odds) / 2, math.Log1p(math.Abs(odds)) / 2,
		2 * in.confounded(logits, p),
	}
	clear(row)
	for i, x := range verdict {
		row[i] = flushed(x)
	}
	if in.Forbidden[p] {
		row[len(verdict)] = 1
	}
}

// average returns the mean of the members' logits.
func (r *reviser) average(t *nn.Tape, in *input, trunk opinion) *nn.Tensor {
	nodes, pairs := r.inputs(t, in, trunk)
	mean := t.Zeros(len(in.From), revisionCount)
	for _, member := range r.members {
		mark := t.Mark()
		logits, _ := member.forward(t, in, nodes, pairs)
		kernel.Axpy(mean.Data, 1/float32(len(r.members)), logits.Data)
		t.Release(mark)
	}
	return mean
}
