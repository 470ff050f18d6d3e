package etio_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

// scenario is a causal system with a known effect on y of setting x from 0 to 1.
type scenario struct {
	name, header, edges string
	rows                int
	options             table.Options
	truth               float64
	// curve asks instead for the mean of y where x is 1.
	curve bool
	// table starts a table, and returns what writes each of its rows.
	table func(rng *rand.Rand) func(row int) string
}

func coin(rng *rand.Rand, p float64) float64 { return math.Floor(rng.Float64() + p) }

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func eachRow(row func(rng *rand.Rand) string) func(*rand.Rand) func(int) string {
	return func(rng *rand.Rand) func(int) string { return func(int) string { return row(rng) } }
}

// eachLabel gives rows a label in turn, and each label a standard normal level.
func eachLabel(labels int, row func(rng *rand.Rand, level float64) string) func(*rand.Rand) func(int) string {
	return func(rng *rand.Rand) func(int) string {
		levels := make([]float64, labels)
		for i := range levels {
			levels[i] = rng.NormFloat64()
		}
		return func(i int) string {
			return fmt.Sprintf("%c%c,%s", 'a'+i%labels/26, 'a'+i%labels%26, row(rng, levels[i%labels]))
		}
	}
}

const confounded = "z -> x; z -> y; x -> y"

func labelConfounds(rng *rand.Rand, level float64) string {
	x := level + 0.3*rng.NormFloat64()
	return cells(x, 2*level-x+rng.NormFloat64())
}

var scenarios = []scenario{
	{name: "line", header: "z,x,y", edges: confounded, rows: 40, truth: 1, table: eachRow(func(rng *rand.Rand) string {
		z := rng.NormFloat64()
		x := z + rng.NormFloat64()
		return cells(z, x, x-2*z+rng.NormFloat64())
	})},
	{name: "effects that vary by row", header: "z,x,y", edges: "z -> y; x -> y", rows: 60, truth: 1, table: eachRow(func(rng *rand.Rand) string {
		z, x := 2*coin(rng, 0.5)-1, coin(rng, 0.5)
		return cells(z, x, x*(1+3*z)+0.3*rng.NormFloat64())
	})},
	{name: "faint bend", header: "x,y", edges: "x -> y", rows: 60, truth: math.Tanh(3), table: eachRow(func(rng *rand.Rand) string {
		x := rng.NormFloat64()
		return cells(x, math.Tanh(3*x)+0.5*rng.NormFloat64())
	})},
	{name: "few rows a label", header: "z,x,y", edges: confounded, rows: 160, truth: -1, options: table.Options{Keep: []string{"z"}}, table: eachLabel(40, labelConfounds)},
	{name: "few labels", header: "z,x,y", edges: confounded, rows: 48, truth: -1, table: eachLabel(8, labelConfounds)},
	{name: "120 batches", header: "z,x,y", edges: "x -> y", rows: 360, truth: -1, options: table.Options{Condition: "z"}, table: eachLabel(120, labelConfounds)},
	// The truth is E[σ(1 + 2L) − σ(2L)] for a standard normal L, by quadrature.
	{name: "yes or no in batches", header: "z,x,y", edges: "x -> y", rows: 480, truth: 0.14773, options: table.Options{Condition: "z"}, table: eachLabel(80, func(rng *rand.Rand, level float64) string {
		x := coin(rng, sigmoid(level))
		return cells(x, coin(rng, sigmoid(x+2*level)))
	})},
	{name: "a rare and noisy arm", header: "x,y", edges: "x -> y", rows: 200, truth: 1, table: eachRow(func(rng *rand.Rand) string {
		x := coin(rng, 0.2)
		return cells(x, x+(1+2*x)*rng.NormFloat64())
	})},
	{name: "mostly zero", header: "z,x,y", edges: "z -> y; x -> y", rows: 500, truth: 40 * 0.1, table: eachRow(func(rng *rand.Rand) string {
		z, x := 2*rng.Float64(), coin(rng, 0.5)
		return cells(z, x, coin(rng, 0.1*z*(1+x))*40*rng.ExpFloat64())
	})},
	{name: "missing outcomes", header: "x,y", edges: "x -> y", rows: 300, truth: 0.3, curve: true, table: eachRow(func(rng *rand.Rand) string {
		x := coin(rng, 0.5)
		return strings.Replace(cells(x, coin(rng, 0.2+0.1*x)+0/coin(rng, 0.7-0.3*x)), "NaN", "", 1)
	})},
	{name: "missing logarithms", header: "x,y", edges: "x -> y", rows: 200, truth: math.Exp(0.5) * (math.Exp(0.5) - 1), options: table.Options{Log: []string{"y"}}, table: eachRow(func(rng *rand.Rand) string {
		x := rng.NormFloat64()
		return strings.Replace(cells(x, math.Exp(0.5*x+rng.NormFloat64())+0/coin(rng, 0.5)), "NaN", "", 1)
	})},
}

// miss returns how far the model's estimate on one table lies from the truth, in halves of its 95% interval.
func (s scenario) miss(tb testing.TB, seed int) float64 {
	lines, row := []string{s.header}, s.table(rand.New(rand.NewPCG(uint64(seed)*0x9e3779b97f4a7c15, 7)))
	for i := range s.rows {
		lines = append(lines, row(i))
	}
	data := succeeded(table.Read(tb.Context(), strings.NewReader(strings.Join(lines, "\n")), s.options))
	m := succeeded(etio.Fit(tb.Context(), data, etio.FitOptions{Graph: dagOf(s.edges), OnDemand: true}))
	effect := succeeded(m.Effect(tb.Context(), throughModel(unitStep("x", "y"))))
	interval := effect.Contrasts[0].Interval
	if s.curve {
		interval = effect.Curve[1].Interval
	}
	return (interval.Estimate - s.truth) / ((interval.High - interval.Low) / 2)
}

func coveredShare(misses []float64) (share float64) {
	for _, miss := range misses {
		if math.Abs(miss) <= 1 {
			share += 1 / float64(len(misses))
		}
	}
	return share
}

// With 40 tables, honest intervals cover fewer than 33 once in 1,400 times, and 80% intervals more often
// than not. All scenarios together tell 95% from 90%.
func TestModelIntervalsCover(t *testing.T) {
	const tables = 40
	var all []float64
	for _, s := range scenarios {
		misses := make([]float64, tables)
		for seed := range misses {
			misses[seed] = s.miss(t, seed)
		}
		bias, spread := stat.MeanStdDev(misses, nil)
		if coveredShare(misses) < 0.82 || math.Abs(bias) > 0.35 || spread < 0.28 {
			t.Errorf("%s: %.2f covered; the misses are %.2f ± %.2f, and should be 0 ± 0.51", s.name, coveredShare(misses), bias, spread)
		}
		all = append(all, misses...)
	}
	if coveredShare(all) < 0.92 {
		t.Errorf("%.3f of all intervals cover", coveredShare(all))
	}
}

// BenchmarkModelCoverage takes a table for each iteration, as in -benchtime 300x.
func BenchmarkModelCoverage(b *testing.B) {
	for _, s := range scenarios {
		b.Run(s.name, func(b *testing.B) {
			var misses []float64
			for b.Loop() {
				misses = append(misses, s.miss(b, 1000+len(misses)))
			}
			bias, spread := stat.MeanStdDev(misses, nil)
			b.ReportMetric(coveredShare(misses), "covered")
			b.ReportMetric(bias, "bias")
			b.ReportMetric(spread, "spread")
		})
	}
}
