package eval

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

// testLevel is the p-value above which a classical test is taken to have found nothing.
const testLevel = 0.1

// idleLinks counts the links whose cause adds nothing to a linear regression of the effect on its
// other parents. Effects with unordered levels are not tested.
func idleLinks(found *graph.Graph, t *table.Table) (idle Tally) {
	for _, edge := range found.Edges {
		if t.Columns[edge.To].Kind == table.Categorical {
			continue
		}
		var others []table.Column
		for _, other := range found.Edges {
			if other.To == edge.To && other.From != edge.From {
				others = append(others, t.Columns[other.From])
			}
		}
		idle.addIf(fTest(t.Columns[edge.To], t.Columns[edge.From], others) > testLevel)
	}
	return idle
}

// hiddenOnUnrelated counts the likely hidden causes among pairs that show no association, linear or other.
func hiddenOnUnrelated(found *graph.Graph, t *table.Table) (hidden Tally) {
	if found.Confounded == nil {
		return hidden
	}
	groups := make([][]int, len(t.Columns))
	for i, column := range t.Columns {
		groups[i] = grouped(column)
	}
	for i, a := range t.Columns {
		for j, b := range t.Columns[:i] {
			ordered := a.Kind != table.Categorical && b.Kind != table.Categorical
			if chiSquareTest(groups[i], groups[j]) > testLevel && (!ordered || fTest(a, b, nil) > testLevel) {
				hidden.addIf(found.Confounded[i][j] > 0.5)
			}
		}
	}
	return hidden
}

// fTest returns the p-value of F = (ΔRSS/q) / (RSS/(n − k)) for adding the cause's q terms to a least
// squares fit of the effect on the others, over complete rows. It is 1 if the cause adds no term.
func fTest(effect, cause table.Column, others []table.Column) float64 {
	used := append([]table.Column{effect, cause}, others...)
	var rows []int
	for row := range effect.Values {
		if !slices.ContainsFunc(used, func(c table.Column) bool { return math.IsNaN(c.Values[row]) }) {
			rows = append(rows, row)
		}
	}
	residual := terms(table.Column{Values: effect.Values}, rows)[0]
	var basis [][]float64
	regressOn := func(vectors [][]float64) {
		for _, vector := range vectors {
			length := floats.Norm(vector, 2)
			for _, unit := range basis {
				floats.AddScaled(vector, -floats.Dot(vector, unit), unit)
			}
			left := floats.Norm(vector, 2)
			if left > 1e-9*length {
				floats.Scale(1/left, vector)
				floats.AddScaled(residual, -floats.Dot(residual, vector), vector)
				basis = append(basis, vector)
			}
		}
	}
	regressOn([][]float64{slices.Repeat([]float64{1}, len(rows))})
	for _, other := range others {
		regressOn(terms(other, rows))
	}
	without, termsWithout := floats.Dot(residual, residual), len(basis)
	regressOn(terms(cause, rows))
	with := floats.Dot(residual, residual)
	law := distuv.F{D1: float64(len(basis) - termsWithout), D2: float64(len(rows) - len(basis))}
	switch {
	case law.D1 == 0 || law.D2 <= 0 || with >= without:
		return 1
	case with == 0:
		return 0
	}
	return law.Survival((without - with) / law.D1 / (with / law.D2))
}

// terms returns the column's values in the rows, or an indicator for each of its unordered levels.
func terms(column table.Column, rows []int) [][]float64 {
	count := 1
	if column.Kind == table.Categorical {
		count = len(column.Levels)
	}
	vectors := make([][]float64, count)
	for term := range vectors {
		vectors[term] = make([]float64, len(rows))
	}
	for i, row := range rows {
		if column.Kind == table.Categorical {
			vectors[int(column.Values[row])][i] = 1
		} else {
			vectors[0][i] = column.Values[row]
		}
	}
	return vectors
}

// grouped gives each row its level or its quarter of the values, and −1 for a gap.
func grouped(column table.Column) []int {
	sorted := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(column.Values), math.IsNaN)))
	cuts := slices.Compact(slices.Clone(sorted))
	if column.Kind != table.Categorical && len(cuts) > 4 {
		cuts = nil
		for _, share := range []float64{0.25, 0.5, 0.75} {
			cuts = append(cuts, stat.Quantile(share, stat.Empirical, sorted, nil))
		}
	}
	groups := make([]int, len(column.Values))
	for row, x := range column.Values {
		groups[row] = -1
		if !math.IsNaN(x) {
			groups[row], _ = slices.BinarySearch(cuts, x)
		}
	}
	return groups
}

// chiSquareTest returns the p-value of Pearson's test that two groupings are independent, or 0 if
// either has a single group and so nothing to test.
func chiSquareTest(a, b []int) float64 {
	inA, inB, inBoth := make([]float64, slices.Max(a)+1), make([]float64, slices.Max(b)+1), map[[2]int]float64{}
	for row := range a {
		if a[row] >= 0 && b[row] >= 0 {
			inA[a[row]]++
			inB[b[row]]++
			inBoth[[2]int{a[row], b[row]}]++
		}
	}
	rows, statistic := floats.Sum(inA), 0.0
	for i := range inA {
		for j := range inB {
			expected := inA[i] * inB[j] / rows
			if expected > 0 {
				miss := inBoth[[2]int{i, j}] - expected
				statistic += miss * miss / expected
			}
		}
	}
	filled := func(counts []float64) int { return floats.Count(func(count float64) bool { return count > 0 }, counts) }
	if filled(inA) < 2 || filled(inB) < 2 {
		return 0
	}
	return distuv.ChiSquared{K: float64((filled(inA) - 1) * (filled(inB) - 1))}.Survival(statistic)
}
