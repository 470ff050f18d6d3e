package scm

import (
	"math"
	"slices"
	"sort"
)

// Warp is a rising curve that takes what a mechanism computes to the values that its column holds. It
// is flat at each value that the column repeats, and goes on with slope 1 beyond its ends.
type Warp struct {
	// From, in strictly ascending order, and To are the corners of the curve.
	From, To []float64
}

func (w *Warp) valid() bool {
	return w == nil || len(w.From) > 0 && len(w.From) == len(w.To) && slices.IsSorted(w.From) && slices.IsSorted(w.To)
}

// at takes a nil curve for the identity, as does span.
func (w *Warp) at(computed float64) float64 {
	if w == nil {
		return computed
	}
	return interpolate(w.From, w.To, computed)
}

// span returns the interval that the curve takes to the value, which is one point unless it is flat there.
func (w *Warp) span(value float64) (low, high float64) {
	if w == nil {
		return value, value
	}
	first := sort.SearchFloat64s(w.To, value)
	if first+1 < len(w.To) && w.To[first+1] == value {
		return w.From[first], w.From[first+1]
	}
	point := interpolate(w.To, w.From, value)
	return point, point
}

// repeats reports whether the curve is flat at a value.
func (w *Warp) repeats(value float64) bool {
	low, high := w.span(value)
	return low < high
}

func interpolate(from, to []float64, x float64) float64 {
	above := sort.SearchFloat64s(from, x)
	switch above {
	case 0:
		return to[0] + (x - from[0])
	case len(from):
		return to[above-1] + (x - from[above-1])
	}
	return to[above] - (from[above]-x)/(from[above]-from[above-1])*(to[above]-to[above-1])
}

// newWarp returns the curve that gives the computed values the distribution of the observed ones, both
// sorted: quantile mapping. Each repeated value gets the interval that holds its share, and among the
// others a corner every few rows keeps the curve from following chance.
func newWarp(computed Quantiles, observed []float64) *Warp {
	// The margin, in rows, leaves a way up between two flats for values that the table lacks.
	const margin = 1e-3
	w, rows := &Warp{}, float64(len(observed))
	add := func(rank, value float64) {
		from := computed.atShare(rank / rows)
		if len(w.From) == 0 || from > w.From[len(w.From)-1] {
			w.From, w.To = append(w.From, from), append(w.To, value)
		}
	}
	stride, last := max(1, int(math.Sqrt(rows)/3)), math.MinInt/2
	for first, count := range runs(observed) {
		value := observed[first]
		switch {
		case count > 1:
			add(float64(first)+margin, value)
			add(float64(first+count)-margin, value)
		case first-last >= min(stride, 1+first/2, 1+(len(observed)-1-first)/2):
			add(float64(first)+0.5, value)
			last = first
		}
	}
	return w
}

// spreadTies returns the values with each run of equal ones spread evenly over the interval that
// rounds to it, in the order given. It reaches halfway to the nearer of its neighbours.
func spreadTies(values []float64, order []int) []float64 {
	byValue := evenly(order, values, len(values))
	sorted, spread := slices.Sorted(slices.Values(values)), slices.Clone(values)
	for first, count := range runs(sorted) {
		width := math.Inf(1)
		if first > 0 {
			width = sorted[first] - sorted[first-1]
		}
		if first+count < len(sorted) {
			width = min(width, sorted[first+count]-sorted[first])
		}
		for i := 0; i < count && count < len(sorted); i++ {
			spread[byValue[first+i]] += width * ((float64(i)+0.5)/float64(count) - 0.5)
		}
	}
	return spread
}

// tiedPairs returns the share of the pairs of sorted values that are equal.
func tiedPairs(sorted []float64) float64 {
	var pairs float64
	for _, count := range runs(sorted) {
		pairs += float64(count) * float64(count-1)
	}
	return pairs / max(1, float64(len(sorted))*float64(len(sorted)-1))
}

// distance is Anderson and Darling's A² of the observed values under the computed distribution, both
// sorted. Under the true one it passes 2.5 once in twenty times.
func distance(computed Quantiles, observed []float64) float64 {
	rows := float64(len(observed))
	share := func(value float64) float64 {
		return (float64(sort.SearchFloat64s(computed, value)) + 0.5) / float64(len(computed)+1)
	}
	sum := -rows
	for i, value := range observed {
		sum -= float64(2*i+1) / rows * (math.Log(share(value)) + math.Log1p(-share(observed[len(observed)-1-i])))
	}
	return sum
}
