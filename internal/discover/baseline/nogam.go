package baseline

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
)

const (
	maxScoreRows = 1500
	steinRidge   = 0.001
	ridgeAlpha   = 0.01
	ridgeGamma   = 0.1
	maxRidgeRank = 150
)

// noGAM (Montagna et al. 2023) assumes nonlinear equations with additive noise of any kind. Only of
// a leaf is the score ∂ ln p/∂x a function of its own residual. It removes the best leaf, repeats,
// and prunes the order as CAM does.
func noGAM(ctx context.Context, p problem) ([][]int, error) {
	columns := slices.Clone(p.columns)
	if p.rows() > maxScoreRows {
		sample := rand.New(rand.NewPCG(p.seed, 0)).Perm(p.rows())[:maxScoreRows]
		for i := range columns {
			columns[i] = linalg.Pick(columns[i], sample)
		}
	}
	possible, left := pathsOver(p.allowed), linalg.Sequence(len(columns))
	var removed []int
	for len(left) > 1 {
		misfits, err := leafMisfits(ctx, linalg.Pick(columns, left))
		if err != nil {
			return nil, err
		}
		for i, node := range left {
			if !possible.mayBeLast(node, left) {
				misfits[i] = math.Inf(1)
			}
		}
		leaf := floats.MinIdx(misfits)
		removed, left = append(removed, left[leaf]), without(left, leaf)
	}
	slices.Reverse(removed)
	return newAdditive(p).prune(ctx, predecessors(append(left, removed...), p.allowed))
}

// leafMisfits returns, for each column, the held-out error of predicting its score from its residual.
func leafMisfits(ctx context.Context, columns [][]float64) ([]float64, error) {
	scores, err := steinScores(columns, len(columns) <= 2)
	if err != nil {
		return nil, err
	}
	misfits := make([]float64, len(columns))
	return misfits, parallel.For(ctx, len(columns), func(i int) error {
		residuals, err := kernelRidgeErrors(without(columns, i), columns[i])
		if err != nil {
			return err
		}
		misses, err := kernelRidgeErrors([][]float64{residuals}, scores[i])
		misfits[i] = floats.Dot(misses, misses)
		return err
	})
}

func kernelRidgeErrors(inputs [][]float64, target []float64) ([]float64, error) {
	system, err := newGaussianKernel(inputs, ridgeGamma).lowRank(ridgeAlpha, 1e-7, maxRidgeRank)
	if err != nil {
		return nil, err
	}
	return system.heldOut(target), nil
}

// steinScores estimates ∂ ln p/∂x at every row as −(K + ηI)⁻¹ Σ (x − x′)·K(x, x′)/s² (Li and Turner
// 2018), with K a Gaussian kernel of width s divided by s.
func steinScores(columns [][]float64, lowRank bool) ([][]float64, error) {
	width := medianDistance(columns)
	kernel := newGaussianKernel(columns, 1/(2*width*width))
	var system kernelSystem
	var err error
	if lowRank {
		system, err = kernel.lowRank(steinRidge*width, 1e-9, maxScoreRows)
	} else {
		system, err = kernel.exact(steinRidge * width)
	}
	if err != nil {
		return nil, err
	}
	mass, scores := system.times(slices.Repeat([]float64{1}, len(columns[0]))), make([][]float64, len(columns))
	for j, x := range columns {
		pull := system.times(x)
		for i := range pull {
			pull[i] = (pull[i] - x[i]*mass[i]) / (width * width)
		}
		scores[j] = system.solve(pull)
	}
	return scores, nil
}

// medianDistance is taken over a few thousand pairs of distinct rows.
func medianDistance(columns [][]float64) float64 {
	rng, rows := rand.New(rand.NewPCG(0, 0)), len(columns[0])
	var squares []float64
	for range 3000 {
		a, b, square := rng.IntN(rows), rng.IntN(rows), 0.0
		for _, x := range columns {
			square += (x[a] - x[b]) * (x[a] - x[b])
		}
		if square > 0 {
			squares = append(squares, square)
		}
	}
	if len(squares) == 0 {
		return 1
	}
	slices.Sort(squares)
	return math.Sqrt(squares[len(squares)/2])
}
