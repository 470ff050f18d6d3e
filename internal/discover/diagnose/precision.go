package diagnose

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

// precision tells how finely a column was recorded.
type precision struct {
	distinct int
	error    float64 // the most that rounding can have moved a value, in scaled units
}

func measurePrecision(p *profile) precision {
	sorted := slices.DeleteFunc(slices.Clone(p.Values), math.IsNaN)
	slices.Sort(sorted)
	sorted = slices.Compact(sorted)
	// Single precision is allowed for, because its values print with a double's digits.
	const single, floor = 0x1p-23, 1e-7
	step := max(decimalStep(sorted), gridStep(sorted))
	if !slices.ContainsFunc(sorted, func(value float64) bool { return float64(float32(value)) != value }) {
		step = max(step, single*max(math.Abs(p.low), math.Abs(p.high)))
	}
	return precision{distinct: len(sorted), error: max(floor, step/2/p.halfRange())}
}

// decimalStep is one unit in the last place of the largest value, written with as many significant
// digits as any value has. That covers fixed decimals as well as fixed digits.
func decimalStep(sorted []float64) float64 {
	const enough = 200
	digits, text := 0, make([]byte, 0, 32)
	for i := 0; i < len(sorted); i += 1 + len(sorted)/enough {
		text = strconv.AppendFloat(text[:0], math.Abs(sorted[i]), 'e', -1, 64)
		digits = max(digits, bytes.IndexByte(text, 'e')-1, 1)
	}
	largest := max(math.Abs(sorted[0]), math.Abs(sorted[len(sorted)-1]))
	return math.Pow10(int(math.Floor(math.Log10(largest))) - digits + 1)
}

// gridStep is the smallest gap between values if it recurs, as it does in rounded values in any unit.
func gridStep(sorted []float64) float64 {
	smallest, count := math.Inf(1), 0
	for i := 1; i < len(sorted); i++ {
		smallest = min(smallest, sorted[i]-sorted[i-1])
	}
	for i := 1; i < len(sorted); i++ {
		if sorted[i]-sorted[i-1] < smallest*(1+1e-4) {
			count++
		}
	}
	if count < 3 {
		return 0
	}
	return smallest
}
