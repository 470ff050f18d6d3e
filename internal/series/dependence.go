package series

import (
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// DependentRows warns of a table without a time whose rows, in the order given, look like a series. What its
// being sorted by some columns, or into groups, explains does not count. Nor does one such column alone, which
// links nothing falsely.
func DependentRows(t *table.Table) []table.Warning {
	const mostRead, mostKeys, fewValues = 3000, 4, 8
	if t.Design.Time != nil || t.Design.Frequency != nil {
		return nil
	}
	rows := min(t.Rows(), mostRead)
	group := groups(t, rows)
	var keys [][]float64
	ranked := make([][]float64, len(t.Columns))
	for j, column := range t.Columns {
		values, distinct := rankScores(column.Values[:rows])
		switch {
		case isSorted(values, group):
			keys = append(keys, values)
		case column.Kind != table.Categorical && distinct >= fewValues:
			ranked[j] = values
		}
	}
	trends := keyTrends(keys[:min(len(keys), mostKeys)], group)
	var found []string
	for j, values := range ranked {
		if values != nil && persists(withoutTrends(values, trends, group), group, len(keys) > 0) {
			found = append(found, t.Columns[j].Name)
		}
	}
	if len(found) < 2 {
		return nil
	}
	advice := "name the column that orders them with `time`"
	if at := slices.IndexFunc(t.SetAside, func(aside table.SetAside) bool { return aside.Reason == "date" }); at >= 0 {
		advice = fmt.Sprintf("say so with `time=%q`", t.SetAside[at].Name)
	}
	return []table.Warning{{Code: "dependent-rows", Columns: found, Message: fmt.Sprintf(
		"neighbouring rows resemble each other in %s, as in a time series; taken as independent, such rows show links that are not there and look surer "+
			"than they are. If they are in time order, %s", words.Quoted(found), advice)}}
}

// rankScores returns standardised ranks, with NaN for no value, and the number of distinct values.
func rankScores(values []float64) ([]float64, int) {
	scores, order, distinct := slices.Clone(values), linalg.Order(values), 0
	for start, end := 0, 0; start < len(order); start, distinct = end, distinct+1 {
		end = linalg.RunEnd(values, order, start)
		for _, row := range order[start:end] {
			scores[row] = float64(distinct)
		}
	}
	Standardise(scores)
	return scores, distinct
}

// groups numbers the stretches of rows in which no column changes that the table is arranged by: one whose
// values come in runs of several rows far more than chance would have it, and that has few values or never returns to one.
func groups(t *table.Table, rows int) []int {
	columns := slices.Concat(t.Columns, t.Aside)
	for _, named := range []*table.Column{t.Design.Unit, t.Design.Cluster} {
		if named != nil {
			columns = append(columns, *named)
		}
	}
	group := make([]int, rows)
	for _, column := range columns {
		values, starts := column.Values[:rows], make([]int, 0, rows)
		for row := 1; row < rows; row++ {
			if math.Float64bits(values[row]) != math.Float64bits(values[row-1]) {
				starts = append(starts, row)
			}
		}
		if 2*len(starts) >= rows {
			continue
		}
		counts := map[uint64]float64{}
		for _, value := range values {
			counts[math.Float64bits(value)]++
		}
		byChance := float64(rows)
		for _, count := range counts {
			byChance -= count * count / float64(rows)
		}
		if len(starts) < len(counts) || column.Levels != nil && float64(len(starts)) < byChance/2 {
			for _, row := range starts {
				group[row] = 1
			}
		}
	}
	for row := 1; row < rows; row++ {
		group[row] += group[row-1]
	}
	return group
}

// isSorted reports whether the values change within the groups, and nearly always the same way.
func isSorted(values []float64, group []int) bool {
	up, down := 0, 0
	for row, change := range Changes(values) {
		switch {
		case row == 0 || group[row] != group[row-1]:
		case change > 0:
			up++
		case change < 0:
			down++
		}
	}
	return up+down > 0 && 20*min(up, down) <= up+down
}

// keyTrends spans polynomials of the columns that the table is sorted by.
func keyTrends(keys [][]float64, group []int) Span {
	var trends Span
	for _, key := range keys {
		for degree := 1.0; degree <= 5; degree++ {
			power := Filled(key)
			for row, value := range power {
				power[row] = math.Pow(value, degree)
			}
			trends.Add(withoutTrends(power, nil, group))
		}
	}
	return trends
}

// withoutTrends returns the values less their groups' means and the trends.
func withoutTrends(values []float64, trends Span, group []int) []float64 {
	count := group[len(group)-1] + 1
	sums, counts := make([]float64, count), make([]float64, count)
	for row, value := range values {
		if !math.IsNaN(value) {
			sums[group[row]] += value
			counts[group[row]]++
		}
	}
	left := slices.Clone(values)
	for row := range left {
		left[row] -= sums[group[row]] / counts[group[row]]
	}
	for _, trend := range trends {
		linalg.AddScaled(left, trend, -linalg.Dot(Filled(left), trend))
	}
	return left
}

// persists reports whether the values have a clear autocorrelation φ. In a sorted table it is read from the changes,
// whose own is (φ − 1)/2 with variance 1/2n, so that a smooth function of the key does not count.
func persists(values []float64, group []int, sorted bool) bool {
	const least, clear = 0.25, 4.5
	variance := 1.0
	if sorted {
		values, variance = Changes(values), 2
	}
	var products, squares, rows float64
	for row := 2; row < len(values); row++ {
		product := values[row] * values[row-1]
		if group[row] == group[row-2] && !math.IsNaN(product) {
			products += product
			squares += (values[row]*values[row] + values[row-1]*values[row-1]) / 2
			rows++
		}
	}
	correlation := products / squares
	if sorted {
		correlation = 1 + 2*correlation
	}
	// A column that the keys all but determine has only their curve left.
	return squares > 1e-3*rows && correlation > max(least, clear*math.Sqrt(variance/rows))
}
