package law

import (
	"math"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/linalg"
)

// crps returns Σᵢ wᵢ|aᵢ − y| − ½ΣᵢΣⱼ wᵢwⱼ|aᵢ − aⱼ| (Gneiting and Raftery 2007), with its derivatives by the places a
// and by the logits of the weights w.
func (a atoms) crps(y float64) (score float64, byPlace, byLogit []float64) {
	byPlace, byLogit = make([]float64, len(a.places)), make([]float64, len(a.places))
	mean := linalg.Dot(a.weights, a.places)
	var below, sumBelow, usual float64
	for _, i := range linalg.Order(a.places) {
		place, weight := a.places[i], a.weights[i]
		spread := place*(2*below-1) + mean - 2*sumBelow
		score += weight * (math.Abs(place-y) - spread/2)
		byPlace[i] = weight * (math.Copysign(1, place-y) - (2*below + weight - 1))
		byLogit[i] = math.Abs(place-y) - spread
		below, sumBelow, usual = below+weight, sumBelow+weight*place, usual+weight*byLogit[i]
	}
	for i, weight := range a.weights {
		byLogit[i] = weight * (byLogit[i] - usual)
	}
	return score, byPlace, byLogit
}

// loss records and returns weight times the CRPS of a new row whose standardised value is y.
func (c *Context) loss(t *nn.Tape, q query, decided *nn.Tensor, y, weight float64) float64 {
	score, byPlace, byLogit := c.atoms(q, decided).crps(y)
	grad := t.Floats(len(decided.Data))
	for row := range decided.Rows {
		own, places := grad[row*outputs:][:outputs], byPlace[row*offers:]
		for offer := range offers {
			own[offer] = float32(weight * byLogit[row*offers+offer])
		}
		own[shiftGain] = float32(weight * places[shiftedOffer] * q.shift[row] / 2)
		own[shiftOffset] = float32(weight * places[shiftedOffer] * c.misfit / 2)
		own[rankGain] = float32(weight * places[rankedOffer] * q.rankShift[row] / 2)
	}
	t.Loss(decided, grad)
	return weight * score
}
