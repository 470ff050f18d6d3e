package nn

import "github.com/etio/etio/internal/num/kernel"

// longAttention takes one sequence and one block of its queries at a time, as matrix products.
// The block is transposed so that queries, not a head's few channels, fill the vector lanes.
type longAttention struct{ attention }

// tokens views count tokens of one sequence, from the first on.
func (op longAttention) tokens(data []float32, layout Sequences, sequence, first, count int) kernel.Matrix {
	width := op.q.Cols
	return kernel.Matrix{
		Rows: count, Cols: width, Stride: layout.step * width,
		Data: data[(sequence*layout.gap+first*layout.step)*width:],
	}
}

// channels views the columns of one head.
func (op longAttention) channels(m kernel.Matrix, h int) kernel.Matrix {
	return m.Block(0, h*op.size, m.Rows, op.size)
}

// weigh fills p, keys × queries, with one head's probabilities for the queries from first on.
func (op longAttention) weigh(p, keys, queriesT kernel.Matrix, first int) {
	kernel.MatMul(p, keys, queriesT, kernel.Overwrite)
	if op.Causal {
		for key := first + 1; key < p.Rows; key++ {
			earlier := p.Row(key)[:min(key-first, p.Cols)]
			for i := range earlier {
				earlier[i] = masked
			}
		}
	}
	kernel.SoftmaxColumns(p, op.scale)
}

func (op longAttention) forward(t *Tape) {
	width, queries, keys := op.q.Cols, op.Queries.length, op.Keys.length
	if t.Recording() && min(queries, keys) <= mostKept {
		op.probabilities = t.Floats(op.Queries.count * op.Heads * keys * aligned(queries))
	}
	mark, lanes := t.Mark(), aligned(min(block, queries))
	qBuffer, outBuffer, pBuffer := t.Floats(width*lanes), t.Floats(width*lanes), t.Floats(keys*lanes)
	kept := op.probabilities
	for s := range op.Queries.count {
		k, v := op.tokens(op.k.Data, op.Keys, s, 0, keys), op.tokens(op.v.Data, op.Keys, s, 0, keys)
		for first := 0; first < queries; first += block {
			count := min(block, queries-first)
			qT, outT, p := padded(width, count, qBuffer), padded(width, count, outBuffer), padded(keys, count, pBuffer)
			kernel.Transpose(qT, op.tokens(op.q.Data, op.Queries, s, first, count))
			for h := range op.Heads {
				if op.probabilities != nil {
					p.Data, kept = kept, kept[keys*p.Stride:]
				}
				op.weigh(p, op.channels(k, h), op.head(qT, h), first)
				kernel.MatMulTA(op.head(outT, h), op.channels(v, h), p, kernel.Overwrite)
			}
			kernel.Transpose(op.tokens(op.out.Data, op.outputs, s, first, count), outT)
		}
	}
	t.release(mark)
	Record(t, op)
}

func (op longAttention) Backward(t *Tape) {
	width, queries, keys := op.q.Cols, op.Queries.length, op.Keys.length
	outGrad, qGrad, kGrad, vGrad := t.Grad(op.out), t.Grad(op.q), t.Grad(op.k), t.Grad(op.v)
	mark, lanes := t.Mark(), aligned(min(block, queries))
	qBuffer, dqBuffer, dOutBuffer := t.Floats(width*lanes), t.Floats(width*lanes), t.Floats(width*lanes)
	pBuffer, dpBuffer := t.Floats(keys*lanes), t.Floats(keys*lanes)
	kept := op.probabilities
	for s := range op.Queries.count {
		k, v := op.tokens(op.k.Data, op.Keys, s, 0, keys), op.tokens(op.v.Data, op.Keys, s, 0, keys)
		dk, dv := op.tokens(kGrad, op.Keys, s, 0, keys), op.tokens(vGrad, op.Keys, s, 0, keys)
		for first := 0; first < queries; first += block {
			count := min(block, queries-first)
			q, dOut := op.tokens(op.q.Data, op.Queries, s, first, count), op.tokens(outGrad, op.outputs, s, first, count)
			qT, dqT, dOutT := padded(width, count, qBuffer), padded(width, count, dqBuffer), padded(width, count, dOutBuffer)
			p, dp := padded(keys, count, pBuffer), padded(keys, count, dpBuffer)
			kernel.Transpose(dOutT, dOut)
			if op.probabilities == nil {
				kernel.Transpose(qT, q)
			}
			for h := range op.Heads {
				if op.probabilities != nil {
					p.Data, kept = kept, kept[keys*p.Stride:]
				} else {
					op.weigh(p, op.channels(k, h), op.head(qT, h), first)
				}
				kernel.MatMul(op.channels(dv, h), p, op.channels(dOut, h), kernel.Accumulate)
				kernel.MatMul(dp, op.channels(v, h), op.head(dOutT, h), kernel.Overwrite)
				kernel.SoftmaxColumnsGrad(dp, p, op.scale)
				kernel.MatMul(op.channels(dk, h), dp, op.channels(q, h), kernel.Accumulate)
				kernel.MatMulTA(op.head(dqT, h), op.channels(k, h), dp, kernel.Overwrite)
			}
			kernel.TransposeAdd(op.tokens(qGrad, op.Queries, s, first, count), dqT)
		}
	}
	t.release(mark)
}
