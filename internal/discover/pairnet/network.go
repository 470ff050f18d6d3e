// Package pairnet is the default discovery network. It has one token for each ordered pair of columns
// that package evidence describes, and one for each column. No column has an identity, so the network
// is equivariant, and its cost does not depend on the number of rows.
package pairnet

import (
	"fmt"

	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/learn/nn"
)

// Architecture is the network's name in recipes and weight files.
const Architecture = "pairnet"

// Config is the `network` block of a recipe.
type Config struct {
	Width    int `yaml:"width"`    // of a token
	Hidden   int `yaml:"hidden"`   // of the MLPs
	Channels int `yaml:"channels"` // of the triangle product and the pooling
	Blocks   int `yaml:"blocks"`
	// Familiarity is the bottleneck of the autoencoder that tells unfamiliar columns; 0 leaves it out.
	Familiarity int `yaml:"familiarity"`
	// Knowledge is the share of training tables, pairs aside, that come with true tiers, forbidden or required edges.
	Knowledge float64 `yaml:"knowledge"`
	// Unskewed is the share of training tables, pairs aside, whose skewed columns are put on a logarithmic
	// scale. Above 0, the network's answers average over both scales.
	Unskewed float64 `yaml:"unskewed"`
}

var defaultConfig = Config{Width: 64, Hidden: 128, Channels: 32, Blocks: 3, Knowledge: 0.1}

func (c Config) validate() error {
	if min(c.Width, c.Hidden, c.Channels, c.Blocks) < 1 || max(c.Width, c.Hidden, c.Channels) > 2048 || c.Blocks > 32 {
		return fmt.Errorf("pairnet needs width, hidden and channels from 1 to 2048 and 1 to 32 blocks, not %d, %d, %d and %d",
			c.Width, c.Hidden, c.Channels, c.Blocks)
	}
	if c.Familiarity < 0 || c.Familiarity >= evidence.NodeWidth {
		return fmt.Errorf("pairnet's familiarity is a width from 0 to %d, not %d", evidence.NodeWidth-1, c.Familiarity)
	}
	if !(c.Knowledge >= 0 && c.Knowledge <= 1) {
		return fmt.Errorf("pairnet's knowledge is a share from 0 to 1, not %v", c.Knowledge)
	}
	if !(c.Unskewed >= 0 && c.Unskewed < 1) {
		return fmt.Errorf("pairnet's unskewed is a share from 0 to below 1, not %v", c.Unskewed)
	}
	return nil
}

// The logits of a token. A pair's softmax is over {none: both tokens' absent, i → j, j → i}, and its
// logit of a hidden common cause is the sum of both tokens' confounded.
const (
	absentLogit = iota
	edgeLogit
	confoundedLogit
	logitCount
)

// Network is read-only once trained, and then safe for concurrent use.
type Network struct {
	params        *nn.Params
	knowsUnskewed bool

	nodeInput         nn.MLP
	pairInput         nn.Linear // to [own | for the reverse pair]
	inputEnds         ends
	inputOutput, head nn.Linear
	blocks            []block
	norm              nn.LayerNorm
	familiarity       *familiarity // nil if the recipe has none
}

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

func newNetwork(c Config, seed uint64) *Network {
	p := nn.NewParams(seed)
	newEnds := func(name string) ends {
		return ends{nn.NewLayerNorm(p, name+".norm", c.Width),
			nn.NewLinear(p, name+".from", c.Width, c.Hidden), nn.NewLinear(p, name+".to", c.Width, c.Hidden)}
	}
	n := &Network{
		params:        p,
		knowsUnskewed: c.Unskewed > 0,
		nodeInput:     nn.NewMLP(p, "input.node", evidence.NodeWidth, c.Hidden, c.Width),
		pairInput:     nn.NewLinear(p, "input.pair", evidence.PairWidth, 2*c.Hidden),
		inputEnds:     newEnds("input.ends"),
		inputOutput:   nn.NewLinear(p, "input.output", c.Hidden, c.Width),
	}
	for i := range c.Blocks {
		name := fmt.Sprintf("block.%d.", i)
		n.blocks = append(n.blocks, block{
			channels:      c.Channels,
			neighbourNorm: nn.NewLayerNorm(p, name+"neighbour_norm", c.Width),
			project:       nn.NewLinear(p, name+"project", c.Width, 3*c.Channels),
			fromTriangle:  nn.NewLinear(p, name+"triangle", c.Channels, c.Width),
			node:          nn.NewMLP(p, name+"node", c.Width+2*c.Channels, c.Width, c.Width),
			fromTable:     nn.NewLinear(p, name+"table", c.Width, c.Width),
			ends:          newEnds(name + "ends"),
			norm:          nn.NewLayerNorm(p, name+"norm", c.Width),
			hidden:        nn.NewLinear(p, name+"hidden", 2*c.Width, c.Hidden),
			output:        nn.NewLinear(p, name+"output", c.Hidden, c.Width),
		})
	}
	n.norm = nn.NewLayerNorm(p, "head.norm", c.Width)
	n.head = nn.NewLinear(p, "head", c.Width, logitCount)
	n.familiarity = newFamiliarity(p, c)
	return n
}

// forward returns pairs × logitCount.
func (n *Network) forward(t *nn.Tape, in *input) *nn.Tensor {
	nodes := n.nodeInput.Forward(t, t.Constant(len(in.Columns), evidence.NodeWidth, in.NodeFeatures))
	both := n.pairInput.Forward(t, t.Constant(len(in.From), evidence.PairWidth, in.PairFeatures))
	hidden := t.ReLU(t.Add(foldReverse(t, both, in), n.inputEnds.forward(t, nodes, in)))
	pairs := n.inputOutput.Forward(t, hidden)
	for i := range n.blocks {
		pairs, nodes = n.blocks[i].forward(t, pairs, nodes, in)
	}
	return n.head.Forward(t, n.norm.Forward(t, pairs))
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
