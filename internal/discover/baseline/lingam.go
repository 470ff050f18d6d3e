package baseline

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
)

// directLiNGAM (Shimizu et al. 2011) assumes linear equations with non-Gaussian noise. It takes
// the most exogenous variable, regresses it out of the rest, and repeats; an adaptive lasso then
// picks each variable's parents from those before it.
func directLiNGAM(ctx context.Context, p problem) ([][]int, error) {
	order, err := exogenousOrder(ctx, p)
	if err != nil {
		return nil, err
	}
	parents, covariance := predecessors(order, p.allowed), covarianceOf(p.columns)
	for child := range parents {
		parents[child] = adaptiveLasso(covariance, p.rows(), child, parents[child])
	}
	return parents, nil
}

func exogenousOrder(ctx context.Context, p problem) ([]int, error) {
	possible, residuals := pathsOver(p.allowed), slices.Clone(p.columns)
	var order []int
	for left := linalg.Sequence(len(p.columns)); len(left) > 0; {
		doubts, err := exogeneityDoubts(ctx, residuals)
		if err != nil {
			return nil, err
		}
		for i, node := range left {
			if !possible.mayBeFirst(node, left) {
				doubts[i] = math.Inf(1)
			}
		}
		first := floats.MinIdx(doubts)
		root := residuals[first]
		order, left, residuals = append(order, left[first]), without(left, first), without(residuals, first)
		for i := range residuals {
			residuals[i] = residual(residuals[i], root)
		}
	}
	return order, nil
}

// exogeneityDoubts sums, for each column, the squares of those pairwise likelihood ratios that
// speak against its being the cause (Hyvärinen and Smith 2013).
func exogeneityDoubts(ctx context.Context, columns [][]float64) ([]float64, error) {
	// cost[i][j] is the entropy of i and of what i leaves of j: less if i is the cause.
	cost := linalg.Square(len(columns))
	err := parallel.For(ctx, len(columns), func(i int) error {
		own := entropy(columns[i])
		for j := range columns {
			if j != i {
				cost[i][j] = own + entropy(residual(columns[j], columns[i]))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	doubts := make([]float64, len(columns))
	for i := range columns {
		for j := range columns {
			against := max(0, cost[i][j]-cost[j][i])
			doubts[i] += against * against
		}
	}
	return doubts, nil
}

// residual returns, standardised, what a line in the standardised x leaves of y.
func residual(y, x []float64) []float64 {
	rows := float64(len(y))
	r := floats.AddScaledTo(make([]float64, len(y)), y, -floats.Dot(x, y)/rows, x)
	scale := 0.0 // of a copy of x, only rounding error is left
	if variance := floats.Dot(r, r) / rows; variance > 1e-24 {
		scale = 1 / math.Sqrt(variance)
	}
	floats.Scale(scale, r)
	return r
}

// entropy is Hyvärinen's (1998) approximation for a standardised variable, less a Gaussian's.
func entropy(values []float64) float64 {
	var logCosh, odd float64
	for _, u := range values {
		logCosh += math.Abs(u) + math.Log(0.5+0.5*math.Exp(-2*math.Abs(u)))
		odd += u * math.Exp(-u*u/2)
	}
	logCosh, odd = logCosh/float64(len(values))-0.37457, odd/float64(len(values))
	return -79.047*logCosh*logCosh - 7.4129*odd*odd
}
