package scm

import (
	"math"
	"slices"

	"github.com/etio/etio/internal/num/seeds"
)

// copyGuard keeps repeats from piecing together more of the table's rows than new rows would equal.
// Each repeat is judged alone, and a chain of them can go further than any.
type copyGuard struct {
	// rows counts the table's complete rows by their fingerprints.
	rows map[uint64]int
	// refused is the share of the copies that are drawn again without repeats.
	refused float64
}

func fingerprint(frame Frame, row int) (sum uint64) {
	for _, values := range frame {
		sum = seeds.Scramble(sum ^ math.Float64bits(values[row]+0))
	}
	return sum
}

// newCopyGuard compares a trial batch with the share of the table's rows that equal another, which
// is how often a new row would. It returns nil if there is nothing to refuse.
func (s *System) newCopyGuard() *copyGuard {
	if !slices.ContainsFunc(s.Mechanisms, func(m *Mechanism) bool { return len(m.Repeats) > 0 }) {
		return nil
	}
	g, own := &copyGuard{rows: map[uint64]int{}, refused: 1}, s.Frame()
	var complete, repeated float64
	for row := range s.Rows {
		if !slices.ContainsFunc(own, func(values []float64) bool { return math.IsNaN(values[row]) }) {
			g.rows[fingerprint(own, row)]++
			complete++
		}
	}
	for _, count := range g.rows {
		repeated += indicator(count > 1) * float64(count) / complete
	}

	// A trial that fails has no rows, and the sample itself will tell why.
	const trialBatch = -1
	trial := func(plain []bool) (copied []bool, share float64) {
		frame, _ := s.sample(0, trialBatch, BatchRows, nil, plain)
		copied = g.refuse(frame, 0, trialBatch)
		for _, is := range copied {
			share += indicator(is) / BatchRows
		}
		return copied, share
	}
	copied, before := trial(nil)
	if before <= repeated {
		return nil
	}
	_, after := trial(copied)
	if after >= before {
		return nil
	}
	g.refused = min(1, (before-repeated)/(before-after))
	return g
}

// refuse marks the rows of a batch that must do without repeats.
func (g *copyGuard) refuse(frame Frame, seed uint64, batch int) (refused []bool) {
	rng := stream(seed, forCopies, batch)
	for row := 0; frame != nil && row < len(frame[0]); row++ {
		refused = append(refused, rng.Float64() < g.refused && g.rows[fingerprint(frame, row)] > 0)
	}
	return refused
}
