package sim

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func causeAndEffect(c *Case) (cause, effect []float64) {
	edge := c.Truth.Edges[0]
	return c.Table.Columns[edge.From].Values, c.Table.Columns[edge.To].Values
}

func kolmogorovSmirnov(a, b []float64) float64 {
	return stat.KolmogorovSmirnov(slices.Sorted(slices.Values(a)), nil, slices.Sorted(slices.Values(b)), nil)
}

func TestTheTwoExamplesShareOneJointLaw(t *testing.T) {
	const rows = 30_000
	x, y := causeAndEffect(mustDraw(t, mustParse(t, "base: example-forward\nstandardise: never"), 1, Size{Rows: rows}))
	near(t, "variance of X", stat.Variance(x, nil), math.Pi*math.Pi/6, 0.06)
	near(t, "variance of Y", stat.Variance(y, nil), math.Pi*math.Pi/3, 0.1)
	near(t, "correlation", stat.Correlation(x, y, nil), -1/math.Sqrt2, 0.01)

	x, y = causeAndEffect(mustDraw(t, mustLoad(t, "example-forward"), 1, Size{Rows: rows}))
	backY, backX := causeAndEffect(mustDraw(t, mustLoad(t, "example-backward"), 2, Size{Rows: rows}))
	for _, slope := range []float64{0, 1, -1, 100} {
		forward := floats.AddScaledTo(make([]float64, rows), x, slope, y)
		backward := floats.AddScaledTo(make([]float64, rows), backX, slope, backY)
		near(t, "distance between the laws", kolmogorovSmirnov(forward, backward), 0, 1.63*math.Sqrt(2.0/rows))
	}
}

func TestGaussianProcessHasItsKernel(t *testing.T) {
	d, inputs := newDice(1), [][]float64{{0, 1, 3}, {0, 1, 0}}
	s, products := site{inputs: inputs, strengths: []float64{1, 1}}, make([]float64, 3)
	const draws = 10_000
	for range draws {
		f := make([]float64, 3)
		freshGP(d, s, 16, 2, 3)(inputs, f, make([]float64, 3))
		floats.AddScaled(products, f[0]/draws, f)
	}
	for i, distance := range []float64{0, 2, 9} {
		near(t, "covariance", products[i], 9*math.Exp(-distance/8), 0.35)
	}
}

func TestSharedFeaturesGiveSiblingsOneFunction(t *testing.T) {
	for shared, want := range map[string]bool{"0": false, "1": true} {
		columns := valuesOf(mustDraw(t, mustParse(t, "shuffle: false\nnoise_scale: 0\nmechanisms: {kind: gp, length: 1, shared: "+shared+
			"}\nnodes: [{name: a}, {name: b, parents: a}, {name: c, parents: a}]"), 1, Size{Rows: 20}))
		if slices.Equal(columns[1], columns[2]) != want {
			t.Errorf("shared: %s gives %v and %v", shared, columns[1], columns[2])
		}
	}
}

func TestLinearGaussianNodesShareOneDeviationInCondFiPAlone(t *testing.T) {
	for name, want := range map[string]bool{"lin-in": true, "avici-lin-in": false} {
		var deviations []float64
		for _, noise := range mustDraw(t, mustLoad(t, name), 1, Size{10, 2000}).Noise {
			deviations = append(deviations, stat.StdDev(noise, nil))
		}
		if alike := slices.Max(deviations) < 1.15*slices.Min(deviations); alike != want {
			t.Errorf("%s: %v", name, deviations)
		}
	}
}

func TestEveryMechanismDependsOnEveryParent(t *testing.T) {
	for kind := range mechanismFamilies {
		prior := mustParse(t, "shuffle: false\nmechanisms: "+kind+"\nnodes: [{name: a}, {name: b}, {name: y, parents: [a, b]}]")
		c := mustDraw(t, prior, 1, Size{Rows: 100})
		for parent := range 2 {
			if slices.Equal(mustRun(t, c, nil, map[int]float64{parent: -1})[2], mustRun(t, c, nil, map[int]float64{parent: 1})[2]) {
				t.Errorf("%s ignores parent %d", kind, parent)
			}
		}
	}
}

func TestOuterFunctionsAndMonotoneCurvesRise(t *testing.T) {
	var priors []string
	for kind := range outerFamilies {
		priors = append(priors, "outers: "+kind)
	}
	for _, kind := range []string{"line", "power", "saturating", "exponential", "sigmoid", "hinge", "steps", "monotone"} {
		priors = append(priors, "mechanisms: additive\ncurves: "+kind)
	}
	for _, text := range priors {
		prior := mustParse(t, text+"\nnoise_scale: 0\nnodes: [{name: a}, {name: b, parents: {a: 1}}]")
		for seed := range uint64(10) {
			cause, effect := causeAndEffect(mustDraw(t, prior, seed, Size{Rows: 50}))
			near(t, text+": rank correlation", stat.Kendall(cause, effect, nil), 1, 1e-9)
		}
	}
}

func TestSpreadsScaleTheNoise(t *testing.T) {
	// With a standard normal mean m, ln|noise| has slope s on m exactly when the scale is exp(s·m).
	for spread, want := range map[string]float64{
		"constant": 0, "{kind: trend, strength: 0.4, negative: 0}": 0.4, "{kind: exponential, strength: 0.5, linear: 1}": 0.5,
	} {
		c := mustDraw(t, mustParse(t, "shuffle: false\nspreads: "+spread+"\nnodes: [{name: a}, {name: b, parents: {a: 1}}]"), 1, Size{Rows: 20_000})
		for i, noise := range c.Noise[1] {
			c.Noise[1][i] = math.Log(math.Abs(noise))
		}
		_, slope := stat.LinearRegression(c.Table.Columns[0].Values, c.Noise[1], nil, false)
		near(t, spread, math.Abs(slope), want, 0.03)
	}
}
