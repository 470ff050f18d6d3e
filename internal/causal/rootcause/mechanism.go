package rootcause

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/linalg"
)

// block is consecutive rows of one window, which the jackknife leaves out together.
type block struct {
	first, end int
	after      bool
}

// blocksOf cuts each window into twenty blocks, or into single rows if it has fewer.
func blocksOf(split, rows int) []block {
	const most = 20
	var blocks []block
	for _, window := range []block{{0, split, false}, {split, rows, true}} {
		length := window.end - window.first
		count := min(most, length)
		for i := range count {
			blocks = append(blocks, block{window.first + i*length/count, window.first + (i+1)*length/count, window.after})
		}
	}
	return blocks
}

// part is a term of a basis, in both windows or as the second one's addition.
type part struct {
	term      int
	afterOnly bool
}

// mechanism is a signal as a function of its parents in both windows, plus each window's noise. The
// windows share their curve, since each may cover ground that the other never saw. The second has a
// level of its own, slopes of its own if both have the rows for that, and a shape of its own where
// the data asks for one.
type mechanism struct {
	*basis
	parts []part
	// coefficients has those of the parts: without each block, and last with all rows.
	coefficients [][]float64
	// noise holds residuals of each window in ascending order.
	noise [2][]residual
	// tangled means that a parent changed in a way that cannot be told from a change in the mechanism,
	// or in another parent.
	tangled bool
}

type residual struct {
	value float64
	block int
}

func fitMechanism(ctx context.Context, s *signal, parents []*signal, blocks []block) (*mechanism, error) {
	m := &mechanism{basis: newBasis(parents, len(s.values))}
	size := len(m.terms) + 1
	byBlock, before, after := make([]*linalg.Matrix, len(blocks)), linalg.New(size, size), linalg.New(size, size)
	for i, b := range blocks {
		var err error
		byBlock[i], err = m.products(ctx, s, b.first, b.end)
		if err != nil {
			return nil, err
		}
		if b.after {
			floats.Add(after.Data, byBlock[i].Data)
		} else {
			floats.Add(before.Data, byBlock[i].Data)
		}
	}
	m.chooseParts(before, after)
	for i := range len(blocks) + 1 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		first, second := new(linalg.Matrix).CopyOf(before), new(linalg.Matrix).CopyOf(after)
		switch {
		case i == len(blocks):
		case blocks[i].after:
			floats.Sub(second.Data, byBlock[i].Data)
		default:
			floats.Sub(first.Data, byBlock[i].Data)
		}
		fit := m.sweeperOf(m.parts, first, second)
		coefficients := make([]float64, len(m.parts))
		for k := range m.parts {
			fit.sweep(k)
		}
		for k := range m.parts {
			coefficients[k] = fit.coefficient(k)
		}
		m.coefficients = append(m.coefficients, coefficients)
	}
	m.keepNoise(s, blocks)
	return m, nil
}

// sweeperOf sets up the fit of some parts from each window's inner products.
func (m *mechanism) sweeperOf(parts []part, before, after *linalg.Matrix) *sweeper {
	parts = append(slices.Clone(parts), part{term: len(m.terms)})
	return newSweeper(len(parts), func(i, j int) float64 {
		a, b := parts[i], parts[j]
		if a.afterOnly || b.afterOnly {
			return after.Row(a.term)[b.term]
		}
		return before.Row(a.term)[b.term] + after.Row(a.term)[b.term]
	})
}

func (m *mechanism) chooseParts(before, after *linalg.Matrix) {
	const rowsPerSlope = 10
	// Term k's parts are numbers 2k and 2k + 1.
	var candidates []part
	for k := range m.terms {
		candidates = append(candidates, part{k, false}, part{k, true})
	}
	rowsBefore, rowsAfter := before.Row(0)[0], after.Row(0)[0]
	fit := m.sweeperOf(candidates, before, after)
	fit.sweep(0)
	fit.sweep(1)
	for k := 1; k <= len(m.parents); k++ {
		// What the other parts leave of a parent that they determine is a step between the windows, or nothing.
		m.tangled = !fit.sweep(2*k) && math.Abs(fit.matrix[1][2*k]) > 1e-6 || m.tangled
	}
	ownShape := min(rowsBefore, rowsAfter) >= float64(rowsPerSlope*(len(m.parents)+1))
	var optional [][]int
	for _, group := range m.optional {
		var shared, added []int
		for _, k := range group {
			shared, added = append(shared, 2*k), append(added, 2*k+1)
		}
		optional = append(optional, shared)
		if ownShape {
			optional = append(optional, slices.Concat(shared, added))
		}
	}
	for k := 1; ownShape && k <= len(m.parents); k++ {
		fit.sweep(2*k + 1)
	}
	addWorthwhile(fit, optional, rowsBefore+rowsAfter)
	m.parts = linalg.Pick(candidates, sweptTerms(fit))
}

// keepNoise stores the residuals of evenly spaced rows.
func (m *mechanism) keepNoise(s *signal, blocks []block) {
	const mostPerBlock = 250
	inputs, slopes := make([]float64, len(m.parents)), make([]float64, len(m.parents))
	for i, b := range blocks {
		window := 0
		if b.after {
			window = 1
		}
		for row := b.first; row < b.end; row += (b.end-b.first)/mostPerBlock + 1 {
			if !math.IsNaN(s.values[row]) {
				m.inputsOf(row, inputs)
				predicted, _ := m.predict(m.coefficients[len(blocks)], float64(window), inputs, slopes)
				m.noise[window] = append(m.noise[window], residual{s.values[row] - predicted, i})
			}
		}
	}
	for _, noise := range m.noise {
		slices.SortFunc(noise, func(a, b residual) int { return cmp.Compare(a.value, b.value) })
	}
}

// noiseQuantiles returns evenly spaced quantiles of a window's noise without one block, moved to mean 0.
func (m *mechanism) noiseQuantiles(window, without, count int) []float64 {
	kept := slices.DeleteFunc(slices.Clone(m.noise[window]), func(r residual) bool { return r.block == without })
	quantiles := make([]float64, count)
	for i := 0; i < count && len(kept) > 0; i++ {
		quantiles[i] = kept[(2*i+1)*len(kept)/(2*count)].value
	}
	floats.AddConst(-stat.Mean(quantiles, nil), quantiles)
	return quantiles
}

// predict evaluates the mechanism at a blend of the windows, from 0 for the first to 1 for the second.
// It returns the value and its derivative in the blend, and sets slopes to its derivatives in the inputs.
func (m *mechanism) predict(coefficients []float64, blend float64, inputs, slopes []float64) (value, difference float64) {
	clear(slopes)
	for k, p := range m.parts {
		t, coefficient := m.terms[p.term], coefficients[k]
		size, slope := m.at(t, inputs)
		if p.afterOnly {
			difference += coefficient * size
			coefficient *= blend
		}
		value += coefficient * size
		if t.input != none {
			slopes[t.input] += coefficient * slope
		}
		if t.other != none {
			slopes[t.other] += coefficient * inputs[t.input]
		}
	}
	return value, difference
}

func (m *mechanism) isCurved() bool {
	return slices.ContainsFunc(m.parts, func(p part) bool { return p.term > len(m.parents) })
}
