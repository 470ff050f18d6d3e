package rootcause

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// NoLevel stands for a column's own numbers, in place of the indicator of one level.
const NoLevel = -1

// signal is a number for each row of both windows: a column's value, or whether it has one of its levels.
type signal struct {
	level int
	// before and after are the windows' means in the table's units.
	before, after float64
	// values are in spreads from the first window's mean, with NaN for a gap. filled has its window's mean there.
	values, filled []float64
	split          int
	// floor is the part of the spread that was not seen but granted.
	floor float64
	// low and high bound the middle 99% of the first window.
	low, high float64
	// varied tells whether the first window has two values, and persistence is that of its history.
	varied      bool
	persistence float64
}

// mostLevels is the number of a column's levels that get a signal.
const mostLevels = 20

// checkMemory refuses windows whose signals cannot fit.
func (w Windows) checkMemory() error {
	const bytesPerCell = 3 * 8 // values, filled values and working copies
	signals := 0
	for _, column := range w.Table.Columns {
		signals += max(1, min(len(column.Levels), mostLevels))
	}
	job := fmt.Sprintf("a comparison of %d columns and %d rows", len(w.Table.Columns), w.Table.Rows())
	return usage.CheckMemory(job, bytesPerCell*float64(signals)*float64(w.Table.Rows()), "choose fewer columns with `columns` or `exclude`")
}

// signalsOf returns one signal for a column of numbers, ranks or two labels, and otherwise one for each
// of the levels that are commonest in either window.
func signalsOf(column table.Column, split int) []*signal {
	switch {
	case column.Levels == nil || column.Kind == table.Ordinal:
		return []*signal{newSignal(column, NoLevel, split)}
	case len(column.Levels) <= 2:
		return []*signal{newSignal(column, len(column.Levels)-1, split)}
	}
	frequency := make([]float64, len(column.Levels))
	for _, window := range [][]float64{column.Values[:split], column.Values[split:]} {
		for _, level := range present(window) {
			frequency[int(level)] += 1 / float64(len(window))
		}
	}
	levels := linalg.Sequence(len(column.Levels))
	slices.SortFunc(levels, func(a, b int) int {
		return cmp.Or(cmp.Compare(frequency[b], frequency[a]), cmp.Compare(column.Levels[a], column.Levels[b]))
	})
	var signals []*signal
	for _, level := range levels[:min(len(levels), mostLevels)] {
		signals = append(signals, newSignal(column, level, split))
	}
	return signals
}

// newSignal takes a level as the column stores it.
func newSignal(column table.Column, level, split int) *signal {
	values := slices.Clone(column.Values)
	if level != NoLevel {
		values = indicator(values, float64(level))
	}
	s := &signal{level: level, values: values, split: split, before: mean(values[:split]), after: mean(values[split:])}
	if column.Log {
		for row, value := range values {
			values[row] = math.Log(value)
		}
	}
	s.standardize()
	return s
}

func indicator(values []float64, level float64) []float64 {
	marks := make([]float64, len(values))
	for row, value := range values {
		switch {
		case math.IsNaN(value):
			marks[row] = value
		case value == level:
			marks[row] = 1
		}
	}
	return marks
}

// mean skips gaps, and does not overflow.
func mean(values []float64) float64 {
	var mean, count float64
	for _, value := range values {
		if !math.IsNaN(value) {
			count++
			mean += value/count - mean/count
		}
	}
	return mean
}

func (s *signal) standardize() {
	// A column that stands still or creeps has not shown how far it can usually go. It is granted a
	// hundredth of its size, or a few bytes more in a memory gauge would outrank any fault.
	const granted, rounding = 0.01, 1e-12
	largest := floats.Norm(present(s.values), math.Inf(1))
	for row := range s.values {
		s.values[row] /= cmp.Or(largest, 1)
	}
	usual := present(s.values[:s.split])
	past := newHistory(usual)
	size := math.Abs(past.mean)
	if size == 0 && past.deviation == 0 {
		size = 1
	}
	floor := granted * size * math.Pow(past.persistence, 4)
	spread := max(math.Hypot(past.deviation, floor), rounding)
	for row, value := range s.values {
		s.values[row] = (value - past.mean) / spread
	}
	usual = sortedSample(usual)
	s.floor, s.varied, s.persistence = floor/spread, past.deviation > 0, past.persistence
	s.low = (stat.Quantile(0.005, stat.Empirical, usual, nil) - past.mean) / spread
	s.high = (stat.Quantile(0.995, stat.Empirical, usual, nil) - past.mean) / spread

	s.filled = s.values
	if countPresent(s.values) < len(s.values) {
		s.filled = slices.Clone(s.values)
		for _, window := range [][]float64{s.filled[:s.split], s.filled[s.split:]} {
			typical := mean(window)
			for row, value := range window {
				if math.IsNaN(value) {
					window[row] = typical
				}
			}
		}
	}
}

// sortedSample returns enough of the values for their quantiles, in ascending order. It steps through
// them by the golden ratio, which falls in with no cycle.
func sortedSample(values []float64) []float64 {
	const most = 20_000
	sample := slices.Clone(values[:min(most, len(values))])
	for i := 0; len(values) > most && i < most; i++ {
		_, place := math.Modf(float64(i) * math.Phi)
		sample[i] = values[int(place*float64(len(values)))]
	}
	slices.Sort(sample)
	return sample
}

// beyond returns how far a row lies outside the first window's bulk, in spreads.
func (s *signal) beyond(row int) float64 { return max(0, s.low-s.filled[row], s.filled[row]-s.high) }

// isFlat reports whether the signal has one value throughout both windows.
func (s *signal) isFlat() bool { return slices.Min(s.filled) == slices.Max(s.filled) }

// correlation is Pearson's over both windows, which weigh the same. It is 0 if either signal is flat.
func correlation(a, b *signal) float64 {
	if a.isFlat() || b.isFlat() {
		return 0
	}
	before, after := a.split, len(a.values)-a.split
	weights := slices.Concat(slices.Repeat([]float64{float64(after)}, before), slices.Repeat([]float64{float64(before)}, after))
	return stat.Correlation(a.filled, b.filled, weights)
}
