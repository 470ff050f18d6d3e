package sim

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// discrete makes a node's values whole numbers. Its children see those, not what lay behind them.
type discrete struct {
	// levels is how many values it can take; 0 for a count.
	levels    int
	unordered bool
	// settle replaces values, which hold the node's continuous equation, by the outcomes.
	// It gets each parent twice: as the input of a mechanism, and as it is.
	settle func(rng *rand.Rand, inputs, parents [][]float64, values []float64)
}

// discreteSite adds to a site what a table of probabilities must know of the parents.
type discreteSite struct {
	site
	values [][]float64
	levels []int
}

var typeFamilies = map[string]family[func(a args, s discreteSite) *discrete]{
	"continuous": {nil, func(args, discreteSite) *discrete { return nil }},
	"binary":     {nil, func(a args, _ discreteSite) *discrete { return thresholded(a.dice, 2) }},
	"ordinal": {[]parameter{count("levels", uniform(3, 7), 2, 100)}, func(a args, _ discreteSite) *discrete {
		return thresholded(a.dice, a.count("levels"))
	}},
	"count":       {[]parameter{amount("mean", logUniform(0.7, 40), 0.01, 1e6), amount("gain", uniform(0.4, 1), 0, 3)}, counted},
	"categorical": {[]parameter{count("levels", uniform(3, 6), 3, 100), amount("gain", logUniform(1, 4), 0, 100)}, categorical},
	"table": {[]parameter{
		count("levels", uniform(2, 4), 2, 100), amount("concentration", logUniform(0.2, 1), 0.02, 1000),
		share("ordered", fixed(0)), share("structured", fixed(0)),
	}, probabilityTable},
	"fault": {[]parameter{
		count("levels", uniform(2, 4), 2, 100), share("rate", logUniform(0.02, 0.5)), share("leak", logUniform(0.005, 0.2)),
		share("failure", logUniform(0.02, 0.7)), share("ordered", fixed(0)),
	}, fault},
}

// shareOfLevels draws how common each level is, none of them very rare.
func shareOfLevels(rng *rand.Rand, levels int) []float64 {
	shares := dirichlet(rng, levels, 2)
	affine{0.9, 0.1 / float64(levels)}.apply(shares)
	return shares
}

// cutPoints splits values into levels of the given shares.
func cutPoints(values, shares []float64) []float64 {
	q, cuts := quantilesOf(values), floats.CumSum(make([]float64, len(shares)-1), shares[:len(shares)-1])
	top := floats.Max(values)
	for i, p := range cuts {
		// Where the greatest value is common, a cut at it would leave nothing above.
		cuts[i] = min(q.at(p), math.Nextafter(top, math.Inf(-1)))
	}
	return cuts
}

func levelOf(x float64, cuts []float64) (level int) {
	for _, cut := range cuts {
		if x > cut {
			level++
		}
	}
	return level
}

func thresholded(d *dice, levels int) *discrete {
	shares := shareOfLevels(d.Rand, levels)
	var cuts []float64
	return &discrete{levels: levels, settle: func(_ *rand.Rand, _, _ [][]float64, values []float64) {
		if cuts == nil {
			cuts = cutPoints(values, shares)
		}
		for i, x := range values {
			values[i] = float64(levelOf(x, cuts))
		}
	}}
}

// counted is Poisson with a log link; the equation's own noise overdisperses it.
func counted(a args, _ discreteSite) *discrete {
	mean, gain := a.get("mean"), a.get("gain")
	var scale standardiser
	return &discrete{settle: func(rng *rand.Rand, _, _ [][]float64, values []float64) {
		scale.standardise(values)
		for i, z := range values {
			values[i] = poisson(rng, mean*math.Exp(gain*clamp(z, -4, 4)))
		}
	}}
}

// categorical is a softmax over scores that are linear in the parents and in the node's equation.
func categorical(a args, s discreteSite) *discrete {
	levels, gain, relevance := a.count("levels"), a.get("gain"), s.relative()
	shares, weights := shareOfLevels(a.Rand, levels), make([][]float64, levels)
	if len(s.inputs) == 0 {
		gain = 0
	}
	for p, input := range s.inputs {
		relevance[p] *= standardising(input).scale
	}
	for level := range weights {
		weights[level] = normals(a.Rand, len(relevance)+1)
		floats.Mul(weights[level][1:], relevance)
		floats.Scale(gain/math.Sqrt(float64(len(relevance)+1)), weights[level])
	}
	var scale standardiser
	return &discrete{levels: levels, unordered: true, settle: func(rng *rand.Rand, inputs, _ [][]float64, values []float64) {
		scale.standardise(values)
		odds := make([]float64, levels)
		for i, z := range values {
			for level, w := range weights {
				score := w[0] * z
				for p, input := range inputs {
					score += w[p+1] * input[i]
				}
				odds[level] = shares[level] * math.Exp(clamp(score, -200, 200))
			}
			values[i] = float64(weighted(rng, odds))
		}
	}}
}

// probabilityTable has a row of probabilities for every combination of the parents' levels, as in
// a Bayesian network. Other parents count as low, middling or high. Rows are independent Dirichlet
// draws or, when structured, products of one such draw per parent, as experts tend to write them.
func probabilityTable(a args, s discreteSite) *discrete {
	levels, concentration, structured := a.count("levels"), a.get("concentration"), a.chance("structured")
	cuts := make([][]float64, len(s.values))
	for p, values := range s.values {
		if s.levels[p] == 0 {
			cuts[p] = cutPoints(values, []float64{1.0 / 3, 1.0 / 3, 1.0 / 3})
		}
	}
	seed, shares, attempts := a.Uint64(), shareOfLevels(a.Rand, levels), 20
	row := func(combination []int, key uint64) []float64 {
		if len(combination) == 0 {
			return shares
		}
		if !structured {
			return dirichlet(stream(seed, key), levels, concentration)
		}
		odds := slices.Repeat([]float64{1}, levels)
		for p, level := range combination {
			for k, factor := range dirichlet(stream(seed, uint64(p<<32|level)), levels, concentration) {
				odds[k] *= factor + 0.01
			}
		}
		return odds
	}
	fill := func(rng *rand.Rand, parents [][]float64, values []float64) {
		rows, combination := map[uint64][]float64{}, make([]int, len(parents))
		for i := range values {
			key := uint64(0)
			for p, parent := range parents {
				if combination[p] = int(parent[i]); cuts[p] != nil {
					combination[p] = levelOf(parent[i], cuts[p])
				}
				key = key*0x100000001b3 + uint64(combination[p])
			}
			odds, known := rows[key]
			if !known {
				odds = row(combination, key)
				rows[key] = odds
			}
			values[i] = float64(weighted(rng, odds))
		}
	}
	// A table that all but fixes the outcome would give a column with nothing to find in it.
	for trial := make([]float64, min(len(s.first()), 100)); attempts > 0 && len(trial) > 0; attempts-- {
		if fill(a.Rand, s.values, trial); !isLopsided(trial, levels) {
			break
		}
		seed = a.Uint64()
	}
	return &discrete{levels: levels, unordered: levels > 2 && !a.chance("ordered"),
		settle: func(rng *rand.Rand, _, parents [][]float64, values []float64) { fill(rng, parents, values) }}
}

func (s discreteSite) first() []float64 {
	if len(s.values) == 0 {
		return nil
	}
	return s.values[0]
}

func isLopsided(values []float64, levels int) bool {
	counts := make([]float64, levels)
	for _, level := range values {
		counts[int(level)]++
	}
	return floats.Max(counts) > 0.96*float64(len(values))
}
