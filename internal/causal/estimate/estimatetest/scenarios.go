// Package estimatetest draws tables whose effects are known, for the estimator's tests and benchmark.
package estimatetest

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/table"
)

// Case is a question about the step from 0 to 1, with its answer in the population.
type Case struct {
	estimate.Question
	Truth float64
}

// Scenario is a kind of table.
type Scenario struct {
	Name string
	// Draw makes a table whose cause is yes/no, or else a number.
	Draw func(rng *rand.Rand, yesNo bool) Case
}

// Scenarios lists the kinds of table on which intervals are known to fail.
var Scenarios = []Scenario{
	{"confounders", ManyConfounders},
	{"groups", SmallGroups},
	{"curved", Curved},
	{"mostly-zero", MostlyZero},
	{"rare", Rare},
	{"missing", MissingOutcomes},
	{"post-nonlinear", PostNonlinear},
	{"clusters", ClusterTrial},
	{"weights", Survey},
}

// Number returns a continuous column.
func Number(name string, values []float64) *table.Column {
	return &table.Column{Name: name, Values: values}
}

// Labels returns a categorical column of that many levels.
func Labels(name string, codes []float64, count int) *table.Column {
	column := &table.Column{Name: name, Kind: table.Categorical, Values: codes}
	for level := range count {
		column.Levels = append(column.Levels, fmt.Sprint(name, level))
	}
	return column
}

// Each returns value(0), …, value(rows−1).
func Each(rows int, value func(row int) float64) []float64 {
	values := make([]float64, rows)
	for row := range values {
		values[row] = value(row)
	}
	return values
}

// Normals returns independent standard normal columns.
func Normals(rng *rand.Rand, columns, rows int) [][]float64 {
	z := make([][]float64, columns)
	for j := range z {
		z[j] = Each(rows, func(int) float64 { return rng.NormFloat64() })
	}
	return z
}

