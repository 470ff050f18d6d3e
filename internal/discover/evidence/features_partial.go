package evidence

import (
	"math"

	"github.com/etio/etio/internal/num/linalg"
)

// partials gives each pair's correlation given all other columns and the row's condition. The searches
// know the condition by three functions only, which cannot take out the shifts of many conditions.
type partials struct {
	// precision is the inverse covariance of the values, and of the normal scores; nil for too few rows.
	precision [normal + 1]*linalg.Matrix
	freedom   float64
}

func (s *sample) partials(c *covariance) *partials {
	const rowsPerColumn, ridge = 4, 1e-4
	size, p := len(s.columns), &partials{}
	if c == nil || s.rows < rowsPerColumn*size {
		return p
	}
	for f := range p.precision {
		within, means := linalg.New(size, size), s.conditionMeans(f)
		for a := range size {
			for b := range size {
				within.Row(a)[b] = float64(c.Row(c.index(a, f))[c.index(b, f)])
			}
			within.Row(a)[a] += ridge
		}
		if _, ok := within.AddGram(means, -1).Cholesky(); ok {
			p.precision[f] = new(linalg.Matrix).GramOfLower(new(linalg.Matrix).InverseFactor(within))
		}
		p.freedom = float64(s.rows - size - means.Rows)
	}
	return p
}

// conditionMeans returns a function's mean in each condition and column, times the root of the
// condition's share of the rows. Without conditions it is one row of zeros.
func (s *sample) conditionMeans(function int) *linalg.Matrix {
	if s.columns[len(s.columns)-1].source != Context {
		return linalg.New(1, len(s.columns))
	}
	means, counts := linalg.New(len(s.groups.firstRow), len(s.columns)), make([]float64, len(s.groups.firstRow))
	for _, group := range s.groups.of {
		counts[group]++
	}
	for i, c := range s.columns {
		for row, group := range s.groups.of {
			means.Row(group)[i] += float64(c.basis[function][row]) / math.Sqrt(counts[group]*float64(s.rows))
		}
	}
	return means
}

func (p *partials) correlation(function, a, b int) float64 {
	m := p.precision[function]
	if m == nil {
		return 0
	}
	return -m.Row(min(a, b))[max(a, b)] / math.Sqrt(m.Row(a)[a]*m.Row(b)[b])
}

// describe gives a strength, and half of two z-scores.
func (p *partials) describe(row *features, a, b int) {
	ofScores, scale := p.correlation(normal, a, b), math.Sqrt(p.freedom)/2
	row.add(10*ofScores, scale*ofScores, scale*p.correlation(value, a, b))
}
