package csiva

import (
	"math"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
)

const (
	// leastPenalty keeps the equations solvable in float32 when features repeat each other.
	leastPenalty = 1e-4
	// A gate g gives the penalty leastPenalty + penaltyRows/n · exp(gateGain·g), for |g| up to widestGate.
	penaltyRows = 10
	gateGain    = 3
	widestGate  = 5
)

// basis is k centred features F of every cell, n × d·k, with FᵀF/n.
type basis struct {
	features *nn.Tensor
	gram     kernel.Matrix
	columns  int
}

func newBasis(t *nn.Tape, features *nn.Tensor, d int) basis {
	gram := scratch(t, features.Cols, features.Cols)
	kernel.MatMulTA(gram, features.Matrix(), features.Matrix(), kernel.Overwrite)
	kernel.Scale(gram.Data, 1/float32(features.Rows), gram.Data)
	return basis{features, gram, d}
}

func scratch(t *nn.Tape, rows, cols int) kernel.Matrix {
	return kernel.Dense(rows, cols, t.Floats(rows*cols))
}

// regression is attention down the rows in closed form: for the targets Y of column j and the
// features F of the other columns, R = Y − F·(FᵀF/n + Λ)⁻¹FᵀY/n. The network sets the diagonal Λ.
type regression struct {
	basis
	targets, gates, out *nn.Tensor
	penalties           kernel.Matrix // laid out like the gates, without leastPenalty
	factors             kernel.Matrix // each column's Cholesky factor, one below another
	coefficients        kernel.Matrix // a row for each target
}

// residuals returns what the other columns leave unexplained of each column's centred targets, n × d·m.
// Row i·d + j of gates holds one gate for each feature of column i as a predictor of column j.
func (b basis) residuals(t *nn.Tape, targets, gates *nn.Tensor) *nn.Tensor {
	d, rows, others := b.columns, targets.Rows, b.features.Cols-gates.Cols
	op := regression{
		basis: b, targets: targets, gates: gates, out: t.New(rows, targets.Cols),
		penalties: scratch(t, gates.Rows, gates.Cols), factors: scratch(t, d*others, others),
	}
	for l, gate := range gates.Data {
		op.penalties.Data[l] = gateGain * max(-widestGate, min(widestGate, gate))
	}
	kernel.Exp(op.penalties.Data, op.penalties.Data)
	kernel.Scale(op.penalties.Data, penaltyRows/float32(rows), op.penalties.Data)
	for j := range d {
		op.factorise(j)
	}
	op.coefficients = op.fit(t, targets.Matrix())
	kernel.MatMulTB(op.out.Matrix(), b.features.Matrix(), op.coefficients, kernel.Overwrite)
	kernel.Scale(op.out.Data, -1, op.out.Data)
	kernel.Add(op.out.Data, op.out.Data, targets.Data)
	nn.Record(t, op)
	return op.out
}

func (op regression) factor(j int) kernel.Matrix {
	size := op.factors.Cols
	return op.factors.Block(j*size, 0, size, size)
}

// feature returns the place in the basis of predictor p of column j, whose own features are skipped.
func (op regression) feature(j, p int) int {
	if k := op.gates.Cols; p >= j*k {
		return p + k
	}
	return p
}

func (op regression) factorise(j int) {
	lower, k := op.factor(j), op.gates.Cols
	for p := range lower.Rows {
		f, row := op.feature(j, p), lower.Row(p)
		products := op.gram.Row(f)
		for q := range p {
			earlier := lower.Row(q)
			row[q] = (products[op.feature(j, q)] - kernel.Dot(row[:q], earlier[:q])) / earlier[q]
		}
		unexplained := max(0, products[f]-kernel.Dot(row[:p], row[:p]))
		penalty := leastPenalty + op.penalties.Row(f/k*op.columns + j)[f%k]
		row[p] = float32(math.Sqrt(float64(unexplained + penalty)))
	}
}

// fit returns (FᵀF/n + Λ)⁻¹Fᵀy/n for each column y of ys, as a row with zeros at its own column's features.
func (op regression) fit(t *nn.Tape, ys kernel.Matrix) kernel.Matrix {
	solutions, x := scratch(t, ys.Cols, op.features.Cols), t.Floats(op.factors.Cols)
	kernel.MatMulTA(solutions, ys, op.features.Matrix(), kernel.Overwrite)
	kernel.Scale(solutions.Data, 1/float32(ys.Rows), solutions.Data)
	for target := range ys.Cols {
		j, solution := target*op.columns/ys.Cols, solutions.Row(target)
		lower := op.factor(j)
		for p := range x {
			row := lower.Row(p)
			x[p] = (solution[op.feature(j, p)] - kernel.Dot(row[:p], x[:p])) / row[p]
		}
		clear(solution)
		for p := len(x) - 1; p >= 0; p-- {
			row := lower.Row(p)
			x[p] /= row[p]
			kernel.Axpy(x[:p], -x[p], row[:p])
			solution[op.feature(j, p)] = x[p]
		}
	}
	return solutions
}

// Backward fits the gradient G of R as if it were a target, for coefficients U. With B those of Y,
// dY = G − F·U, dF = −dY·Bᵀ − R·Uᵀ and dΛ = n·Σ U ⊙ B.
func (op regression) Backward(t *nn.Tape) {
	rows, d, k := op.out.Rows, op.columns, op.gates.Cols
	grad := kernel.Dense(rows, op.out.Cols, t.Grad(op.out))
	adjoint := op.fit(t, grad)
	dGates := t.Grad(op.gates)
	for target := range adjoint.Rows {
		j, u, b := target*d/adjoint.Rows, adjoint.Row(target), op.coefficients.Row(target)
		for f := range u {
			if l := (f/k*d+j)*k + f%k; max(op.gates.Data[l], -op.gates.Data[l]) < widestGate {
				dGates[l] += float32(rows) * u[f] * b[f] * gateGain * op.penalties.Data[l]
			}
		}
	}
	kernel.Scale(adjoint.Data, -1, adjoint.Data)
	kernel.MatMulTB(grad, op.features.Matrix(), adjoint, kernel.Accumulate)
	kernel.Axpy(t.Grad(op.targets), 1, grad.Data)
	kernel.Scale(grad.Data, -1, grad.Data)
	dFeatures := kernel.Dense(rows, op.features.Cols, t.Grad(op.features))
	kernel.MatMul(dFeatures, grad, op.coefficients, kernel.Accumulate)
	kernel.MatMul(dFeatures, op.out.Matrix(), adjoint, kernel.Accumulate)
}
