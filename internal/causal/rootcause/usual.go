package rootcause

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

// history is a quantity's values in the first window, in their order.
type history struct {
	values          []float64
	mean, deviation float64
	// persistence is the correlation of neighbouring values: 1 for a constant, and 0 unless it is
	// clearly positive.
	persistence float64
}

// leastVariation is what rounding can leave of a constant, among values of a size near 1.
const leastVariation = 1e-13

func newHistory(values []float64) history {
	if slices.Max(values)-slices.Min(values) < leastVariation {
		return history{values: values, mean: values[0], persistence: 1}
	}
	h, n := history{values: values}, float64(len(values))
	h.mean, h.deviation = stat.MeanStdDev(values, nil)
	var steps float64
	for i := 1; i < len(values); i++ {
		steps += (values[i] - values[i-1]) * (values[i] - values[i-1])
	}
	// Von Neumann's ratio, and Kendall's (1954) correction for the bias of an autocorrelation.
	correlation := 1 - steps/(2*(n-1)*h.deviation*h.deviation)
	if correlation > 2/math.Sqrt(n) {
		h.persistence = min(1, correlation+(1+3*correlation)/n)
	}
	return h
}

// test says how a new mean is judged.
type test struct {
	// level is the chance of a false alarm.
	level float64
	// least is the smallest change that counts.
	least float64
	// leverage is the variance of what the first window predicts for the new mean, in units of 1/n. It is at least 1.
	leverage float64
}

// excess returns the shift in the mean over the largest that the history makes usual, with its sign.
// That limit is the larger of two. One is Student's, on the effective sizes n(1 − ρ)/(1 + ρ) of an
// autoregression. The other is a margin on the farthest that the mean of any stretch of the history
// strayed, which covers spikes, bursts and cycles.
func (t test) excess(h history, after []float64) float64 {
	shift := stat.Mean(after, nil) - h.mean
	if h.deviation == 0 {
		if chanceOfDepartures(h, after) > testsPerSignal*t.level { // the other tests do not apply to a constant
			return 0
		}
		return shift / max(t.least, leastVariation)
	}
	effective := func(rows int) float64 { return max(1, float64(rows)*(1-h.persistence)/(1+h.persistence)) }
	variance := max(1, t.leverage)/effective(len(h.values)) + 1/effective(len(after))
	// A short or skewed history often understates its deviation, which the second window then shows.
	// Only so far, though: a fault's own wildness must not excuse it.
	const mostUnderstated = 3
	n, m := float64(len(h.values)), float64(len(after))
	pooled := math.Hypot(math.Sqrt(n-1)*h.deviation, math.Sqrt(m)*deviation(after)) / math.Sqrt(n+m-2)
	student := distuv.StudentsT{Sigma: max(h.deviation, min(pooled, mostUnderstated*h.deviation)) * math.Sqrt(variance), Nu: max(2, effective(len(h.values))-1)}

	// A series that wanders has shown less of its range, and gets a wider margin.
	const stretches, margin, marginToWander = 8, 1.5, 3
	length := max(1, min(len(after), len(h.values)/stretches))
	strayed := h.farthestStretch(length) * math.Sqrt(min(1, effective(length)*variance))
	return shift / max(-student.Quantile(t.level/2), (margin+marginToWander*h.persistence)*strayed, t.least)
}

// farthestStretch returns the largest distance between the mean and that of so many consecutive values.
func (h history) farthestStretch(length int) float64 {
	var sum, farthest float64
	for i, value := range h.values {
		sum += value - h.mean
		if i >= length {
			sum -= h.values[i-length] - h.mean
		}
		if i >= length-1 {
			farthest = max(farthest, math.Abs(sum))
		}
	}
	return farthest / float64(length)
}

// chanceOfDepartures is Fisher's exact test for a constant history: the chance that all the rows that
// depart from it fall into the second window.
func chanceOfDepartures(h history, after []float64) float64 {
	var departures float64
	for _, value := range after {
		if math.Abs(value-h.mean) >= leastVariation {
			departures++
		}
	}
	rows := float64(len(after))
	return math.Exp(combin.LogGeneralizedBinomial(rows, departures) - combin.LogGeneralizedBinomial(rows+float64(len(h.values)), departures))
}

// spreadExcess is excess for the distances from each window's own median (Brown and Forsythe 1974).
func (t test) spreadExcess(before, after []float64) float64 {
	const leastRows = 5 // fewer have no spread to speak of
	if len(after) < leastRows {
		return 0
	}
	distances := func(values []float64) []float64 {
		centre, n := stat.Quantile(0.5, stat.Empirical, sortedSample(values), nil), float64(len(values))
		apart := make([]float64, len(values))
		for i, value := range values {
			apart[i] = math.Abs(value-centre) * math.Sqrt(n/(n-1))
		}
		return apart
	}
	past := newHistory(distances(before))
	if past.deviation == 0 {
		return 0 // every distance would count as a departure, also those of the rows that stayed
	}
	return t.excess(past, distances(after))
}
