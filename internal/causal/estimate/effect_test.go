package estimate_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/estimate/estimatetest"
	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/table"
)

// Of 80 intervals that hold the truth 80% of the time, 70 or more do so only one time in 18.
func TestIntervalsCover(t *testing.T) {
	const tables, least = 80, 70
	scenarios := slices.DeleteFunc(slices.Clone(estimatetest.Scenarios), func(s estimatetest.Scenario) bool {
		return s.Name == "confounders" || s.Name == "rare" // slow; they have tests of their own
	})
	for _, yesNo := range []bool{true, false} {
		covered := 0
		for i := range tables {
			c := scenarios[i%len(scenarios)].Draw(seeds.Stream(1, i), yesNo)
			covered += int(oneIf(covers(answer(t, c.Question).Contrasts[0].Interval, c.Truth)))
		}
		if covered < least {
			t.Errorf("yes/no cause %v: %d of %d intervals cover", yesNo, covered, tables)
		}
	}
}

func TestManyWeakConfoundersLeaveNoBias(t *testing.T) {
	c := estimatetest.ManyConfounders(seeds.Stream(1), false)
	wantNear(t, answer(t, c.Question).Contrasts[0].Interval, c.Truth, 0.06)
}

func TestSmallLabelsCostLittleWidthBesideLeastSquares(t *testing.T) {
	const tables = 20
	ratio := 0.0
	for i := range tables {
		q := estimatetest.SmallGroups(seeds.Stream(1, i), true).Question
		robust := answer(t, q).Contrasts[0]
		q.Linear = true
		ratio += robust.SE / answer(t, q).Contrasts[0].SE / tables
	}
	if ratio > 1.15 {
		t.Errorf("the standard error is %.2f times that of least squares", ratio)
	}
}

func TestConfounderWithManyLabels(t *testing.T) {
	for _, size := range []struct{ labels, rows int }{{100, 5}, {101, 20}, {300, 5}} {
		rng, rows := seeds.Stream(2), size.labels*size.rows
		levels := normals(rng, 1, size.labels)[0]
		x := each(rows, func(row int) float64 { return 2*levels[row/size.rows] + rng.NormFloat64() })
		q := ask(x, each(rows, func(row int) float64 { return -x[row] + 3*levels[row/size.rows] + rng.NormFloat64() }))
		q.Covariates = []*table.Column{labels("g", each(rows, func(row int) float64 { return float64(row / size.rows) }), size.labels)}
		got := answer(t, q).Contrasts[0]
		wantNear(t, got.Interval, -1, 0.07)
		if got.DF >= float64(size.labels) {
			t.Errorf("%g degrees of freedom: the variance is not summed by label", got.DF)
		}
	}
}

func TestTwoConfoundersWithManyLabels(t *testing.T) {
	rng := seeds.Stream(3)
	levels := normals(rng, 2, 60)
	first, second := each(900, func(int) float64 { return float64(rng.IntN(60)) }), each(900, func(int) float64 { return float64(rng.IntN(60)) })
	sum := each(900, func(row int) float64 { return levels[0][int(first[row])] + levels[1][int(second[row])] })
	x := each(900, func(row int) float64 { return flip(rng, sum[row]) })
	q := ask(x, each(900, func(row int) float64 { return x[row] + 3*sum[row] + rng.NormFloat64() }))
	q.Covariates = []*table.Column{labels("a", first, 60), labels("b", second, 60)}
	wantNear(t, answer(t, q).Contrasts[0].Interval, 1, 0.2)
}

func TestRiskIsAveragedOverBatches(t *testing.T) {
	const rows, batches = 6000, 30
	rng := seeds.Stream(4)
	level := func(row int) float64 { return float64(row%batches)/3 - 5 }
	x := each(rows, func(int) float64 { return flip(rng, 0) })
	q := ask(x, each(rows, func(row int) float64 { return flip(rng, level(row)+x[row]) }))
	q.Covariates = []*table.Column{labels("g", each(rows, func(row int) float64 { return float64(row % batches) }), batches)}
	var risks [2]float64
	for row := range batches {
		for arm := range risks {
			risks[arm] += 1 / (1 + math.Exp(-level(row)-float64(arm))) / batches
		}
	}
	got := answer(t, q).Contrasts[0]
	wantNear(t, got.Interval, risks[1]-risks[0], 0.012)
	if !covers(*got.Ratio, risks[1]/risks[0]) || got.Ratio.Low < 1.1 {
		t.Errorf("the ratio is %+v, want %.3f", *got.Ratio, risks[1]/risks[0])
	}
}

func TestMostlyZeroOutcomeCountsEveryRowAlike(t *testing.T) {
	rng := seeds.Stream(5)
	z := normals(rng, 1, 8000)[0]
	x := each(len(z), func(int) float64 { return flip(rng, 0) })
	// Only the upper fifth ever spend, so weighting rows by their precision would find nothing.
	y := each(len(z), func(row int) float64 {
		return oneIf(z[row] > 0.8416) * flip(rng, 0) * (10 + 20*x[row]) * rng.ExpFloat64()
	})
	wantNear(t, answer(t, ask(x, y, z)).Contrasts[0].Interval, 2, 0.3)
}

