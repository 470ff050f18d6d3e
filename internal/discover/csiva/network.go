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

	value   nn.MLP
	encoder []encoderLayer
	norm    nn.LayerNorm
	summary nn.MultiHead

	count      nn.Linear
	memoryNorm nn.LayerNorm
	entry      nn.MLP
	decoder    []decoderLayer
	headNorm   nn.LayerNorm
	head       nn.MLP
	auxiliary  nn.MLP
}

func newNetwork(config Config, seed uint64) *Network {
	p, h := nn.NewParams(seed), config.Width
	n := &Network{config: config, params: p}
	n.tapes.New = func() any { return new(nn.Tape) }
	for i := range config.Columns {
		n.codes = append(n.codes, positionCode(i, h/2))
	}
	n.value = scalarMLP(p, "value", h, h/2)
	amplify(p, n.value[1], 5) // so that a cell's value outweighs its position code
	for l := range config.EncoderLayers {
		n.encoder = append(n.encoder, newEncoderLayer(p, fmt.Sprint("encoder.", l), config))
	}
	n.norm = nn.NewLayerNorm(p, "encoder.norm", h)
	n.summary = nn.NewMultiHead(p, "summary", h, h)
	if config.CountRows > 0 {
		n.count = nn.NewLinear(p, "count", 1, h)
	}
	n.memoryNorm = nn.NewLayerNorm(p, "summary.norm", h)
	n.entry = scalarMLP(p, "entry", h, h)
	for l := range config.DecoderLayers {
		n.decoder = append(n.decoder, newDecoderLayer(p, fmt.Sprint("decoder.", l), config))
	}
	n.headNorm = nn.NewLayerNorm(p, "head.norm", h)
	n.head = nn.NewMLP(p, "head", h, h, 1)
	if config.Auxiliary > 0 {
		n.auxiliary = nn.NewMLP(p, "auxiliary", h, h, 2*config.Columns)
	}
	return n
}

// scalarMLP starts with its kinks spread over the range of a standardised number.
func scalarMLP(p *nn.Params, name string, hidden, out int) nn.MLP {
	return nn.MLP{
		{Weight: p.Add(name+".0.weight", 1, hidden, nn.Uniform(1)), Bias: p.Add(name+".0.bias", 1, hidden, nn.Uniform(1))},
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

// encode turns n × d standardised cells into one summary per column, d × h.
func (n *Network) encode(t *nn.Tape, cells []float32, d int) *nn.Tensor {
	rows, h, mark := len(cells)/d, n.config.Width, t.Mark()
	identity := t.Constant(len(cells), h/2, nil)
	for token := range identity.Rows {
		copy(identity.Row(token), n.codes[token%d])
	}
	summaryRow := t.Constant(d, h, nil)
	clear(summaryRow.Data)

	x := t.ConcatCols(n.value.Forward(t, t.Constant(len(cells), 1, cells)), identity)
	x = t.ConcatRows(x, summaryRow)
	for i := range n.encoder {
		x = t.Keep(mark, n.encoder[i].forward(t, x, rows+1, d))
	}
	x = n.norm.Forward(t, x)
	data, query := t.SliceRows(x, 0, rows*d), t.SliceRows(x, rows*d, x.Rows)
	summary := n.summary.Forward(t, query, data, nil, nn.Pattern{
		Heads: n.config.Heads, Queries: nn.Consecutive(d, 1), Keys: nn.Interleaved(d, rows),
	})
	if n.config.CountRows > 0 {
		count := t.Constant(1, 1, nil)
		count.Data[0] = float32(math.Log(float64(min(rows, n.config.CountRows))/500) / 2)
		summary = t.Add(summary, n.count.Forward(t, count))
	}
	return t.Keep(mark, n.memoryNorm.Forward(t, summary))
}

// decode returns, for each of count graphs, the logits of its first length entries. The graphs lie
// one after another, d² numbers each, and the logit of an entry depends only on those before it.
func (n *Network) decode(t *nn.Tape, summary *nn.Tensor, graphs []float32, count, length int) *nn.Tensor {
	d, h := summary.Rows, n.config.Width
	previous := t.Constant(count*length, 1, nil)
	for g := range count {
		previous.Data[g*length] = -1
		copy(previous.Data[g*length+1:(g+1)*length], graphs[g*d*d:])
	}
	place := t.Constant(length, h, nil)
	for l := range length {
		copy(place.Row(l), n.codes[l/d])
		copy(place.Row(l)[h/2:], n.codes[l%d])
	}

	mark := t.Mark()
	x := t.Add(n.entry.Forward(t, previous), place)
	for i := range n.decoder {
		x = t.Keep(mark, n.decoder[i].forward(t, x, summary, count))
	}
	return n.head.Forward(t, n.headNorm.Forward(t, x))
}

// loss is the mean cross-entropy of the d² entries, each given the true ones before it, plus the
// auxiliary loss.
func (n *Network) loss(t *nn.Tape, cells, adjacency []float32, d int) float64 {
	summary := n.encode(t, cells, d)
	loss := t.BCE(n.decode(t, summary, adjacency, 1, d*d), adjacency, 1)
	if n.auxiliary == nil {
		return loss
	}
	transposed := t.Floats(d * d)
	for l := range transposed {
		transposed[l] = adjacency[l%d*d+l/d]
	}
	logits, half := n.auxiliary.Forward(t, summary), n.config.Columns
	children, parents := t.SliceCols(logits, 0, d), t.SliceCols(logits, half, half+d)
	return loss + t.BCE(children, adjacency, n.config.Auxiliary/2) + t.BCE(parents, transposed, n.config.Auxiliary/2)
}
