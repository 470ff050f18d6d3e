package scm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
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

// Attribute returns the Shapley value of each variable's noise for a target in one complete row:
// the mean change in the target as that noise goes from a usual value to the row's own, over all
// orders in which the noises might do so (Budhathoki et al., 2022, on the target's own scale). The
// system must hold the target's ancestors and no more. In a linear model the values are exact.
func (s *System) Attribute(seed uint64, row Frame, target Target) (Attribution, error) {
	players, rng := len(s.order), stream(seed, forShapley)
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

	copies, noise := row.Pick(make([]int, shapleyPairs)), make(Frame, len(row))
	for k, variable := range s.order {
		m := s.Mechanisms[variable]
		width, own := m.variable.NoiseWidth(), m.abduct(copies, copies[variable], rng)
		var usual []float64
		if m.Choice != nil {
			usual = m.Choice.usualNoise(m.variable, shapleyPairs, rng)
		} else {
			usual = m.Numeric.usualNoise(shapleyPairs, rng)
		}
		for order := range turns {
			from := order / 2 * width
			noise[variable] = append(noise[variable], slices.Repeat(usual[from:][:width], turns[order][k]+1)...)
			noise[variable] = append(noise[variable], slices.Repeat(own[from:][:width], players-turns[order][k])...)
		}
	}
	frame, err := s.Generate(noise, nil)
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
