package scm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/regress"
)

// shapleyPairs is the number of random orders, each also run in reverse.
const shapleyPairs = 48

// Attribution splits a target's distance from its usual value among the noises upstream.
type Attribution struct {
	Usual float64
	// Variables are the target's and its ancestors, in causal order. Their Contributions sum to the distance.
	Variables     []int
	Contributions []Estimate
}

// Attributor explains rows with a system that holds a target's ancestors and no more.
type Attributor struct {
	*System
	target Target
	bulk   [][2]float64 // the middle 99% of each numeric variable
}

// Attributor prepares to explain the target.
func (s *System) Attributor(target Target) *Attributor {
	a := &Attributor{s, target, make([][2]float64, len(s.Variables))}
	for _, variable := range s.order {
		sorted := s.Variables[variable].Sorted()
		tail := min(len(sorted)/200+1, len(sorted)-1)
		a.bulk[variable] = [2]float64{sorted[tail], sorted[len(sorted)-1-tail]}
	}
	return a
}

// strangeness returns how far a mechanism's parents lie beyond their bulk, in their deviations.
func (s *Attributor) strangeness(m *Mechanism, frame Frame, row int) float64 {
	var sum float64
	for k, parent := range m.Parents {
		if value := frame[parent][row]; !m.causes[k].Discrete() {
			sum += max(0, s.bulk[parent][0]-value, value-s.bulk[parent][1]) / m.causes[k].Deviation
		}
	}
	return sum
}

// misfitShare returns the part of a row's residual that is the mechanism's own error rather than
// noise. A curve is taken to err by one deviation of its output for each unit of strangeness.
// Without this, a shock would be blamed on the first child whose curve it overshoots.
func (s *Attributor) misfitShare(m *Mechanism, row Frame) float64 {
	if m.Numeric == nil {
		return 0
	}
	r := m.Numeric.Regression
	if r.Weight(regress.Linear) > 0.5 && r.Spread == nil {
		return 0
	}
	ratio := s.strangeness(m, row, 0) * r.Output.Scale / m.Numeric.Deviation
	return 1 - 1/(1+ratio*ratio)
}

// Attribute returns the Shapley value of each variable's noise for the target in one complete row:
// the mean change in the target as that noise goes from a usual value to the row's own, over all
// orders in which the noises might do so (Budhathoki et al., 2022, on the target's own scale). In a
// linear model the values are exact.
func (s *Attributor) Attribute(seed uint64, row Frame) (Attribution, error) {
	target, players, rng := s.target, len(s.order), stream(seed, forShapley)
	steps := players + 1
	// In order o, variable k takes its own noise from step turns[o][k]+1 on.
	turns := make([][]int, 0, 2*shapleyPairs)
	for range shapleyPairs {
		forward, backward := rng.Perm(players), make([]int, players)
		for k, turn := range forward {
			backward[k] = players - 1 - turn
		}
		turns = append(turns, forward, backward)
	}

	copies := row.Pick(make([]int, shapleyPairs))
	frame, err := s.run(nil, nil, func(variable int, frame Frame) []float64 {
		m, k := s.Mechanisms[variable], slices.Index(s.order, variable)
		width, own := m.variable.NoiseWidth(), m.abduct(copies, copies[variable], rng)
		misfit := s.misfitShare(m, row) * own[0]
		floats.AddConst(-misfit, own)
		var usual, noise []float64
		if m.Choice != nil {
			usual = m.Choice.usualNoise(m.variable, shapleyPairs, rng)
		} else {
			usual = m.Numeric.usualNoise(shapleyPairs, rng)
		}
		for order := range turns {
			from := order / 2 * width
			noise = append(noise, slices.Repeat(usual[from:][:width], turns[order][k]+1)...)
			noise = append(noise, slices.Repeat(own[from:][:width], players-turns[order][k])...)
		}
		for i := 0; misfit != 0 && i < len(noise); i++ {
			noise[i] += misfit * min(1, s.strangeness(m, frame, i)/s.strangeness(m, row, 0))
		}
		return m.apply(frame, noise)
	})
	if err != nil {
		return Attribution{}, err
	}

	outcomes, unit := mapped(frame[target.Variable], target.Of), s.unit(target)
	a := Attribution{Variables: s.order}
	for order := range turns {
		a.Usual += outcomes[order*steps] / float64(len(turns))
	}
	for k := range s.order {
		gains := make([]float64, shapleyPairs)
		for order := range turns {
			at := order*steps + turns[order][k]
			gains[order/2] += (outcomes[at+1] - outcomes[at]) / 2
		}
		floats.Scale(1/unit, gains)
		mean, deviation := stat.MeanStdDev(gains, nil)
		a.Contributions = append(a.Contributions, Estimate{unit * mean, unit * deviation / math.Sqrt(shapleyPairs)})
	}
	return a, nil
}
