package regress

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

// Scaling maps a column to about zero mean and unit spread.
type Scaling struct {
	Centre, Scale float64
	// For a heavy-tailed input, kernels see asinh((x − Median)/Bulk)/Warped in place of the scaled
	// value, so that one length scale suits the bulk and the tail. Bulk is zero for other inputs.
	Median, Bulk, Warped float64
}

// farthest bounds a scaled input, which keeps squares and sums of squares finite.
const farthest = 1e100

// Standardize returns the scaling by mean and standard deviation. A constant column gets scale 1.
func Standardize(values []float64) Scaling {
	if len(values) == 0 {
		return Scaling{Scale: 1}
	}
	if slices.Min(values) == slices.Max(values) {
		return Scaling{Centre: values[0], Scale: 1}
	}
	var centre, largest, squares float64
	for _, value := range values {
		centre += value / float64(len(values))
	}
	for _, value := range values {
		largest = max(largest, math.Abs(value-centre))
	}
	for _, value := range values {
		relative := (value - centre) / largest // squares of the values themselves may overflow
		squares += relative * relative
	}
	return Scaling{Centre: centre, Scale: largest * math.Sqrt(squares/float64(len(values)))}
}

// Apply returns the scaled value.
func (s Scaling) Apply(value float64) float64 {
	return max(-farthest, min(farthest, (value-s.Centre)/s.Scale))
}

// ApplyAll returns the scaled values.
func (s Scaling) ApplyAll(values []float64) []float64 {
	scaled := make([]float64, len(values))
	for i, value := range values {
		scaled[i] = s.Apply(value)
	}
	return scaled
}

func (s Scaling) undo(scaled []float64) []float64 {
	values := make([]float64, len(scaled))
	for i, value := range scaled {
		values[i] = s.Centre + s.Scale*value
	}
	return values
}

// scaleInput also reports whether the column takes more than two values.
func scaleInput(values []float64, order []int) (scaling Scaling, curved bool) {
	scaling = Standardize(values)
	low, high := slices.Min(values), slices.Max(values)
	if !slices.ContainsFunc(values, func(v float64) bool { return v != low && v != high }) {
		if high > low {
			// By its deviation, a rare level would lie far out and escape the prior.
			scaling.Scale = (high - low) / 2
		}
		return scaling, false
	}
	sorted := linalg.Pick(values, order[:min(len(order), 256)])
	slices.Sort(sorted)
	const normalQuartiles = 1.349
	bulk := (sorted[len(sorted)*3/4] - sorted[len(sorted)/4]) / normalQuartiles
	if bulk > 0 && scaling.Scale > 1.6*bulk {
		scaling.Median, scaling.Bulk, scaling.Warped = sorted[len(sorted)/2], bulk, 1
		scaling.Warped = Standardize(scaling.warp(values)).Scale
	}
	return scaling, true
}

func (s Scaling) warp(values []float64) []float64 {
	warped := make([]float64, len(values))
	for i, value := range values {
		warped[i] = min(farthest, max(-farthest, math.Asinh((value-s.Median)/s.Bulk)/s.Warped))
	}
	return warped
}

// inputs holds rows as the bases see them, a slice per input.
type inputs struct {
	rows           int
	scaled, warped [][]float64
}

func prepare(scalings []Scaling, x [][]float64, rows int) inputs {
	in := inputs{rows, make([][]float64, len(scalings)), make([][]float64, len(scalings))}
	for k, scaling := range scalings {
		in.scaled[k] = scaling.ApplyAll(x[k][:rows])
		in.warped[k] = in.scaled[k]
		if scaling.Bulk > 0 {
			in.warped[k] = scaling.warp(x[k][:rows])
		}
	}
	return in
}

// sample is the inputs of a fit.
type sample struct {
	inputs
	scalings []Scaling
	labels   *labelling // nil for none
	// leastSlopes is a floor under the prior variance of the slopes. Left to itself, evidence would
	// shrink a weak slope to zero.
	leastSlopes float64
	// stopped reports that the caller has given up. Passes over the rows then end early, and the fit is void.
	stopped func() bool
	curved  []int // the inputs with more than two values
	order   []int // the rows shuffled; every subsample is a prefix
}

// Subsample returns at most limit rows in a shuffled order, which depends neither on the order in
// which they came nor on their units.
func Subsample(x [][]float64, y []float64, limit int) []int {
	return shuffled(append([][]float64{y}, x...), len(y))[:min(limit, len(y))]
}

func shuffled(keys [][]float64, rows int) []int {
	order := linalg.Sequence(rows)
	slices.SortFunc(order, func(a, b int) int {
		for _, column := range keys {
			if column[a] != column[b] {
				return cmp.Compare(column[a], column[b])
			}
		}
		return a - b
	})
	fixedRandom().Shuffle(rows, func(a, b int) { order[a], order[b] = order[b], order[a] })
	return order
}

// newSample takes the output too, if there is one, to order the rows by.
func newSample(x [][]float64, rows int, y []float64) *sample {
	s := &sample{scalings: make([]Scaling, len(x)), leastSlopes: 1 / float64(max(1, len(x))), stopped: func() bool { return false }}
	if y != nil && len(x) > 0 {
		s.order = Subsample(x, y, rows)
	} else if len(x) > 0 {
		s.order = shuffled(x, rows)
	}
	for k := range x {
		var curved bool
		if s.scalings[k], curved = scaleInput(x[k][:rows], s.order); curved {
			s.curved = append(s.curved, k)
		}
	}
	s.inputs = prepare(s.scalings, x, rows)
	return s
}

// heed ties the sample to a fit's context and labels.
func (s *sample) heed(ctx context.Context, options Options) *sample {
	s.stopped = func() bool { return ctx.Err() != nil }
	s.labels = newLabelling(options.Labels)
	return s
}

func (s *sample) subsample(limit int) []int { return s.order[:min(limit, s.rows)] }

// fixedRandom serves choices that only need to be unrelated to the data: a fit takes no seed.
func fixedRandom() *rand.Rand { return rand.New(rand.NewPCG(0x6574696f, 1)) }
