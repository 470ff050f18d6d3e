package main

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/estimate/estimatetest"
	"github.com/etio/etio/sim"
)

// drawFromPrior simulates a causal model of 6 columns and 500 rows, and asks about a random column
// between its quartiles, on a random one of its descendants, given its parents.
func drawFromPrior(name string, rng *rand.Rand) (estimatetest.Case, error) {
	prior, err := sim.Load(name)
	if err != nil {
		return estimatetest.Case{}, err
	}
	for {
		model, err := prior.Draw(rng.Uint64(), sim.Size{Variables: 6, Rows: 500})
		if err != nil {
			return estimatetest.Case{}, err
		}
		var pairs [][2]int
		for cause := range model.Truth.Variables {
			for outcome, reached := range model.Truth.Descendants(cause) {
				if reached {
					pairs = append(pairs, [2]int{cause, outcome})
				}
			}
		}
		if len(pairs) > 0 {
			pair := pairs[rng.IntN(len(pairs))]
			return askModel(model, pair[0], pair[1], rng.Uint64())
		}
	}
}

func askModel(model *sim.Case, cause, outcome int, seed uint64) (estimatetest.Case, error) {
	// The truth is a mean over this many fresh rows, with the same noise at both values of the cause.
	const freshRows = 10_000
	columns := model.Table.Columns
	sorted := slices.Sorted(slices.Values(columns[cause].Values))
	step := estimate.Step{From: sorted[len(sorted)/4], To: sorted[3*len(sorted)/4]}
	c := estimatetest.Case{Question: estimate.Question{Cause: &columns[cause], Outcome: columns[outcome].Values, Steps: []estimate.Step{step}}}
	for _, parent := range model.Truth.Parents()[cause] {
		c.Covariates = append(c.Covariates, &columns[parent])
	}
	var means [2]float64
	for side, dose := range []float64{step.From, step.To} {
		fresh, err := model.Resample(seed, freshRows, map[int]float64{cause: dose})
		if err != nil {
			return c, err
		}
		means[side] = stat.Mean(fresh.Table.Columns[outcome].Values, nil)
	}
	c.Truth = means[1] - means[0]
	return c, nil
}
