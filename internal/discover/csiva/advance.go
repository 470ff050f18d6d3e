package csiva

import (
	"math"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
)

// memory holds the keys and values of one decoded entry, layer after layer. Graphs that begin alike
// share the memories of their beginning.
type memory struct {
	keys, values []float32
	earlier      *memory
}

// advance returns each graph's logit for entry l, as decode would, and extends its memory by that entry.
func (n *Network) advance(t *nn.Tape, graphs []partial, l int, places, summary *nn.Tensor) *nn.Tensor {
	h := n.config.Width
	recalled := t.Constant(len(graphs), n.entry[0].Weight.Rows, nil)
	for g, graph := range graphs {
		recall(recalled.Row(g), graph.entries, summary.Rows, l)
		graphs[g].past = &memory{make([]float32, len(n.decoder)*h), make([]float32, len(n.decoder)*h), graph.past}
	}
	x := t.Add(n.entry.Forward(t, recalled), t.SliceRows(places, l, l+1))
	scores := kernel.Dense(l+1, n.config.Heads, t.Floats((l+1)*n.config.Heads))
	for i := range n.decoder {
		layer := &n.decoder[i]
		normed, attention := layer.past.norm.Forward(t, x), layer.past.attention
		queries, keys, values := attention.Query.Forward(t, normed), attention.Key.Forward(t, normed), attention.Value.Forward(t, normed)
		read := t.Zeros(len(graphs), h)
		for g, graph := range graphs {
			copy(graph.past.keys[i*h:], keys.Row(g))
			copy(graph.past.values[i*h:], values.Row(g))
			graph.past.attend(read.Row(g), queries.Row(g), i*h, scores)
		}
		x = layer.consult(t, attention.Out.ForwardAdd(t, read, x), summary)
	}
	return n.head.Forward(t, n.headNorm.Forward(t, x))
}

// attend adds to dst what the query reads of this and the earlier memories, in the layer that starts at
// offset. Scores is room for a number per memory and head.
func (m *memory) attend(dst, query []float32, offset int, scores kernel.Matrix) {
	size := len(query) / scores.Cols
	for row, at := 0, m; at != nil; row, at = row+1, at.earlier {
		for head := range scores.Cols {
			scores.Row(row)[head] = kernel.Dot(query[head*size:][:size], at.keys[offset+head*size:][:size])
		}
	}
	kernel.SoftmaxColumns(scores, float32(1/math.Sqrt(float64(size))))
	for row, at := 0, m; at != nil; row, at = row+1, at.earlier {
		for head, weight := range scores.Row(row) {
			kernel.Axpy(dst[head*size:][:size], weight, at.values[offset+head*size:][:size])
		}
	}
}
