package estimate_test

import (
	"math"
	"slices"
	"testing"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/estimate/estimatetest"
	"github.com/etio/etio/internal/num/seeds"
)

func TestGroupsThatDiffer(t *testing.T) {
	rng := seeds.Stream(30)
	z := normals(rng, 1, 1200)[0]
	groups := make([]int, len(z))
	for row := range groups {
		groups[row] = row%5 - 1
	}
	// The last group has no treated row.
	x := each(len(z), func(row int) float64 { return flip(rng, z[row]) * oneIf(groups[row] != 3) })
	y := each(len(z), func(row int) float64 { return float64(groups[row])*x[row] + z[row] + rng.NormFloat64() })
	q := ask(x, y, z)
	for _, q.Linear = range []bool{false, true} {
		got, err := estimate.Groups(t.Context(), q, zeroToOne, groups)
		if err != nil {
			t.Fatal(err)
		}
		for g, group := range got.Groups[:3] {
			wantNear(t, *group.Interval, float64(g), 0.2)
		}
		last := got.Groups[3]
		if got.P > 1e-6 || last.Interval != nil || last.Poor == "" || last.Rows != 240 {
			t.Errorf("p is %g, and the last group %+v", got.P, last)
		}
	}
}

// A test that rejects at 20% passes this one time in 30.
func TestGroupsWithOneEffectSeldomDiffer(t *testing.T) {
	const tables, most = 60, 6
	rejected := 0
	for i := range tables {
		c, groups := estimatetest.SameEffect(seeds.Stream(31, i), i%2 == 0)
		got, err := estimate.Groups(t.Context(), c.Question, zeroToOne, groups)
		if err != nil {
			t.Fatal(err)
		}
		rejected += int(oneIf(!(got.P >= 0.05)))
	}
	if rejected > most {
		t.Errorf("%d of %d tests reject", rejected, tables)
	}
}

func TestRowEffects(t *testing.T) {
	for _, size := range []float64{0, 1} {
		for _, yesNo := range []bool{true, false} {
			rng := seeds.Stream(32)
			z := normals(rng, 4, 1000)
			truth := each(1000, func(row int) float64 { return 1 + size*(z[1][row]+2*oneIf(z[2][row] > 0)) })
			x := each(1000, func(row int) float64 {
				return []float64{z[0][row]/2 + rng.NormFloat64(), flip(rng, z[0][row])}[int(oneIf(yesNo))]
			})
			y := each(1000, func(row int) float64 { return truth[row]*x[row] + z[0][row] + rng.NormFloat64() })
			x[0] = math.NaN()
			got, err := estimate.RowEffects(t.Context(), ask(x, y, z...), zeroToOne)
			if err != nil {
				t.Fatal(err)
			}
			var squares, covered, width float64
			for i, row := range got.Rows[1:] {
				miss := row.Estimate - truth[i+1]
				squares += miss * miss / 999
				covered += oneIf(covers(row, truth[i+1])) / 999
				width += (row.High - row.Low) / 999
			}
			differ := got.Check != nil && got.Check.P < 0.05
			if math.Sqrt(squares) > 0.15+0.25*size || covered < 0.9 || width > 1.5 || differ != (size > 0) || !math.IsNaN(got.Rows[0].Estimate) {
				t.Errorf("size %g, yes/no %v: error %.2f, covered %.2f, width %.2f, check %+v", size, yesNo, math.Sqrt(squares), covered, width, got.Check)
			}
		}
	}
}

// Of two confounders of equal strength one is hidden. A hidden cause as strong as the other must
// then explain the whole estimate, since the true effect is 0.
func TestSensitivityRecoversAHiddenTwin(t *testing.T) {
	for _, yesNo := range []bool{true, false} {
		rng := seeds.Stream(33)
		z := normals(rng, 3, 4000)
		x := each(4000, func(row int) float64 {
			sum := z[0][row] + z[2][row]
			return []float64{0.4*sum + rng.NormFloat64(), flip(rng, 0.7*sum)}[int(oneIf(yesNo))]
		})
		a := answer(t, ask(x, each(4000, func(row int) float64 { return z[0][row] + z[2][row] + rng.NormFloat64() }), z[0], z[1]))
		got, err := a.Sensitivity(t.Context(), zeroToOne)
		if err != nil {
			t.Fatal(err)
		}
		strongest, weakest := got.Benchmarks[0], got.Benchmarks[1]
		if a.Contrasts[0].Low < 0.2 || strongest.Covariate != "z00" || got.IntervalValue >= got.RobustnessValue || got.IntervalValue == 0 {
			t.Errorf("yes/no %v: %+v, %+v", yesNo, a.Contrasts[0], got)
		}
		// The bound is for the worst case, so it may overshoot.
		if strongest.Low > 0 || strongest.Estimate < -a.Contrasts[0].Estimate/2 {
			t.Errorf("yes/no %v: %.3f becomes %+v", yesNo, a.Contrasts[0].Estimate, strongest)
		}
		wantClose(t, "the estimate under an idle cause", weakest.Estimate, a.Contrasts[0].Estimate, 0.01)
		if !slices.IsSorted([]float64{strongest.OfCause, got.RobustnessValue, strongest.OfOutcome}) {
			t.Errorf("yes/no %v: %+v", yesNo, got)
		}
	}
}
