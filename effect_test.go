package etio_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

func unitStep(cause, outcome string) etio.EffectOptions {
	return etio.EffectOptions{Cause: cause, Outcome: etio.Outcome{Column: outcome}, From: &etio.Value{}, To: &etio.Value{Number: 1}}
}

func throughModel(options etio.EffectOptions) etio.EffectOptions {
	options.Estimator = "model"
	return options
}

func expectCovers(t *testing.T, what string, got etio.Interval, truth, widest float64) {
	t.Helper()
	if !(got.Low <= truth && truth <= got.High && got.High-got.Low <= widest) {
		t.Errorf("%s: %+v should hold %g and be at most %g wide", what, got, truth, widest)
	}
}

func TestEffectAdjustsForConfoundingAndSplitsIntoPaths(t *testing.T) {
	m := modelOf(t, mediatedCSV(600), mediatedEdges)
	effect := succeeded(m.Effect(t.Context(), unitStep("x", "y")))
	expectCovers(t, "effect", effect.Contrasts[0].Interval, 3, 0.35)
	if len(effect.Paths) != 2 || !slices.Equal(effect.Paths[0].Variables, []string{"x", "m", "y"}) || effect.PathProbability != 1 {
		t.Fatalf("paths %+v with probability %g", effect.Paths, effect.PathProbability)
	}
	expectNear(t, "effect through m", effect.Paths[0].Effect, 2, 0.2)
	simulated := succeeded(m.Effect(t.Context(), throughModel(unitStep("x", "y"))))
	expectCovers(t, "the model's effect", simulated.Contrasts[0].Interval, 3, 0.35)
	expectNear(t, "sum of paths", simulated.Paths[0].Effect+simulated.Paths[1].Effect, simulated.Contrasts[0].Estimate, 0.02)
	curves := succeeded(m.Curves(t.Context(), "x"))
	for _, point := range slices.Concat(effect.Curve, curves[1].Points) {
		expectNear(t, "curve", point.Estimate, 3*point.Value.Number, 0.4)
	}
	edge := succeeded(m.EdgeCurve(t.Context(), "x", "y")).Points
	expectNear(t, "slope of the edge", (edge[20].Estimate-edge[0].Estimate)/(edge[20].Value.Number-edge[0].Value.Number), 1, 0.2)

	none := succeeded(m.Effect(t.Context(), unitStep("y", "x")))
	if none.PathProbability != 0 || none.Contrasts[0].Interval != (etio.Interval{}) || none.Contrasts[0].IfCauseFirst != nil {
		t.Errorf("without a path: %+v", none)
	}
}

func TestEffectAveragesOverAnUndecidedEdge(t *testing.T) {
	m := modelOf(t, mediatedCSV(300), "x -- m; z <-> y; z -> y")
	effect := succeeded(m.Effect(t.Context(), unitStep("x", "m")))
	contrast := effect.Contrasts[0]
	expectNear(t, "path probability", effect.PathProbability, 0.5, 0.1)
	expectCovers(t, "given the path", *contrast.IfPath, 2, 0.25)
	if contrast.Low != 0 || contrast.High < 1.9 || len(effect.PivotalEdges) != 1 || effect.PivotalEdges[0].From != "x" {
		t.Errorf("%+v turns on %+v", contrast, effect.PivotalEdges)
	}
	last := unitStep("x", "m")
	last.OutcomeLast = true
	expectCovers(t, "with the outcome last", succeeded(m.Effect(t.Context(), last)).Contrasts[0].Interval, 2, 0.25)
	if warningText(succeeded(m.Effect(t.Context(), unitStep("z", "y"))).Warnings, "hidden-common-cause") == "" {
		t.Error("no warning of the hidden cause")
	}
}

func TestEffectAgainstADiscoveredDirection(t *testing.T) {
	data := tableOfCSV(t, simulatedCSV("a,b", 500, func(rng *rand.Rand) string {
		a := rng.ExpFloat64()
		return cells(a, a+rng.Float64())
	}), table.Options{})
	m := succeeded(etio.Fit(t.Context(), data, etio.FitOptions{OnDemand: true}))
	options := etio.EffectOptions{Cause: "b", Outcome: etio.Outcome{Column: "a"}}
	effect := succeeded(m.Effect(t.Context(), options))
	contrast := effect.Contrasts[0]
	if effect.PathProbability > 0.5 || contrast.IfCauseFirst.Low < 0.5*(contrast.To.Number-contrast.From.Number) {
		t.Errorf("path probability %g, if b came first %+v", effect.PathProbability, contrast.IfCauseFirst)
	}
	options.OutcomeLast = true
	if last := succeeded(m.Effect(t.Context(), options)); last.PathProbability < 0.95 {
		t.Errorf("with the outcome last, path probability %g", last.PathProbability)
	}
}

func TestEffectIsNotSureOfZeroWhereDiscoveryFoundNothing(t *testing.T) {
	data := tableOfCSV(t, simulatedCSV("a,b", 400, func(rng *rand.Rand) string {
		a := rng.NormFloat64()
		return cells(a, 0.02*a+rng.NormFloat64())
	}), table.Options{})
	effect := succeeded(succeeded(etio.Fit(t.Context(), data, etio.FitOptions{OnDemand: true})).Effect(t.Context(), unitStep("a", "b")))
	expectCovers(t, "a faint effect", effect.Contrasts[0].Interval, 0.02, 0.5)
}

