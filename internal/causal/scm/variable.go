package scm

import (
	"math"
	"slices"
	"strconv"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
	"github.com/etio/etio/table"
)

const (
	mostOrderedLevels  = 12 // an ordinal column with more is regressed on and then rounded
	mostLevelsAsInputs = 8  // inputs cost the square of their number
	fewestMassRows     = 8  // at a mass, and outside all masses
)

// Variable is a column with what its values say about the legal ones.
type Variable struct {
	table.Column
	// Support holds the distinct values of a binary, ordinal or categorical column in ascending
	// order, and Counts how often each occurs.
	Support []float64
	Counts  []int
	// Low, High, Mean and Deviation describe the cells that are present. A constant column has Deviation 1.
	Low, High, Mean, Deviation float64
	Gaps                       int

	// As a cause, a categorical variable has an input for each of its indicators. With more levels it is
	// shifted instead: each level moves the effect by an amount of its own.
	indicators []float64
	shifted    bool
	// masses are the commonest values of a numeric variable, in ascending order. As a cause it has an
	// input for each of its spikes: those of them, at 0 or at an end, that stand far above their neighbours.
	masses, spikes []float64
}

func newVariable(column table.Column) Variable {
	v, values := Variable{Column: column}, present(column.Values)
	v.Gaps = len(column.Values) - len(values)
	if len(values) == 0 {
		return v
	}
	scaling := regress.Standardize(values)
	v.Low, v.High, v.Mean, v.Deviation = slices.Min(values), slices.Max(values), scaling.Centre, scaling.Scale
	slices.Sort(values)
	var distinct []float64
	var counts []int
	for first, count := range runs(values) {
		distinct, counts = append(distinct, values[first]), append(counts, count)
	}
	if column.Kind != table.Continuous && column.Kind != table.Count {
		v.Support, v.Counts = distinct, counts
	}
	switch {
	case column.Kind == table.Categorical && len(v.Support) > mostLevelsAsInputs:
		v.shifted = true
	case column.Kind == table.Categorical:
		v.indicators = linalg.Pick(v.Support, v.ByFrequency())
	case !v.Discrete():
		v.findMasses(distinct, counts, len(values))
	}
	return v
}

// findMasses takes the values that stand out among their neighbours: at 0 or at an end if they hold a
// twentieth of the rows, and elsewhere a third. Lesser heaps are left to the warp, along which an
// intervention can move them. For a least value of 0 it is enough to be commoner than the next.
func (v *Variable) findMasses(distinct []float64, counts []int, rows int) {
	const prominence = 3
	for k, count := range counts {
		natural := k == 0 || k == len(counts)-1 || distinct[k] == 0
		if count < max(fewestMassRows, rows/20) || !natural && count < rows/3 || len(counts) == 1 {
			continue
		}
		neighbour := slices.Max(slices.Concat(counts[max(0, k-1):k], counts[k+1:min(len(counts), k+2)]))
		spiked := count >= prominence*neighbour
		if spiked || k == 0 && v.Low == 0 && count >= neighbour {
			v.masses = append(v.masses, distinct[k])
		}
		if spiked && natural && len(counts) > 2 {
			v.spikes = append(v.spikes, distinct[k])
		}
	}
}

// ByFrequency returns the positions in Support, commonest first.
func (v *Variable) ByFrequency() []int {
	order := linalg.Sequence(len(v.Support))
	slices.SortStableFunc(order, func(a, b int) int { return v.Counts[b] - v.Counts[a] })
	return order
}

// Discrete reports whether the variable is chosen among its levels, rather than computed.
func (v *Variable) Discrete() bool {
	return v.Support != nil && (v.Kind != table.Ordinal || len(v.Support) <= mostOrderedLevels)
}

// Nominal reports whether nothing lies between or beyond the variable's levels.
func (v *Variable) Nominal() bool { return v.Levels != nil || v.Kind == table.Binary }

// NoiseWidth returns the number of noise terms in a row: one for each level of a categorical variable.
func (v *Variable) NoiseWidth() int {
	if v.Kind == table.Categorical {
		return len(v.Support)
	}
	return 1
}

// Label returns a value as the table spells it.
func (v *Variable) Label(value float64) string {
	if v.Levels != nil {
		return v.Levels[int(value)]
	}
	if size := math.Abs(value); size >= 1e-4 && size < 1e15 {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

// level returns the position in Support of the nearest value.
func (v *Variable) level(value float64) int {
	at, _ := slices.BinarySearch(v.Support, value)
	if at == len(v.Support) || at > 0 && value-v.Support[at-1] < v.Support[at]-value {
		at--
	}
	return at
}

// legal returns the nearest value that the column can hold. A column without a negative value is
// taken to allow none.
func (v *Variable) legal(value float64) float64 {
	switch {
	case v.Support != nil:
		return v.Support[v.level(value)]
	case v.Log:
		return max(value, math.SmallestNonzeroFloat64)
	case v.Low >= 0 && value <= 0:
		return 0
	case v.Kind == table.Count:
		return math.Round(value)
	}
	return value
}

// ceiling returns 1 or 100 for a column that looks like a share or a percentage, and otherwise +Inf.
func (v *Variable) ceiling() float64 {
	for _, whole := range [...]float64{1, 100} {
		if v.Low >= 0 && v.High <= whole && v.High >= 0.95*whole {
			return whole
		}
	}
	return math.Inf(1)
}

// analysed returns the value on the scale on which it is regressed.
func (v *Variable) analysed(value float64) float64 {
	if v.Log {
		return math.Log(value)
	}
	return value
}

func (v *Variable) fromAnalysed(value float64) float64 {
	if v.Log {
		return math.Exp(value)
	}
	return value
}

// inputs returns the regression inputs that stand for the values as a cause.
func (v *Variable) inputs(values []float64) [][]float64 {
	var inputs [][]float64
	switch {
	case v.Log:
		inputs = append(inputs, mapped(values, math.Log))
	case v.Kind != table.Categorical:
		inputs = append(inputs, values)
	}
	for _, level := range slices.Concat(v.indicators, v.spikes) {
		inputs = append(inputs, mapped(values, func(value float64) float64 { return indicator(value == level) }))
	}
	return inputs
}

// levels returns the position in Support of each value.
func (v *Variable) levels(values []float64) []int {
	levels := make([]int, len(values))
	for row, value := range values {
		levels[row] = v.level(value)
	}
	return levels
}

// typical returns the commonest level, or the mean.
func (v *Variable) typical() float64 {
	if v.Support != nil {
		return v.Support[v.ByFrequency()[0]]
	}
	return v.Mean
}

// Sorted returns the cells that are present, in ascending order.
func (v *Variable) Sorted() []float64 {
	values := present(v.Values)
	slices.Sort(values)
	return values
}
