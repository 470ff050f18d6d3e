package csiva

import (
	"fmt"

	"github.com/etio/etio/internal/learn/nn"
)

// axialEncoder is the paper's: attention across the rows and down the columns, in turn.
type axialEncoder struct {
	value      nn.MLP
	layers     []encoderLayer
	norm       nn.LayerNorm
	summary    nn.MultiHead
	count      nn.Linear
	memoryNorm nn.LayerNorm
}

func newAxialEncoder(p *nn.Params, c Config) *axialEncoder {
	h := c.Width
	e := &axialEncoder{value: scalarMLP(p, "value", 1, h, h/2)}
	amplify(p, e.value[1], 5) // so that a cell's value outweighs its position code
	for l := range c.EncoderLayers {
		e.layers = append(e.layers, newEncoderLayer(p, fmt.Sprint("encoder.", l), c))
	}
	e.norm = nn.NewLayerNorm(p, "encoder.norm", h)
	e.summary = nn.NewMultiHead(p, "summary", h, h)
	if c.CountRows > 0 {
		e.count = nn.NewLinear(p, "count", 1, h)
	}
	e.memoryNorm = nn.NewLayerNorm(p, "summary.norm", h)
	return e
}

// summarise turns n × d standardised cells into one summary per column, d × h.
func (n *Network) summarise(t *nn.Tape, cells []float32, d int) *nn.Tensor {
	rows, h, mark := len(cells)/d, n.config.Width, t.Mark()
	identity := t.Constant(len(cells), h/2, nil)
	for token := range identity.Rows {
		copy(identity.Row(token), n.codes[token%d])
	}
	summaryRow := t.Constant(d, h, nil)
	clear(summaryRow.Data)

	x := t.ConcatCols(n.axial.value.Forward(t, t.Constant(len(cells), 1, cells)), identity)
	x = t.ConcatRows(x, summaryRow)
	for i := range n.axial.layers {
		x = t.Keep(mark, n.axial.layers[i].forward(t, x, rows+1, d))
	}
	x = n.axial.norm.Forward(t, x)
	data, query := t.SliceRows(x, 0, rows*d), t.SliceRows(x, rows*d, x.Rows)
	summary := n.axial.summary.Forward(t, query, data, nil, nn.Pattern{
		Heads: n.config.Heads, Queries: nn.Consecutive(d, 1), Keys: nn.Interleaved(d, rows),
	})
	if n.config.CountRows > 0 {
		count := t.Constant(1, 1, nil)
		count.Data[0] = n.rowCount(rows)
		summary = t.Add(summary, n.axial.count.Forward(t, count))
	}
	return t.Keep(mark, n.axial.memoryNorm.Forward(t, summary))
}

// summaryLoss predicts each column's parents and children straight from its summary.
func (n *Network) summaryLoss(t *nn.Tape, summary *nn.Tensor, adjacency []float32) float64 {
	d := summary.Rows
	transposed := t.Floats(d * d)
	for l := range transposed {
		transposed[l] = adjacency[l%d*d+l/d]
	}
	logits, half := n.auxiliary.Forward(t, summary), n.config.Columns
	children, parents := t.SliceCols(logits, 0, d), t.SliceCols(logits, half, half+d)
	return t.BCE(children, adjacency, n.config.Auxiliary/2) + t.BCE(parents, transposed, n.config.Auxiliary/2)
}
