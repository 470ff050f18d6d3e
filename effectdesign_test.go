package etio_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

// encouragedCSV has an effect of 1, a hidden confounder, and an instrument z that is valid given w.
func encouragedCSV(strength, direct float64) string {
	return simulatedCSV("w,z,x,y", 600, func(rng *rand.Rand) string {
		w, hidden := rng.NormFloat64(), rng.NormFloat64()
		z := w + rng.NormFloat64()
		x := strength*z + hidden + rng.NormFloat64()
		return cells(w, z, x, x+w+direct*z+2*hidden)
	})
}

const encouragedEdges = "w -> z; w -> y; z -> x; x -> y; x <-> y"

func TestInstrumentNamedOrFoundInTheGraph(t *testing.T) {
	m := modelOf(t, encouragedCSV(1, 0), encouragedEdges)
	named := unitStep("x", "y")
	named.Instrument, named.AdjustAll = []string{"z"}, true
	for _, options := range []etio.EffectOptions{unitStep("x", "y"), named} {
		found := succeeded(m.Effect(t.Context(), options))
		expectCovers(t, "effect", found.Contrasts[0].Interval, 1, 0.4)
		if id := found.Identification; id.Strategy != "instrument" || fmt.Sprint(id.Adjusted) != "[w]" || found.Instrument.FirstStageF < 100 {
			t.Errorf("got %+v and %+v", id, found.Instrument)
		}
	}
	named.AdjustAll = false
	if found := succeeded(m.Effect(t.Context(), named)); warningText(found.Warnings, "not-identified") == "" {
		t.Errorf("without w the graph does not allow the instrument, and got %+v", found.Identification)
	}
}

func TestOnlyANamedInstrumentGivesInfiniteBounds(t *testing.T) {
	m := modelOf(t, encouragedCSV(0, 2), encouragedEdges)
	found := succeeded(m.Effect(t.Context(), unitStep("x", "y")))
	if c := found.Contrasts[0]; math.IsInf(c.High-c.Low, 0) || warningText(found.Warnings, "not-identified") == "" {
		t.Errorf("found in the graph: %+v, %v", c, found.Warnings)
	}
	options := unitStep("x", "y")
	options.Instrument, options.Adjust = []string{"z"}, []string{"w"}
	found = succeeded(etio.EstimateEffect(t.Context(), m.Table(), options))
	text := string(succeeded(json.Marshal(found)))
	if !math.IsInf(found.Contrasts[0].Low, -1) || !strings.Contains(text, `"low":null,"high":null`) || warningText(found.Warnings, "weak-instrument") == "" {
		t.Errorf("named: %s, %v", text, found.Warnings)
	}
	if gap := found.Instrument.Excluded; gap == nil || gap[0] > 0 || gap[1] < 0 {
		t.Errorf("an instrument that moves the outcome alone should rule out the small effects, and got %v", gap)
	}
}

func TestGraphsInstrumentThatCannotAnswerIsNoError(t *testing.T) {
	m := modelOf(t, simulatedCSV("z,x,y", 200, func(rng *rand.Rand) string {
		return fmt.Sprintf("%d,%c,%.3f", rng.IntN(2), 'a'+rng.IntN(3), rng.NormFloat64())
	}), "z -> x; x -> y; x <-> y")
	found := succeeded(m.Effect(t.Context(), etio.EffectOptions{Cause: "x", Outcome: etio.Outcome{Column: "y"}}))
	if len(found.Contrasts) != 2 || !strings.Contains(warningText(found.Warnings, "not-identified"), "3 labels") {
		t.Errorf("got %+v, %v", found.Contrasts, found.Warnings)
	}
}

// In 60 shops and 6 months, two thirds go from "closed" to "open" on Sundays, most of them early.
func sundayCSV() string {
	row := -1
	return simulatedCSV("shop,month,sundays,sales", 360, func(rng *rand.Rand) string {
		row++
		shop, month := row%60, 5-row/60
		state, effect := "closed", 0.0
		if start := []int{1, 1, 1, 1, 3, 9}[shop%6]; month >= start {
			state, effect = "open", float64(1+month-start)
		}
		return fmt.Sprintf("s%d,%s 2024,%s,%.3f", shop, strings.Fields("Jan Feb Mar Apr May Jun")[month], state, float64(shop+month)+effect+0.01*rng.NormFloat64())
	})
}

func TestPanelOfAnAdoptedPolicy(t *testing.T) {
	data := tableOfCSV(t, sundayCSV(), table.Options{Unit: "shop", Time: "month"})
	options := etio.EffectOptions{Cause: "sundays", Outcome: etio.Outcome{Column: "sales"}}
	found := succeeded(etio.EstimateEffect(t.Context(), data, options))
	expectNear(t, "the mean over treated rows", found.Contrasts[0].Estimate, (4*15.0+6)/23, 0.02)
	if found.Identification.Strategy != "difference-in-differences" || found.On != "treated" || found.Contrasts[0].To.Label != "open" || found.Rows != 230 {
		t.Errorf("got %+v", found)
	}
	if len(found.EventStudy) != 7 {
		t.Fatalf("got the event study %+v", found.EventStudy)
	}
	for _, point := range found.EventStudy {
		expectNear(t, fmt.Sprint("period ", point.Period), point.Estimate, float64(max(point.Period+1, 0)), 0.02)
	}
	options.On = "all"
	if _, err := etio.EstimateEffect(t.Context(), data, options); err == nil || !strings.Contains(err.Error(), "`on`") {
		t.Errorf("the effect on all: %v", err)
	}
}

func TestEffectWarnsOfDependentRowsUntilTheyAreNamed(t *testing.T) {
	options := etio.EffectOptions{Cause: "sundays", Outcome: etio.Outcome{Column: "sales"}, Randomized: true, Estimator: "linear"}
	for cluster, want := range map[string]bool{"": true, "shop": false} {
		found := succeeded(etio.EstimateEffect(t.Context(), tableOfCSV(t, sundayCSV(), table.Options{Cluster: cluster}), options))
		if message := warningText(found.Warnings, "dependent-rows"); strings.Contains(message, "`cluster=shop`") != want {
			t.Errorf("with the cluster %q, got %q", cluster, message)
		}
	}
}

func TestEffectFromAllRowsDoesNotWarnOfTheMechanisms(t *testing.T) {
	data := tableOfCSV(t, sundayCSV(), table.Options{Cluster: "shop", Exclude: []string{"month"}})
	m := succeeded(etio.Fit(t.Context(), data, etio.FitOptions{Graph: dagOf("sundays -> sales"), OnDemand: true}))
	found := succeeded(m.Effect(t.Context(), etio.EffectOptions{Cause: "sundays", Outcome: etio.Outcome{Column: "sales"}}))
	if warningText(m.Warnings(), "clusters-pooled") == "" || warningText(found.Warnings, "clusters-pooled") != "" {
		t.Errorf("the model warns %v, and the effect %v", m.Warnings(), found.Warnings)
	}
}
