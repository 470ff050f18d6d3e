package sim

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// extremeFields sets some of the parameters to an end of their allowed range.
func extremeFields(rng *rand.Rand, parameters []parameter) string {
	var text strings.Builder
	for _, p := range parameters {
		if rng.IntN(2) == 0 {
			high := p.high
			if p.whole {
				high = min(high, 100)
			}
			fmt.Fprintf(&text, "%s: %g, ", p.name, []float64{p.low, high}[rng.IntN(2)])
		}
	}
	return text.String()
}

func extremeMenu[Maker any](rng *rand.Rand, key string, families map[string]family[Maker], common ...parameter) string {
	kind := slices.Sorted(maps.Keys(families))[rng.IntN(len(families))]
	return fmt.Sprintf("%s: {%skind: %s}, ", key, extremeFields(rng, slices.Concat(families[kind].parameters, common)), kind)
}

func extremeKnobs(rng *rand.Rand, knobs []knob) string {
	var text strings.Builder
	for _, k := range knobs {
		if rng.IntN(4) == 0 {
			fmt.Fprintf(&text, "%s: {%s}, ", k.name, extremeFields(rng, k.parameters))
		}
	}
	return text.String()
}

func extremeRows(rng *rand.Rand) string {
	text := "{format: 1, " + extremeFields(rng, recipeParameters) +
		extremeMenu(rng, "graphs", graphFamilies) + extremeMenu(rng, "mechanisms", mechanismFamilies) +
		extremeMenu(rng, "curves", curveFamilies) + extremeMenu(rng, "noises", noiseFamilies, noiseParameters...) +
		extremeMenu(rng, "spreads", spreadFamilies) + extremeMenu(rng, "outers", outerFamilies)
	if rng.IntN(2) == 0 {
		text += extremeMenu(rng, "types", typeFamilies)
	}
	ofSeries := func(k knob) bool {
		return slices.ContainsFunc(seriesKnobs, func(s knob) bool { return s.name == k.name })
	}
	text += extremeKnobs(rng, slices.DeleteFunc(allKnobs(), ofSeries))
	return text + "standardise: " + []string{"as-generated", "afterwards", "never"}[rng.IntN(3)] + "}"
}

func extremeSeries(rng *rand.Rand) string {
	knobs := slices.DeleteFunc(allKnobs(), func(k knob) bool { return k.name == "time" || slices.Contains(rowKeys, k.name) })
	return "{format: 1, " + extremeMenu(rng, "graphs", graphFamilies) + extremeMenu(rng, "curves", curveFamilies) +
		extremeMenu(rng, "noises", noiseFamilies, noiseParameters...) + extremeKnobs(rng, knobs) +
		"time: {" + extremeFields(rng, seriesKnobs[0].parameters) + "}}"
}

func TestExtremeParametersGiveASoundCaseOrAnError(t *testing.T) {
	for seed := range uint64(1800) {
		rng, extreme := stream(seed, 1), extremeRows
		if seed >= 1500 {
			extreme = extremeSeries
		}
		text := extreme(rng)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			defer func() {
				if failure := recover(); failure != nil || t.Failed() {
					t.Errorf("%v in %s", failure, text)
				}
			}()
			prior, err := Parse([]byte(text))
			if err != nil {
				t.Fatal(err)
			}
			size := Size{1 + rng.IntN(5), 2 + rng.IntN(20)}
			c, err := prior.Draw(seed, size)
			if err != nil {
				return
			}
			checkSound(t, c, size)
			for _, column := range c.Table.Columns {
				if !strings.Contains(text, "missing") && slices.ContainsFunc(column.Values, isNotFinite) {
					t.Errorf("%s is not finite", column.Name)
				}
			}
		})
	}
}
