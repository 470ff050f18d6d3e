package evidence

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/etio/etio/internal/num/linalg"
)

func normalDraws(count int) []float64 {
	random, draws := rand.New(rand.NewPCG(1, 2)), make([]float64, count)
	for i := range draws {
		draws[i] = random.NormFloat64()
	}
	return draws
}

func mapped(values []float64, f func(float64) float64) []float64 {
	result := make([]float64, len(values))
	for i, x := range values {
		result[i] = f(x)
	}
	return result
}

func TestUnskewFindsALogarithmWhateverTheZeroAndTheSign(t *testing.T) {
	logs := normalDraws(5000)
	for _, scale := range []float64{1, -1, 1e-200, 1e300} {
		c := &column{values: mapped(logs, func(z float64) float64 { return scale * (math.Exp(0.5*z) - 40) })}
		c.unskew()
		if r := stat.Correlation(c.values, logs, nil); math.Abs(r) < 0.999 || r*scale < 0 || c.bend*scale <= 0 {
			t.Errorf("scale %v: correlation %.4f with the logarithms, bend %.2f", scale, r, c.bend)
		}
	}
}

func TestUnskewLeavesSymmetricAndDiscreteColumnsAlone(t *testing.T) {
	draws := normalDraws(1000)
	for name, c := range map[string]*column{
		"Gaussian":     {values: draws},
		"heavy tails":  {values: mapped(draws, math.Sinh)},
		"few levels":   {values: mapped(draws, func(z float64) float64 { return min(8, math.Floor(2*math.Exp(z))) })},
		"mostly zeros": {values: mapped(draws, func(z float64) float64 { return max(0, z-0.5) })},
		"categories":   {values: mapped(draws, func(z float64) float64 { return math.Floor(9 * math.Exp(z)) }), categorical: true},
	} {
		before := slices.Clone(c.values)
		if c.unskew(); c.bend != 0 || !slices.Equal(c.values, before) {
			t.Errorf("%s: changed, with bend %v", name, c.bend)
		}
	}
}

func TestUnskewKeepsOrderAndGaps(t *testing.T) {
	for seed := range 300 {
		before := rapid.SliceOfN(rapid.OneOf(rapid.Float64(), rapid.Float64Range(0, 9), rapid.Just(math.NaN())), 0, 200).Example(seed)
		c := &column{values: slices.Clone(before)}
		c.unskew()
		sorted := []float64{}
		for _, row := range linalg.Order(before) {
			sorted = append(sorted, c.values[row])
		}
		unusable := func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }
		if !slices.IsSorted(sorted) || slices.ContainsFunc(sorted, unusable) || len(linalg.Order(c.values)) != len(sorted) {
			t.Fatalf("seed %d: %v became %v", seed, before, c.values)
		}
	}
}
