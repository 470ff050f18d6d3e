package study

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/research/shard"
)

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func mustRun(t *testing.T, options Options) Report {
	t.Helper()
	report, err := Run(t.Context(), options)
	if err != nil || len(report.Failures) > 0 {
		t.Fatal(err, report.Failures)
	}
	return report
}

// meansOf returns the bars' heights by "test/series".
func meansOf(t *testing.T, results string) map[string]float64 {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(readFile(t, results))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	means := map[string]float64{}
	for _, row := range rows[1:] {
		if means[row[2]+"/"+row[3]], err = strconv.ParseFloat(row[5], 64); err != nil {
			t.Fatal(err)
		}
	}
	return means
}

func TestQuickScaleShowsThatExampleOneCannotBeIdentified(t *testing.T) {
	report := mustRun(t, Options{Experiments: []string{"figure-02"}, Scale: "quick", Output: t.TempDir()})
	means := meansOf(t, report.Results)
	if report.Total != 5 || len(means) != 15 {
		t.Errorf("%d networks gave %d bars", report.Total, len(means))
	}
	for bar, want := range map[string]float64{"100:0/CSIvA": 0, "0:100/CSIvA": 0, "50:50/CSIvA": 0.5, "backward (nonlinear)/100:0": 1} {
		if math.Abs(means[bar]-want) > 0.2 {
			t.Errorf("%s has SHD %g, want about %g", bar, means[bar], want)
		}
	}
	var chart struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(readFile(t, report.Figures[0]), &chart); err != nil || !strings.Contains(strings.Join(chart.Texts, "|"), "forward (linear)") {
		t.Errorf("the chart has the labels %q, %v", chart.Texts, err)
	}
}

const tinyScale = `format: 1
size: quick
tables: 6
method_tables: 2
rows: 40
recipe:
  architecture: csiva
  network: {width: 8, heads: 1, encoder_layers: 1, decoder_layers: 1, inducing: 2}
  prior: pair-mixed
  rows: 20
  steps: 12
  batch: 2
  log_every: 1
`

const twoPanels = `format: 1
panels:
  - series: [{train: same}, {name: lines, train: {base: pair-linear}}, {method: pairnet}]
    tests: [{prior: pair-linear}, {prior: pair-pnl}]
  - series: [{train: pair-pnl}]
    tests: [{prior: pair-gp}]
`

func TestShardedAndInterruptedStudiesEqualTheWhole(t *testing.T) {
	options := Options{Experiments: []string{writeFile(t, "mine.yaml", twoPanels)}, Scale: writeFile(t, "tiny.yaml", tinyScale), Output: t.TempDir()}
	whole := mustRun(t, options)
	if whole.Total != 4 {
		t.Errorf("two networks and two runs of a method made %d pieces of work", whole.Total)
	}
	if again := mustRun(t, options); again.Ran != 0 {
		t.Errorf("a rerun did %d pieces of work", again.Ran)
	}

	options.Output, options.Shard = t.TempDir(), shard.Shard{Number: 1, Count: 2}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupted := options
	interrupted.Progress = func(activity string, _, _ int) {
		if strings.Contains(activity, "step 5 ") {
			cancel()
		}
	}
	if _, err := Run(ctx, interrupted); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if first := mustRun(t, options); first.Pending != 2 || len(first.Figures) > 0 {
		t.Errorf("the first shard reports %+v", first)
	}
	options.Shard.Number = 2
	merged := mustRun(t, options)
	if !bytes.Equal(readFile(t, merged.Results), readFile(t, whole.Results)) || !bytes.Equal(readFile(t, merged.Figures[0]), readFile(t, whole.Figures[0])) {
		t.Errorf("merged:\n%s\nwhole:\n%s", readFile(t, merged.Results), readFile(t, whole.Results))
	}
}

func TestFailedWorkLeavesOnlyItsOwnBarEmpty(t *testing.T) {
	const experiment = "format: 1\npanels:\n  - series: [{method: csiva}, {method: pairnet}]\n    tests: [{prior: {base: linear-gauss, variables: 12}, name: wide}]\ncolumns: 12"
	report, err := Run(t.Context(), Options{Experiments: []string{writeFile(t, "mine.yaml", experiment)}, Scale: writeFile(t, "tiny.yaml", tinyScale), Output: t.TempDir()})
	if err != nil || len(report.Failures) != 1 {
		t.Fatal(err, report.Failures)
	}
	if results := string(readFile(t, report.Results)); !strings.Contains(results, "wide,csiva,SHD,,,,,0,") || strings.Contains(results, "pairnet,SHD,,") {
		t.Errorf("the results are\n%s", results)
	}
}

