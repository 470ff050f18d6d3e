package stack

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// stepwise adds and drops the terms of a least-squares fit by the sweep operator (Goodnight 1979).
type stepwise struct {
	swept        *linalg.Matrix // the terms, then the target
	in           []bool
	norms        []float64
	prices       []float64
	observations float64
	unitNoise    bool
}

func newStepwise(gram *linalg.Matrix, prices []float64, observations float64, unitNoise bool) *stepwise {
	s := &stepwise{swept: gram, in: make([]bool, len(prices)), prices: prices, observations: observations, unitNoise: unitNoise}
	for k := range s.swept.Rows {
		if unitNoise {
			// A slight ridge keeps the scores finite where a term separates the classes.
			gram.Row(k)[k] *= 1 + 0.1/observations
		}
		s.norms = append(s.norms, gram.Row(k)[k])
	}
	return s
}

// run starts from the first present terms, of which the first forced stay, and makes the best move until none pays.
func (s *stepwise) run(forced, present int) {
	const mostTerms = 100
	for k := range present {
		if s.independent(k) {
			s.sweep(k)
		}
	}
	target, size := s.swept.Row(len(s.in)), float64(present)
	for range 4 * len(s.in) {
		noise := 1.0
		if !s.unitNoise {
			noise = max(target[len(s.in)], 1e-10*s.norms[len(s.in)]) / max(s.observations-2*size, 1)
		}
		room := size < min(mostTerms, s.observations/5)
		best, bestProfit := -1, 0.0
		for k := forced; k < len(s.in); k++ {
			if !s.in[k] && (!room || !s.independent(k)) {
				continue
			}
			profit := target[k]*target[k]/math.Abs(s.swept.Row(k)[k]) - s.prices[k]*noise
			if s.in[k] {
				profit = -profit
			}
			// Of terms that span the same space the first is taken, whatever the rounding.
			if profit > bestProfit*(1+1e-6) {
				best, bestProfit = k, profit
			}
		}
		if best < 0 {
			return
		}
		s.sweep(best)
		if s.in[best] {
			size++
		} else {
			size--
		}
	}
}

func (s *stepwise) independent(k int) bool { return s.swept.Row(k)[k] > 1e-6*s.norms[k] }

// sweep moves a term into the fit, or out of it.
func (s *stepwise) sweep(k int) {
	own := s.swept.Row(k)
	pivot, sign := own[k], 1.0
	if s.in[k] {
		sign = -1
	}
	for i := range s.swept.Rows {
		if i != k {
			row := s.swept.Row(i)
			ratio := row[k] / pivot
			linalg.AddScaled(row, own, -ratio)
			row[k] = sign * ratio
		}
	}
	floats.Scale(sign/pivot, own)
	own[k] = -1 / pivot
	s.in[k] = !s.in[k]
}

func (s *stepwise) coefficient(k int) float64 {
	if !s.in[k] {
		return 0
	}
	return s.swept.Row(k)[len(s.in)]
}
