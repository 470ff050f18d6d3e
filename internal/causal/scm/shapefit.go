package scm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
	"github.com/etio/etio/internal/num/seeds"
)

// A regression that leaves less than this share of the variance is a formula, and needs no shape.
const formulaShare = 1e-4

// fitNumeric fits the mechanism of a numeric variable to its examples.
func (f *Fitter) fitNumeric(ctx context.Context, m *Mechanism, at setting, values []float64) error {
	v, y := m.variable, mapped(values, m.variable.analysed)
	shape, rest, err := f.fitMasses(ctx, m, at, values)
	if err != nil {
		return err
	}
	restAt, restValues, restY := at.pick(rest), linalg.Pick(values, rest), linalg.Pick(y, rest)
	options := f.regressOptions(restAt)
	m.spare = len(rest) - 1 - len(at.x) - regress.Spent(options.Labels)
	ranks := restAt.rankLabels(restY)
	if len(options.Labels) > 0 && m.spare < fewestSpareRows {
		options.Labels, ranks, m.Crowded, m.spare = nil, nil, true, len(rest)-1-len(at.x)
	}
	r, embedding, err := f.regress(ctx, restAt.withRanks(ranks), restY, options)
	if err != nil {
		return err
	}
	heldOut, leverages := r.HeldOut, r.Leverages
	r.HeldOut, r.Leverages = nil, nil
	n := &Numeric{Regression: r, Embedding: embedding, Ranks: ranks, Shape: shape}
	m.Numeric = n

	// A held-out residual holds the fit's own error too, which at an odd row can be vast. This factor
	// leaves the variance of the noise alone.
	residuals := make([]float64, len(rest))
	for i, residual := range heldOut {
		residuals[i] = residual * math.Sqrt(1-leverages[i])
	}
	given := n.additive(v, restAt)
	n.describe(given, !at.empty(), restValues, residuals)
	if at.empty() {
		shape.Regions.Residuals, shape.Observed = quantilesOf(residuals), quantilesOf(smoothValues(values))
		return nil
	}
	plain := f.options.ForEffects || explained(restY, heldOut) > 1-formulaShare || slices.Min(restY) == slices.Max(restY)
	shape.fitResiduals(ctx, given, restValues, residuals, plain)

	errors := make([]float64, len(y))
	if len(rest) < len(y) {
		all := n.shaped(v, at)
		for i, row := range rest {
			all.means[row] = y[row] - heldOut[i]
		}
		for row := range errors {
			errors[row] = y[row] - all.withMasses(row, all.means[row])
		}
	} else {
		copy(errors, heldOut)
	}
	m.Score = explained(y, errors)
	return ctx.Err()
}

// fitMasses returns a shape with nothing but its masses, and the rows that lie at none of them.
func (f *Fitter) fitMasses(ctx context.Context, m *Mechanism, at setting, values []float64) (_ *Shape, rest []int, err error) {
	v, all := m.variable, linalg.Sequence(len(values))
	if len(v.masses) == 0 || at.empty() {
		return &Shape{}, all, nil
	}
	classes := make([]int, len(values))
	for row, value := range values {
		classes[row] = 1 + slices.Index(v.masses, value)
		if classes[row] == 0 {
			rest = append(rest, row)
		}
	}
	y := mapped(values, v.analysed)
	line, err := regress.Fit(ctx, at.x, y, regress.Options{Family: regress.Linear, Labels: at.labelSets()})
	if err != nil {
		return nil, nil, err
	}
	if len(rest) < fewestMassRows || explained(y, line.HeldOut) > 1-formulaShare {
		return &Shape{}, all, nil
	}
	odds, err := regress.FitClassifier(ctx, at.x, classes, 1+len(v.masses), f.regressOptions(at))
	return &Shape{Masses: v.masses, Odds: odds}, rest, err
}

// fitResiduals gives the shape its regions and its warp. A plain one has one region and no warp.
func (s *Shape) fitResiduals(ctx context.Context, g additiveGiven, values, residuals []float64, plain bool) {
	const mostRows = 8000
	y, spread := mapped(values, g.variable.analysed), slices.Clone(residuals)
	var order []int
	if !plain || len(s.Masses) > 0 {
		// Equal values would make equal residuals, and the quantiles have to rise to be turned round.
		order = regress.Subsample(g.inputs, y, len(y))
		for row, value := range spreadTies(y, order) {
			spread[row] += (value - y[row]) / g.scale(row)
		}
	}
	s.Regions = Region{Residuals: quantilesOf(spread)}
	if g.offsets != nil {
		unbatched := slices.Clone(spread)
		for row, offset := range g.offsets {
			unbatched[row] += offset / g.scale(row)
		}
		s.Unbatched = quantilesOf(unbatched)
	}
	if plain {
		return
	}
	order = order[:min(len(order), mostRows)]
	if g.offsets == nil { // regions follow the mean, which a row of unknown condition lacks
		surprise := float64(strongSurprise)
		if g.Coarse || g.scales != nil || len(s.Masses) > 0 {
			surprise = mildSurprise
		}
		regions := growRegions(ctx, g.features(), spread, order, surprise)
		if len(regions.Parts) > 0 || len(y) <= mostRows {
			s.Regions = regions
		}
	}
	if s.needsWarp(g, linalg.Pick(y, order), order) {
		s.Warp = newWarp(s.compute(g, order, max(8000, 2*len(order))), mapped(smoothValues(values), g.variable.analysed))
	}
}

// needsWarp reports whether mean and residuals miss the distribution of y, the given rows' values.
func (s *Shape) needsWarp(g additiveGiven, y []float64, rows []int) bool {
	// Both sides come from the same rows, so their distance is small unless the form is wrong.
	const leastDistance = 1.5
	if g.Coarse {
		return true
	}
	computed := s.compute(g, rows, max(1500, 3*len(rows)))
	unrounded := slices.Sorted(slices.Values(spreadTies(y, linalg.Sequence(len(y)))))
	return isHeaped(g, computed, slices.Sorted(slices.Values(y))) || distance(computed, unrounded) > leastDistance
}

// compute returns the distribution of mean + scale·residual over the rows, from about so many draws.
func (s *Shape) compute(g additiveGiven, rows []int, draws int) Quantiles {
	each, features, rng := draws/len(rows), g.features(), seeds.Stream(0)
	computed := make([]float64, 0, draws)
	for _, row := range rows {
		residuals := s.Regions.leaf(features, row).Residuals
		for i := range each {
			share := (float64(i) + rng.Float64()) / float64(each)
			computed = append(computed, g.means[row]+g.scale(row)*residuals.atShare(share))
		}
	}
	return quantilesOf(computed)
}

// isHeaped reports whether the observed values repeat clearly more often than rounding explains.
func isHeaped(g additiveGiven, computed Quantiles, observed []float64) bool {
	pairs := float64(len(observed)) * float64(len(observed)-1) / 2
	tied := pairs * tiedPairs(observed)
	if tied == 0 {
		return false
	}
	expected := pairs * tiedPairs(mapped(computed, func(value float64) float64 { return roundTo(g.variable.fromAnalysed(value), g.Decimals) }))
	return tied > 1.1*expected+3*math.Sqrt(expected)+3
}

// explained returns R²: the share of y's variance that the errors do not hold.
func explained(y, errors []float64) float64 {
	if slices.Min(y) == slices.Max(y) {
		return 0
	}
	return 1 - math.Pow(floats.Norm(errors, 2)/regress.Standardize(y).Scale, 2)/float64(len(y))
}
