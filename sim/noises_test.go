package sim

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.5g, want %.5g ± %g", what, got, want, tolerance)
	}
}

// rawNoise returns draws that nothing has standardised after the fact.
func rawNoise(t *testing.T, noise string, rows int) []float64 {
	t.Helper()
	prior := mustParse(t, "standardise: never\nnoise_scale: 1\nnoises: "+noise)
	return mustDraw(t, prior, 1, Size{1, rows}).Table.Columns[0].Values
}

func TestNoisesHaveTheirKnownMoments(t *testing.T) {
	unknown, tested := math.NaN(), map[string]bool{"cauchy": true}
	for _, test := range []struct {
		kind, parameters string
		skew, kurtosis   float64
	}{
		{"gaussian", "", 0, 0},
		{"uniform", "", 0, -1.2},
		{"laplace", "", 0, 3},
		{"logistic", "", 0, 1.2},
		{"exponential", "", 2, 6},
		{"exponential", "flip: 1", -2, 6},
		{"gumbel", "", 1.1395, 2.4},
		{"gumbel", "shape: 2", 0.7802, 1.1875},
		{"gamma", "shape: 4", 1, 1.5},
		{"gamma", "shape: 0.64", 2.5, 9.375},
		{"beta", "a: 2, b: 5", 0.5963, -0.12},
		{"beta", "a: 0.5, b: 0.5", 0, -1.5},
		{"lognormal", "sigma: 0.3", 0.9495, 1.6449},
		{"student", "degrees: 12", 0, 0.75},
		{"poisson", "mean: 4", 0.5, 0.25},
		{"poisson", "mean: 100", 0.1, 0.01},
		{"grid", "levels: 3", 0, -1.5},
		{"grid", "uneven: 1, geometric: 1", unknown, unknown},
		{"inflated", "zeros: 0.5, shape: 1", 2.6943, 10.333},
		{"histogram", "roughness: 0, slope: 0", 0, -1.2},
		{"histogram", "", unknown, unknown},
		{"mixture", "", unknown, unknown},
		{"mlp", "", 0, unknown}, // without biases the network is odd
		{"series", "cycles: 20000, seasonal: 0", 0, 0},
		{"series", "cycles: 20, seasonal: 1", 0, unknown},
	} {
		tested[test.kind] = true
		t.Run(test.kind+" "+test.parameters, func(t *testing.T) {
			values := rawNoise(t, "{kind: "+test.kind+", "+test.parameters+"}", 200_000)
			mean, variance := stat.MeanVariance(values, nil)
			near(t, "mean", mean, 0, 0.015)
			near(t, "variance", variance, 1, 0.025)
			if !math.IsNaN(test.skew) {
				near(t, "skew", stat.Skew(values, nil), test.skew, 0.04*(1+math.Abs(test.skew)))
			}
			if !math.IsNaN(test.kurtosis) {
				near(t, "excess kurtosis", stat.ExKurtosis(values, nil), test.kurtosis, 0.05+0.1*max(0, test.kurtosis))
			}
		})
	}
	for kind := range noiseFamilies {
		if !tested[kind] {
			t.Errorf("%s is not tested", kind)
		}
	}
}

func TestCauchyNoiseHasItsQuartilesAtOne(t *testing.T) {
	values := rawNoise(t, "cauchy", 40_000)
	slices.Sort(values)
	near(t, "lower quartile", values[10_000], -1, 0.04)
	near(t, "upper quartile", values[30_000], 1, 0.04)
}

func TestFastCosineIsACosine(t *testing.T) {
	for turns := -300.0; turns < 300; turns += 0.0137 {
		if got, want := cosTurns(turns), math.Cos(2*math.Pi*turns); math.Abs(got-want) > 3e-6 {
			t.Fatalf("at %g turns: %g, want %g", turns, got, want)
		}
	}
}
