package baseline

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
)

const (
	maxSplineTerms = 9 // a basis of ten with the constant
	maxNeighbours  = 15
	pruningLevel   = 0.001
)

// additive regresses any column on a sum of splines of others, all from one covariance matrix.
type additive struct {
	rows       int
	covariance *linalg.Matrix
	terms      [][]int // each column's rows of covariance; the first is the column itself
}

func newAdditive(p problem) *additive {
	// The largest regression keeps three rows for each coefficient.
	size := min(maxSplineTerms, max(1, p.rows()/(3*min(len(p.columns)-1, maxNeighbours))))
	a := &additive{rows: p.rows(), terms: make([][]int, len(p.columns))}
	var features [][]float64
	for i, column := range p.columns {
		for _, feature := range splineBasis(column, size) {
			a.terms[i], features = append(a.terms[i], len(features)), append(features, feature)
		}
	}
	a.covariance = covarianceOf(features)
	return a
}

// splineBasis returns up to size standardised, uncorrelated functions of x, starting with x, that
// span the natural cubic splines with knots at its quantiles.
func splineBasis(x []float64, size int) [][]float64 {
	sorted, knots := slices.Compact(slices.Sorted(slices.Values(x))), make([]float64, size+1)
	for k := range knots {
		knots[k] = sorted[k*(len(sorted)-1)/size]
	}
	knots = slices.Compact(knots)
	last := knots[len(knots)-1]
	bend := func(value, knot float64) float64 {
		past := max(0, value-knot)
		return past * past * past / (last - knot)
	}
	basis, rows := [][]float64{x}, float64(len(x))
	for _, knot := range knots[:len(knots)-2] {
		feature := make([]float64, len(x))
		for i, value := range x {
			feature[i] = bend(value, knot) - bend(value, knots[len(knots)-2])
		}
		feature = standardised(feature)
		for _, earlier := range basis {
			floats.AddScaled(feature, -floats.Dot(feature, earlier)/rows, earlier)
		}
		if floats.Dot(feature, feature)/rows > 1e-18 {
			basis = append(basis, standardised(feature))
		}
	}
	return basis
}

// unexplained returns the share of the target's variance that the parents leave, and the number of
// coefficients spent on it.
func (a *additive) unexplained(scratch *linalg.Matrix, target int, parents []int) (share float64, coefficients int) {
	chosen := append(slices.Concat(linalg.Pick(a.terms, parents)...), a.terms[target][0])
	last := len(chosen) - 1
	deviation := factorBlock(scratch, a.covariance, chosen).Row(last)[last]
	return deviation * deviation, last
}

// neighbours narrows each column's candidates to at most maxNeighbours by forward selection.
func (a *additive) neighbours(ctx context.Context, candidates [][]int) ([][]int, error) {
	narrowed := slices.Clone(candidates)
	err := parallel.For(ctx, len(candidates), func(target int) error {
		left := candidates[target]
		if len(left) <= maxNeighbours {
			return nil
		}
		scratch, chosen := new(linalg.Matrix), []int(nil)
		for len(chosen) < maxNeighbours {
			shares := make([]float64, len(left))
			for i, candidate := range left {
				shares[i], _ = a.unexplained(scratch, target, append(chosen, candidate))
			}
			best := floats.MinIdx(shares)
			chosen, left = append(chosen, left[best]), without(left, best)
		}
		narrowed[target] = chosen
		return nil
	})
	return narrowed, err
}

// allowedParents lists the columns that may be each one's parents.
func allowedParents(allowed [][]bool) [][]int {
	parents := make([][]int, len(allowed))
	for to := range parents {
		parents[to] = slices.DeleteFunc(linalg.Sequence(len(allowed)), func(from int) bool { return !allowed[from][to] })
	}
	return parents
}

// prune keeps the parents whose spline is significant beside the others (an F test).
func (a *additive) prune(ctx context.Context, parents [][]int) ([][]int, error) {
	parents, err := a.neighbours(ctx, parents)
	if err != nil {
		return nil, err
	}
	kept := make([][]int, len(parents))
	err = parallel.For(ctx, len(parents), func(child int) error {
		scratch := new(linalg.Matrix)
		full, coefficients := a.unexplained(scratch, child, parents[child])
		freedom := math.Max(1, float64(a.rows-coefficients-1))
		for i, parent := range parents[child] {
			reduced, _ := a.unexplained(scratch, child, without(parents[child], i))
			if mathext.RegIncBeta(freedom/2, float64(len(a.terms[parent]))/2, min(1, full/reduced)) < pruningLevel {
				kept[child] = append(kept[child], parent)
			}
		}
		return nil
	})
	return kept, err
}
