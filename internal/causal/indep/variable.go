package indep

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

const (
	// maxInputLevels and maxFeatureLevels bound the indicators of a category; rarer levels share none.
	maxInputLevels   = 40
	maxFeatureLevels = 8
)

// variable is a column in the forms that the tests need. A missing cell is NaN in all of them.
type variable struct {
	// inputs stand for it in a regression: its values, or an indicator per level.
	inputs [][]float64
	// features are the functions of it whose correlations are tested: its normal score and three
	// polynomials of its rank, or indicators of its commonest levels. A constant has none.
	features [][]float64
	// numeric is true of an ordered column with more than two values.
	numeric    bool
	intervened []bool
}

func (v *variable) observed(row int) bool { return len(v.inputs) == 0 || !math.IsNaN(v.inputs[0][row]) }

func newVariable(column *table.Column, rows []int) variable {
	var v variable
	values := linalg.Pick(column.Values, rows)
	if column.Intervened != nil {
		v.intervened = linalg.Pick(column.Intervened, rows)
	}
	counts := map[float64]int{}
	for row, value := range values {
		if column.Log {
			value = math.Log(value)
			values[row] = value
		}
		if !math.IsNaN(value) {
			counts[value]++
		}
	}
	if len(counts) < 2 {
		return v
	}
	if column.Kind == table.Categorical || len(counts) == 2 {
		levels := slices.SortedFunc(maps.Keys(counts), func(a, b float64) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
		if len(levels) == 2 {
			levels = levels[:1]
		}
		for _, level := range levels[:min(len(levels), maxInputLevels)] {
			v.inputs = append(v.inputs, mapped(values, func(value float64) float64 {
				if value == level {
					return 1
				}
				return 0
			}))
		}
		v.features = v.inputs[:min(len(v.inputs), maxFeatureLevels)]
		return v
	}
	quantile := quantiles(values)
	v.numeric, v.inputs, v.features = true, [][]float64{values}, [][]float64{mapped(quantile, distuv.UnitNormal.Quantile)}
	legendre := []func(u float64) float64{
		func(u float64) float64 { return (3*u*u - 1) / 2 },
		func(u float64) float64 { return (5*u*u - 3) * u / 2 },
		func(u float64) float64 { return ((35*u*u-30)*u*u + 3) / 8 },
	}
	for _, polynomial := range legendre[:min(len(legendre), len(counts)-2)] {
		v.features = append(v.features, mapped(quantile, func(q float64) float64 { return polynomial(2*q - 1) }))
	}
	return v
}

// quantiles returns each value's mid-rank as a share, strictly between 0 and 1.
func quantiles(values []float64) []float64 {
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(sorted)
	return mapped(values, func(value float64) float64 {
		below, _ := slices.BinarySearch(sorted, value)
		upTo, _ := slices.BinarySearch(sorted, math.Nextafter(value, math.Inf(1)))
		return float64(below+upTo) / float64(2*len(sorted))
	})
}

// mapped applies f to all but the missing values.
func mapped(values []float64, f func(float64) float64) []float64 {
	result := slices.Clone(values)
	for i, value := range values {
		if !math.IsNaN(value) {
			result[i] = f(value)
		}
	}
	return result
}

// centred subtracts the mean, and puts 0 for the missing values.
func centred(values []float64) []float64 {
	var sum, count float64
	for _, value := range values {
		if !math.IsNaN(value) {
			sum, count = sum+value, count+1
		}
	}
	result := make([]float64, len(values))
	for i, value := range values {
		if !math.IsNaN(value) {
			result[i] = value - sum/count
		}
	}
	return result
}
