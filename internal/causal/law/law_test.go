package law

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func TestCRPSAndItsDerivatives(t *testing.T) {
	if score, _, _ := (atoms{[]float64{0, 2}, []float64{0.5, 0.5}}).crps(3); score != 1.5 {
		t.Errorf("two even atoms score %v, want 2 − 0.5", score)
	}
	const step, y = 1e-6, 0.3
	places, logits := []float64{0.5, -1, 2, 0.1}, []float64{0, 1, -1, 0.5}
	of := func() atoms {
		weights := make([]float64, len(logits))
		for i, logit := range logits {
			weights[i] = math.Exp(logit - floats.LogSumExp(logits))
		}
		return atoms{places, weights}
	}
	score, byPlace, byLogit := of().crps(y)
	for i := range places {
		for value, want := range map[*float64]float64{&places[i]: byPlace[i], &logits[i]: byLogit[i]} {
			*value += step
			moved, _, _ := of().crps(y)
			*value -= step
			if got := (moved - score) / step; math.Abs(got-want) > 1e-5 {
				t.Errorf("atom %d: the slope is %v, and is given as %v", i, got, want)
			}
		}
	}
}

// quantilesAt fits the shipped network to 100 rows of y given a uniform x, and returns 200 even quantiles at each point.
func quantilesAt(t *testing.T, seed uint64, y func(x float64, random *rand.Rand) float64, points ...float64) [][]float64 {
	content, err := os.ReadFile("../../../models/condfip-law/weights.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	network, err := Load(content)
	if err != nil {
		t.Fatal(err)
	}
	random, parent, values := rand.New(rand.NewPCG(seed, 1)), Parent{}, []float64{}
	for range 100 {
		x := random.Float64()
		parent.Values, values = append(parent.Values, x), append(values, y(x, random))
	}
	c, err := NewContext(t.Context(), []Parent{parent}, values)
	if err != nil {
		t.Fatal(err)
	}
	laws, quantiles := network.Given(c, [][]float64{points}), make([][]float64, len(points))
	for row := range points {
		for i := range 200 {
			if value, ok := laws.Quantile(row, (float64(i)+0.5)/200); ok {
				quantiles[row] = append(quantiles[row], value)
			}
		}
		if !slices.IsSorted(quantiles[row]) {
			t.Errorf("seed %d: the value does not rise with the noise", seed)
		}
	}
	return quantiles
}

func TestALineWithGaussianNoiseKeepsItsMeanAndSpread(t *testing.T) {
	const seeds = 12
	var slope, spread float64
	for seed := range uint64(seeds) {
		laws := quantilesAt(t, seed, func(x float64, r *rand.Rand) float64 { return 100 + 4*x + r.NormFloat64() }, 0.25, 0.75, 9)
		slope += 2 * (stat.Mean(laws[1], nil) - stat.Mean(laws[0], nil)) / seeds
		spread += stat.StdDev(laws[0], nil) / seeds
		if laws[2] != nil {
			t.Error("it answers far outside the table")
		}
	}
	if math.Abs(slope-4) > 0.4 || math.Abs(spread-1) > 0.15 {
		t.Errorf("the slope is %v and the spread %v, want 4 and 1", slope, spread)
	}
}

func TestAMassAtZeroFollowsTheParent(t *testing.T) {
	const seeds = 12
	spending := func(x float64, r *rand.Rand) float64 { return oneIf(r.Float64() < x) * math.Exp(3+r.NormFloat64()/2) }
	zeros := make([]float64, 2)
	for seed := range uint64(seeds) {
		for row, law := range quantilesAt(t, seed, spending, 0.2, 0.8) {
			zeros[row] += float64(floats.Count(func(value float64) bool { return value < 1e-9 }, law)) / 200 / seeds
		}
	}
	if math.Abs(zeros[0]-0.8) > 0.12 || math.Abs(zeros[1]-0.2) > 0.12 {
		t.Errorf("the shares of zeros are %v, want 0.8 and 0.2", zeros)
	}
}