func TestMissingOutcomesAreWeightedFor(t *testing.T) {
	rng := seeds.Stream(6)
	z := normals(rng, 1, 3000)[0]
	x := each(len(z), func(int) float64 { return flip(rng, 0) })
	missing := 0
	y := each(len(z), func(row int) float64 {
		if flip(rng, 1.5*z[row]) == 1 {
			missing++
			return math.NaN()
		}
		return flip(rng, 2*z[row]*x[row])
	})
	q := ask(x, y, z)
	q.Doses = []float64{1}
	a := answer(t, q)
	wantNear(t, a.Contrasts[0].Interval, 0, 0.04)
	wantNear(t, a.Curve[0], 0.5, 0.03)
	if a.Rows != len(z) || a.MissingOutcome != missing || a.Contrasts[0].Unadjusted > -0.1 {
		t.Errorf("%d rows, %d missing, plain comparison %.3f", a.Rows, a.MissingOutcome, a.Contrasts[0].Unadjusted)
	}
}

func TestSkewedOutcomeWithGapsKeepsItsScale(t *testing.T) {
	rng := seeds.Stream(7)
	x := normals(rng, 1, 8000)[0]
	y := each(len(x), func(row int) float64 { return []float64{math.Exp(x[row]/2 + rng.NormFloat64()), math.NaN()}[row%2] })
	a := answer(t, ask(x, y))
	wantNear(t, a.Contrasts[0].Interval, math.E-math.Sqrt(math.E), 0.15)
	if !strings.HasPrefix(a.DoseModel, "spline") {
		t.Errorf("the dose model is %q", a.DoseModel)
	}
}

func TestGapsInAConfounderLeaveNoBias(t *testing.T) {
	rng := seeds.Stream(8)
	z := normals(rng, 2, 1500)
	x := each(1500, func(row int) float64 { return flip(rng, z[0][row]) })
	y := each(1500, func(row int) float64 { return x[row] + 2*z[0][row] + rng.NormFloat64() })
	for row := 0; row < 1500; row += 3 {
		z[0][row], z[1][row+1] = math.NaN(), math.NaN()
	}
	a := answer(t, ask(x, y, z...))
	wantNear(t, a.Contrasts[0].Interval, 1, 0.1)
	if a.Rows != 1500 || a.Gaps.Rows != 500 || !slices.Equal(a.Gaps.Weighted, []string{"z00"}) {
		t.Errorf("%d rows, gaps %+v", a.Rows, a.Gaps)
	}

	for row := range 1300 {
		z[0][row] = math.NaN()
	}
	gaps := answer(t, ask(x, y, z...)).Gaps
	if !slices.Equal(gaps.Confounded, []string{"z00"}) {
		t.Errorf("with nine tenths missing, gaps %+v", gaps)
	}
}

func TestWhoseEffect(t *testing.T) {
	rng := seeds.Stream(9)
	z := each(3000, func(row int) float64 { return float64(row % 2) })
	chances := []float64{0.1, 0.6}
	x := each(len(z), func(row int) float64 { return oneIf(rng.Float64() < chances[row%2]) })
	q := ask(x, each(len(z), func(row int) float64 { return 4*z[row]*x[row] + z[row] + rng.NormFloat64() }), z)
	for on, truth := range map[estimate.Population]float64{
		estimate.All: 2, estimate.Treated: 4 * 0.6 / 0.7, estimate.Untreated: 4 * 0.4 / 1.3, estimate.Overlap: 4 * 0.24 / 0.33,
	} {
		q.On, q.Doses = on, []float64{0, 1}
		a := answer(t, q)
		wantNear(t, a.Contrasts[0].Interval, truth, 0.1)
		wantClose(t, "the curve's rise", a.Curve[1].Estimate-a.Curve[0].Estimate, a.Contrasts[0].Estimate, 1e-9)
	}
}

func TestSubgroupNeedNotBeACovariate(t *testing.T) {
	for _, yesNo := range []bool{true, false} {
		rng := seeds.Stream(10)
		z := normals(rng, 1, 1200)[0]
		x := each(len(z), func(row int) float64 {
			return []float64{z[row] + rng.NormFloat64(), flip(rng, z[row])}[int(oneIf(yesNo))]
		})
		q := ask(x, each(len(z), func(row int) float64 { return (1+2*oneIf(row < 300))*x[row] + z[row] + rng.NormFloat64() }), z)
		for row := range z {
			q.Where = append(q.Where, row < 300)
		}
		a := answer(t, q)
		wantNear(t, a.Contrasts[0].Interval, 3, 0.16)
		if a.Rows != 300 || a.Support.Poor != "" {
			t.Errorf("%d rows, overlap %q", a.Rows, a.Support.Poor)
		}
	}
}

