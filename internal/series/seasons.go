package series

import (
	"cmp"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/etio/etio/internal/num/linalg"
)

// leastCycles is how often a season must come round. Anything slower is a trend.
const leastCycles = 2.5

// leastOwnLength is how many rows the units need for each to have a season of its own.
const leastOwnLength = 80

// chance returns a value that χ² with k degrees of freedom exceeds with probability under exp(−surprise)
// (Laurent and Massart 2000).
func chance(k int, surprise float64) float64 {
	return float64(k) + 2*math.Sqrt(float64(k)*surprise) + 2*surprise
}

// surprise is what a season must reach to stand out among all the periods that the steps allow.
func (b *baseline) surprise() float64 { return math.Log(float64(b.steps)) }

func (b *baseline) addSeasons() bool {
	before := len(b.seasons)
	for len(b.seasons) < mostSeasons && b.steps <= mostSteps {
		if !b.addBest(b.likelySeasons(), b.surprise()) {
			break
		}
	}
	return len(b.seasons) > before
}

// addBest adds the candidate that gains most beyond chance, if any does.
func (b *baseline) addBest(candidates []season, surprise float64) bool {
	least, _ := b.autoregress(b.residual)
	var best season
	var chosen *basis
	consider := func(s season) {
		functions := s.basis(b.domain)
		score := b.try(len(b.parts), functions) + chance(functions.size, surprise)
		if score < least {
			best, chosen, least = s, functions, score
		}
	}
	for _, s := range candidates {
		consider(s)
		if b.units > 1 && len(b.slots)/b.units >= max(leastOwnLength, 4*int(s.period)) {
			s.perUnit = true
			consider(s)
		}
	}
	if chosen == nil {
		return false
	}
	// Small harmonics are each lost in the noise, yet together they would link all columns of one season.
	for _, harmonics := range []int{2, 4, 8, 16} {
		if best.harmonics > 0 && harmonics > best.harmonics && float64(2*harmonics) < best.period {
			consider(season{period: best.period, harmonics: harmonics, perUnit: best.perUnit})
		}
	}
	consider(season{period: best.period, harmonics: best.harmonics, perUnit: best.perUnit, growing: true})
	b.seasons = append(b.seasons, best)
	b.set(len(b.parts), chosen)
	return true
}

// likelySeasons proposes the periods at which the innovations look least like noise: the highest peaks
// of their periodogram, and the whole periods whose means differ most.
func (b *baseline) likelySeasons() []season {
	_, innovations := b.autoregress(b.residual)
	sums := b.byStep(innovations)
	variance := linalg.Dot(sums, sums) / float64(len(sums))
	longest := float64(b.steps) / leastCycles
	const alwaysTried, proposals = 32, 2
	whole := linalg.Sequence(alwaysTried)
	var candidates []season
	for _, period := range peaks(sums, longest, proposals) {
		candidates = append(candidates, season{period: period, harmonics: 1})
		for _, multiple := range []float64{1, 2, 3, 4, 7} {
			whole = append(whole, int(multiple*period), int(multiple*period)+1)
		}
	}
	whole = append(whole, 48, 52, 60, 96, 144, 168, 288, 365)
	whole = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(whole))), func(period int) bool { return period < 2 || float64(period) > longest })
	excess := map[int]float64{}
	for _, period := range whole {
		excess[period] = folded(sums, period)/variance - chance(period, b.surprise())
	}
	slices.SortStableFunc(whole, func(p, q int) int { return cmp.Compare(excess[q], excess[p]) })
	for _, period := range whole[:min(proposals, len(whole))] {
		candidates = append(candidates, season{period: float64(period)})
	}
	// A long season of any shape shows first as its fundamental wave.
	if len(candidates) > 0 && candidates[0].harmonics > 0 {
		candidates = append(candidates, season{period: math.Round(candidates[0].period)})
	}
	return candidates
}

// folded returns the sum of squares that a mean for each step of the period explains.
func folded(values []float64, period int) float64 {
	sums := make([]float64, period)
	for cycle := range slices.Chunk(values, period) {
		linalg.AddScaled(sums[:len(cycle)], cycle, 1)
	}
	return linalg.Dot(sums, sums) * float64(period) / float64(len(values))
}

// peaks returns the periods of the highest peaks of the periodogram, each refined by a parabola.
func peaks(values []float64, longest float64, count int) []float64 {
	padded := make([]float64, 2<<bits.Len(uint(len(values))))
	copy(padded, values)
	spectrum := fourier.NewFFT(len(padded)).Coefficients(nil, padded)
	size := make([]float64, len(spectrum))
	for k, z := range spectrum {
		size[k] = cmplx.Abs(z)
	}
	var found []int
	for k := int(float64(len(padded))/longest) + 1; k < len(size)-1; k++ {
		if size[k] > size[k-1] && size[k] >= size[k+1] {
			found = append(found, k)
		}
	}
	slices.SortStableFunc(found, func(j, k int) int { return cmp.Compare(size[k], size[j]) })
	var periods []float64
	for _, k := range found[:min(count, len(found))] {
		offset := (size[k+1] - size[k-1]) / (2 * (2*size[k] - size[k-1] - size[k+1]))
		periods = append(periods, float64(len(padded))/(float64(k)+offset))
	}
	return periods
}

// adopt tries seasons that other columns have. Those need less evidence, since they were not picked by
// this column's noise, and since a season that is left in two columns links them.
func (b *baseline) adopt(others []season) {
	const slight = 1.5
	others = slices.DeleteFunc(slices.Clone(others), func(s season) bool { return slices.Contains(b.seasons, s) })
	for range mostSeasons {
		if !b.addBest(others, slight) {
			return
		}
	}
}
