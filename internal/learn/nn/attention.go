package nn

import (
	"fmt"
	"math"

	"github.com/etio/etio/internal/num/kernel"
)

// Sequences says which rows of a tensor attend together: token i of sequence s is row s·gap + i·step.
// Either axis of a lattice is thus reached where it lies.
type Sequences struct{ count, length, gap, step int }

// Consecutive is count sequences, one after another: the table rows of an n × d lattice are
// Consecutive(n, d).
func Consecutive(count, length int) Sequences { return Sequences{count, length, length, 1} }

// Interleaved is count sequences whose tokens take turns: the table columns of an n × d lattice are
// Interleaved(d, n).
func Interleaved(count, length int) Sequences { return Sequences{count, length, 1, count} }

// Shared is the same rows, such as learned inducing points, serving as each of count sequences.
func Shared(count, length int) Sequences { return Sequences{count, length, 0, 1} }

func (s Sequences) rows() int {
	if s.gap == 0 {
		return s.length
	}
	return s.count * s.length
}

// Pattern says who attends to whom: each sequence of queries to the same-numbered one of keys.
type Pattern struct {
	Heads         int
	Queries, Keys Sequences
	Causal        bool // query i sees keys 0 to i only
}

// Attention returns softmax(q·kᵀ/√size)·v for each head, a head being size = q.Cols/Heads adjacent
// columns (Vaswani et al. 2017). The result is laid out like the queries, or consecutively if those
// are shared. Memory is linear in the length of the sequences. Heads of size 16 run best.
func (t *Tape) Attention(q, k, v *Tensor, pattern Pattern) *Tensor {
	queries, keys := pattern.Queries, pattern.Keys
	if pattern.Heads < 1 || q.Cols%pattern.Heads != 0 || queries.count != keys.count || keys.length < 1 {
		panic(fmt.Sprintf("nn: attention over %d columns cannot follow %+v", q.Cols, pattern))
	}
	q.mustBe("Attention's queries", queries.rows(), q.Cols)
	k.mustBe("Attention's keys", keys.rows(), q.Cols)
	v.mustBe("Attention's values", keys.rows(), q.Cols)

	op := attention{Pattern: pattern, q: q, k: k, v: v, outputs: queries, size: q.Cols / pattern.Heads}
	if queries.gap == 0 {
		op.outputs = Consecutive(queries.count, queries.length)
	}
	op.scale = float32(1 / math.Sqrt(float64(op.size)))
	op.out = t.New(op.outputs.rows(), q.Cols)
	if queries.length*keys.length <= mostShortPairs && queries.count >= leastShortCount {
		shortAttention{op}.forward(t)
	} else {
		longAttention{op}.forward(t)
	}
	return op.out
}

const (
	// block is how many queries, or short sequences, lie side by side in the vector lanes.
	block = 64
	// Short sequences fill the lanes only if there are enough of them.
	mostShortPairs  = 100
	leastShortCount = 8
	// Probabilities are kept for the backward pass if they are at most this many a token.
	mostKept = 32
	masked   = -1e30
)

// attention is what both ways of computing it share. Each keeps scores with one row per key, so
// that the softmax runs down the columns and needs no sum across a vector.
type attention struct {
	Pattern
	q, k, v, out  *Tensor
	outputs       Sequences
	size          int
	scale         float32
	probabilities []float32 // in the order they were computed; nil if not kept
}

// head views the rows of one head in a transposed block.
func (op attention) head(m kernel.Matrix, h int) kernel.Matrix {
	return m.Block(h*op.size, 0, op.size, m.Cols)
}

// padded views a buffer as a matrix whose rows start on cache lines.
func padded(rows, cols int, buffer []float32) kernel.Matrix {
	return kernel.Matrix{Rows: rows, Cols: cols, Stride: aligned(cols), Data: buffer}
}

// MultiHead is attention with its four projections.
type MultiHead struct{ Query, Key, Value, Out Linear }

// NewMultiHead declares projections from width to inner columns, which the heads share out, and back.
// The keys have no bias, since the softmax would cancel it.
func NewMultiHead(p *Params, name string, width, inner int) MultiHead {
	return MultiHead{
		Query: NewLinear(p, name+".query", width, inner),
		Key:   Linear{Weight: p.Add(name+".key.weight", width, inner, Uniform(1/math.Sqrt(float64(width))))},
		Value: NewLinear(p, name+".value", width, inner),
		Out:   NewLinear(p, name+".out", inner, width),
	}
}

// Forward lets x attend to context, which is x itself for self-attention, and adds the residual
// unless that is nil.
func (m MultiHead) Forward(t *Tape, x, context, residual *Tensor, pattern Pattern) *Tensor {
	q := m.Query.Forward(t, x)
	k := m.Key.Forward(t, context)
	v := m.Value.Forward(t, context)
	return m.Out.ForwardAdd(t, t.Attention(q, k, v, pattern), residual)
}
