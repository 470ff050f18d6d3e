package baseline

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

var errSingularKernel = errors.New("a kernel matrix cannot be inverted; look for far outliers")

// gaussianKernel is exp(−gamma·‖x − x′‖²) between the rows of some columns.
type gaussianKernel struct{ byColumn, byRow *linalg.Matrix }

func newGaussianKernel(columns [][]float64, gamma float64) gaussianKernel {
	scaled := linalg.New(len(columns), len(columns[0]))
	for i, column := range columns {
		floats.ScaleTo(scaled.Row(i), math.Sqrt(gamma), column)
	}
	return gaussianKernel{scaled, scaled.Transposed()}
}

func (k gaussianKernel) row(i int, into []float64) { linalg.Gaussian(into, k.byColumn, k.byRow.Row(i)) }

// kernelSystem multiplies by a kernel matrix K, and solves with K + ridge·I.
type kernelSystem interface {
	times(x []float64) []float64
	solve(b []float64) []float64
}

type exactSystem struct{ matrix, factor *linalg.Matrix }

func (k gaussianKernel) exact(ridge float64) (exactSystem, error) {
	rows := k.byRow.Rows
	s := exactSystem{matrix: linalg.New(rows, rows)}
	for i := range rows {
		k.row(i, s.matrix.Row(i))
	}
	var err error
	s.factor, err = factorWithRidge(new(linalg.Matrix).CopyOf(s.matrix), ridge)
	return s, err
}

func (s exactSystem) times(x []float64) []float64 { return s.matrix.Times(x) }
func (s exactSystem) solve(b []float64) []float64 { return s.factor.Solve(b) }

func factorWithRidge(m *linalg.Matrix, ridge float64) (*linalg.Matrix, error) {
	for i := range m.Rows {
		m.Row(i)[i] += ridge
	}
	if _, ok := m.Cholesky(); !ok {
		return nil, errSingularKernel
	}
	return m, nil
}

// lowRankSystem has K ≈ F·Fᵀ, and the Cholesky factor of FᵀF + ridge·I.
type lowRankSystem struct {
	features, factor *linalg.Matrix
	ridge            float64
}

// lowRank runs a pivoted Cholesky factorisation until no entry is off by more than tolerance, or
// to maxRank. In one or two dimensions a few dozen steps reproduce K.
func (k gaussianKernel) lowRank(ridge, tolerance float64, maxRank int) (lowRankSystem, error) {
	rows := k.byRow.Rows
	var features [][]float64
	for missing := slices.Repeat([]float64{1}, rows); len(features) < min(maxRank, rows); {
		pivot := floats.MaxIdx(missing)
		if missing[pivot] < tolerance {
			break
		}
		feature := make([]float64, rows)
		k.row(pivot, feature)
		for _, earlier := range features {
			linalg.AddScaled(feature, earlier, -earlier[pivot])
		}
		floats.Scale(1/math.Sqrt(missing[pivot]), feature)
		for i, x := range feature {
			missing[i] -= x * x
		}
		features = append(features, feature)
	}
	s := lowRankSystem{features: byRow(features), ridge: ridge}
	var err error
	s.factor, err = factorWithRidge(linalg.New(len(features), len(features)).AddGram(s.features, 1), ridge)
	return s, err
}

func (s lowRankSystem) times(x []float64) []float64 {
	return s.features.Times(s.features.TransposeTimes(x))
}

// residuals returns what ridge regression leaves of y.
func (s lowRankSystem) residuals(y []float64) []float64 {
	fitted := s.features.Times(s.factor.Solve(s.features.TransposeTimes(y)))
	return floats.SubTo(fitted, y, fitted)
}

// solve uses Woodbury's identity.
func (s lowRankSystem) solve(b []float64) []float64 {
	x := s.residuals(b)
	floats.Scale(1/s.ridge, x)
	return x
}

// heldOut returns each row's error when the regression is fitted to the other rows.
func (s lowRankSystem) heldOut(y []float64) []float64 {
	inverse := new(linalg.Matrix).InverseFactor(s.factor).Transposed()
	whitened, residuals := new(linalg.Matrix).ProductUpper(s.features, inverse), s.residuals(y)
	for i := range residuals {
		residuals[i] /= 1 - linalg.Dot(whitened.Row(i), whitened.Row(i))
	}
	return residuals
}
