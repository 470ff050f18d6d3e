package series

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// A baseline is what time alone says of a column: its units' means, a trend and seasons. Each is kept
// if it improves an autoregression of the rest by more than chance would, so that mere persistence is
// not taken for a trend. The parts are fitted in turn to what the others leave (backfitting).
type baseline struct {
	domain
	// differenced tells that the values are the column's changes, as suits a random walk.
	differenced bool
	trend       trend
	seasons     []season
	// parts holds the means, then the trend, then the seasons.
	parts    []part
	residual []float64
}

type part struct {
	basis  *basis
	fitted []float64
}

const (
	trendPart, firstSeason = 1, 2
	// memory is the number of earlier changes in the autoregression that judges a baseline.
	memory = 3
	// A trend's coefficient must gain this much of twice the log-likelihood. On a random walk, which has
	// no trend, one gains about 3.5.
	trendCost             = 5.0
	mostShifts            = 4
	mostSeasons           = 4
	mostPieces, pieceRows = 32, 24
)

func newBaseline(g *Grid, values []float64, differenced bool) *baseline {
	if differenced {
		values = Changes(values)
	}
	b := &baseline{domain: g.domain(values), differenced: differenced, residual: slices.Clone(values)}
	b.set(0, b.means(b.units, func(i int) int {
		if differenced {
			return 0
		}
		return b.unit[i]
	}))
	b.setTrend(trend{pieces: flat})
	return b
}

// search chooses the trend and the seasons.
func (b *baseline) search() {
	// A strong trend would leak into the seasons, so a rough one goes first.
	b.setTrend(trend{pieces: min(3, len(b.slots)/pieceRows)})
	b.addSeasons()
	b.chooseTrend()
	for len(b.trend.shifts) < mostShifts && b.addShift() {
		b.chooseTrend()
	}
	if b.addSeasons() {
		b.chooseTrend()
	}
}

// without returns the residual with a part put back.
func (b *baseline) without(index int) []float64 {
	partial := slices.Clone(b.residual)
	if index < len(b.parts) {
		floats.Add(partial, b.parts[index].fitted)
	}
	return partial
}

// set replaces or adds a part, and fits all parts again.
func (b *baseline) set(index int, functions *basis) {
	b.residual = b.without(index)
	if index == len(b.parts) {
		b.parts = append(b.parts, part{})
	}
	b.parts[index] = part{functions, make([]float64, len(b.residual))}
	for turn := range 2 * len(b.parts) {
		p := &b.parts[(index+turn)%len(b.parts)]
		floats.Add(b.residual, p.fitted)
		p.fitted = p.basis.fit(b.residual)
		floats.Sub(b.residual, p.fitted)
	}
}

func (b *baseline) setTrend(t trend) {
	b.trend = t
	b.set(trendPart, t.basis(b.domain))
}

// try returns the misfit that would remain with a part replaced or added.
func (b *baseline) try(index int, functions *basis) float64 {
	partial := b.without(index)
	floats.Sub(partial, functions.fit(partial))
	misfit, _ := b.autoregress(partial)
	// With few slots to a coefficient, chance gains more than the costs allow for (Hurvich and Tsai 1989).
	size := float64(functions.size)
	return misfit + size*size/max(1e-9, float64(len(b.slots))-2*size)
}

// autoregress regresses the column's changes on those before and, unless it is differenced, on its last
// level. It returns n·ln(RSS/n) and the residuals. The rows are the same either way, as in the augmented
// Dickey–Fuller test, so the two misfits can be compared.
func (b *baseline) autoregress(residual []float64) (misfit float64, innovations []float64) {
	changes := residual
	if !b.differenced {
		changes = Changes(residual)
	}
	filled := Filled(changes)
	var terms [][]float64
	for lag := 1; lag <= memory; lag++ {
		terms = append(terms, append(make([]float64, lag, len(filled)), filled[:len(filled)-lag]...))
	}
	if !b.differenced {
		terms = append(terms, Filled(Shift(residual, 1)))
	}
	rows := float64(len(changes))
	for slot, change := range changes {
		if math.IsNaN(change) {
			rows--
			for _, term := range terms {
				term[slot] = 0
			}
		}
	}
	gram, moments := linalg.New(len(terms), len(terms)), make([]float64, len(terms))
	for j, term := range terms {
		moments[j] = linalg.Dot(term, filled)
		for k := j; k < len(terms); k++ {
			gram.Row(j)[k] = linalg.Dot(term, terms[k])
		}
	}
	factorise(gram)
	for j, coefficient := range gram.Solve(moments) {
		linalg.AddScaled(filled, terms[j], -coefficient)
	}
	return rows * math.Log(linalg.Dot(filled, filled)/max(rows, 1)+exact), filled
}