func TestEffectInSubgroupsAndOnLevels(t *testing.T) {
	m := modelOf(t, simulatedCSV("arm,age,gain,result", 900, func(rng *rand.Rand) string {
		arm, age := rng.IntN(4)%3, rng.NormFloat64()
		gain := float64(arm)*(1+age) + 0.5*rng.NormFloat64()
		result := []string{"same", "worse"}[rng.IntN(2)]
		if rng.Float64() < 0.2+0.2*float64(arm) {
			result = "cured"
		}
		return fmt.Sprintf("%s,%s,%s", []string{"placebo", "low", "high"}[arm], cells(age, gain), result)
	}), "arm -> gain; age -> gain; arm -> result")
	highDose := func(outcome string, where ...string) etio.Interval {
		options := etio.EffectOptions{Cause: "arm", Outcome: succeeded(m.ParseOutcome(outcome))}
		for _, text := range where {
			options.Where = append(options.Where, succeeded(m.ParseFilter(text)))
		}
		contrasts := succeeded(m.Effect(t.Context(), options)).Contrasts
		return contrasts[slices.IndexFunc(contrasts, func(c etio.Contrast) bool { return c.From.Label == "placebo" && c.To.Label == "high" })].Interval
	}
	expectCovers(t, "everyone", highDose("gain"), 2, 0.45)
	expectCovers(t, "at one age", highDose("gain", "age=1"), 4, 0.5)
	expectCovers(t, "the older half", highDose("gain", "age>0"), 2+2*math.Sqrt(2/math.Pi), 0.5)
	expectCovers(t, "probability of a level", highDose("result=cured"), 0.4, 0.2)
	if _, err := m.Effect(t.Context(), etio.EffectOptions{Cause: "arm", Outcome: etio.Outcome{Column: "result"}}); err == nil || !strings.Contains(err.Error(), "result=") {
		t.Errorf("a categorical outcome without a level: %v", err)
	}
}

func TestEffectThroughABinaryMediator(t *testing.T) {
	m := modelOf(t, simulatedCSV("x,m,y", 1000, func(rng *rand.Rand) string {
		x := rng.NormFloat64()
		mediator := math.Floor(rng.Float64() + 1/(1+math.Exp(-2*x)))
		return cells(x, mediator, 5*mediator+rng.NormFloat64())
	}), "x -> m; m -> y")
	truth := 5 * (1/(1+math.Exp(-2)) - 0.5)
	expectCovers(t, "the model's effect", succeeded(m.Effect(t.Context(), throughModel(unitStep("x", "y")))).Contrasts[0].Interval, truth, 0.6)
	// The estimator does not know that the effect passes through m alone, and so is less precise.
	expectCovers(t, "the robust effect", succeeded(m.Effect(t.Context(), unitStep("x", "y"))).Contrasts[0].Interval, truth, 1)
}

func TestExplainFindsTheShockedNoise(t *testing.T) {
	m := modelOf(t, mediatedCSV(600), mediatedEdges)
	// Row 1 has noise 6 in x and 50 in a column after y; row 2 has noise 6 in both m and y.
	rows := tableOfCSV(t, "z,x,m,y,after\n0,6,12,18,68\n0,0,6,12,12\n", table.Options{Like: m.Table().Columns})
	answer := succeeded(m.Explain(t.Context(), etio.ExplainOptions{Outcome: etio.Outcome{Column: "y"}, Rows: rows}))
	first, second := answer.Rows[0].Causes, answer.Rows[1].Causes
	if len(first) != 4 || first[0].Variable != "x" || first[0].Tied {
		t.Errorf("one shock: %+v", first)
	}
	expectNear(t, "share of x", first[0].Share, 1, 0.1)
	expectNear(t, "sum of shares", first[0].Share+first[1].Share+first[2].Share+first[3].Share, 1, 1e-9)
	if !second[0].Tied || second[1].Rank != 1 || second[2].Rank != 3 {
		t.Errorf("two equal shocks: %+v", second)
	}

	oddest := succeeded(m.Explain(t.Context(), etio.ExplainOptions{Outcome: etio.Outcome{Column: "y"}})).Rows
	if y := valuesIn(m.Table(), "y"); len(oddest) != 5 || oddest[0].Observed != slices.Max(y) && oddest[0].Observed != slices.Min(y) {
		t.Errorf("the oddest rows: %+v", oddest)
	}
}

func TestExplainLooksPastACurveThatTheShockOvershoots(t *testing.T) {
	m := modelOf(t, simulatedCSV("x,y", 400, func(rng *rand.Rand) string {
		x := rng.NormFloat64()
		return cells(x, x*x*x+rng.NormFloat64())
	}), "x -> y")
	rows := tableOfCSV(t, "x,y\n9,729\n0,729\n", table.Options{Like: m.Table().Columns})
	answer := succeeded(m.Explain(t.Context(), etio.ExplainOptions{Outcome: etio.Outcome{Column: "y"}, Rows: rows}))
	if answer.Rows[0].Causes[0].Variable != "x" || answer.Rows[1].Causes[0].Variable != "y" {
		t.Errorf("%+v", answer.Rows)
	}
}

// BenchmarkEffect leaves out discovery, and takes a root and the last of its descendants.
func BenchmarkEffect(b *testing.B) {
	for _, prior := range []string{"linear-gauss", "gp-gauss"} {
		c := drawnCase(b, builtinPrior(b, prior), 1, sim.Size{Variables: 20, Rows: 1000})
		names, order := c.Table.Names(), succeeded(c.Truth.Order())
		reached := c.Truth.Descendants(order[0])
		order = append(order[:1], slices.DeleteFunc(order[1:], func(v int) bool { return !reached[v] })...)
		b.Run(prior, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				m := succeeded(etio.Fit(b.Context(), c.Table, etio.FitOptions{OnDemand: true}))
				b.StartTimer()
				succeeded(m.Effect(b.Context(), etio.EffectOptions{Cause: names[order[0]], Outcome: etio.Outcome{Column: names[order[len(order)-1]]}}))
			}
		})
	}
}
