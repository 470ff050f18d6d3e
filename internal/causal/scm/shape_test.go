package scm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/table"
)

// spending has a mean of 40 where it is not 0, and the offer doubles the odds of that.
func spending() *table.Table {
	return simulated(2000, func(rng *rand.Rand) []float64 {
		loyal, offer := rng.NormFloat64(), coin(rng, 0.5)
		return []float64{loyal, offer, coin(rng, shareBelow(loyal/2+math.Ln2*offer-2)) * roundTo(40*rng.ExpFloat64(), 2)}
	})
}

func TestCounterfactualsKeepTheMassAtZero(t *testing.T) {
	data := spending()
	s := systemOf(t, data, dagOf(nil, nil, []int{0, 1}))
	without, with := counterfactualOf(s, set(1, 0))[2], counterfactualOf(s, set(1, 1))[2]
	for row, spent := range data.Columns[2].Values {
		if spent == 0 && without[row] != 0 || spent > 0 && with[row] == 0 {
			t.Fatalf("row %d spent %g, but %g without the offer and %g with it", row, spent, without[row], with[row])
		}
	}
	expectNear(t, "zeros without the offer", shareOf(without, is(0)), 0.871, 0.025)
	expectNear(t, "zeros with it", shareOf(with, is(0)), 0.776, 0.025)
	expectNear(t, "sampled zeros with it", shareOf(sampleOf(s, set(1, 1))[2], is(0)), 0.776, 0.03)
}

// shapes are columns that no additive noise gives, as functions of a standard normal parent.
var shapes = map[string]func(x float64, rng *rand.Rand) float64{
	"skewed":       func(x float64, rng *rand.Rand) float64 { return math.Exp(x/2 + 0.8*rng.NormFloat64()) },
	"bounded":      func(x float64, rng *rand.Rand) float64 { return 5 + 2*shareBelow(2*x+2*rng.NormFloat64()) },
	"censored":     func(x float64, rng *rand.Rand) float64 { return max(-0.5, min(1.5, x+rng.NormFloat64())) },
	"zero between": func(x float64, rng *rand.Rand) float64 { return coin(rng, shareBelow(x)) * (x + 2*rng.NormFloat64()) },
	"two modes":    func(x float64, rng *rand.Rand) float64 { return 10*coin(rng, shareBelow(2*x)) + 0.5*rng.NormFloat64() },
	"small counts": func(x float64, rng *rand.Rand) float64 { return math.Floor(2 * math.Exp(x/2) * rng.ExpFloat64()) },
	"heaped": func(x float64, rng *rand.Rand) float64 {
		step := 1 + 4*coin(rng, 0.7)
		return step * math.Round((60+8*x+8*rng.NormFloat64())/step)
	},
}

func shapedTable(shape func(float64, *rand.Rand) float64) *table.Table {
	return simulated(2000, func(rng *rand.Rand) []float64 {
		x := rng.NormFloat64()
		return []float64{x, shape(x, rng)}
	})
}

func gap(a, b []float64) float64 {
	return stat.KolmogorovSmirnov(slices.Sorted(slices.Values(a)), nil, slices.Sorted(slices.Values(b)), nil)
}

func TestSampledAndCounterfactualRowsHaveTheTrueDistribution(t *testing.T) {
	for name, shape := range shapes {
		s, rng := systemOf(t, shapedTable(shape), pair), rand.New(rand.NewPCG(2, 3))
		for _, x := range []float64{-1, 0.8} {
			truth := mapped(make([]float64, 4000), func(float64) float64 { return shape(x, rng) })
			expectNear(t, name+": distance of samples", gap(sampleOf(s, set(0, x))[1], truth), 0, 0.12)
			expectNear(t, name+": distance of counterfactuals", gap(counterfactualOf(s, set(0, x))[1], truth), 0, 0.12)
		}
	}
}

func TestHeapsStayAndBoundsHold(t *testing.T) {
	heaped := sampleOf(systemOf(t, shapedTable(shapes["heaped"]), pair))[1]
	expectNear(t, "multiples of five", shareOf(heaped, func(y float64) bool { return math.Mod(y, 5) == 0 }), 0.7+0.3/5, 0.04)
	for name, bounds := range map[string][2]float64{"bounded": {5, 7}, "censored": {-0.5, 1.5}} {
		rows := sampleOf(systemOf(t, shapedTable(shapes[name]), pair))[1]
		expectNear(t, name+": share out of bounds", shareOf(rows, func(y float64) bool { return y < bounds[0] || y > bounds[1] }), 0, 0.002)
	}
}

func TestAValueRisesWithItsNoiseAndComesBackFromIt(t *testing.T) {
	for name, shape := range shapes {
		s := systemOf(t, shapedTable(shape), pair)
		v, rows := &s.Variables[1], s.Frame()
		// Rows from elsewhere may lie between the table's values, or far beyond them.
		rows[0] = append(slices.Clip(rows[0]), 0, 0, 2, -2)
		rows[1] = append(slices.Clip(rows[1]), v.legal(v.High+9*v.Deviation), v.legal(v.Low-9*v.Deviation), v.legal(v.Low+0.0123), v.legal(v.High-0.0123))
		back := succeeded(s.Generate(succeeded(s.Noise(1, 0, rows)), nil))[1]
		for row, value := range rows[1] {
			if math.Abs(back[row]-value) > 1e-7 {
				t.Fatalf("%s: %v came back as %v", name, value, back[row])
			}
		}

		noise := make([]float64, 1601)
		for i := range noise {
			noise[i] = float64(i-800) / 40 * v.Deviation
		}
		for _, x := range []float64{-3, 0, 1} {
			if !slices.IsSorted(s.Mechanisms[1].apply(Frame{slices.Repeat([]float64{x}, len(noise)), nil}, noise)) {
				t.Errorf("%s: at x = %g the value falls as the noise rises", name, x)
			}
		}
	}
}

