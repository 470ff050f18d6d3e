package pairnet

import (
	"math"

	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/learn/nn"
)

// The states of a pair p.
const (
	none     = iota
	forward  // From[p] → To[p]
	backward // To[p] → From[p]
)

// isOwn picks one of each two tokens that make a pair of the table's own columns.
func (in *input) isOwn(p int) bool {
	return p < in.Reverse[p] && in.Columns[in.From[p]] != evidence.Context && in.Columns[in.To[p]] != evidence.Context
}

// states returns the probabilities of a pair's states, among those that the knowledge allows.
func (in *input) states(logits *nn.Tensor, p int) [3]float64 {
	q := in.Reverse[p]
	own, reverse := logits.Row(p), logits.Row(q)
	states := [3]float64{float64(own[absentLogit] + reverse[absentLogit]), float64(own[edgeLogit]), float64(reverse[edgeLogit])}
	for state, excluded := range [3]bool{in.Required[p] || in.Required[q], in.Forbidden[p], in.Forbidden[q]} {
		if excluded {
			states[state] = math.Inf(-1)
		}
	}
	largest, total := max(states[0], states[1], states[2]), 0.0
	for state, logit := range states {
		states[state] = math.Exp(logit - largest)
		total += states[state]
	}
	for state := range states {
		states[state] /= total
	}
	return states
}

func (in *input) confounded(logits *nn.Tensor, p int) float64 {
	return sigmoid(in.sum(logits, p, confoundedLogit))
}

// sum adds one logit of a pair and of its reverse, and difference subtracts the reverse's.
func (in *input) sum(logits *nn.Tensor, p, logit int) float64 {
	return float64(logits.Row(p)[logit] + logits.Row(in.Reverse[p])[logit])
}

func (in *input) difference(logits *nn.Tensor, p, logit int) float64 {
	return float64(logits.Row(p)[logit] - logits.Row(in.Reverse[p])[logit])
}

// isFree reports whether the knowledge allows both directions.
func (in *input) isFree(p int) bool {
	q := in.Reverse[p]
	return !in.Forbidden[p] && !in.Forbidden[q] && !in.Required[p] && !in.Required[q]
}

func sigmoid(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }
