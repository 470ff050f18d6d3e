package study

import (
	"bytes"
	"encoding/csv"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/etio/etio/sim"
)

// barsOf returns the bars' heights by "first word of the panel/test/series".
func barsOf(t *testing.T, results string) map[string]float64 {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(readFile(t, results))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	bars, mean := map[string]float64{}, slices.Index(rows[0], "mean")
	for _, row := range rows[1:] {
		task, _, _ := strings.Cut(row[1], ",")
		if bars[task+"/"+row[2]+"/"+row[3]], err = strconv.ParseFloat(row[mean], 64); err != nil {
			t.Fatal(err)
		}
	}
	return bars
}

func TestMechanismsAreScoredBesideThePublishedFigures(t *testing.T) {
	file := writeFile(t, "mine.yaml", "{format: 1, kind: mechanisms, priors: [lin-in, rff-in], variables: [10], settings: [{rows: 400}]}")
	bars := barsOf(t, mustRun(t, Options{Experiments: []string{file}, Scale: "quick", Output: t.TempDir()}).Results)
	if want := 2 * (4*5 + 2); len(bars) != want {
		t.Errorf("%d bars, want %d", len(bars), want)
	}
	for bar, want := range map[string]float64{"noise/lin-in/published": 0.06, "counterfactual/rff-in/published": 0.21} {
		if bars[bar] != want {
			t.Errorf("%s is %v, want %v", bar, bars[bar], want)
		}
	}
	// A linear model's weights are known to about 1/√400, and a model that ignored the parents would score near 1.
	for bar, value := range bars {
		if limit := 0.15; strings.Contains(bar, "lin-in") && !strings.HasSuffix(bar, unchangedSeries) && !strings.HasPrefix(bar, networkWeight) && !(value > 0 && value < limit) {
			t.Errorf("%s is %v, want above 0 and below %v", bar, value, limit)
		}
	}
	if unchanged := bars["counterfactual/lin-in/"+unchangedSeries]; !(unchanged > 3*bars["counterfactual/lin-in/auto"]) {
		t.Errorf("changing nothing has the error %v", unchanged)
	}
	if weight := bars["network weight/rff-in/auto"]; !(weight > 0 && weight <= 1) {
		t.Errorf("the network's weight is %v", weight)
	}
}

func TestADiscoveredGraphIsUsed(t *testing.T) {
	// Nothing tells the direction of a linear Gaussian pair once it is standardised, and a wrong one spoils the noise.
	noiseError := func(discover string) float64 {
		file := writeFile(t, "mine.yaml", `{format: 1, kind: mechanisms, mechanisms: [kernel], variables: [6],
  priors: [{base: linear-gauss, graphs: [{kind: erdos-renyi, edges: 3}]}], settings: [{rows: 100, discover: `+discover+`}]}`)
		return barsOf(t, mustRun(t, Options{Experiments: []string{file}, Scale: "quick", Output: t.TempDir()}).Results)["noise/prior at line 2/kernel"]
	}
	if given, found := noiseError("false"), noiseError("true"); !(given > 0 && found > 1.5*given) {
		t.Errorf("the noise error is %v with the true graph and %v with a discovered one", given, found)
	}
}