func TestCauseWithManyValues(t *testing.T) {
	for _, values := range []int{4, 20, 300} {
		const rows = 2400
		rng := seeds.Stream(11)
		x := each(rows, func(row int) float64 { return float64(row % values) })
		z := each(rows, func(row int) float64 { return math.Mod(x[row], 2) + rng.NormFloat64() })
		q := ask(x, each(rows, func(row int) float64 { return x[row] + 2*z[row] + 0.1*rng.NormFloat64() }), z)
		q.Cause, q.Steps, q.Doses = labels("x", x, values), []estimate.Step{zeroToOne, {From: 2, To: 3}}, []float64{3}
		a := answer(t, q)
		for _, contrast := range a.Contrasts {
			wantNear(t, contrast.Interval, 1, 0.08)
		}
		wantNear(t, a.Curve[0], 4, 0.08)
	}
}

func TestDoseModel(t *testing.T) {
	rng := seeds.Stream(12)
	z := normals(rng, 2, 1000)
	x := each(1000, func(row int) float64 { return z[0][row]/2 + rng.NormFloat64() })
	shifted := func(shape func(float64) float64) []float64 {
		return each(1000, func(row int) float64 { return shape(x[row]) + z[0][row] + 0.3*z[1][row] })
	}
	straight := ask(x, shifted(func(x float64) float64 { return 2 * x }), z[0])
	a := answer(t, straight)
	if a.DoseModel != "straight line" {
		t.Errorf("a line is a %s", a.DoseModel)
	}

	curved := ask(x, shifted(math.Sin), z[0])
	curved.Doses = []float64{-1.5, 0, 1.5}
	for i, point := range answer(t, curved).Curve {
		wantNear(t, point, math.Sin(curved.Doses[i]), 0.08)
	}

	straight.Cause = &table.Column{Name: "x", Log: true, Values: each(1000, func(row int) float64 { return math.Exp(x[row]) })}
	straight.Steps = []estimate.Step{{From: 1, To: 2}}
	a = answer(t, straight)
	wantNear(t, a.Contrasts[0].Interval, 2*math.Ln2, 0.01)
	if a.DoseModel != "straight line in the logarithm" {
		t.Errorf("a line in the logarithm is a %s", a.DoseModel)
	}
}

func TestArmWithoutEventsKeepsItsDoubt(t *testing.T) {
	q := ask(each(200, func(row int) float64 { return float64(row % 2) }), each(200, func(row int) float64 { return oneIf(row%50 == 0) }))
	q.Randomized, q.Doses = true, []float64{1}
	a := answer(t, q)
	// The exact interval for none of 100 reaches 0.036.
	if a.Contrasts[0].Ratio != nil || a.Curve[0].Low != 0 || a.Curve[0].High < 0.025 || a.Curve[0].High > 0.05 {
		t.Errorf("ratio %v, risk %+v", a.Contrasts[0].Ratio, a.Curve[0])
	}
}

func TestFrontDoor(t *testing.T) {
	const tables, least = 30, 26
	for _, linear := range []bool{false, true} {
		covered := 0
		for i := range tables {
			rng := seeds.Stream(13, i)
			hidden := normals(rng, 1, 400)[0]
			x := each(400, func(row int) float64 {
				return []float64{hidden[row] + rng.NormFloat64(), flip(rng, 2*hidden[row])}[i%2]
			})
			m := each(400, func(row int) float64 { return 0.8*x[row] + rng.NormFloat64() })
			q := ask(x, each(400, func(row int) float64 { return 3 + 0.5*m[row] + 2*hidden[row] + rng.NormFloat64() }))
			q.Linear, q.Doses = linear, []float64{0}
			a, err := estimate.FrontDoor(t.Context(), q, []*table.Column{number("m", m)})
			if err != nil {
				t.Fatal(err)
			}
			covered += int(oneIf(covers(a.Contrasts[0].Interval, 0.4) && a.Contrasts[0].High < a.Contrasts[0].Unadjusted))
			if i < 2 {
				wantNear(t, a.Curve[0], 3, 0.2)
			}
		}
		if covered < least {
			t.Errorf("linear %v: %d of %d intervals cover", linear, covered, tables)
		}
	}
}

func TestAdjusterTakesOutCurvesAndLabels(t *testing.T) {
	rng := seeds.Stream(14)
	z := normals(rng, 2, 1000)
	group := labels("g", each(1000, func(row int) float64 { return float64(row % 50) }), 50)
	target := each(1000, func(row int) float64 { return 2*math.Sin(2*z[0][row]) + float64(row%50%7) + z[1][row] })
	target[0] = math.NaN()
	adjuster, err := estimate.NewAdjuster(t.Context(), []*table.Column{number("z", z[0]), group}, 1000, estimate.Sampling{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	residuals, err := adjuster.Residuals(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}
	if misses := math.Pow(floats.Distance(residuals[1:], z[1][1:], 2), 2) / 999; !(misses < 0.12) || !math.IsNaN(residuals[0]) {
		t.Errorf("squared misses %v, first residual %g", misses, residuals[0])
	}
}