// exact is the variance below which a standardised column counts as fitted without error.
const exact = 1e-10

func (b *baseline) trendPenalty(t trend, functions *basis) float64 {
	cost := trendCost
	if t.perUnit {
		cost *= 2 // over many units, chance evens out, and mere persistence would win at the lower price
	}
	// A shift was picked out of all the steps.
	return cost*float64(functions.size-1) + 3*math.Log(float64(b.steps))*float64(len(t.shifts))
}

// bestTrend returns the best of the trends with these shifts, and its misfit with its penalty.
func (b *baseline) bestTrend(shifts []int) (best trend, least float64) {
	least = math.Inf(1)
	for _, perUnit := range []bool{false, true}[:min(2, b.units)] {
		length := min(len(b.slots), 4*b.steps)
		if perUnit {
			length = len(b.slots) / b.units
		}
		for _, pieces := range []int{flat, straight, 1, 2, 3, 5, 8, 13, 20, mostPieces} {
			if pieces*pieceRows > length || b.differenced && pieces > 3 {
				break
			}
			t := trend{pieces: pieces, shifts: shifts, perUnit: perUnit}
			functions := t.basis(b.domain)
			score := b.try(trendPart, functions) + b.trendPenalty(t, functions)
			if score < least {
				best, least = t, score
			}
		}
	}
	return best, least
}

func (b *baseline) chooseTrend() {
	best, _ := b.bestTrend(b.trend.shifts)
	b.setTrend(best)
}

// addShift tries a jump in the level where the means just before and just after differ most.
func (b *baseline) addShift() bool {
	const window = 10
	if b.differenced || b.steps < 4*window || b.steps > mostSteps {
		return false
	}
	sums := b.byStep(b.residual)
	// The trend's own shifts are in the residual no longer, but a smooth trend has hidden part of any other.
	floats.CumSum(sums, sums)
	at, largest := 0, 0.0
	for step := window + 1; step+window <= len(sums); step++ {
		jump := math.Abs(sums[step+window-1] - 2*sums[step-1] + sums[step-window-1])
		if jump > largest {
			at, largest = step, jump
		}
	}
	current := b.try(trendPart, b.parts[trendPart].basis) + b.trendPenalty(b.trend, b.parts[trendPart].basis)
	best, score := b.bestTrend(append(slices.Clone(b.trend.shifts), at))
	if score >= current {
		return false
	}
	b.setTrend(best)
	return true
}

// mostSteps bounds the span of time, gaps included, in which shifts and seasons are looked for.
const mostSteps = 1 << 18

// byStep sums values over the units.
func (b *baseline) byStep(values []float64) []float64 {
	sums := make([]float64, b.steps)
	for i, slot := range b.slots {
		sums[b.step[i]] += values[slot]
	}
	return sums
}

// score returns the misfit with the penalties of all parts.
func (b *baseline) score() float64 {
	score, _ := b.autoregress(b.residual)
	score += b.trendPenalty(b.trend, b.parts[trendPart].basis)
	for _, p := range b.parts[firstSeason:] {
		score += chance(p.basis.size, b.surprise())
	}
	if !b.differenced {
		// A random walk gains this much from a level to return to one time in a hundred: the Dickey–Fuller statistic,
		// pooled over N units, lies about √(15N/8) below zero (Levin, Lin and Chu 2002).
		critical := math.Sqrt(15*float64(b.units)/8) + 2.1
		score += critical * critical
	}
	return score
}

// coefficients counts those of all parts.
func (b *baseline) coefficients() int {
	count := -1
	for _, p := range b.parts {
		count += p.basis.size
	}
	return count
}
