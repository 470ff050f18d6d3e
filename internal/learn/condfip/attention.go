package condfip

import (
	"math"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
)

// dagAttention lets each node attend, within each table row, to the sources in its parent list:
//
//	a_ij = exp(e_ij) / max(1, Σ_k exp(e_ik)),   e_ij = ⟨q_i, k_j⟩/√size,   out_i = Σ_j a_ij·v_j
//
// for each head. The weights sum to at most 1, and a root gets zeros. The cost is linear in the edges.
func dagAttention(t *nn.Tape, q, k, v *nn.Tensor, parents [][]int, heads int) *nn.Tensor {
	rows, edges := q.Rows/len(parents), 0
	for _, list := range parents {
		edges += len(list)
	}
	size := rows * heads
	op := dagAttentionOp{
		q: q, k: k, v: v, parents: parents,
		heads:   newHeadMap(t, rows, q.Cols, heads),
		weights: t.Floats(edges * size),
		full:    t.Floats(len(parents) * size),
		out:     t.Zeros(q.Rows, q.Cols),
	}
	remaining, scratch := op.weights, t.Floats(2*size)
	for i, list := range parents {
		weights := remaining[:len(list)*size]
		remaining = remaining[len(weights):]
		for e, j := range list {
			op.heads.dots(weights[e*size:][:size], op.heads.cells(q.Data, i), op.heads.cells(k.Data, j))
		}
		kernel.Scale(weights, op.heads.scale(), weights)
		cappedSoftmax(weights, op.full[i*size:][:size], scratch)
		for e, j := range list {
			kernel.MulAdd(op.heads.cells(op.out.Data, i), op.heads.widen(weights[e*size:][:size]), op.heads.cells(v.Data, j))
		}
	}
	nn.Record(t, op)
	return op.out
}

// cappedSoftmax turns scores, one run of len(full) for each parent, into weights. It sets full to 1
// where they sum to 1, and to 0 where they sum to less.
func cappedSoftmax(scores, full, scratch []float32) {
	size := len(full)
	// Subtracting max(0, largest score) keeps the exponentials finite; the cap of 1 becomes exp(shift).
	shift, total := scratch[:size], scratch[size:]
	clear(shift)
	for start := 0; start < len(scores); start += size {
		kernel.Add(total, scores[start:][:size], shift)
		kernel.ReLU(total, total)
		kernel.Axpy(shift, -1, total)
	}
	clear(total)
	for start := 0; start < len(scores); start += size {
		run := scores[start:][:size]
		kernel.Add(run, run, shift)
		kernel.Exp(run, run)
		kernel.Add(total, total, run)
	}
	kernel.Exp(shift, shift)
	for i, limit := range shift {
		if total[i] > limit {
			total[i], full[i] = 1/total[i], 1
		} else {
			total[i], full[i] = 1/limit, 0
		}
	}
	for start := 0; start < len(scores); start += size {
		kernel.Mul(scores[start:][:size], scores[start:][:size], total)
	}
}

type dagAttentionOp struct {
	q, k, v, out *nn.Tensor
	parents      [][]int
	heads        headMap
	weights      []float32 // edges × rows × heads
	full         []float32 // nodes × rows × heads
}

// Backward uses ∂e_ij = a_ij·(∂a_ij − Σ_k a_ik·∂a_ik), in which the sum counts only where the weights are full.
func (op dagAttentionOp) Backward(t *nn.Tape) {
	h := op.heads
	size := h.rows * h.count
	dOut, dq, dk, dv := t.Grad(op.out), t.Grad(op.q), t.Grad(op.k), t.Grad(op.v)
	dAll, mean := t.Floats(len(op.weights)), t.Floats(size)
	remaining := op.weights
	for i, list := range op.parents {
		clear(mean)
		for e, j := range list {
			weights, dWeights := remaining[e*size:][:size], dAll[e*size:][:size]
			kernel.MulAdd(h.cells(dv, j), h.widen(weights), h.cells(dOut, i))
			h.dots(dWeights, h.cells(dOut, i), h.cells(op.v.Data, j))
			kernel.MulAdd(mean, weights, dWeights)
		}
		kernel.Mul(mean, mean, op.full[i*size:][:size])
		for e, j := range list {
			dScores := dAll[e*size:][:size]
			kernel.Axpy(dScores, -1, mean)
			kernel.Mul(dScores, dScores, remaining[e*size:][:size])
			kernel.Scale(dScores, h.scale(), dScores)
			wide := h.widen(dScores)
			kernel.MulAdd(h.cells(dq, i), wide, h.cells(op.k.Data, j))
			kernel.MulAdd(h.cells(dk, j), wide, h.cells(op.q.Data, i))
		}
		remaining = remaining[len(list)*size:]
	}
}

// headMap moves between one variable's cells, rows × width, and a number for each head, rows × count.
// Both ways are products with a matrix of zeros and ones, so that all rows go through one kernel call.
type headMap struct {
	rows, width, count int
	toHeads, fromHeads kernel.Matrix
	wide               []float32
}

func newHeadMap(t *nn.Tape, rows, width, count int) headMap {
	h := headMap{
		rows: rows, width: width, count: count,
		toHeads:   blank(t, width, count).Matrix(),
		fromHeads: blank(t, count, width).Matrix(),
		wide:      t.Floats(rows * width),
	}
	for channel := range width {
		head := channel / (width / count)
		h.toHeads.Row(channel)[head], h.fromHeads.Row(head)[channel] = 1, 1
	}
	return h
}

func (h headMap) scale() float32 { return float32(1 / math.Sqrt(float64(h.width/h.count))) }

func (h headMap) cells(all []float32, variable int) []float32 {
	return all[variable*len(h.wide):][:len(h.wide)]
}

// dots sets dst to the inner products of a and b, head by head.
func (h headMap) dots(dst, a, b []float32) {
	kernel.Mul(h.wide, a, b)
	kernel.MatMul(kernel.Dense(h.rows, h.count, dst), kernel.Dense(h.rows, h.width, h.wide), h.toHeads, kernel.Overwrite)
}

// widen repeats each head's number over its channels. The result lasts until the next call.
func (h headMap) widen(x []float32) []float32 {
	kernel.MatMul(kernel.Dense(h.rows, h.width, h.wide), kernel.Dense(h.rows, h.count, x), h.fromHeads, kernel.Overwrite)
	return h.wide
}
