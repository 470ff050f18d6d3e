package scm

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

// Frame holds rows as frame[variable][row]. Variables that a question does not touch may be nil.
// After the variables there may be one more column, with the row of the table that each row stands
// for. It tells the mechanisms a row's condition, and which of its cells were filled in.
type Frame [][]float64

// Pick returns the given rows.
func (f Frame) Pick(rows []int) Frame {
	picked := make(Frame, len(f))
	for variable, values := range f {
		if values != nil {
			picked[variable] = linalg.Pick(values, rows)
		}
	}
	return picked
}

// Spread returns at most count rows, spread evenly over the values of one variable.
func (f Frame) Spread(variable, count int, seed uint64) Frame {
	// Shuffled first, lest ties be taken from one end of a sorted table.
	rows := stream(seed, forRows).Perm(len(f[variable]))
	return f.Pick(evenly(rows[:min(len(rows), max(count, 50000))], f[variable], count))
}

// evenly returns at most count of the indexes, equally spaced in the order of their keys.
func evenly(indexes []int, keys []float64, count int) []int {
	sorted := slices.Clone(indexes)
	slices.SortStableFunc(sorted, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	if len(sorted) <= count {
		return sorted
	}
	chosen := make([]int, count)
	for i := range chosen {
		chosen[i] = sorted[int((float64(i)+0.5)/float64(count)*float64(len(sorted)))]
	}
	return chosen
}

// pickRuns is linalg.Pick for rows of the given width.
func pickRuns(values []float64, width int, rows []int) []float64 {
	picked := make([]float64, 0, width*len(rows))
	for _, row := range rows {
		picked = append(picked, values[row*width:][:width]...)
	}
	return picked
}

func mapped(values []float64, f func(float64) float64) []float64 {
	result := make([]float64, len(values))
	for i, value := range values {
		result[i] = f(value)
	}
	return result
}

// whole returns whole numbers as ints, and floating does the reverse.
func whole(values []float64) []int {
	ints := make([]int, len(values))
	for i, value := range values {
		ints[i] = int(value)
	}
	return ints
}

func floating(ints []int) []float64 {
	values := make([]float64, len(ints))
	for i, value := range ints {
		values[i] = float64(value)
	}
	return values
}

// runs yields the start and length of each run of equal values.
func runs(values []float64) iter.Seq2[int, int] {
	return func(yield func(first, count int) bool) {
		for first, next := 0, 1; first < len(values); next++ {
			if next < len(values) && values[next] == values[first] {
				continue
			}
			if !yield(first, next-first) {
				return
			}
			first = next
		}
	}
}

func present(values []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(values), math.IsNaN)
}

func finite(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) })
}

func indicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
