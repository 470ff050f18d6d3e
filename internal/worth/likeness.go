package worth

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// EffectiveRows returns how many independent rows would tell as much of a link as the table's clustered ones.
func EffectiveRows(ctx context.Context, t *table.Table) (float64, error) {
	likeness, err := findLikeness(ctx, t)
	rows := float64(t.Rows())
	return rows / (1 + likeness*newGrouping(Clusters(t.Design)).pairs/rows), err
}

// findLikeness returns, for a table with clusters, how far two rows of one cluster repeat each other's
// evidence of a link: the intraclass correlation of the product of two columns, for the pair where that
// is largest. Clusters of m rows then count for 1/(1 + (m−1)·likeness) of their number.
//
// Where a cluster shifts all its rows alike, that is the product of the columns' own intraclass
// correlations (Moulton 1986). Rows that drift together within a cluster show only in the products, whose
// noisier figure counts where it is significant. Both are taken of the columns' ranks, and of what the
// other columns leave of them, since links are also judged at equal values of others.
func findLikeness(ctx context.Context, t *table.Table) (float64, error) {
	const mostPaired, level = 30, 0.01
	g := newGrouping(Clusters(t.Design))
	if g.pairs == 0 {
		return 0, nil
	}
	type score struct {
		values []float64
		own    float64
	}
	var scores []score
	for i := range t.Columns {
		values := g.mostAlike(&t.Columns[i])
		if values != nil {
			scores = append(scores, score{values, g.correlation(values)})
		}
	}
	slices.SortStableFunc(scores, func(a, b score) int { return cmp.Compare(b.own, a.own) })
	var plain [][]float64
	for _, s := range scores[:min(len(scores), mostPaired)] {
		plain = append(plain, s.values)
	}
	if len(plain) < 2 {
		return 0, nil
	}

	tests := float64(len(plain) * (len(plain) - 1))
	significant := distuv.UnitNormal.Quantile(1-level/tests) * math.Sqrt(2/g.pairs)
	likeness, product := 0.0, make([]float64, t.Rows())
	for _, columns := range [][][]float64{plain, partials(plain)} {
		own := make([]float64, len(columns))
		for a := range columns {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			own[a] = max(g.correlation(columns[a]), 0)
			for b := range a {
				likeness = max(likeness, own[a]*own[b])
				direct := g.correlation(floats.MulTo(product, columns[a], columns[b]))
				if direct > significant {
					likeness = max(likeness, direct)
				}
			}
		}
	}
	return min(likeness, 1), nil
}

type grouping struct {
	column *table.Column
	// pairs counts the ordered pairs of rows that share a cluster.
	pairs float64
}

func newGrouping(column *table.Column) grouping {
	sizes := make([]float64, len(column.Levels))
	for _, label := range column.Values {
		sizes[int(label)]++
	}
	return grouping{column, linalg.Dot(sizes, sizes) - floats.Sum(sizes)}
}

// correlation returns that of the values between two rows of one cluster.
func (g grouping) correlation(values []float64) float64 {
	mean, sums, squares := stat.Mean(values, nil), make([]float64, len(g.column.Levels)), 0.0
	for row, value := range values {
		sums[int(g.column.Values[row])] += value - mean
		squares += (value - mean) * (value - mean)
	}
	if squares < 1e-12*float64(len(values)) {
		return 0
	}
	return (linalg.Dot(sums, sums) - squares) / g.pairs / (squares / float64(len(values)))
}

// mostAlike returns a column's standardised ranks or, of labels, the indicator that the clusters tell most
// about, among those that are not rare. It returns nil for a constant.
func (g grouping) mostAlike(column *table.Column) []float64 {
	const rare = 0.05
	best := midRanks(column.Values)
	if column.Kind == table.Categorical {
		counts := make([]float64, len(column.Levels))
		for _, value := range column.Values {
			if !math.IsNaN(value) {
				counts[int(value)]++
			}
		}
		for level, count := range counts {
			if count < rare*float64(len(best)) {
				continue
			}
			indicator := make([]float64, len(best))
			for row, value := range column.Values {
				if value == float64(level) {
					indicator[row] = 1
				}
			}
			if g.correlation(indicator) > g.correlation(best) {
				best = indicator
			}
		}
	}
	mean, deviation := stat.PopMeanStdDev(best, nil)
	if deviation == 0 {
		return nil
	}
	floats.AddConst(-mean, best)
	floats.Scale(1/deviation, best)
	return best
}

// partials returns what the others leave of each standardised column, up to a factor: the columns times
// the inverse of their correlation matrix.
func partials(columns [][]float64) [][]float64 {
	const ridge = 1e-3 // for copies
	correlation := linalg.New(len(columns), len(columns))
	for a := range columns {
		for b := a; b < len(columns); b++ {
			correlation.Row(a)[b] = linalg.Dot(columns[a], columns[b]) / float64(len(columns[a]))
		}
		correlation.Row(a)[a] += ridge
	}
	correlation.Cholesky()
	left := make([][]float64, len(columns))
	for a := range columns {
		unit := make([]float64, len(columns))
		unit[a] = 1
		left[a] = make([]float64, len(columns[a]))
		for b, coefficient := range correlation.Solve(unit) {
			linalg.AddScaled(left[a], columns[b], coefficient)
		}
	}
	return left
}
