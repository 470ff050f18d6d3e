package scm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// tally is a column's distinct values with their counts, on a grid of the given step.
type tally struct {
	values, counts []float64
	step           float64
}

// bin is a run of a tally's values, over which some weight lies about evenly.
type bin struct {
	first, end int
	low, high  float64
}

// bins cuts a run of values where their weights stray most from an even spread, until no more do than
// Kolmogorov's statistic allows. So bins are wide where the density is flat, and end at modes and gaps.
func (t tally) bins(weights []float64, first, end int) []bin {
	const chance = 1.1 // an even spread passes this once in six times
	b := bin{first, end, t.values[first] - t.reach(first), t.values[end-1] + t.reach(end-1)}
	if end-first == 1 {
		if t.counts[first] > 1 {
			b.low, b.high = t.values[first]-t.step/2, t.values[first]+t.step/2
		}
		return []bin{b}
	}
	total, cut := floats.Sum(weights[first:end]), 0
	var below, worst float64
	for k := first; k < end; k++ {
		before := total * (t.values[k] - t.step/2 - b.low) / (b.high - b.low)
		after := before + total*t.step/(b.high-b.low)
		if before-below > worst {
			worst, cut = before-below, max(k, first+1)
		}
		below += weights[k]
		if below-after > worst {
			worst, cut = below-after, min(k+1, end-1)
		}
	}
	if worst <= chance*math.Sqrt(total) {
		return []bin{b}
	}
	return append(t.bins(weights, first, cut), t.bins(weights, cut, end)...)
}

// reach is half the way to a value's nearer neighbour, and no way out of the range.
func (t tally) reach(k int) float64 {
	if k == 0 || k == len(t.values)-1 {
		return t.step / 2
	}
	return min(t.values[k]-t.values[k-1], t.values[k+1]-t.values[k]) / 2
}

// heaping says how much of a value's count is its own, rather than its bin's.
type heaping struct{ discount, strength float64 }

func (h heaping) own(count float64) float64 {
	return count * max(0, count-h.discount) / (count + h.strength)
}

func (t tally) shared(h heaping) []float64 {
	return mapped(t.counts, func(count float64) float64 { return count - h.own(count) })
}

// logLikelihood judges each row by the smoothed counts of the others, up to a constant.
func (t tally) logLikelihood(h heaping) (sum float64) {
	weights := t.shared(h)
	stray := t.step / (t.step + t.values[len(t.values)-1] - t.values[0]) // one row spread over all
	for _, b := range t.bins(weights, 0, len(weights)) {
		total := floats.Sum(weights[b.first:b.end])
		for k := b.first; k < b.end; k++ {
			others := t.counts[k] - 1
			inBin := max(0, total-weights[k]+others-h.own(others))
			sum += t.counts[k] * math.Log(h.own(others)+inBin*t.step/(b.high-b.low)+stray)
		}
	}
	return sum
}

// smoothed returns about so many values for each of the sorted ones, whose distribution has lost the
// bumps that it owes to chance. Ages of 41 and 42 become about equally common, while a heap at 40 hours
// stays: how much of a count is heap is chosen by leave-one-out likelihood. Decimals may be −1.
func smoothed(sorted []float64, decimals, copies int) []float64 {
	const fewestValues = 8
	t := tally{step: math.Pow10(-decimals)}
	if decimals < 0 {
		t.step = 1e-12 * (sorted[len(sorted)-1] - sorted[0])
	}
	for first, count := range runs(sorted) {
		t.values, t.counts = append(t.values, sorted[first]), append(t.counts, float64(count))
	}
	copies = min(copies, mostQuantiles/len(sorted))
	if copies == 0 || len(t.values) < fewestValues {
		return sorted
	}
	best := heaping{discount: math.Inf(1)}
	if len(t.values) < len(sorted) {
		best = t.bestHeaping()
	}
	var smooth []float64
	weights := t.shared(best)
	for k, count := range t.counts {
		smooth = append(smooth, slices.Repeat(t.values[k:k+1], int(math.Round(best.own(count)*float64(copies))))...)
	}
	for _, b := range t.bins(weights, 0, len(weights)) {
		smooth = t.appendSpread(smooth, b, weights, decimals, copies)
	}
	slices.Sort(smooth)
	return smooth
}

// smoothValues is smoothed for a column's values, finely enough to keep the shares of rare ones.
func smoothValues(values []float64) []float64 {
	const copies = 8
	return smoothed(slices.Sorted(slices.Values(values)), decimals(values, 1), copies)
}

func (t tally) bestHeaping() (best heaping) {
	highest := math.Inf(-1)
	for _, discount := range []float64{0, 0.7, 0.97} {
		for _, strength := range []float64{0.03, 0.5, 3, 20, 150, 1e4} {
			logLikelihood := t.logLikelihood(heaping{discount, strength})
			if logLikelihood > highest {
				best, highest = heaping{discount, strength}, logLikelihood
			}
		}
	}
	return best
}

// appendSpread appends values that cover a bin, leaning to one side so as to keep its mean.
func (t tally) appendSpread(smooth []float64, b bin, weights []float64, decimals, copies int) []float64 {
	weights = weights[b.first:b.end]
	count := int(math.Round(floats.Sum(weights) * float64(copies)))
	if len(weights) == 1 && t.counts[b.first] > 1 {
		return append(smooth, slices.Repeat(t.values[b.first:b.end], count)...)
	}
	centre := (stat.Mean(t.values[b.first:b.end], weights) - b.low) / (b.high - b.low)
	lean := max(-0.9, min(0.9, 6*(centre-0.5)))
	for i := range count {
		share := (float64(i) + 0.5) / float64(count)
		value := roundTo(b.low+(b.high-b.low)*(share+lean*share*(1-share)), decimals)
		smooth = append(smooth, max(t.values[0], min(t.values[len(t.values)-1], value)))
	}
	return smooth
}
