package lagged

import (
	"math"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

// surestLink leaves certainty to knowledge. Posterior odds assume that the model is right.
const surestLink = 0.9999

// links returns what the equation says of each lagged link from another column, with the terms' gains counting
// for that share.
func (e *equation) links(share float64) map[link]support {
	links := map[link]support{}
	for i, probability := range e.probabilities(share) {
		t := e.pool[i]
		for _, end := range t.ends() {
			l := link{end.source.column, e.column, end.lag}
			if l.from == hidden || l.from == l.to || l.lag == 0 || probability <= links[l].probability {
				continue
			}
			found := support{probability: min(probability, surestLink)}
			if e.slopes[t] != 0 && !end.source.categorical && !e.present[e.column].categorical {
				found.sign = int(math.Copysign(1, e.slopes[t]))
			}
			links[l] = found
		}
	}
	return links
}

// probabilities returns, for each term of the pool, that of being in the equation. It weighs the choices that differ
// from the best in that term alone, or that put another column in its place.
func (e *equation) probabilities(share float64) []float64 {
	const certain = 50 // log-odds
	widths := e.widths()
	best := e.score(widths)
	with, without := make([]float64, len(widths)), make([]float64, len(widths))
	for i, t := range e.pool {
		trial := slices.Clone(widths)
		trial[i] = 0
		absent, odds := e.score(trial), math.Inf(-1)
		for _, width := range t.forms() {
			trial[i] = width
			price := cost(width, e.rows()) - e.logPrior(t)
			odds = max(odds, share*(e.score(trial)-absent+price)/e.inflation(t, width)-price)
		}
		if widths[i] > 0 {
			with[i], without[i] = 1, math.Exp(-max(odds, -certain))
		} else {
			with[i], without[i] = math.Exp(min(odds, certain)), 1
		}
	}
	e.eachExchange(widths, func(out, in int, trial []int) {
		if e.pool[out].source.column != e.pool[in].source.column {
			odds := math.Exp(min(e.score(trial)-best, 0))
			without[out] += odds
			with[in] += odds / (1 + without[out])
		}
	})
	for i := range with {
		with[i] /= with[i] + without[i]
	}
	return with
}

// inflation returns the factor by which a term's gain is overstated because the residuals are large where the term
// is, as in bursts of volatility: the ratio of White's (1980) variance to the usual one, but no less than 1.
// A regression that counts for fewer rows than it has is that much less exposed.
func (e *equation) inflation(t term, width int) float64 {
	features := make([]float64, width)
	var joint, terms, residuals float64
	for _, slot := range e.slots {
		t.at(slot, features)
		size, residual := 0.0, e.residual[slot]*e.residual[slot]
		for _, feature := range features {
			size += feature * feature
		}
		joint, terms, residuals = joint+size*residual, terms+size, residuals+residual
	}
	return max(1, e.rows()*joint/(terms*residuals+1e-300))
}

func (e *equation) variance() float64 {
	return linalg.Dot(e.residual, e.residual) / float64(len(e.slots))
}

// gainOver returns how far the equation's score lies above that of the one that it was given a term beyond, on the
// same rows. The term counts as a straight line: what a curve says of the direction, the method for independent rows
// has weighed already.
func (e *equation) gainOver(before *equation, added term) float64 {
	both := e.copy()
	both.gather(before.terms())
	after := both.widths()
	after[slices.Index(both.pool, added)] = added.forms()[0]
	both.chosen = before.chosen
	return both.score(after) - both.score(both.widths())
}