// Flip returns 1 with the chance that has these log odds, and otherwise 0.
func Flip(rng *rand.Rand, logOdds float64) float64 {
	if rng.Float64() < sigmoid(logOdds) {
		return 1
	}
	return 0
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// normalMean returns the mean of f over a normal distribution around zero.
func normalMean(deviation float64, f func(float64) float64) float64 {
	density := distuv.Normal{Sigma: deviation}
	return quad.Fixed(func(x float64) float64 { return f(x) * density.Prob(x) }, -8*deviation, 8*deviation, 100, nil, 0)
}

// Ask returns the question of a cause's effect from 0 to 1, given numeric covariates.
func Ask(cause, outcome []float64, covariates ...[]float64) estimate.Question {
	q := estimate.Question{Cause: Number("x", cause), Outcome: outcome, Steps: []estimate.Step{{From: 0, To: 1}}}
	for j, values := range covariates {
		q.Covariates = append(q.Covariates, Number(fmt.Sprintf("z%02d", j), values))
	}
	return q
}

// causes draws a cause that follows a score: as its log odds, or as its mean with unit noise.
func causes(rng *rand.Rand, yesNo bool, rows int, score func(row int) float64) []float64 {
	return Each(rows, func(row int) float64 {
		if yesNo {
			return Flip(rng, score(row))
		}
		return score(row) + rng.NormFloat64()
	})
}

// ManyConfounders has 500 rows and 40 weak confounders that all push the same way.
func ManyConfounders(rng *rand.Rand, yesNo bool) Case {
	z := Normals(rng, 40, 500)
	sum := Each(500, func(row int) (sum float64) {
		for _, column := range z {
			sum += column[row]
		}
		return sum
	})
	x := causes(rng, yesNo, 500, func(row int) float64 { return 0.2 * sum[row] })
	y := Each(500, func(row int) float64 { return 0.5*x[row] + 0.2*sum[row] + rng.NormFloat64() })
	return Case{Ask(x, y, z...), 0.5}
}

// SmallGroups has 80 groups of 6 rows, whose levels move both the cause and the outcome.
func SmallGroups(rng *rand.Rand, yesNo bool) Case {
	levels := Normals(rng, 1, 80)[0]
	x := causes(rng, yesNo, 480, func(row int) float64 { return 1.5 * levels[row/6] })
	q := Ask(x, Each(480, func(row int) float64 { return 0.5*x[row] + 2*levels[row/6] + rng.NormFloat64() }))
	q.Covariates = []*table.Column{Labels("g", Each(480, func(row int) float64 { return float64(row / 6) }), 80)}
	return Case{q, 0.5}
}

// Curved has 600 rows, with a wave, a square and a product among the confounders, noise that grows with
// one of them, and an effect that grows with another.
func Curved(rng *rand.Rand, yesNo bool) Case {
	z := Normals(rng, 4, 600)
	curve := Each(600, func(row int) float64 {
		return math.Sin(2*z[0][row]) + 0.5*(z[1][row]*z[1][row]-1) + 0.5*z[2][row]*z[0][row]
	})
	x := causes(rng, yesNo, 600, func(row int) float64 { return 0.8 * curve[row] })
	y := Each(600, func(row int) float64 {
		return (1+0.5*z[1][row])*x[row] + 1.5*curve[row] + math.Exp(0.4*z[0][row])*rng.NormFloat64()
	})
	return Case{Ask(x, y, z...), 1}
}

// MostlyZero has 1,000 rows, of which about one in seven spends a log-normal amount.
func MostlyZero(rng *rand.Rand, yesNo bool) Case {
	z := Normals(rng, 2, 1000)
	x := causes(rng, yesNo, 1000, func(row int) float64 { return 0.5 * z[0][row] })
	y := Each(1000, func(row int) float64 {
		return Flip(rng, -2.3+z[0][row]+0.5*x[row]) * math.Exp(0.3*z[0][row]+0.7*rng.NormFloat64())
	})
	truth := normalMean(1, func(z float64) float64 { return (sigmoid(z-1.8) - sigmoid(z-2.3)) * math.Exp(0.3*z+0.7*0.7/2) })
	return Case{Ask(x, y, z...), truth}
}

// Rare has 1,000 rows, with an event in about 3% of them.
func Rare(rng *rand.Rand, yesNo bool) Case {
	z := Normals(rng, 3, 1000)
	x := causes(rng, yesNo, 1000, func(row int) float64 { return 0.6*z[0][row] + 0.3*z[1][row] })
	y := Each(1000, func(row int) float64 { return Flip(rng, -4.2+0.8*z[0][row]+0.6*x[row]) })
	return Case{Ask(x, y, z...), normalMean(0.8, func(z float64) float64 { return sigmoid(z-3.6) - sigmoid(z-4.2) })}
}

// MissingOutcomes has 600 rows, and lacks about 40% of the outcomes, mostly where the effect is large.
func MissingOutcomes(rng *rand.Rand, yesNo bool) Case {
	z := Normals(rng, 3, 600)
	x := causes(rng, yesNo, 600, func(row int) float64 { return 0.6 * z[0][row] })
	y := Each(600, func(row int) float64 {
		if Flip(rng, -0.6+z[1][row]+0.4*x[row]) == 1 {
			return math.NaN()
		}
		return (1+0.7*z[1][row])*x[row] + z[0][row] + z[1][row] + rng.NormFloat64()
	})
	return Case{Ask(x, y, z...), 1}
}

// PostNonlinear has 500 rows. The outcome is a linear sum, noise included, passed through one of four curves.
func PostNonlinear(rng *rand.Rand, yesNo bool) Case {
	bend := []func(float64) float64{
		math.Tanh,
		func(s float64) float64 { return math.Exp(s / 2) },
		func(s float64) float64 { return s + s*s*s/10 },
		func(s float64) float64 { return math.Log1p(math.Exp(2 * s)) },
	}[rng.IntN(4)]
	slope, shift := 0.3+0.7*rng.Float64(), rng.Float64()-0.5
	z := Normals(rng, 3, 500)
	x := causes(rng, yesNo, 500, func(row int) float64 { return 0.7*z[0][row] + 0.3*z[1][row] })
	y := Each(500, func(row int) float64 {
		return bend(shift + slope*x[row] + 0.6*z[0][row] + 0.5*z[1][row] + 0.6*rng.NormFloat64())
	})
	truth := normalMean(math.Sqrt(0.6*0.6+0.5*0.5+0.6*0.6), func(s float64) float64 { return bend(shift+slope+s) - bend(shift+s) })
	return Case{Ask(x, y, z...), truth}
}

// ClusterTrial assigns the cause at random to 30 clusters of 5 to 35 rows, which share 30% of the noise.
func ClusterTrial(rng *rand.Rand, yesNo bool) Case {
	var x, y, own, shared []float64
	var clusters []int
	for cluster := range 30 {
		dose, trait, level := float64(cluster%2), rng.NormFloat64(), math.Sqrt(0.3)*rng.NormFloat64()
		if !yesNo {
			dose = rng.NormFloat64()
		}
		for range 5 + rng.IntN(31) {
			z := rng.NormFloat64()
			x, own, shared, clusters = append(x, dose), append(own, z), append(shared, trait), append(clusters, cluster)
			y = append(y, 0.5*dose+0.5*z+0.3*trait+level+math.Sqrt(0.7)*rng.NormFloat64())
		}
	}
	q := Ask(x, y, own, shared)
	q.Randomized, q.Sampling.Clusters = true, clusters
	return Case{q, 0.5}
}

// Survey has 600 rows, sampled mostly where an unrecorded trait makes the effect large, with the
// inverses of their chances as weights.
func Survey(rng *rand.Rand, yesNo bool) Case {
	var traits, weights []float64
	for len(traits) < 600 {
		trait := rng.NormFloat64()
		chance := 0.1 + 0.9*sigmoid(2*trait)
		if rng.Float64() < chance {
			traits, weights = append(traits, trait), append(weights, 1/chance)
		}
	}
	z := Normals(rng, 3, 600)
	x := causes(rng, yesNo, 600, func(row int) float64 { return 0.6 * z[0][row] })
	q := Ask(x, Each(600, func(row int) float64 { return (1+traits[row])*x[row] + z[0][row] + rng.NormFloat64() }), z...)
	q.Sampling.Weights = weights
	return Case{q, 1}
}

// SameEffect has 500 rows with one effect for all, and divides them into four groups by a confounder.
// The groups differ in size and in noise.
func SameEffect(rng *rand.Rand, yesNo bool) (c Case, groups []int) {
	z := Normals(rng, 4, 500)
	x := causes(rng, yesNo, 500, func(row int) float64 { return 0.6*z[0][row] + 0.4*z[1][row] })
	y := Each(500, func(row int) float64 {
		return x[row] + z[0][row] + math.Sin(2*z[1][row]) + math.Exp(0.3*z[0][row])*rng.NormFloat64()
	})
	for _, value := range z[0] {
		groups = append(groups, min(max(int(value+2), 0), 3))
	}
	return Case{Ask(x, y, z...), 1}, groups
}
