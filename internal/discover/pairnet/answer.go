package pairnet

import "github.com/etio/etio/internal/learn/nn"

// answer is what the whole network says of a table.
type answer struct {
	in *input
	opinion
	revision *nn.Tensor // nil without a reviser
}

// trust and keep start near 1, so that an untrained reviser changes little.
const startingLogit = 2

func (a answer) trust(p int) float64 {
	return sigmoid(startingLogit + a.in.sum(a.revision, p, trustLogit))
}

func (a answer) keep(p int) float64 {
	return sigmoid(startingLogit + a.in.sum(a.revision, p, keepLogit))
}

// forwardShare is the revised probability of From[p] → To[p], given a link.
func (a answer) forwardShare(p int) float64 {
	return sigmoid(a.trust(p)*a.in.difference(a.logits, p, edgeLogit) + a.in.difference(a.revision, p, leanLogit))
}

func (a answer) states(p int) [3]float64 {
	states := a.in.states(a.logits, p)
	if a.revision != nil && a.in.isFree(p) {
		linked, share := states[forward]+states[backward], a.forwardShare(p)
		states[forward], states[backward] = linked*share, linked*(1-share)
	}
	return states
}

func (a answer) confounded(p int) float64 {
	if a.revision == nil {
		return a.in.confounded(a.logits, p)
	}
	return a.keep(p) * a.in.confounded(a.logits, p)
}
