package csiva

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// completeColumns returns the values of the rows in which no cell is missing.
func completeColumns(t *table.Table) [][]float64 {
	columns := make([][]float64, len(t.Columns))
	for row := range t.Rows() {
		if !isComplete(t, row) {
			continue
		}
		for i := range columns {
			columns[i] = append(columns[i], t.Columns[i].Values[row])
		}
	}
	return columns
}

func isComplete(t *table.Table, row int) bool {
	for i := range t.Columns {
		if math.IsNaN(t.Columns[i].Values[row]) {
			return false
		}
	}
	return true
}

// standardise gives values mean 0 and variance 1, in place, and reports whether they vary at all.
func standardise(values []float64) bool {
	low, high := slices.Min(values), slices.Max(values)
	if low == high {
		clear(values)
		return false
	}
	size, count := max(-low, high), float64(len(values))
	var mean, squares float64
	for i := range values {
		values[i] /= size // so that no square overflows or vanishes
		mean += values[i] / count
	}
	for i := range values {
		values[i] -= mean
		squares += values[i] * values[i]
	}
	scale := math.Sqrt(count / squares)
	for i := range values {
		values[i] *= scale
	}
	return true
}

// standardColumns returns the table's complete rows, standardised.
func standardColumns(t *table.Table) ([][]float64, error) {
	columns := completeColumns(t)
	if len(columns[0]) < fewestRows {
		return nil, fmt.Errorf("csiva needs at least %d rows with no missing cell, and the table has %d", fewestRows, len(columns[0]))
	}
	for i, values := range columns {
		if !standardise(values) {
			return nil, fmt.Errorf("column %q does not vary in the rows with no missing cell", t.Columns[i].Name)
		}
	}
	return columns, nil
}

// interleave lays the columns out row by row in the given order.
func interleave(cells []float32, columns [][]float64, order []int) {
	for i, column := range order {
		for row, value := range columns[column] {
			cells[row*len(order)+i] = float32(value)
		}
	}
}

// orderByContent sorts the columns by their mean absolute value, which names and positions cannot sway.
func orderByContent(columns [][]float64) []int {
	order, sizes := linalg.Sequence(len(columns)), make([]float64, len(columns))
	for i, values := range columns {
		for _, value := range values {
			sizes[i] += math.Abs(value)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[a], sizes[b]) })
	return order
}

// rotations returns each rotation of order and of its reverse: for two or three columns, every order.
func rotations(order []int) [][]int {
	var orders [][]int
	for start := range order {
		rotated := slices.Concat(order[start:], order[:start])
		orders = append(orders, rotated)
		if len(order) > 2 {
			reversed := slices.Clone(rotated)
			slices.Reverse(reversed)
			orders = append(orders, reversed)
		}
	}
	return orders
}

// blocks cuts a long table into standardised samples of blockRows rows. The rows are sorted by
// content and then dealt by a fixed seed, so their order in the file does not matter.
func blocks(columns [][]float64, order []int) [][][]float64 {
	total := len(columns[0])
	if total <= blockRows {
		return [][][]float64{columns}
	}
	rows := linalg.Sequence(total)
	slices.SortFunc(rows, func(a, b int) int {
		for _, column := range order {
			if sign := cmp.Compare(columns[column][a], columns[column][b]); sign != 0 {
				return sign
			}
		}
		return 0
	})
	rand.New(rand.NewPCG(1, 1)).Shuffle(total, func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })

	samples := make([][][]float64, min(mostBlocks, (total+blockRows-1)/blockRows))
	for b := range samples {
		for _, values := range columns {
			sample := make([]float64, blockRows)
			for i := range sample {
				sample[i] = values[rows[(b*blockRows+i)%total]]
			}
			standardise(sample)
			samples[b] = append(samples[b], sample)
		}
	}
	return samples
}
