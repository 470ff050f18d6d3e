package scm

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/etio/etio/internal/num/regress"
)

// Shape is the distribution of a numeric variable about its regression:
//
//	x = Warp(mean + scale·residual), or else one of Masses,
//
// with the residual from the row's region. Laid side by side in order of size, these make one
// distribution for each row, and so x rises with one noise: its rank there.
//
// With one region and no masses the noise is the residual itself. Otherwise it is the rank's score,
// scaled to the residuals' deviation.
type Shape struct {
	// Regions takes the inputs and then the mean.
	Regions Region
	// Unbatched is set if the rows come from several conditions. It is the residuals with the conditions'
	// shifts left in, for rows whose condition is not known.
	Unbatched Quantiles
	// Warp is nil where mean and residuals give the column's distribution as it is.
	Warp *Warp
	// Masses, in ascending order, are values so common that the parents set their probabilities: those
	// of the classes of Odds after the first. The regression is fitted to the other rows.
	Masses []float64
	Odds   *regress.Classifier
	// Observed holds the values of a variable that has nothing to depend on, for drawing fresh ones.
	Observed Quantiles
}

// Ranked reports whether the noise is a rank, and not a residual. A nil shape has no ranks.
func (s *Shape) Ranked() bool { return s != nil && (len(s.Masses) > 0 || len(s.Regions.Parts) > 0) }

func (s *Shape) valid(at setting, features int) bool {
	if len(s.Masses) > 0 && (s.Odds == nil || s.Odds.Classes != len(s.Masses)+1 || !s.Odds.Valid(len(at.x), at.labelCounts())) {
		return false
	}
	return s.Regions.valid(features) && s.Warp.valid() && slices.IsSorted(s.Masses) && slices.IsSorted(s.Unbatched)
}

// shapedGiven is a Numeric with a Shape at given values of its parents.
type shapedGiven struct {
	additiveGiven
	residuals []Quantiles // of each row
	odds      []float64   // [row*classes+class]
}

func (n *Numeric) shaped(v *Variable, at setting) shapedGiven {
	s, g := n.Shape, shapedGiven{additiveGiven: n.additive(v, at), residuals: make([]Quantiles, at.rows)}
	features := g.features()
	for row := range g.residuals {
		g.residuals[row] = s.Regions.leaf(features, row).Residuals
		if at.conditions == nil && len(s.Unbatched) > 0 {
			g.residuals[row] = s.Unbatched
		}
	}
	if len(s.Masses) > 0 {
		g.odds = at.probabilities(s.Odds)
	}
	return g
}

// chances returns the probability that a row lies at none of the masses, and that of each.
func (g shapedGiven) chances(row int) (rest float64, masses []float64) {
	if g.odds == nil {
		return 1, nil
	}
	classes := len(g.Shape.Masses) + 1
	return g.odds[row*classes], g.odds[row*classes+1:][:classes-1]
}

// tail is the change in a residual for each unit of its score, beyond those that were seen.
func (g shapedGiven) tail() float64 { return g.Deviation / logisticDeviation }

// warped returns the value for a residual, before it is made legal.
func (g shapedGiven) warped(row int, residual float64) float64 {
	return g.variable.fromAnalysed(g.Shape.Warp.at(g.means[row] + g.scale(row)*residual))
}

// residualsOf returns the interval of residuals that give a value.
func (g shapedGiven) residualsOf(row int, value float64) (low, high float64) {
	low, high = g.Shape.Warp.span(g.variable.analysed(value))
	return (low - g.means[row]) / g.scale(row), (high - g.means[row]) / g.scale(row)
}

func (g shapedGiven) scoreOf(row int, residual float64) float64 {
	return g.residuals[row].score(residual, g.tail())
}

// restBelow returns the share of the rest that lies below a mass.
func (g shapedGiven) restBelow(row int, mass float64) float64 {
	switch mass {
	case g.variable.Low:
		return 0
	case g.variable.High:
		return 1
	}
	residual, _ := g.residualsOf(row, mass)
	return shareBelow(g.scoreOf(row, residual))
}