func TestAdditiveNoiseStaysAdditive(t *testing.T) {
	for name, noise := range map[string]func(*rand.Rand) float64{"normal": (*rand.Rand).NormFloat64, "skewed": (*rand.Rand).ExpFloat64} {
		data := shapedTable(func(x float64, rng *rand.Rand) float64 { return roundTo(2*x+noise(rng), 2) })
		changed := counterfactualOf(systemOf(t, data, pair), shift(0, 1))[1]
		for row, before := range data.Columns[1].Values {
			if math.Abs(changed[row]-before-2) > 0.1 {
				t.Fatalf("%s: row %d moved by %g, want 2", name, row, changed[row]-before)
			}
		}
	}
}

func TestSamplesStayNearTheDataUnlessAnInterventionLeavesIt(t *testing.T) {
	// The graph misses that the two causes nearly agree, so sampled rows pair them as none in the table does.
	data := simulated(500, func(rng *rand.Rand) []float64 {
		a, difference := 100*rng.NormFloat64(), rng.NormFloat64()
		return []float64{a, a + difference, difference + 0.1*rng.NormFloat64()}
	})
	s := systemOf(t, data, dagOf(nil, nil, []int{0, 1}))
	v, rows := &s.Variables[2], sampleOf(s)[2]
	if slices.Min(rows) < 2*v.Low-v.High || slices.Max(rows) > 2*v.High-v.Low {
		t.Errorf("samples run from %g to %g, and the data from %g to %g", slices.Min(rows), slices.Max(rows), v.Low, v.High)
	}
	expectNear(t, "mean under an intervention", stat.Mean(sampleOf(s, set(0, 0), set(1, 50))[2], nil), 50, 1)
}

func TestOneOddRowLendsOthersNoVastNoise(t *testing.T) {
	data := shapedTable(func(x float64, rng *rand.Rand) float64 { return math.Tanh(x) + 0.1*rng.NormFloat64() })
	data.Columns[0].Values[0], data.Columns[1].Values[0] = 1e4, 1
	deviation := stat.StdDev(sampleOf(systemOf(t, data, pair), set(0, 0))[1], nil)
	expectNear(t, "deviation", deviation, 0.1, 0.02)
}

func TestRowsOfOneUnitRepeatTogetherUnlessTheirParentIsSet(t *testing.T) {
	// Sixty families have five rows each, and two unrelated traits. Three families share each value of the first.
	row, families := -1, map[[2]float64]bool{}
	var family [2]float64
	data := simulated(300, func(rng *rand.Rand) []float64 {
		row++
		if row%5 == 0 {
			family = [2]float64{float64(row/15) + 0.5, rng.NormFloat64()}
			families[family] = true
		}
		return family[:]
	})
	known := func(rows Frame) (share float64) {
		for row := range rows[0] {
			share += indicator(families[[2]float64{rows[0][row], rows[1][row]}]) / BatchRows
		}
		return share
	}
	s := systemOf(t, data, pair)
	expectNear(t, "share of rows that are some family's", known(sampleOf(s)), 1, 0.05)
	expectNear(t, "the same under an intervention", known(sampleOf(s, set(0, 3.5))), 0.1, 0.25)
}

func TestRepeatsDoNotPieceTogetherRowsThatNeverRepeat(t *testing.T) {
	// Each of 100 patients has a trait, and three of four kinds of visit, once each.
	row := -1
	var patient, trait float64
	data := simulated(300, func(rng *rand.Rand) []float64 {
		row++
		if row%3 == 0 {
			patient, trait = float64(row/9)+0.5, rng.NormFloat64()
		}
		return []float64{patient, trait, float64(row % 4)}
	})
	s, own := systemOf(t, data, dagOf(nil, []int{0}, nil)), map[uint64]bool{}
	for row := range s.Rows {
		own[fingerprint(s.Frame(), row)] = true
	}
	rows, copies := sampleOf(s), 0.0
	for row := range rows[0] {
		copies += indicator(own[fingerprint(rows, row)]) / BatchRows
	}
	if len(s.Mechanisms[1].Repeats) == 0 || copies > 0.25 {
		t.Errorf("with %d repeats %.2f of the rows are copies; unguarded, three in four are", len(s.Mechanisms[1].Repeats), copies)
	}
}

func TestIndependentRowsAreNotCopied(t *testing.T) {
	data := mediatedTable()
	for variable, values := range sampleOf(systemOf(t, data, mediated)) {
		known := func(value float64) bool { return slices.Contains(data.Columns[variable].Values, value) }
		expectNear(t, "share of values copied", shareOf(values, known), 0, 0.003)
	}
}

func TestQuantilesAndWarpsHaveKnownValuesAndInverses(t *testing.T) {
	q := Quantiles{0, 10, 30, 70} // at the shares ⅛, ⅜, ⅝ and ⅞
	for score, want := range map[float64]float64{0: 20, logit(0.25): 5, math.Log(7) + 3: 76, -math.Log(7) - 1: -2} {
		expectNear(t, "value", q.at(score, 2), want, 1e-12)
		expectNear(t, "score", q.score(want, 2), score, 1e-12)
	}
	w := &Warp{From: []float64{0, 1, 3, 4}, To: []float64{10, 20, 20, 24}}
	for computed, want := range map[float64]float64{-2: 8, 0.5: 15, 2: 20, 3.25: 21, 6: 26} {
		expectNear(t, "warped", w.at(computed), want, 1e-12)
		low, high := w.span(want)
		if want == 20 && (low != 1 || high != 3) || want != 20 && (low != computed || high != computed) {
			t.Errorf("%g comes from %g to %g", want, low, high)
		}
	}
}
