package estimate_test

import (
	"math"
	"testing"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/num/seeds"
)

func TestOverlapVerdict(t *testing.T) {
	rng := seeds.Stream(20)
	z := normals(rng, 1, 1000)[0]
	lowest := make([]bool, len(z))
	for row, value := range z {
		lowest[row] = value < -1.6
	}
	sparesLowest := func(z float64) float64 { return oneIf(z > -1.6) * flip(rng, 0) }
	for _, c := range []struct {
		name  string
		cause func(z float64) float64
		on    estimate.Population
		where []bool
		poor  bool
	}{
		{"confounded", func(z float64) float64 { return flip(rng, z) }, estimate.All, nil, false},
		{"rare but random", func(float64) float64 { return flip(rng, -3) }, estimate.All, nil, false},
		{"separated", func(z float64) float64 { return oneIf(z > 0) }, estimate.All, nil, true},
		{"half never treated", func(z float64) float64 { return oneIf(z > 0) * flip(rng, 0) }, estimate.All, nil, true},
		{"the same, on the treated", func(z float64) float64 { return oneIf(z > 0) * flip(rng, 0) }, estimate.Treated, nil, false},
		{"few never treated", sparesLowest, estimate.All, nil, false},
		{"the same, among those", sparesLowest, estimate.All, lowest, true},
		{"a confounded dose", func(z float64) float64 { return z + rng.NormFloat64() }, estimate.All, nil, false},
		{"a dose all but determined", func(z float64) float64 { return z*z - 1 + 0.05*rng.NormFloat64() }, estimate.All, nil, true},
		{"a dose that a subgroup lacks", func(z float64) float64 { return z + 0.5*rng.NormFloat64() }, estimate.All, lowest, true},
	} {
		x := each(len(z), func(row int) float64 { return c.cause(z[row]) })
		q := ask(x, each(len(z), func(row int) float64 { return x[row] + z[row] + rng.NormFloat64() }), z)
		q.On, q.Where = c.on, c.where
		support := answer(t, q).Support
		if (support.Poor != "") != c.poor {
			t.Errorf("%s: %+v", c.name, support)
		}
	}
}

func TestCauseThatACovariateCopiesGetsAWideInterval(t *testing.T) {
	rng := seeds.Stream(21)
	x := each(300, func(int) float64 { return flip(rng, 0) })
	q := ask(x, each(300, func(row int) float64 { return 5*x[row] + rng.NormFloat64() }), x)
	for _, q.Linear = range []bool{false, true} {
		a := answer(t, q)
		if !covers(a.Contrasts[0].Interval, 0) || !covers(a.Contrasts[0].Interval, 5) || a.Support.Poor == "" {
			t.Errorf("linear %v: %+v, overlap %q", q.Linear, a.Contrasts[0], a.Support.Poor)
		}
	}
}

func TestBalanceAndEffectiveRows(t *testing.T) {
	rng := seeds.Stream(22)
	x := each(2000, func(row int) float64 { return float64(row % 2) })
	z := each(2000, func(row int) float64 { return 0.8*x[row] + rng.NormFloat64() })
	a := answer(t, ask(x, each(2000, func(row int) float64 { return z[row] + rng.NormFloat64() }), z))
	wantClose(t, "the difference before", a.Balance[0].Before, 0.8/math.Sqrt(1+0.4*0.4), 0.1)
	wantClose(t, "the difference after", a.Balance[0].After, 0, 0.05)
	for _, arm := range a.Support.Arms {
		counted := 0
		for _, count := range arm.Histogram {
			counted += count
		}
		// Undamped, the weights 1 + exp(0.8·z − 0.32) leave 82% of the rows.
		if arm.Rows != 1000 || counted != 1000 || arm.EffectiveRows < 780 || arm.EffectiveRows > 900 {
			t.Errorf("%+v", arm)
		}
	}
}
