package etio_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

func effectIn(t *testing.T, m *etio.Model, options etio.EffectOptions) *etio.Effect {
	t.Helper()
	effect, err := m.Effect(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return effect
}

func expectStrategy(t *testing.T, effect *etio.Effect, strategy string, adjusted ...string) {
	t.Helper()
	id := effect.Identification
	if id.Strategy != strategy || !slices.Equal(id.Adjusted, adjusted) {
		t.Errorf("got %s with %q, want %s with %q", id.Strategy, id.Adjusted, strategy, adjusted)
	}
	if warned := warningText(effect.Warnings, "not-identified") != ""; warned != (strategy == "none") {
		t.Errorf("the strategy is %s, and the warnings are %+v", id.Strategy, effect.Warnings)
	}
}

// In this system a hidden u moves b and y, b moves x, and x raises y by 0.5.
func backDoorCSV() string {
	return simulatedCSV("b,x,y", 1000, func(rng *rand.Rand) string {
		u := rng.NormFloat64()
		b := u + 0.5*rng.NormFloat64()
		x := b + rng.NormFloat64()
		return cells(b, x, 0.5*x+2*u+rng.NormFloat64())
	})
}

func TestABackDoorThroughALatentCauseIsBlocked(t *testing.T) {
	m := modelOf(t, backDoorCSV(), "u [latent]; u -> b; u -> y; b -> x; x -> y")
	effect := effectIn(t, m, unitStep("x", "y"))
	expectStrategy(t, effect, "adjustment", "b")
	expectCovers(t, "effect", effect.Contrasts[0].Interval, 0.5, 0.25)
	expectNear(t, "plain comparison", *effect.Contrasts[0].Unadjusted, 0.5+2/2.25, 0.1)

	// The mechanism of y knows nothing of b, so whatever rests on it says so.
	expectStrategy(t, effectIn(t, m, throughModel(unitStep("x", "y"))), "none")
	sample := succeeded(m.Sample(t.Context(), etio.SampleOptions{Rows: 1, Do: doing(m, "x=1")}))
	twins := succeeded(m.Counterfactual(t.Context(), etio.CounterfactualOptions{Do: doing(m, "x+=1")}))
	if warningText(sample.Warnings, "not-identified") == "" || warningText(twins.Warnings, "not-identified") == "" {
		t.Errorf("sample warns %+v, and counterfactual %+v", sample.Warnings, twins.Warnings)
	}
	for _, do := range [][]etio.Intervention{nil, doing(m, "y=1")} {
		harmless := succeeded(m.Sample(t.Context(), etio.SampleOptions{Rows: 1, Do: do}))
		if warningText(harmless.Warnings, "not-identified") != "" {
			t.Errorf("%+v warns %+v", do, harmless.Warnings)
		}
	}
}

func TestWhatNoColumnIdentifiesSaysWhatToMeasure(t *testing.T) {
	for edges, remedy := range map[string]string{
		"u [latent]; u -> x; u -> y; x -> y; b -> y": `"u"`,
		"x <-> b; b <-> y; b -> y; x -> y":           "common cause",
	} {
		effect := effectIn(t, modelOf(t, backDoorCSV(), edges), unitStep("x", "y"))
		expectStrategy(t, effect, "none", "b")
		if !strings.Contains(effect.Identification.Remedy, remedy) {
			t.Errorf("%s: the remedy is %q", edges, effect.Identification.Remedy)
		}
	}
}

func TestACircleIsDoubt(t *testing.T) {
	pag := succeeded(graph.Read(strings.NewReader("Graph Nodes:\nb;x;y\n\nGraph Edges:\n1. x o-> y\n2. b o-> y\n"), graph.Tetrad))
	m := succeeded(etio.Fit(t.Context(), tableOfCSV(t, backDoorCSV(), table.Options{}), etio.FitOptions{Graph: pag, OnDemand: true}))
	effect := effectIn(t, m, unitStep("x", "y"))
	expectStrategy(t, effect, "none", "b")
	if effect.PathProbability > 0.7 || effect.Contrasts[0].Low > 0 {
		t.Errorf("path probability %g, and %+v", effect.PathProbability, effect.Contrasts[0].Interval)
	}
}

func TestTheFrontDoorIsTaken(t *testing.T) {
	m := modelOf(t, simulatedCSV("x,m,y", 1000, func(rng *rand.Rand) string {
		u := rng.NormFloat64()
		x := u + rng.NormFloat64()
		mediator := 0.8*x + rng.NormFloat64()
		return cells(x, mediator, 0.5*mediator+2*u+rng.NormFloat64())
	}), "x <-> y; x -> m; m -> y")
	effect := effectIn(t, m, unitStep("x", "y"))
	expectStrategy(t, effect, "front-door")
	expectCovers(t, "effect", effect.Contrasts[0].Interval, 0.4, 0.3)
}

func TestAGraphMayGainsayAStatedAdjustment(t *testing.T) {
	m, options := modelOf(t, mediatedCSV(300), mediatedEdges), unitStep("x", "y")
	options.Adjust = []string{"z"}
	expectStrategy(t, effectIn(t, m, options), "adjustment", "z")
	options.Adjust = []string{"m", "z"}
	expectStrategy(t, effectIn(t, m, options), "none", "z", "m")
}

func TestConditionsAreAdjustedFor(t *testing.T) {
	data := tableOfCSV(t, simulatedCSV("batch,x,y", 1200, func(rng *rand.Rand) string {
		batch := rng.IntN(120)
		shift := 3 * math.Sin(float64(batch))
		return fmt.Sprintf("b%d,%s", batch, cells(shift+rng.NormFloat64(), shift+rng.NormFloat64()))
	}), table.Options{Condition: "batch"})
	effect := effectIn(t, succeeded(etio.Fit(t.Context(), data, etio.FitOptions{Graph: dagOf("x -> y"), OnDemand: true})), unitStep("x", "y"))
	expectStrategy(t, effect, "adjustment", "condition")
	expectCovers(t, "effect", effect.Contrasts[0].Interval, 0, 0.2)
}

// faintTrial has a randomised x whose effect on y, 0.3, is about three standard errors.
func faintTrial(t *testing.T) *table.Table {
	return tableOfCSV(t, simulatedCSV("age,score,x,y", 400, func(rng *rand.Rand) string {
		age, score, x := rng.NormFloat64(), rng.NormFloat64(), float64(rng.IntN(2))
		return cells(age, score, x, 0.3*x+age+rng.NormFloat64())
	}), table.Options{})
}

func TestAFaintTrialIsNotTurnedIntoANull(t *testing.T) {
	data, options := faintTrial(t), unitStep("x", "y")
	options.OutcomeLast = true
	knowledge := &graph.Knowledge{Forbidden: []graph.Link{{From: "*", To: "x"}}}
	m := succeeded(etio.Fit(t.Context(), data, etio.FitOptions{Discover: etio.DiscoverOptions{Knowledge: knowledge}, OnDemand: true}))
	found := effectIn(t, m, options).Contrasts[0]

	options.AdjustAll, options.Estimator = true, "linear"
	squares := succeeded(etio.EstimateEffect(t.Context(), data, options)).Contrasts[0]
	expectCovers(t, "effect", found.Interval, 0.3, 1.4*(squares.High-squares.Low))
	expectNear(t, "estimate", found.Estimate, squares.Estimate, squares.SE/2)
}

func TestASavedDiscoveryKeepsItsDoubt(t *testing.T) {
	data := faintTrial(t)
	direct := effectIn(t, succeeded(etio.Fit(t.Context(), data, etio.FitOptions{OnDemand: true})), unitStep("score", "y"))
	var saved bytes.Buffer
	if err := succeeded(etio.Discover(t.Context(), data, etio.DiscoverOptions{})).Graph.Write(&saved, graph.JSON); err != nil {
		t.Fatal(err)
	}
	m := succeeded(etio.Fit(t.Context(), data, etio.FitOptions{Graph: succeeded(graph.Read(&saved, graph.JSON)), OnDemand: true}))
	again := effectIn(t, m, unitStep("score", "y")).Contrasts[0]
	if !m.Discovered() || again.Low == again.High {
		t.Errorf("discovered: %v, with %+v", m.Discovered(), again.Interval)
	}
	expectNear(t, "upper bound", again.High, direct.Contrasts[0].High, 0.01)
}

func TestTheSeedBarelyMovesTheIntervalOfADiscoveredGraph(t *testing.T) {
	m := succeeded(etio.Fit(t.Context(), tableOfCSV(t, mediatedCSV(300), table.Options{}), etio.FitOptions{OnDemand: true}))
	var widths []float64
	for seed := range uint64(4) {
		options := unitStep("x", "y")
		options.Seed = seed
		contrast := effectIn(t, m, options).Contrasts[0]
		widths = append(widths, contrast.High-contrast.Low)
	}
	if slices.Max(widths) > 1.2*slices.Min(widths) {
		t.Errorf("the widths are %.3f", widths)
	}
}
