// Package pairnet is the default discovery network. It has one token for each ordered pair of columns
// that package evidence describes, and one for each column. No column has an identity, so the network
// is equivariant, and its cost does not depend on the number of rows.
//
// Its trunk learns links, directions and hidden causes from simulations. A small reviser, which also
// learns from real tables, then corrects the directions and hidden causes. See docs/pairnet.md.
package pairnet

import (
	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/learn/nn"
)

// Architecture is the network's name in recipes and weight files.
const Architecture = "pairnet"

// The trunk's logits of a token. A pair's softmax is over {none: both tokens' absent, i → j, j → i}, and its
// logit of a hidden common cause is the sum of both tokens' confounded.
const (
	absentLogit = iota
	edgeLogit
	confoundedLogit
	logitCount
)

// Network is read-only once trained, and then safe for concurrent use.
type Network struct {
	config Config
	params *nn.Params
	trunk  *tower
	// trunkEnd is where the trunk's weights, which come first, end in params.
	trunkEnd int
	// These are nil if the recipe has none.
	familiarity *familiarity
	reviser     *reviser
}

func newNetwork(c Config, params *nn.Params) *Network {
	n := &Network{config: c, params: params}
	n.trunk = newTower(n.params, "", towerSizes{evidence.NodeWidth, evidence.PairWidth, c.Width, c.Hidden, c.Channels, c.Blocks, logitCount})
	n.trunkEnd = len(n.params.Data)
	n.familiarity = newFamiliarity(n.params, c)
	n.reviser = newReviser(n.params, c)
	return n
}

// opinion is the trunk's output, with a row for each ordered pair.
type opinion struct{ logits, states *nn.Tensor }

func (n *Network) forward(t *nn.Tape, in *input) opinion {
	logits, states := n.trunk.forward(t, in,
		t.Constant(len(in.Columns), evidence.NodeWidth, in.NodeFeatures), t.Constant(len(in.From), evidence.PairWidth, in.PairFeatures))
	return opinion{logits, states}
}
