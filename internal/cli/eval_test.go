package cli

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/etio/etio/graph"
)

func TestAResearcherTrainsAndUsesANetworkOnTheirOwnPrior(t *testing.T) {
	prior := fileWith(t, "prior.yaml", "format: 1\nbase: gp-gauss\nvariables: [3, 5]\nrows: 200\n")
	recipe := fileWith(t, "recipe.yaml", `format: 1
architecture: pairnet
network: {width: 16, hidden: 32, channels: 16, blocks: 1}
prior: linear-gauss
steps: 150
batch: 8
optimizer: {rate: 0.005}
pool: {size: 300}
`)
	weights, cases := filepath.Join(t.TempDir(), "own.safetensors"), t.TempDir()
	outputOf(t, "train", recipe, "--prior", prior, "-o", weights)
	outputOf(t, "simulate", prior, "-o", cases, "--tables", "20", "--seed", "5")
	if score := jsonOf[evalAnswer](t, "eval", cases, "--weights", weights).All; score.Cases != 20 || score.DirectedF1 < 0.6 {
		t.Errorf("%+v", score)
	}
	own, shipped := jsonOf[graph.Document](t, "discover", greenhouseTable, "--weights", weights), jsonOf[graph.Document](t, "discover", greenhouseTable)
	if len(own.Edges) == 0 || reflect.DeepEqual(own.Probability, shipped.Probability) {
		t.Errorf("the new weights were not used: %v", own.Edges)
	}
}

func TestShardsOfEvalMergeToTheWhole(t *testing.T) {
	cases, results := t.TempDir(), t.TempDir()
	outputOf(t, "simulate", "synthetic", "-o", cases, "--tables", "5", "--variables", "5", "-n", "100")
	if first := outputOf(t, "eval", cases, "--results", results, "--shard", "1/2"); first != "" {
		t.Errorf("the first shard printed a partial score: %s", first)
	}
	merged, whole := jsonOf[evalAnswer](t, "eval", cases, "--results", results, "--shard", "2/2").All, jsonOf[evalAnswer](t, "eval", cases).All
	merged.Seconds = whole.Seconds
	if !reflect.DeepEqual(merged, whole) {
		t.Errorf("merged %+v, whole %+v", merged, whole)
	}
}

func TestEvalScoresPartlyLabelledCasesApart(t *testing.T) {
	cases := t.TempDir()
	outputOf(t, "simulate", "gp-gauss", "-o", cases, "--tables", "12", "--variables", "3", "-n", "300")
	truths, _ := filepath.Glob(filepath.Join(cases, "*", "truth.csv"))
	for _, truth := range truths[1:] {
		if err := os.WriteFile(filepath.Join(filepath.Dir(truth), "forbidden.csv"), []byte("from,to\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	all := jsonOf[evalAnswer](t, "eval", cases)
	if all.All.Cases != 1 || len(all.Orders) != 1 || all.Orders[0].Cases != 11 || *all.Orders[0].Right < 0.8 {
		t.Errorf("%+v", all)
	}
	if held := jsonOf[evalAnswer](t, "eval", cases, "--validation"); held.All.Cases != 0 || held.Orders[0].Cases > 5 {
		t.Errorf("%+v", held)
	}
}

func TestAccuracyOnTheSyntheticBenchmark(t *testing.T) {
	folder := benchmarkData(t, "synthetic")
	complete := jsonOf[evalAnswer](t, "eval", folder)
	for _, family := range complete.Sets {
		if family.DirectedF1 < 0.82 {
			t.Errorf("%s: directed F1 %.3f", family.Name, family.DirectedF1)
		}
	}
	gappy := jsonOf[evalAnswer](t, "eval", folder, "--remove-cells", "0.1")
	if complete.All.DirectedF1 < 0.9 || gappy.All.DirectedF1 < complete.All.DirectedF1-0.08 {
		t.Errorf("directed F1 %.3f, and %.3f without a tenth of the cells", complete.All.DirectedF1, gappy.All.DirectedF1)
	}
}

func TestListShowsAndPrintsWhatIsBuiltIn(t *testing.T) {
	seen := map[string]bool{}
	for line := range strings.Lines(outputOf(t, "list")) {
		if strings.HasPrefix(line, "  ") {
			name := strings.Fields(line)[0]
			if seen[name] {
				t.Errorf("two things are named %s, so one cannot be printed", name)
			}
			seen[name] = true
		}
	}
	if !seen["pairnet"] || !seen["gp-gauss"] || !strings.Contains(outputOf(t, "list", "pairnet"), "architecture: pairnet") {
		t.Errorf("listed: %v", seen)
	}
	if got := callEtio(t, "list", "pairnte"); got.code != exitBadInput || !strings.Contains(got.stderr, `"pairnet"`) {
		t.Errorf("%+v", got)
	}
}