func TestBrokenExperimentIsRefusedBeforeAnyTraining(t *testing.T) {
	const head, sound = "format: 1\npanels:\n  - tests: [{prior: pair-linear}]\n    series:\n", "      - {train: same}\n"
	for text, want := range map[string]string{
		"format: 1\nkind: discovry": `line 2: unknown kind "discovry"`,
		"format: 1":                 "needs panels",
		"format: 1\npanels:\n  - series: [{train: same}]":                             "line 3: the panel has no tests",
		head + sound + "      - {trian: same}":                                        `line 6: unknown key "trian"`,
		head + sound + sound:                                                          `line 6: two of the panel's series are named "same"`,
		head + sound + "      - {method: lingham}":                                    `line 6: unknown method "lingham"`,
		head + sound + "      - {train: same, method: cam}":                           "line 6: a series has either",
		head + sound + "      - {train: pair-pln}":                                    `line 6: unknown prior "pair-pln"`,
		head + sound + "      - {train: {base: pair-pnl}}":                            "line 6: this needs a name",
		head + sound + "      - {train: synthetic}":                                   "line 6: this prior gives a table of",
		head + sound + "      - {train: same, datasets: 0}":                           "line 6: datasets",
		head + sound + "      - {train: {noises: [gumble]}}":                          "line 6",
		head + sound + "      - {train: same":                                         "line",
		"format: 1\npanels:\n  - series: [{method: cam}]\n    tests: [{pairs: real}]": "line 4: it needs real tables",
	} {
		output := filepath.Join(t.TempDir(), "study")
		_, err := Run(t.Context(), Options{Experiments: []string{"figure-12", writeFile(t, "mine.yaml", text)}, Output: output})
		if _, statErr := os.Stat(output); err == nil || !strings.Contains(err.Error(), "mine.yaml: ") || !strings.Contains(err.Error(), want) || statErr == nil {
			t.Errorf("%q: got %v, want %q and no output", text, err, want)
		}
	}
}

func TestBuiltinExperimentsShareTheirNetworks(t *testing.T) {
	for _, name := range builtinNames("scales") {
		if _, err := loadScale(name); err != nil {
			t.Error(err)
		}
	}
	count := func(experiments ...string) (networks int) {
		p, err := newPlan(Options{Experiments: experiments, Output: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		for _, w := range p.works {
			if _, ok := w.(*network); ok {
				networks++
			}
		}
		return networks
	}
	if some, all := count("figure-01", "figure-03", "figure-13"), count(); some != 11 || all != 78 {
		t.Errorf("figures 1, 3 and 13 train %d networks, and all figures %d", some, all)
	}
}

func TestUnconfoundedEdges(t *testing.T) {
	// c → a → b with c → b; and d → c, which reaches b only through c.
	g := &graph.Graph{Variables: []string{"a", "b", "c", "d"}, Edges: []graph.Edge{{From: 0, To: 1}, {From: 2, To: 0}, {From: 2, To: 1}, {From: 3, To: 2}}}
	if got := unconfounded(g); len(got) != 3 || got[0].From != 2 {
		t.Errorf("got %+v", got)
	}
}

// The paper counts 9 in Sachs and 3 in Auto MPG, on other graphs. Here the edges that qualify are
// those out of the roots, and out of displacement, whose one cause has no other effect.
func TestRealPairs(t *testing.T) {
	data := filepath.Join("..", "..", "..", "..", "shared", "data")
	if _, err := os.Stat(data); err != nil {
		t.Skip("the benchmark tables are not at ../shared/data")
	}
	for folder, want := range map[string]int{"graphs/sachs": 7, "graphs/auto-mpg": 5, "graphs/sprinkler": 2, "pairs/tuebingen": 102} {
		set, err := realPairs(filepath.Join(data, folder), 300, 0)
		if err != nil || set.count != want {
			t.Fatalf("%s has %d pairs, want %d; %v", folder, set.count, want, err)
		}
		causeFirst := 0
		for index := range set.count {
			if pair, _ := set.draw(index); pair.Truth.Edges[0].From == 0 {
				causeFirst++
			}
		}
		if want > 100 && (causeFirst < 40 || causeFirst > 62) {
			t.Errorf("the cause comes first in %d of %d pairs", causeFirst, want)
		}
	}
}

func TestIntervals(t *testing.T) {
	for _, test := range []struct {
		values    []float64
		low, high float64
	}{
		{make([]float64, 10), 0, 0.2775},
		{[]float64{0, 1, 0, 1, 0, 1, 0, 1, 0, 1}, 0.2366, 0.7634},
		{[]float64{2, 3, 4, 5, 6}, 2.0368, 5.9632},
	} {
		if got := summarise(test.values); math.Abs(got.Low-test.low) > 1e-4 || math.Abs(got.High-test.high) > 1e-4 {
			t.Errorf("%v: %+v", test.values, got)
		}
	}
}
