package law

import (
	"fmt"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
)

// Architecture is the network's name in recipes and weight files.
const Architecture = "condfip-law"

// The outputs for a row of the context: a logit for each of its offers, and then what adjusts the last two.
const (
	keptOffer = iota
	shiftedOffer
	rankedOffer
	shiftGain
	shiftOffset
	rankGain
	outputs

	offers = rankedOffer + 1
)

// config is a recipe's network block.
type config struct {
	Width int `yaml:"width"`
	// Queries is how many new rows a step of training asks of each context.
	Queries int `yaml:"queries"`
}

// Network is safe for concurrent use once it is trained.
type Network struct {
	config               config
	params               *nn.Params
	row, query, decision nn.MLP
	whole, pair          nn.Linear
	tapes                sync.Pool
}

func newNetwork(recipe *train.Recipe) (*Network, error) {
	c := config{Width: 48, Queries: 8}
	if err := recipe.DecodeNetwork(&c); err != nil {
		return nil, err
	}
	if c.Width < 1 || c.Width > 1024 || c.Queries < 1 || c.Queries > heldOutRows {
		return nil, fmt.Errorf("%s: network: width must be from 1 to 1024, and queries from 1 to %d", recipe.Origin, heldOutRows)
	}
	p, w := nn.NewParams(recipe.Seed), c.Width
	return &Network{
		config: c, params: p, tapes: sync.Pool{New: func() any { return new(nn.Tape) }},
		row: nn.NewMLP(p, "row", rowWidth, w, w), query: nn.NewMLP(p, "query", queryWidth, w, w), decision: nn.NewMLP(p, "decision", w, w, outputs),
		whole: nn.NewLinear(p, "whole", w, w), pair: nn.NewLinear(p, "pair", pairWidth, w),
	}, nil
}

// Load reads a weight file written by training.
func Load(content []byte) (*Network, error) {
	weights, recipe, err := train.OpenWeights(content, Architecture)
	if err != nil {
		return nil, err
	}
	n, err := newNetwork(recipe)
	if err != nil {
		return nil, err
	}
	return n, weights.Load(n.params)
}

// embed returns a state for each row of the context.
func (n *Network) embed(t *nn.Tape, c *Context) *nn.Tensor {
	states := n.row.Forward(t, t.Constant(len(c.Values), rowWidth, c.rows))
	return t.Add(states, n.whole.Forward(t, t.MeanRows(t.ReLU(states))))
}

// decide returns the outputs for each row of the context.
func (n *Network) decide(t *nn.Tape, states *nn.Tensor, q query) *nn.Tensor {
	pairs := n.pair.ForwardAdd(t, t.Constant(states.Rows, pairWidth, q.pairs), states)
	own := n.query.Forward(t, t.Constant(1, queryWidth, q.own))
	return n.decision.Forward(t, t.SiLU(t.Add(pairs, own)))
}

// atoms is a discrete distribution, in the context's standard units. Offer k of row j is at j·offers + k.
type atoms struct{ places, weights []float64 }

func (c *Context) atoms(q query, decided *nn.Tensor) atoms {
	a := atoms{make([]float64, 0, offers*decided.Rows), make([]float64, 0, offers*decided.Rows)}
	for row, y := range c.y.values {
		out := decided.Row(row)
		a.places = append(a.places, y,
			y+q.shift[row]*(1+float64(out[shiftGain])/2)+c.misfit*float64(out[shiftOffset])/2,
			y+q.rankShift[row]*(1+float64(out[rankGain])/2))
		a.weights = append(a.weights, float64(out[keptOffer]), float64(out[shiftedOffer]), float64(out[rankedOffer]))
	}
	largest := floats.Max(a.weights)
	for i, logit := range a.weights {
		a.weights[i] = math.Exp(logit - largest)
	}
	floats.Scale(1/floats.Sum(a.weights), a.weights)
	return a
}
