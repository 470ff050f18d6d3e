package table

import (
	"math"
	"slices"
)

const (
	maxOrdinalLevels = 10
	maxOrdinalSpan   = 20
	// Whole numbers that are mostly larger than this are too finely spaced for their steps to matter.
	maxCountMedian = 30
	// Whole numbers that never come near zero, such as adults' ages, are measurements.
	maxCountStart = 5
)

// inferKind looks only at the multiset of values. Counts and ordinals need small whole numbers with
// many ties, so that a measurement stays continuous in any unit.
func inferKind(values []float64) Kind {
	switch len(distinctUpTo(values, 2)) {
	case 0, 1:
		return Continuous
	case 2:
		return Binary
	}
	observed, small := 0, 0
	low, high := math.Inf(1), math.Inf(-1)
	for _, value := range values {
		if math.IsNaN(value) {
			continue
		}
		if value != math.Trunc(value) {
			return Continuous
		}
		observed++
		if value <= maxCountMedian {
			small++
		}
		low, high = min(low, value), max(high, value)
	}
	levels := len(distinctUpTo(values, maxOrdinalLevels))
	// From zero up, anything but a short unbroken scale is more likely a tally than a rating.
	tally := low == 0 && (levels > 5 || high >= float64(levels))
	switch {
	case levels <= maxOrdinalLevels && high-low <= maxOrdinalSpan && observed >= 2*levels && !tally:
		return Ordinal
	case low >= 0 && low <= maxCountStart && 2*small > observed && hasCommonSmallValues(values):
		return Count
	}
	return Continuous
}

// hasCommonSmallValues reports whether small whole numbers other than zero occur, and repeat. A
// measurement that is mostly zero, in a unit that makes the rest large, has none.
func hasCommonSmallValues(values []float64) bool {
	var seen [maxCountMedian + 1]bool
	for _, value := range values {
		if value >= 1 && value <= maxCountMedian {
			if seen[int(value)] {
				return true
			}
			seen[int(value)] = true
		}
	}
	return false
}

// distinctUpTo returns the distinct observed values in increasing order, stopping at limit+1 of them.
func distinctUpTo(values []float64, limit int) []float64 {
	var distinct []float64
	for _, value := range values {
		if math.IsNaN(value) {
			continue
		}
		if at, found := slices.BinarySearch(distinct, value); !found {
			if distinct = slices.Insert(distinct, at, value); len(distinct) > limit {
				break
			}
		}
	}
	return distinct
}
