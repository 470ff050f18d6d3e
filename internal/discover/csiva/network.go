// Package csiva is the transformer of Ke et al., "Learning to Induce Causal Structure", as Montagna
// et al. use it in "Demystifying Amortized Causal Discovery with Transformers": an encoder over the
// cells of a table, and a decoder that emits the adjacency matrix entry by entry.
//
// [NewTask] trains it, and [Load] and [Network.Probabilities] run it. Throughout, n counts rows,
// d columns and h the width; cell (s, i) is token s·d + i, and entry i·d + j of an adjacency
// matrix is 1 for i → j.
package csiva

import (
	"fmt"
	"math"
	"sync"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
)

// Architecture names this model in recipes and weight files.
const Architecture = "csiva"

// Network is a CSIvA with its weights. It is safe for concurrent use.
type Network struct {
	config Config
	params *nn.Params
	codes  [][]float32 // the position code of each column, h/2 numbers
	tapes  sync.Pool

	// One of the two encoders is nil.
	axial   *axialEncoder
	moments *momentEncoder

	entry     nn.MLP
	decoder   []decoderLayer
	headNorm  nn.LayerNorm
	head      nn.MLP
	auxiliary nn.MLP
}

func newNetwork(config Config, seed uint64) *Network {
	p, h := nn.NewParams(seed), config.Width
	n := &Network{config: config, params: p}
	n.tapes.New = func() any { return new(nn.Tape) }
	for i := range config.Columns {
		n.codes = append(n.codes, positionCode(i, h/2))
	}
	if config.Moments == (Moments{}) {
		n.axial = newAxialEncoder(p, config)
		n.entry = scalarMLP(p, "entry", 1, h, h)
	} else {
		n.moments = newMomentEncoder(p, config)
		n.entry = scalarMLP(p, "entry", 2, h, h)
	}
	for l := range config.DecoderLayers {
		n.decoder = append(n.decoder, newDecoderLayer(p, fmt.Sprint("decoder.", l), config))
	}
	n.headNorm = nn.NewLayerNorm(p, "head.norm", h)
	n.head = nn.NewMLP(p, "head", h, h, 1)
	if config.Auxiliary > 0 && n.axial != nil {
		n.auxiliary = nn.NewMLP(p, "auxiliary", h, h, 2*config.Columns)
	}
	return n
}

// scalarMLP starts with its kinks spread over the range of a standardised number.
func scalarMLP(p *nn.Params, name string, in, hidden, out int) nn.MLP {
	return nn.MLP{
		{Weight: p.Add(name+".0.weight", in, hidden, nn.Uniform(1)), Bias: p.Add(name+".0.bias", 1, hidden, nn.Uniform(1))},
		nn.NewLinear(p, name+".1", hidden, out),
	}
}

// amplify scales a layer's initial weights.
func amplify(p *nn.Params, layer nn.Linear, factor float32) {
	weights := layer.Weight.In(p.Data)
	kernel.Scale(weights, factor, weights)
}

// positionCode is the sinusoidal code of Vaswani et al.
func positionCode(position, width int) []float32 {
	code := make([]float32, width)
	for k := 0; k < width; k += 2 {
		sin, cos := math.Sincos(float64(position) / math.Pow(10000, float64(k)/float64(width)))
		code[k], code[k+1] = float32(sin), float32(cos)
	}
	return code
}

// rowCount is how the network is told the number of rows: not at all without CountRows.
func (n *Network) rowCount(rows int) float32 {
	if n.config.CountRows == 0 {
		return 0
	}
	return float32(math.Log(float64(min(rows, n.config.CountRows))/500) / 2)
}

// encoding is what the decoder reads of a table.
type encoding struct {
	summary *nn.Tensor   // of each column, d × h
	pairs   []*nn.Tensor // the moment encoder's states after each round
}

func (n *Network) encode(t *nn.Tape, in input) encoding {
	if n.moments == nil {
		return encoding{summary: n.summarise(t, in.cells, in.columns)}
	}
	pairs := n.moments.encode(t, in, n.rowCount(in.rows()))
	return encoding{t.Gather(pairs[len(pairs)-1], diagonal(t, in.columns)), pairs}
}

// places returns what the decoder is told of each entry before any is decided, d² × h.
func (n *Network) places(t *nn.Tape, encoded encoding) *nn.Tensor {
	d, h := encoded.summary.Rows, n.config.Width
	places := t.Constant(d*d, h, nil)
	for l := range d * d {
		copy(places.Row(l), n.codes[l/d])
		copy(places.Row(l)[h/2:], n.codes[l%d])
	}
	if encoded.pairs == nil {
		return places
	}
	return t.Add(encoded.pairs[len(encoded.pairs)-1], t.Scale(places, 0.25))
}

// recall fills in what the decoder is handed of a graph at entry l: the entry before it and, if
// there is room, the reverse edge. What is not decided yet is −1.
func recall(dst, entries []float32, d, l int) {
	dst[0] = -1
	if l > 0 {
		dst[0] = entries[l-1]
	}
	if len(dst) == 1 {
		return
	}
	dst[1] = -1
	if mirror := l%d*d + l/d; mirror < l {
		dst[1] = entries[mirror]
	}
}

// decode returns the logit of each entry of a graph, which depends only on the entries before it.
func (n *Network) decode(t *nn.Tape, encoded encoding, entries []float32) *nn.Tensor {
	recalled := t.Constant(len(entries), n.entry[0].Weight.Rows, nil)
	for l := range entries {
		recall(recalled.Row(l), entries, encoded.summary.Rows, l)
	}
	x := t.Add(n.entry.Forward(t, recalled), n.places(t, encoded))
	for i := range n.decoder {
		x = n.decoder[i].forward(t, x, encoded.summary)
	}
	return n.head.Forward(t, n.headNorm.Forward(t, x))
}

// loss is the mean cross-entropy of the d² entries, each given the true ones before it, plus the
// auxiliary loss.
func (n *Network) loss(t *nn.Tape, in input, adjacency []float32) float64 {
	encoded := n.encode(t, in)
	loss := t.BCE(n.decode(t, encoded, adjacency), adjacency, 1)
	switch {
	case n.config.Auxiliary == 0:
		return loss
	case n.moments != nil:
		return loss + n.moments.auxiliaryLoss(t, encoded.pairs, adjacency, n.config.Auxiliary)
	default:
		return loss + n.summaryLoss(t, encoded.summary, adjacency)
	}
}
