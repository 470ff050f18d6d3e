package rootcause

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/linalg"
)

// none marks an unused part of a term.
const none = -1

// term is 1, an input, the product of two, or a piece of an input's natural cubic spline.
type term struct{ input, other, knot int }

// basis lists the terms from which a mechanism is built. The first is 1, and the inputs follow.
type basis struct {
	parents []*signal
	// An input is (parent − centre) / scale.
	centres, scales []float64
	knots           [][]float64
	terms           []term
	// optional groups the other terms, which join a fit together or not at all.
	optional [][]int
}

// newBasis places the knots by the first so many rows.
func newBasis(parents []*signal, rows int) *basis {
	const mostInteracting, mostCurved = 8, 30 // inputs; beyond, the terms would be too many to choose among
	b := &basis{parents: parents, terms: []term{{none, none, none}}}
	for i, parent := range parents {
		centre, scale := stat.MeanStdDev(parent.filled[:rows], nil)
		if scale < leastVariation {
			scale = 1
		}
		b.centres, b.scales, b.terms = append(b.centres, centre), append(b.scales, scale), append(b.terms, term{i, none, none})
		b.knots = append(b.knots, knotsOf(parent.filled[:rows], centre, scale))
	}
	offer := func(terms ...term) {
		var group []int
		for _, t := range terms {
			group, b.terms = append(group, len(b.terms)), append(b.terms, t)
		}
		if group != nil {
			b.optional = append(b.optional, group)
		}
	}
	for i := 0; i < len(parents) && len(parents) <= mostCurved; i++ {
		var spline []term
		for knot := range len(b.knots[i]) - 2 {
			spline = append(spline, term{i, none, knot})
		}
		offer(spline...)
		for other := 0; other < i && len(parents) <= mostInteracting; other++ {
			offer(term{i, other, none})
		}
	}
	return b
}

// knotsOf returns more knots for more rows, closer in probability toward the ends.
func knotsOf(values []float64, centre, scale float64) []float64 {
	sorted := sortedSample(values)
	count := max(3, min(12, int(1.2*math.Pow(float64(len(values)), 0.25))))
	knots := make([]float64, count)
	for k := range knots {
		share := (1 - math.Cos(math.Pi*(float64(k)+0.5)/float64(count))) / 2
		knots[k] = (stat.Quantile(share, stat.Empirical, sorted, nil) - centre) / scale
	}
	return slices.Compact(knots)
}

func (b *basis) inputsOf(row int, inputs []float64) {
	for i, parent := range b.parents {
		inputs[i] = (parent.filled[row] - b.centres[i]) / b.scales[i]
	}
}

// at returns a term's value, and its derivative in its first input. The spline is that of Hastie,
// Tibshirani and Friedman (2009, eq. 5.4), which is straight beyond its outer knots.
func (b *basis) at(t term, inputs []float64) (value, slope float64) {
	switch {
	case t.input == none:
		return 1, 0
	case t.other != none:
		return inputs[t.input] * inputs[t.other], inputs[t.other]
	case t.knot == none:
		return inputs[t.input], 1
	}
	knots := b.knots[t.input]
	own, nextToLast, last := knots[t.knot], knots[len(knots)-2], knots[len(knots)-1]
	x := min(inputs[t.input], last)
	u, v := max(0, x-own), max(0, x-nextToLast)
	p, q := u*u/(last-own), v*v/(last-nextToLast)
	slope = 3 * (p - q)
	return p*u - q*v + slope*(inputs[t.input]-x), slope
}

// products returns the inner products of all terms and then the target, over the rows from first up
// to end in which the target has a value.
func (b *basis) products(ctx context.Context, target *signal, first, end int) (*linalg.Matrix, error) {
	const rowsAtOnce = 256
	size := len(b.terms) + 1
	products, design, inputs := linalg.New(size, size), &linalg.Matrix{}, make([]float64, len(b.parents))
	for ; first < end; first += rowsAtOnce {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		design.Reset(min(rowsAtOnce, end-first), size)
		for i := range design.Rows {
			if math.IsNaN(target.values[first+i]) {
				continue
			}
			b.inputsOf(first+i, inputs)
			line := design.Row(i)
			for k, t := range b.terms {
				line[k], _ = b.at(t, inputs)
			}
			line[size-1] = target.values[first+i]
		}
		products.AddGram(design, 1)
	}
	return products.Mirror(), nil
}

// addWorthwhile sweeps in the optional groups, best first, while they gain and each term has five rows.
// That keeps slight bends too: their variance shows in the tests and intervals, and a bias would not.
func addWorthwhile(fit *sweeper, optional [][]int, rows float64) {
	const rowsPerTerm = 5
	optional = slices.Clone(optional)
	for {
		best, bestGain, room := none, 0.0, rows/rowsPerTerm-float64(len(sweptTerms(fit)))
		for g, group := range optional {
			gain := fit.gain(group, rows)
			if gain > bestGain && float64(len(group)) <= room {
				best, bestGain = g, gain
			}
		}
		if best == none {
			return
		}
		for _, k := range optional[best] {
			fit.sweep(k)
		}
		optional = slices.Delete(optional, best, best+1)
	}
}

func sweptTerms(fit *sweeper) []int {
	return slices.DeleteFunc(linalg.Sequence(len(fit.swept)), func(k int) bool { return !fit.swept[k] })
}