func TestRMSETakesARootPerRow(t *testing.T) {
	names, e := []string{"a", "b"}, exam{deviations: []float64{1, 10}}
	got := e.rmse(tableOf(names, [][]float64{{1, 0}, {70, 0}}, 0, 2), tableOf(names, [][]float64{{0, 0}, {0, 0}}, 0, 2))
	if want := (math.Sqrt((1+49)/2.0) + 0) / 2; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDiscrepancyOfTwoPoints(t *testing.T) {
	names := []string{"a"}
	pair := tableOf(names, [][]float64{{-3, 3}}, 0, 2)
	d := newDiscrepancy(pair)
	// In deviations the pair is at ±1, two apart, and 0 is one away from each.
	want := (1+math.Exp(-0.5))/2 + 1 - 2*math.Exp(-0.125)
	if got := d.to(tableOf(names, [][]float64{{0}}, 0, 1)); math.Abs(got-want) > 1e-12 || d.to(pair) != 0 {
		t.Errorf("got %v to the middle and %v to itself, want %v and 0", got, d.to(pair), want)
	}
}

func TestGeneratedRowsAreNearlyAsCloseAsRealOnes(t *testing.T) {
	prior, err := sim.Load("rff-in")
	if err != nil {
		t.Fatal(err)
	}
	c, err := prior.Draw(1, sim.Size{Variables: 5, Rows: 300})
	data := t.TempDir()
	if err != nil || c.Write(filepath.Join(data, "mine")) != nil {
		t.Fatal("cannot make a case: ", err)
	}
	file := writeFile(t, "real.yaml", "{format: 1, kind: realism, case: mine, rows: 150, mechanisms: [auto], published: {context rows: 0.5}}")
	bars := barsOf(t, mustRun(t, Options{Experiments: []string{file}, Scale: "quick", Data: data, Output: t.TempDir()}).Results)
	for _, test := range realismTests() {
		// Two samples of one law give about 2·0.4/150.
		if value := bars["mine/"+test+"/auto"]; !(value > 0 && value < 0.03) {
			t.Errorf("%s: %v", test, value)
		}
	}
	if bars["mine/context rows/published"] != 0.5 {
		t.Errorf("got %v", bars)
	}
}

func TestBadMechanismExperimentsFailBeforeAnyWork(t *testing.T) {
	const sound = "kind: mechanisms, priors: [lin-in], variables: [5], settings: [{rows: 50}]"
	for keys, want := range map[string]string{
		strings.Replace(sound, "[lin-in]", "[]", 1):             "at least one prior",
		strings.Replace(sound, "lin-in", "discrete", 1):         "additive noise",
		strings.Replace(sound, "lin-in", "lin-in, lin-in", 1):   `named "lin-in"`,
		strings.Replace(sound, "[5]", "[1]", 1):                 "variables must list",
		strings.Replace(sound, "50", "3", 1):                    "settings must list",
		sound + ", mechanisms: [kernels]":                       `"kernel"`,
		sound + ", mechanisms: [auto, auto]":                    "twice",
		sound + ", weights: absent.safetensors":                 "absent.safetensors",
		"kind: realism, case: x, rows: 50":                      "`data`",
		"kind: realism, case: x, rows: 50, published: {all: 1}": "unknown test",
	} {
		_, err := newPlan(Options{Experiments: []string{writeFile(t, "bad.yaml", "{format: 1, "+keys+"}")}, Output: t.TempDir()})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", keys, err, want)
		}
	}
}

func TestADecoderFittedFromScratchFindsTheMechanisms(t *testing.T) {
	stage := func(name string) string {
		return `{architecture: condfip, prior: lin-in, variables: 3, rows: 40, steps: 1, network: {stage: ` + name + `, context: 20, queries: 4,
  width: 16, hidden: 16, heads: 1, head_size: 16, encoder_layers: 1, noise_head: 4, embedding_layers: 0, decoder_layers: 1}}`
	}
	file := writeFile(t, "mine.yaml", `{format: 1, kind: amortization, variables: 3, rows: [200], priors: [{base: linear-gauss, graphs: chain}],
  encoder: `+stage("encoder")+`, decoder: `+stage("decoder")+`}`)
	bars := barsOf(t, mustRun(t, Options{Experiments: []string{file}, Scale: "quick", Output: t.TempDir()}).Results)
	of := func(series string) float64 { return bars["noise/prior at line 1/"+series] }
	// One step of training leaves the other network as good as blind.
	if !(of(shippedSeries) > 0 && of(scratchSeries) < of(meanSeries)/3 && of(amortizedSeries) > of(meanSeries)/2) {
		t.Errorf("the errors are %v", bars)
	}
}