// massSpan returns the scores between which a row takes mass k.
func (g shapedGiven) massSpan(row, k int) (low, high float64) {
	rest, masses := g.chances(row)
	below := rest * g.restBelow(row, g.Shape.Masses[k])
	for _, p := range masses[:k] {
		below += p
	}
	return max(-farthestScore, logit(below)), min(farthestScore, logit(min(1, below+masses[k])))
}

// farthestScore ends the span of a mass at the column's least or greatest value. The scores beyond
// stand for values beyond it, which only rows from elsewhere have.
const farthestScore = 25

// Toward a mass, scores beyond squeezedFrom grow by their logarithm only. Their shares would else be
// lost in the rounding of the mass's own.
const squeezedFrom = 5

// atScore returns the value of that rank in a row's distribution, before it is made legal.
func (g shapedGiven) atScore(row int, score float64) float64 {
	rest, masses := g.chances(row)
	if len(masses) == 0 {
		return g.warped(row, g.residuals[row].at(score, g.tail()))
	}
	below, above := shareBelow(score), shareBelow(-score)
	least, most := math.Inf(-1), math.Inf(1)
	for k, mass := range g.Shape.Masses {
		low, high := g.massSpan(row, k)
		switch {
		case score < low && mass == g.variable.Low:
			return mass + (score-low)*g.variable.Deviation
		case score > high && mass == g.variable.High:
			return mass + (score-high)*g.variable.Deviation
		case score > high:
			below, least = below-masses[k], mass
		case score < low:
			above, most = above-masses[k], min(most, mass)
		default:
			return mass
		}
	}
	// A tail that no mass shares is taken in logarithms, where it stays exact.
	logBelow, logAbove := math.Log(max(below, 1e-18*rest)), math.Log(max(above, 1e-18*rest))
	if math.IsInf(least, 0) {
		logBelow = logShareBelow(score)
	}
	if math.IsInf(most, 0) {
		logAbove = logShareBelow(-score)
	}
	score = logBelow - logAbove
	if score < -squeezedFrom && !math.IsInf(least, 0) || score > squeezedFrom && !math.IsInf(most, 0) {
		score = math.Copysign(squeezedFrom+math.Expm1(math.Abs(score)-squeezedFrom), score)
	}
	return max(least, min(most, g.warped(row, g.residuals[row].at(score, g.tail()))))
}

// amongMasses is the inverse of atScore for a value that is no mass, given its score within the rest.
func (g shapedGiven) amongMasses(row int, value, score float64) float64 {
	rest, masses := g.chances(row)
	beyond := func(mass float64) bool { return (mass < value) == (score < 0) }
	if math.Abs(score) > squeezedFrom && slices.ContainsFunc(g.Shape.Masses, beyond) {
		score = math.Copysign(squeezedFrom+math.Log1p(math.Abs(score)-squeezedFrom), score)
	}
	logBelow, logAbove := math.Log(rest)+logShareBelow(score), math.Log(rest)+logShareBelow(-score)
	for k, mass := range g.Shape.Masses {
		switch {
		case value < mass && mass == g.variable.Low:
			return -farthestScore + (value-mass)/g.variable.Deviation
		case value > mass && mass == g.variable.High:
			return farthestScore + (value-mass)/g.variable.Deviation
		case value > mass:
			logBelow = math.Log(math.Exp(logBelow) + masses[k])
		default:
			logAbove = math.Log(math.Exp(logAbove) + masses[k])
		}
	}
	return logBelow - logAbove
}

func logShareBelow(score float64) float64 {
	return min(score, 0) - math.Log1p(math.Exp(-math.Abs(score)))
}

func (g shapedGiven) value(row int, noise []float64) float64 {
	if g.Shape.Ranked() {
		return g.tidy(g.atScore(row, noise[0]/g.Unit/g.tail()))
	}
	return g.tidy(g.warped(row, noise[0]/g.Unit))
}

// tidy undoes the rounding errors of a trip through the noise, which would spoil a short decimal.
func (g shapedGiven) tidy(value float64) float64 {
	rounded := roundTo(value, g.Decimals)
	if math.Abs(rounded-value) < 1e-14*math.Abs(value)+1e-9*g.variable.Deviation {
		value = rounded
	}
	return g.variable.legal(value)
}

