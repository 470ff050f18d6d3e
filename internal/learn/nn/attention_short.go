package nn

import "github.com/etio/etio/internal/num/kernel"

// shortAttention serves sequences of a few tokens, whose matrix products would be all overhead.
// It gives each sequence a vector lane. In a transposed block, row token·width + channel holds that
// number for every sequence, so the rows of head h of token i are op.head(block, i·Heads + h).
type shortAttention struct{ attention }

// across views one token of count sequences, from the first on.
func (op shortAttention) across(data []float32, layout Sequences, token, first, count int) kernel.Matrix {
	width := op.q.Cols
	return kernel.Matrix{
		Rows: count, Cols: width, Stride: layout.gap * width,
		Data: data[(first*layout.gap+token*layout.step)*width:],
	}
}

// zeros and transposed take their room from the arena.
func (op shortAttention) zeros(t *Tape, layout Sequences, count int) kernel.Matrix {
	rows := layout.length * op.q.Cols
	m := padded(rows, count, t.Floats(rows*aligned(count)))
	clear(m.Data)
	return m
}

func (op shortAttention) transposed(t *Tape, data []float32, layout Sequences, first, count int) kernel.Matrix {
	width := op.q.Cols
	m := padded(layout.length*width, count, t.Floats(layout.length*width*aligned(count)))
	for token := range layout.length {
		kernel.Transpose(m.Block(token*width, 0, width, count), op.across(data, layout, token, first, count))
	}
	return m
}

func (op shortAttention) addBack(data []float32, layout Sequences, first int, m kernel.Matrix) {
	width := op.q.Cols
	for token := range layout.length {
		kernel.TransposeAdd(op.across(data, layout, token, first, m.Cols), m.Block(token*width, 0, width, m.Cols))
	}
}

func (op shortAttention) forward(t *Tape) {
	keys, slots := op.Keys.length, op.Queries.length*op.Heads
	if t.Recording() {
		op.probabilities = t.Floats(slots * keys * aligned(op.Queries.count))
	}
	clear(op.out.Data)
	kept := op.probabilities
	for first := 0; first < op.Queries.count; first += block {
		mark, count := t.Mark(), min(block, op.Queries.count-first)
		q := op.transposed(t, op.q.Data, op.Queries, first, count)
		k := op.transposed(t, op.k.Data, op.Keys, first, count)
		v := op.transposed(t, op.v.Data, op.Keys, first, count)
		out, p := op.zeros(t, op.outputs, count), padded(keys, count, t.Floats(keys*block))
		for slot := range slots {
			query, h := slot/op.Heads, slot%op.Heads
			if op.probabilities != nil {
				p.Data, kept = kept, kept[keys*p.Stride:]
			}
			p.Rows = op.visible(query)
			for key := range p.Rows {
				kernel.SumProducts(p.Row(key), op.head(q, slot), op.head(k, key*op.Heads+h))
			}
			kernel.SoftmaxColumns(p, op.scale)
			for key := range p.Rows {
				kernel.MulAddRows(op.head(out, slot), op.head(v, key*op.Heads+h), p.Row(key))
			}
		}
		op.addBack(op.out.Data, op.outputs, first, out)
		t.release(mark)
	}
	Record(t, op)
}

// visible returns how many keys a query sees.
func (op shortAttention) visible(query int) int {
	if op.Causal {
		return min(query+1, op.Keys.length)
	}
	return op.Keys.length
}

func (op shortAttention) Backward(t *Tape) {
	keys, slots := op.Keys.length, op.Queries.length*op.Heads
	outGrad, qGrad, kGrad, vGrad := t.Grad(op.out), t.Grad(op.q), t.Grad(op.k), t.Grad(op.v)
	kept := op.probabilities
	for first := 0; first < op.Queries.count; first += block {
		mark, count := t.Mark(), min(block, op.Queries.count-first)
		q := op.transposed(t, op.q.Data, op.Queries, first, count)
		k := op.transposed(t, op.k.Data, op.Keys, first, count)
		v := op.transposed(t, op.v.Data, op.Keys, first, count)
		dOut := op.transposed(t, outGrad, op.outputs, first, count)
		dq, dk, dv := op.zeros(t, op.Queries, count), op.zeros(t, op.Keys, count), op.zeros(t, op.Keys, count)
		dpBuffer := t.Floats(keys * block)
		for slot := range slots {
			visible, h := op.visible(slot/op.Heads), slot%op.Heads
			p, dp := padded(visible, count, kept), padded(visible, count, dpBuffer)
			kept = kept[keys*p.Stride:]
			for key := range visible {
				kernel.SumProducts(dp.Row(key), op.head(dOut, slot), op.head(v, key*op.Heads+h))
				kernel.MulAddRows(op.head(dv, key*op.Heads+h), op.head(dOut, slot), p.Row(key))
			}
			kernel.SoftmaxColumnsGrad(dp, p, op.scale)
			for key := range visible {
				kernel.MulAddRows(op.head(dq, slot), op.head(k, key*op.Heads+h), dp.Row(key))
				kernel.MulAddRows(op.head(dk, key*op.Heads+h), op.head(q, slot), dp.Row(key))
			}
		}
		op.addBack(qGrad, op.Queries, first, dq)
		op.addBack(kGrad, op.Keys, first, dk)
		op.addBack(vGrad, op.Keys, first, dv)
		t.release(mark)
	}
}
