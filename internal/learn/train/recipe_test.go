package train

import (
	"math"
	"strings"
	"testing"
)

func TestBrokenRecipesNameTheLine(t *testing.T) {
	const head = "format: 1\narchitecture: toy\n"
	for text, want := range map[string]string{
		"":                                     "the file is empty",
		"format: 2":                            `line 1: format "2"`,
		"steps: 3":                             "format is missing",
		toyHead:                                "steps must be at least 1",
		toyHead + "stpes: 3":                   `line 5: unknown key "stpes"; did you mean "steps"?`,
		toyHead + "steps: 2.5":                 `line 5: steps must be a whole number, not "2.5"`,
		toyHead + "steps: 3\nsteps: 4":         "line 6: the key \"steps\" is given twice",
		toyHead + "steps: 3\nbatch: 0":         "line 6: batch must be from 1",
		toyHead + "steps: 3\ntime_budget: 30":  "line 6: time_budget must be a time",
		toyHead + "steps: 3\nvariables: [5,2]": "line 6: expected a positive whole number",
		toyHead + "steps: 3\noptimizer:\n  rate: .nan":                  "line 7: rate must be a number",
		toyHead + "steps: 3\nschedule:\n  warmup: 1\n  shape: wavy":     "line 8: schedule.shape must be",
		toyHead + "steps: 3\nnetwork:\n  widht: 3":                      `line 7: unknown key "widht"`,
		toyHead + "steps: 3\nvalidation: {patience: 2}":                 "line 6: validation.examples must be given",
		toyHead + "steps: 3\nnetwork: &a {width: *a}":                   "refers to itself",
		head + "steps: 3\nprior: pair-lineer":                           "line 4:",
		head + "steps: 3\nprior:\n  base: pair-linear\n  nosies: [mlp]": "line 6",
	} {
		recipe, err := ParseRecipe([]byte(text), "toy.yaml")
		if err == nil {
			_, err = TrainerOf(newToyTask)(t.Context(), recipe, Options{Output: newOutput(t)})
		}
		if err == nil || !strings.HasPrefix(err.Error(), "toy.yaml: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestSchedules(t *testing.T) {
	for _, test := range []struct {
		schedule Schedule
		want     map[int]float64 // by step, of 110
	}{
		{Schedule{10, linearShape, 1, 0}, map[int]float64{0: 0.1, 9: 1, 10: 1, 60: 0.5, 109: 0.01}},
		{Schedule{10, cosineShape, 1, 0.2}, map[int]float64{10: 1, 35: 0.2 + 0.8*(1+math.Sqrt(0.5))/2, 60: 0.6}},
		{Schedule{10, linearShape, 0.2, 0}, map[int]float64{89: 1, 100: 0.5}},
		{Schedule{0, constantShape, 1, 0}, map[int]float64{0: 1, 109: 1}},
		{Schedule{1000, constantShape, 1, 0}, map[int]float64{10: 0.2, 55: 1}},
	} {
		for step, want := range test.want {
			if got := test.schedule.factor(step, 110); math.Abs(got-want) > 1e-12 {
				t.Errorf("%+v at step %d: %g, want %g", test.schedule, step, got, want)
			}
		}
	}
}