func (g shapedGiven) abduct(row int, value float64, rng *rand.Rand, noise []float64) {
	k := slices.Index(g.Shape.Masses, value)
	if k >= 0 {
		low, high := g.massSpan(row, k)
		noise[0] = scoreBetween(low, high, rng) * g.tail() * g.Unit
		return
	}
	unrounded := value
	if g.Shape.Warp == nil {
		unrounded = g.unrounded(value, rng)
	}
	residual, high := g.residualsOf(row, unrounded)
	score := g.scoreOf(row, residual)
	if residual < high {
		score = scoreBetween(score, g.scoreOf(row, high), rng)
		residual = max(residual, min(high, g.residuals[row].at(score, g.tail())))
	}
	noise[0] = residual * g.Unit
	if g.Shape.Ranked() {
		noise[0] = g.amongMasses(row, value, score) * g.tail() * g.Unit
	}
}

func (g shapedGiven) draw(row int, rng *rand.Rand) float64 {
	if len(g.Shape.Observed) > 0 {
		value := g.Shape.Observed.resample(rng)
		return g.variable.legal(max(g.variable.Low, roundTo(value, g.Decimals)))
	}
	_, masses := g.chances(row)
	left := rng.Float64()
	for k, p := range masses {
		left -= p
		if left < 0 {
			return g.Shape.Masses[k]
		}
	}
	var value float64
	for range attempts {
		value = g.rounded(g.warped(row, g.residuals[row].atShare(rng.Float64())))
		if g.usual(row, value) {
			break
		}
	}
	return value
}

// rounded returns a fresh value as the column would hold it, and not beyond a mass at either end.
func (g shapedGiven) rounded(value float64) float64 {
	v := g.variable
	if slices.Contains(g.Shape.Masses, v.Low) {
		value = max(value, v.Low)
	}
	if slices.Contains(g.Shape.Masses, v.High) {
		value = min(value, v.High)
	}
	if g.Shape.Warp.repeats(v.analysed(value)) {
		return g.tidy(value)
	}
	return v.legal(roundTo(value, g.Decimals))
}

func (g shapedGiven) expect(row int, level float64, noise []float64) float64 {
	switch {
	case !math.IsNaN(level):
		return indicator(g.value(row, noise) == level)
	case g.variable.Log:
		return g.value(row, noise)
	}
	return g.withMasses(row, g.additiveGiven.expect(row, level, noise))
}

// withMasses returns a row's mean on the analysed scale, given that of the rest.
func (g shapedGiven) withMasses(row int, mean float64) float64 {
	rest, masses := g.chances(row)
	mean *= rest
	for k, p := range masses {
		mean += p * g.variable.analysed(g.Shape.Masses[k])
	}
	return mean
}

func (g shapedGiven) logDensity(row int, value float64) float64 {
	rest, masses := g.chances(row)
	k := slices.Index(g.Shape.Masses, value)
	if k >= 0 {
		return math.Log(masses[k])
	}
	return math.Log(rest) + g.additiveGiven.logDensity(row, value)
}

func (g shapedGiven) likeliest(row int) float64 {
	rest, masses := g.chances(row)
	for k, p := range masses {
		if p > rest && p == slices.Max(masses) {
			return g.Shape.Masses[k]
		}
	}
	return g.additiveGiven.likeliest(row)
}

// probability returns the chance that a fresh value of the row is the very one given.
func (g shapedGiven) probability(row int, value float64) float64 {
	rest, masses := g.chances(row)
	k := slices.Index(g.Shape.Masses, value)
	if k >= 0 {
		return masses[k]
	}
	low, high := g.residualsOf(row, value)
	if low == high && g.Decimals >= 0 {
		half := math.Pow10(-g.Decimals) / 2
		low, _ = g.residualsOf(row, value-half)
		_, high = g.residualsOf(row, value+half)
	}
	return rest * (shareBelow(g.scoreOf(row, high)) - shareBelow(g.scoreOf(row, low)))
}
