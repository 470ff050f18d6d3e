package stack

import (
	"cmp"
	"slices"

	"github.com/etio/etio/internal/num/trees"
)

// proposal is the best factor of one feature to multiply a parent by.
type proposal struct {
	parent term
	factor factor
	gain   float64
}

// propose returns new terms that look promising, each judged against its parent alone. With
// pairs it also tries every product of two features, of which neither need matter alone.
func (f *splineFit) propose(pairs bool) []term {
	const most, mostOfFeature = 20, 3
	var proposals []proposal
	for _, parent := range f.parents(pairs) {
		proposals = f.scan(proposals, parent)
	}
	slices.SortStableFunc(proposals, func(a, b proposal) int { return cmp.Compare(b.gain, a.gain) })

	var terms []term
	offer := func(t term) {
		if !slices.Contains(terms, t) && !slices.Contains(f.terms, t) {
			terms = append(terms, t)
		}
	}
	taken, ofFeature := 0, make([]int, len(f.x))
	for _, p := range proposals {
		feature := p.factor.feature
		if taken == most || ofFeature[feature] == mostOfFeature && feature >= f.problem.causes {
			continue
		}
		taken++
		ofFeature[feature]++
		offer(p.parent)
		offer(p.parent.times(p.factor))
		if p.factor.shape != line {
			offer(p.parent.times(factor{p.factor.shape + 1, feature, p.factor.knot}))
		}
		if p.factor.shape == hingeAbove {
			offer(p.parent.times(factor{shape: line, feature: feature}))
		}
	}
	return terms
}

// parents returns the terms that may gain a factor, and the terms less one factor, by which a
// factor can be exchanged for a better. Beside a cause, a term has at most three factors.
func (f *splineFit) parents(pairs bool) []term {
	const mostPaired = 60
	var parents []term
	offer := func(t term) {
		room := t.degree() < 3 || t.degree() == 3 && t[0].feature < f.problem.causes
		if room && !slices.Contains(parents, t) {
			parents = append(parents, t)
		}
	}
	for _, t := range f.terms {
		offer(t)
		for i := range t.degree() {
			offer(t.without(i))
		}
	}
	for j := 0; pairs && j < min(len(f.x), mostPaired); j++ {
		offer(term{{shape: line, feature: j}})
	}
	return parents
}

// cell holds sums over rows, with w the weight, p the parent and r the residual.
type cell struct{ wpr, wpp float64 }

// scan appends the parent's proposals that come near to paying their price.
func (f *splineFit) scan(proposals []proposal, parent term) []proposal {
	parent.evaluate(f.values, f.x)
	rows, cells := f.rows[:0], f.cells[:0]
	for row, p := range f.values {
		if p != 0 {
			wp := f.working[row] * p
			rows, cells = append(rows, int32(row)), append(cells, cell{wp * f.residual[row], wp * p})
		}
	}
	var histogram [trees.MostBins]cell
	for j, bins := range f.bins {
		feature := &f.problem.features[j]
		clear(histogram[:len(feature.Centres)])
		for i, row := range rows {
			sum := &histogram[bins[row]]
			sum.wpr += cells[i].wpr
			sum.wpp += cells[i].wpp
		}
		best, gain := bestFactor(histogram[:len(feature.Centres)], feature, len(rows), f.noise)
		best.feature = j
		if gain > 4*f.noise && gain > 0.6*f.price(parent.times(best))*f.noise {
			proposals = append(proposals, proposal{parent, best, gain})
		}
	}
	return proposals
}

// moments are sums of cells, times powers of the feature x.
type moments struct{ r, rx, n, nx, nxx float64 }

func (m *moments) add(c cell, x float64) {
	m.r += c.wpr
	m.rx += c.wpr * x
	m.n += c.wpp
	m.nx += c.wpp * x
	m.nxx += c.wpp * x * x
}

// bestFactor returns the line, step or hinge whose product with the parent lowers the squared error
// most, and by how much. A step or hinge must beat the line by more than a search of knots gives by chance.
func bestFactor(histogram []cell, feature *trees.Feature, rows int, noise float64) (best factor, gain float64) {
	const fewestRows, knotPrice, tiny = 8, 4, 1e-9
	var all, above moments
	for b, c := range histogram {
		all.add(c, feature.Centres[b])
	}
	spread := all.nxx - all.nx*all.nx/all.n
	if !(spread > tiny*all.nxx) {
		return best, 0
	}
	meanR, meanX := all.r/all.n, all.nx/all.n
	slope := (all.rx - meanR*all.nx) / spread
	lineGain := slope * slope * spread
	best, gain = factor{shape: line}, lineGain
	if len(histogram) == 2 {
		return factor{shape: stepAbove, knot: feature.Cuts[0]}, gain
	}
	least, toBeat := fewestRows*all.n/float64(rows), lineGain+knotPrice*noise
	for b := len(histogram) - 1; b > 0; b-- {
		above.add(histogram[b], feature.Centres[b])
		if histogram[b].wpp == 0 || above.n < least || all.n-above.n < least {
			continue
		}
		step := above.r - meanR*above.n
		stepGain := step * step / (above.n * (1 - above.n/all.n))
		if stepGain > toBeat {
			best, gain, toBeat = factor{shape: stepAbove, knot: feature.Cuts[b-1]}, stepGain, stepGain
		}
		// The hinge h = x − knot above the knot, made orthogonal to the constant and the line.
		knot := feature.Centres[b-1]
		h, hx := above.nx-knot*above.n, above.nxx-knot*above.nx
		hh, along := hx-knot*h, hx-meanX*h
		norm := hh - h*h/all.n - along*along/spread
		hinge := above.rx - knot*above.r - meanR*h - slope*along
		if norm > tiny*hh && hinge*hinge > (toBeat-lineGain+2*noise)*norm {
			gain = lineGain + hinge*hinge/norm
			best, toBeat = factor{shape: hingeAbove, knot: knot}, gain-2*noise
		}
	}
	return best, gain
}
