package discover

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

const (
	signRows   = 2000 // at most; plenty for a sign
	signLevels = 20   // of a categorical parent that are held fixed
)

// signs gives each edge the sign of its partial correlation, given the effect's other parents.
func signs(t *table.Table, g *graph.Graph) []int {
	edgesInto := make([][]int, len(t.Columns))
	for e, edge := range g.Edges {
		edgesInto[edge.To] = append(edgesInto[edge.To], e)
	}
	result := make([]int, len(g.Edges))
	for effect, edges := range edgesInto {
		if len(edges) == 0 || t.Columns[effect].Kind == table.Categorical {
			continue
		}
		var rows []int
		child := &t.Columns[effect]
		for row := 0; row < t.Rows(); row += 1 + (t.Rows()-1)/signRows {
			if !math.IsNaN(child.Values[row]) && (child.Intervened == nil || !child.Intervened[row]) {
				rows = append(rows, row)
			}
		}
		if len(rows) < 10 {
			continue
		}
		terms, termOf := signTerms(child, rows), make([]int, len(edges))
		for i, e := range edges {
			termOf[i] = len(terms) / len(rows)
			terms = append(terms, signTerms(&t.Columns[g.Edges[e].From], rows)...)
		}
		partial := partialCorrelations(mat.NewDense(len(terms)/len(rows), len(rows), terms))
		for i, e := range edges {
			if t.Columns[g.Edges[e].From].Kind != table.Categorical && math.Abs(partial[termOf[i]]) > max(0.1, 2/math.Sqrt(float64(len(rows)))) {
				result[e] = int(math.Copysign(1, partial[termOf[i]]))
			}
		}
	}
	return result
}

// signTerms returns a column's standardised terms over the rows, one after another. A gap is the mean.
func signTerms(c *table.Column, rows []int) (terms []float64) {
	add := func(of func(float64) float64) {
		var seen []float64
		for _, row := range rows {
			if !math.IsNaN(c.Values[row]) {
				seen = append(seen, of(c.Values[row]))
			}
		}
		mean, deviation := stat.MeanStdDev(seen, nil)
		for _, row := range rows {
			z := (of(c.Values[row]) - mean) / deviation
			if math.IsNaN(z) || math.IsNaN(c.Values[row]) {
				z = 0
			}
			terms = append(terms, max(-4, min(4, z))) // so that one outlier does not set the sign
		}
	}
	switch {
	case c.Kind == table.Categorical:
		for level := 1; level < min(len(c.Levels), signLevels); level++ {
			add(func(code float64) float64 { return 1 - min(1, math.Abs(code-float64(level))) })
		}
	case c.Log:
		add(math.Log)
	default:
		add(func(x float64) float64 { return x })
	}
	return terms
}

// partialCorrelations returns that of the first row of terms with each row, given the rest.
func partialCorrelations(terms *mat.Dense) []float64 {
	count, rows := terms.Dims()
	var covariance, precision mat.SymDense
	covariance.SymOuterK(1/float64(rows), terms)
	for i := range count {
		covariance.SetSym(i, i, covariance.At(i, i)+1e-6)
	}
	partial := make([]float64, count)
	var factor mat.Cholesky
	if !factor.Factorize(&covariance) || factor.InverseTo(&precision) != nil {
		return partial
	}
	for i := range partial {
		partial[i] = -precision.At(0, i) / math.Sqrt(precision.At(0, 0)*precision.At(i, i))
	}
	return partial
}
