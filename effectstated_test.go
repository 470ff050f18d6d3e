package etio_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

// In this cohort the old are treated more often, and gain 1 + age from it: 1 on average, and more among the treated.
func cohort(t *testing.T) *table.Table {
	return tableOfCSV(t, simulatedCSV("age,site,treated,gain,cured", 2000, func(rng *rand.Rand) string {
		age := rng.NormFloat64()
		treated := math.Floor(rng.Float64() + 1/(1+math.Exp(-age)))
		cured := math.Floor(rng.Float64() + 0.2 + 0.2*treated)
		return fmt.Sprintf("%g,%s,%s", age, []string{"north", "south"}[rng.IntN(2)], cells(treated, 2*age+treated*(1+age)+rng.NormFloat64(), cured))
	}), table.Options{})
}

func TestAnEffectNeedsNoGraph(t *testing.T) {
	data := cohort(t)
	ask := func(outcome string, change func(*etio.EffectOptions)) *etio.Effect {
		options := unitStep("treated", outcome)
		options.Adjust = []string{"age"}
		change(&options)
		return succeeded(etio.EstimateEffect(t.Context(), data, options))
	}
	const meanAgeOfTreated = 0.4132 // E[age·σ(age)] / E[σ(age)], by quadrature
	everyone := ask("gain", func(*etio.EffectOptions) {})
	expectStrategy(t, everyone, "adjustment", "age")
	expectCovers(t, "everyone", everyone.Contrasts[0].Interval, 1, 0.3)
	if len(everyone.Overlap.Arms) != 2 || math.Abs(everyone.Balance[0].Before) < 0.7 || math.Abs(everyone.Balance[0].After) > 0.1 {
		t.Errorf("overlap %+v, balance %+v", everyone.Overlap, everyone.Balance)
	}
	treated := ask("gain", func(o *etio.EffectOptions) { o.On = "treated" })
	expectCovers(t, "the treated", treated.Contrasts[0].Interval, 1+meanAgeOfTreated, 0.35)
	expectCovers(t, "the untreated", ask("gain", func(o *etio.EffectOptions) { o.On = "untreated" }).Contrasts[0].Interval, 1-meanAgeOfTreated, 0.35)
	filtered := ask("gain", func(o *etio.EffectOptions) { o.Where = []etio.Filter{succeeded(etio.ParseFilter(data, "treated=1"))} })
	if filtered.On != "treated" || filtered.Contrasts[0].Interval != treated.Contrasts[0].Interval {
		t.Errorf("filtering on the cause gives %+v", filtered.Contrasts[0])
	}

	trial := ask("cured", func(o *etio.EffectOptions) { o.Adjust, o.Randomized = nil, true })
	expectStrategy(t, trial, "randomized")
	expectCovers(t, "risk ratio", *trial.Contrasts[0].Ratio, 2, 0.8)
	expectNear(t, "a trial's estimate", trial.Contrasts[0].Estimate, *trial.Contrasts[0].Unadjusted, 0.005)
}

func TestPoorOverlapIsToldWithinASubgroup(t *testing.T) {
	data := tableOfCSV(t, simulatedCSV("age,treated,gain", 2000, func(rng *rand.Rand) string {
		age, treated := 20+60*rng.Float64(), float64(rng.IntN(2))
		if age > 70 {
			treated = 1
		}
		return cells(age, treated, treated+rng.NormFloat64())
	}), table.Options{})
	for filter, poor := range map[string]bool{"age<60": false, "age>68": true} {
		options := unitStep("treated", "gain")
		options.AdjustAll, options.Where = true, []etio.Filter{succeeded(etio.ParseFilter(data, filter))}
		warnings := succeeded(etio.EstimateEffect(t.Context(), data, options)).Warnings
		if (warningText(warnings, "poor-overlap") != "") != poor {
			t.Errorf("%s: %+v", filter, warnings)
		}
	}
}

func TestAStatedQuestionNamesItsFault(t *testing.T) {
	data := cohort(t)
	for want, change := range map[string]func(*etio.EffectOptions){
		`did you mean "age"`: func(o *etio.EffectOptions) { o.Adjust = []string{"aeg"} },
		"is the cause":       func(o *etio.EffectOptions) { o.Adjust = []string{"treated"} },
		"is the outcome":     func(o *etio.EffectOptions) { o.Adjust = []string{"gain"} },
		"not both":           func(o *etio.EffectOptions) { o.Adjust, o.AdjustAll = []string{"age"}, true },
		"unknown population": func(o *etio.EffectOptions) { o.On = "everyone" },
		"unknown estimator":  func(o *etio.EffectOptions) { o.Estimator = "forest" },
		"from a graph":       func(o *etio.EffectOptions) { o.Estimator = "model" },
		"may only name":      func(o *etio.EffectOptions) { o.Where = []etio.Filter{{Column: "gain", Comparison: ">"}} },
	} {
		options := unitStep("treated", "gain")
		options.Randomized = true
		change(&options)
		_, err := etio.EstimateEffect(t.Context(), data, options)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
