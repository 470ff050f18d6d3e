package rootcause

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// change is how far a signal, or its mechanism, has moved.
type change struct {
	// size is in spreads of the signal.
	size float64
	// unusual means beyond what the first window makes usual.
	unusual bool
}

const (
	// falseAlarms is the chance of any, which the tests share equally (Bonferroni).
	falseAlarms    = 0.05
	testsPerSignal = 5 // mean and spread of the values; mean, spread and slopes of the residuals
)

// standard is what a change must pass to be unusual.
type standard struct {
	// level is that of each test.
	level float64
	// unrest is the mean persistence of the signals that vary in the first window: 0 for independent
	// rows. A running system has calmer and wilder spells, and its relations drift, so there a change
	// in a mechanism must pass this many spreads, and one in a spread three times as many.
	unrest float64
}

func newStandard(signals []*signal) standard {
	var persistences []float64
	for _, s := range signals {
		if s.varied {
			persistences = append(persistences, s.persistence)
		}
	}
	return standard{level: falseAlarms / testsPerSignal / float64(len(signals)), unrest: mean(persistences)}
}

// tests returns those of a signal's mean and spread, for changes of at least so many spreads. One that
// stood still must also move by a tenth of what it was granted.
func (st standard) tests(s *signal, least float64) (ofMean, ofSpread test) {
	least = max(least, s.floor/10)
	return test{level: st.level, least: least}, test{level: st.level, least: max(least, 3*st.unrest)}
}

// ownChange judges a signal's values as they are.
func (st standard) ownChange(s *signal) change {
	before, after := present(s.values[:s.split]), present(s.values[s.split:])
	ofMean, ofSpread := st.tests(s, 0)
	return change{
		size:    math.Hypot(stat.Mean(after, nil), deviation(after)-deviation(before)),
		unusual: math.Abs(ofMean.excess(newHistory(before), after)) > 1 || math.Abs(ofSpread.spreadExcess(before, after)) > 1,
	}
}

func deviation(values []float64) float64 { return math.Sqrt(max(0, stat.PopVariance(values, nil))) }

// mechanismChange judges what the first window's mechanism leaves unexplained: its mean, its spread,
// and its slope in each parent. parentsMoved is the largest size of a parent's own change.
func (st standard) mechanismChange(ctx context.Context, s *signal, parents []*signal, parentsMoved float64) (change, error) {
	// No curve is exact, so a little of the parents' move always shows in the residuals.
	const misfit, rounding = 0.1, 1e-6
	r, err := newResiduals(ctx, s, parents)
	if err != nil {
		return change{}, err
	}
	before, after, rawAfter := r.discounted[:r.split], r.discounted[r.split:], r.raw[r.split:]
	ofMean, ofSpread := st.tests(s, max(st.unrest, misfit*min(1, parentsMoved), 2*r.allowed, rounding))
	ofSlope := test{level: st.level / float64(len(parents)), least: ofMean.least}
	ofMean.leverage = r.leverage
	// The discount narrows the residuals, so it must not count toward a narrower spread.
	spread := max(deviation(after)-deviation(before), deviation(before)-deviation(rawAfter), 0)
	unusual := math.Abs(ofMean.excess(newHistory(before), after)) > 1 ||
		ofSpread.spreadExcess(before, after) > 1 || ofSpread.spreadExcess(before, rawAfter) < -1

	for _, parent := range parents {
		past, recent := timesScores(before, parent, r.rows[:r.split]), timesScores(after, parent, r.rows[r.split:])
		if past != nil && recent != nil {
			spread = max(spread, math.Abs(stat.Mean(recent, nil)-stat.Mean(past, nil)))
			unusual = unusual || math.Abs(ofSlope.excess(newHistory(past), recent)) > 1
		}
	}
	return change{math.Hypot(stat.Mean(after, nil)-stat.Mean(before, nil), spread), unusual}, nil
}

// timesScores multiplies the residuals by the parent's standard scores within those rows, or returns
// nil if it does not vary there. The mean of the products is the residuals' slope.
func timesScores(residuals []float64, parent *signal, rows []int) []float64 {
	products := make([]float64, len(rows))
	for i, row := range rows {
		products[i] = parent.filled[row]
	}
	centre, scale := stat.Mean(products, nil), deviation(products)
	if slices.Min(products) == slices.Max(products) || scale == 0 {
		return nil
	}
	for i, residual := range residuals {
		products[i] = residual * (products[i] - centre) / scale
	}
	return products
}

// residuals are those of the first window's mechanism, in the rows of both windows that have a value.
type residuals struct {
	rows  []int
	split int
	// Where a parent, or the prediction, lies d spreads beyond its usual range, the mechanism is unknown, and is taken to
	// err by d spreads of its own. discounted is raw·σ/√(σ² + d²), with σ the deviation of the noise.
	// So a column that is wild because its parent is gets no blame, even if the parent had never moved.
	raw, discounted []float64
	// allowed is the mean of what such an error leaves in the second window's discounted residuals.
	allowed float64
	// leverage is that of the second window's mean row, times the rows of the first.
	leverage float64
}

func newResiduals(ctx context.Context, s *signal, parents []*signal) (residuals, error) {
	const rowsPerParent, leastNoise = 3, 0.05
	b := newBasis(parents, s.split)
	before, err := b.products(ctx, s, 0, s.split)
	if err != nil {
		return residuals{}, err
	}
	fit, rows := newSweeper(before.Rows, func(i, j int) float64 { return before.Row(i)[j] }), before.Row(0)[0]
	fit.sweep(0)
	if rows >= float64(leastBefore+rowsPerParent*len(parents)) {
		for i := range parents {
			fit.sweep(1 + i)
		}
		addWorthwhile(fit, b.optional, rows)
	}
	terms := sweptTerms(fit)
	noise := max(leastNoise, s.floor, math.Sqrt(fit.residualSquares()/rows))
	// A fit is closer to its own rows than to new ones (Akaike's final prediction error).
	optimism := math.Sqrt((rows + float64(len(terms)-1)) / (rows - float64(len(terms)-1)))

	r := residuals{split: int(rows)}
	inputs, values, meanTerms := make([]float64, len(parents)), make([]float64, len(b.terms)), make([]float64, len(b.terms))
	perRowAfter := 1 / float64(countPresent(s.values[s.split:]))
	for row, observed := range s.values {
		if math.IsNaN(observed) {
			continue
		}
		var beyond float64
		for _, parent := range parents {
			beyond = max(beyond, parent.beyond(row))
		}
		b.inputsOf(row, inputs)
		var predicted float64
		for _, k := range terms {
			values[k], _ = b.at(b.terms[k], inputs)
			predicted += fit.coefficient(k) * values[k]
		}
		beyond = max(beyond, s.low-predicted, predicted-s.high)
		residual, discount := observed-predicted, noise/math.Sqrt(noise*noise+beyond*beyond)
		if row < s.split {
			residual *= optimism
		} else {
			floats.AddScaled(meanTerms, perRowAfter*discount, values)
			r.allowed += perRowAfter * discount * beyond
		}
		r.rows, r.raw, r.discounted = append(r.rows, row), append(r.raw, residual), append(r.discounted, discount*residual)
	}
	for _, i := range terms {
		for _, j := range terms {
			r.leverage -= rows * meanTerms[i] * fit.matrix[i][j] * meanTerms[j]
		}
	}
	return r, nil
}
