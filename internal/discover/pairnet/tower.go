package pairnet

import (
	"fmt"

	"github.com/etio/etio/internal/learn/nn"
)

// tower turns numbers about a table's columns and ordered pairs into logits for each ordered pair.
type tower struct {
	nodeInput         nn.MLP
	pairInput         nn.Linear // to [own | for the reverse pair]
	inputEnds         ends
	inputOutput, head nn.Linear
	blocks            []block
	norm              nn.LayerNorm
}

// towerSizes are the widths of a tower's inputs, of its layers as in [Config], and of its output.
type towerSizes struct{ nodeInput, pairInput, width, hidden, channels, blocks, logits int }

// ends gives each pair what its two columns know.
type ends struct {
	norm     nn.LayerNorm
	from, to nn.Linear
}

type block struct {
	channels              int
	neighbourNorm, norm   nn.LayerNorm
	project, fromTriangle nn.Linear
	node                  nn.MLP
	fromTable             nn.Linear
	ends                  ends
	hidden, output        nn.Linear
}

func newTower(p *nn.Params, prefix string, c towerSizes) *tower {
	newEnds := func(name string) ends {
		return ends{nn.NewLayerNorm(p, name+".norm", c.width),
			nn.NewLinear(p, name+".from", c.width, c.hidden), nn.NewLinear(p, name+".to", c.width, c.hidden)}
	}
	w := &tower{
		nodeInput:   nn.NewMLP(p, prefix+"input.node", c.nodeInput, c.hidden, c.width),
		pairInput:   nn.NewLinear(p, prefix+"input.pair", c.pairInput, 2*c.hidden),
		inputEnds:   newEnds(prefix + "input.ends"),
		inputOutput: nn.NewLinear(p, prefix+"input.output", c.hidden, c.width),
	}
	for i := range c.blocks {
		name := fmt.Sprintf("%sblock.%d.", prefix, i)
		w.blocks = append(w.blocks, block{
			channels:      c.channels,
			neighbourNorm: nn.NewLayerNorm(p, name+"neighbour_norm", c.width),
			project:       nn.NewLinear(p, name+"project", c.width, 3*c.channels),
			fromTriangle:  nn.NewLinear(p, name+"triangle", c.channels, c.width),
			node:          nn.NewMLP(p, name+"node", c.width+2*c.channels, c.width, c.width),
			fromTable:     nn.NewLinear(p, name+"table", c.width, c.width),
			ends:          newEnds(name + "ends"),
			norm:          nn.NewLayerNorm(p, name+"norm", c.width),
			hidden:        nn.NewLinear(p, name+"hidden", 2*c.width, c.hidden),
			output:        nn.NewLinear(p, name+"output", c.hidden, c.width),
		})
	}
	w.norm = nn.NewLayerNorm(p, prefix+"head.norm", c.width)
	w.head = nn.NewLinear(p, prefix+"head", c.width, c.logits)
	return w
}

// forward returns each pair's logits, and the last state that they are read from.
func (w *tower) forward(t *nn.Tape, in *input, nodeInput, pairInput *nn.Tensor) (logits, states *nn.Tensor) {
	mark := t.Mark()
	nodes := w.nodeInput.Forward(t, nodeInput)
	both := w.pairInput.Forward(t, pairInput)
	hidden := t.ReLU(t.Add(foldReverse(t, both, in), w.inputEnds.forward(t, nodes, in)))
	pairs := w.inputOutput.Forward(t, hidden)
	for i := range w.blocks {
		pairs, nodes = keepOnly(t, mark, pairs, nodes)
		pairs, nodes = w.blocks[i].forward(t, pairs, nodes, in)
	}
	states = t.Keep(mark, w.norm.Forward(t, pairs))
	return w.head.Forward(t, states), states
}

// keepOnly frees all else that inference has made since the mark. The nodes are older than the pairs, so
// moving them down overwrites nothing that is still needed.
func keepOnly(t *nn.Tape, mark nn.Mark, pairs, nodes *nn.Tensor) (_, _ *nn.Tensor) {
	if t.Recording() {
		return pairs, nodes
	}
	rows, width, data := pairs.Rows, pairs.Cols, pairs.Data
	nodes = t.Keep(mark, nodes)
	pairs = t.New(rows, width)
	copy(pairs.Data, data)
	return pairs, nodes
}

func (e *ends) forward(t *nn.Tape, nodes *nn.Tensor, in *input) *nn.Tensor {
	nodes = e.norm.Forward(t, nodes)
	return sumEnds(t, e.from.Forward(t, nodes), e.to.Forward(t, nodes), in)
}

// forward lets a pair hear of the paths through a third column, of the other pairs at its two ends,
// of the whole table, and of its reverse.
func (b *block) forward(t *nn.Tape, pairs, nodes *nn.Tensor, in *input) (_, _ *nn.Tensor) {
	messages := b.project.ForwardReLU(t, b.neighbourNorm.Forward(t, pairs))
	pairs = b.fromTriangle.ForwardAdd(t, t.Asinh(triangleProduct(t, messages, b.channels, in)), pairs)

	pooled := t.Asinh(poolByNode(t, messages, b.channels, in))
	nodes = b.node.ForwardAdd(t, t.ConcatCols(nodes, pooled), nodes)
	nodes = t.Add(nodes, b.fromTable.Forward(t, t.MeanRows(nodes)))

	normed := b.norm.Forward(t, pairs)
	hidden := b.hidden.ForwardAddReLU(t, t.ConcatCols(normed, t.Gather(normed, in.Reverse)), b.ends.forward(t, nodes, in))
	return b.output.ForwardAdd(t, hidden, pairs), nodes
}
