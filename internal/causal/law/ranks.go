package law

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
)

// ranking is a column with each row's mid-rank, as a share and as a normal score.
type ranking struct{ values, sorted, shares, scores []float64 }

func newRanking(values []float64) ranking {
	r := ranking{values: values, sorted: slices.Sorted(slices.Values(values))}
	for _, value := range values {
		r.shares, r.scores = append(r.shares, r.share(value)), append(r.scores, r.score(r.share(value)))
	}
	return r
}

// span returns how many rows lie below a value, and how many not above it.
func (r ranking) span(value float64) (below, upTo int) {
	return sort.SearchFloat64s(r.sorted, value), sort.Search(len(r.sorted), func(i int) bool { return r.sorted[i] > value })
}

func (r ranking) count(value float64) int {
	below, upTo := r.span(value)
	return upTo - below
}

func (r ranking) share(value float64) float64 {
	below, upTo := r.span(value)
	return float64(below+upTo) / float64(2*len(r.sorted))
}

func (r ranking) score(share float64) float64 {
	edge := 0.5 / float64(len(r.sorted))
	return distuv.UnitNormal.Quantile(max(edge, min(1-edge, share)))
}

// atScore returns the value that has a normal score, between the least and the greatest.
func (r ranking) atScore(score float64) float64 {
	last := len(r.sorted) - 1
	position := max(0, min(float64(last), distuv.UnitNormal.CDF(score)*float64(last+1)-0.5))
	below := min(int(position), last-1)
	return r.sorted[below] + (position-float64(below))*(r.sorted[below+1]-r.sorted[below])
}

// beyond returns how far a value lies outside the column's range.
func (r ranking) beyond(value float64) float64 {
	return max(0, r.sorted[0]-value, value-r.sorted[len(r.sorted)-1])
}

// cause is a parent, as rows are compared by it.
type cause struct {
	ranking
	deviation float64
	// labels lists those of a parent that has any, the commonest first. Shifts tells how the regression takes them.
	isLabel, shifts bool
	labels          []float64
	// relevance is the share of the variance of the child's ranks that it explains alone.
	relevance float64
}

func newCause(parent Parent, childShares []float64) cause {
	c := cause{ranking: newRanking(parent.Values), isLabel: parent.IsLabel, deviation: regress.Standardize(parent.Values).Scale}
	if !c.isLabel {
		c.relevance = math.Pow(correlation(c.shares, childShares), 2)
		return c
	}
	means := map[float64]float64{}
	for row, label := range c.values {
		means[label] += childShares[row] / float64(c.count(label))
	}
	fitted := make([]float64, len(c.values))
	for row, label := range c.values {
		fitted[row] = means[label]
	}
	c.relevance = max(0, math.Pow(correlation(fitted, childShares), 2)-float64(len(means))/float64(len(fitted)))
	c.labels = slices.SortedFunc(maps.Keys(means), func(a, b float64) int {
		return cmp.Or(c.count(b)-c.count(a), cmp.Compare(means[a], means[b]), cmp.Compare(a, b))
	})
	return c
}

// correlation is 0 for a constant.
func correlation(x, y []float64) float64 {
	if slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) {
		return 0
	}
	return stat.Correlation(x, y, nil)
}

// rankRegression is kernel ridge regression of normal scores on normal scores, with the kernel
// 1 + u·v/d + 0.3·exp(−‖u − v‖²/2d) over d parents, and the penalty with the least leave-one-out error
// (Rasmussen and Williams 2006, section 5.4.2). No monotone change of any column alters it.
type rankRegression struct {
	causes  []cause
	weights []float64
	// own gives tied rows distinct scores, and heldOut is each row's prediction from the others.
	own, heldOut []float64
	misfit       float64
}

func newRankRegression(causes []cause, y ranking) *rankRegression {
	rows := len(y.values)
	r, gram, point := &rankRegression{causes: causes, own: make([]float64, rows)}, linalg.New(rows, rows), make([]float64, len(causes))
	for row := range rows {
		for k, c := range causes {
			point[k] = c.values[row]
		}
		copy(gram.Row(row), r.kernel(point))
	}
	least := math.Inf(1)
	var factor, inverse linalg.Matrix
	for _, penalty := range []float64{0.03, 0.15, 0.6, 2, 8} {
		factor.CopyOf(gram)
		for row := range rows {
			factor.Row(row)[row] += penalty
		}
		factor.Cholesky() // the penalty keeps it positive definite
		weights, diagonal := factor.Solve(slices.Clone(y.scores)), make([]float64, rows)
		inverse.InverseFactor(&factor)
		for row := range rows {
			for column, x := range inverse.Row(row)[:row+1] {
				diagonal[column] += x * x
			}
		}
		errors := floats.DivTo(diagonal, weights, diagonal)
		if size := floats.Norm(errors, 2); size < least {
			least, r.weights, r.misfit = size, weights, floats.Norm(errors, 1)/float64(rows)+1e-6
			r.heldOut = floats.SubTo(errors, y.scores, errors)
		}
	}
	// Of equal values, the row that is predicted to be greater counts as the greater.
	order := linalg.Sequence(rows)
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(y.values[a], y.values[b]), cmp.Compare(r.heldOut[a], r.heldOut[b]))
	})
	for rank, row := range order {
		r.own[row] = y.score((float64(rank) + 0.5) / float64(rows))
	}
	return r
}

// kernel compares a row of parents with each row of the context.
func (r *rankRegression) kernel(point []float64) []float64 {
	rows, d := len(r.own), float64(len(point))
	products, distances := make([]float64, rows), make([]float64, rows)
	for k, c := range r.causes {
		score := c.score(c.share(point[k]))
		for row := range rows {
			if c.isLabel {
				same := oneIf(c.values[row] == point[k])
				products[row], distances[row] = products[row]+same, distances[row]+2*(1-same)
			} else {
				apart := score - c.scores[row]
				products[row], distances[row] = products[row]+score*c.scores[row], distances[row]+apart*apart
			}
		}
	}
	for row := range products {
		products[row] = 1 + products[row]/d + 0.3*math.Exp(-distances[row]/(2*d))
	}
	return products
}

func (r *rankRegression) predict(point []float64) float64 {
	return floats.Dot(r.kernel(point), r.weights)
}
