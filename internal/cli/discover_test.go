package cli

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/graph"
)

const greenhouseTable = "../../examples/greenhouse/data.csv"

// callEtio runs the whole program.
func callEtio(t *testing.T, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	code := Run(t.Context(), args, strings.NewReader(""), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// outputOf runs the whole program, which must succeed.
func outputOf(t *testing.T, args ...string) string {
	t.Helper()
	got := callEtio(t, args...)
	if got.code != 0 {
		t.Fatalf("etio %v: %+v", args, got)
	}
	return got.stdout
}

func jsonOf[Answer any](t *testing.T, args ...string) (answer Answer) {
	t.Helper()
	if err := json.Unmarshal([]byte(outputOf(t, append(args, "--format", "json")...)), &answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

func fileWith(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// benchmarkData returns a path in the public benchmark data, or skips the test.
func benchmarkData(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("../../../shared/data", name)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		t.Skipf("the public benchmark data is absent: %s", path)
	}
	return path
}

func TestDiscoverGivesOneGraphInEveryFormat(t *testing.T) {
	answer := jsonOf[struct {
		graph.Document
		RowCount int               `json:"row_count"`
		Warnings []json.RawMessage `json:"warnings"`
	}](t, "discover", greenhouseTable)
	if answer.Format != 1 || answer.RowCount != 1000 || answer.Warnings == nil || len(answer.Probability) != 10 || len(answer.Edges) < 10 {
		t.Fatalf("%+v", answer)
	}
	links := func(edges []graph.DocumentEdge) (links []string) {
		for _, edge := range edges {
			if edge.Decided {
				links = append(links, edge.From+" -> "+edge.To)
			} else {
				links = append(links, min(edge.From, edge.To)+" -- "+max(edge.From, edge.To))
			}
		}
		slices.Sort(links)
		return links
	}
	for _, extension := range []string{"json", "csv", "dot", "gml", "dagitty", "tetrad"} {
		path := filepath.Join(t.TempDir(), "graph."+extension)
		outputOf(t, "discover", greenhouseTable, "-o", path)
		g, err := graph.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := links(g.Document().Edges), links(answer.Edges); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", extension, got, want)
		}
	}
	text := outputOf(t, "discover", greenhouseTable)
	for _, edge := range answer.Edges {
		if line := edge.From + " -> " + edge.To; strings.Contains(text, line) != edge.Decided {
			t.Errorf("%+v in:\n%s", edge, text)
		}
	}
}

func TestUnusableInputGetsOneLineThatNamesTheCause(t *testing.T) {
	weights, err := os.ReadFile("../../models/pairnet/weights.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	cut := fileWith(t, "cut.safetensors", string(weights[:len(weights)/2]))
	weights[len(weights)-100] ^= 1
	for cause, args := range map[string][]string{
		"empty":     {fileWith(t, "a.csv", "")},
		"line 3":    {fileWith(t, "a.csv", "a,b\n1,2\n3,4,5\n"+strings.Repeat("6,7\n8,9\n", 20))},
		"column":    {fileWith(t, "a.csv", "a\n"+strings.Repeat("1.5\n2.5\n3.25\n", 20))},
		"20":        {fileWith(t, "a.csv", "a,b\n1.5,2\n3,4.5\n2,7\n")},
		"cut short": {greenhouseTable, "--weights", cut},
		"checksum":  {greenhouseTable, "--weights", fileWith(t, "bit.safetensors", string(weights))},
		"absent":    {"absent.csv"},
	} {
		got := callEtio(t, append([]string{"discover"}, args...)...)
		if got.code != exitBadInput || got.stdout != "" || strings.Count(got.stderr, "\n") != 1 ||
			!strings.Contains(strings.ReplaceAll(got.stderr, os.TempDir(), ""), cause) {
			t.Errorf("%s: %+v", cause, got)
		}
	}
}

func TestShardsOfDiscoverMergeAndABadTableStopsNothing(t *testing.T) {
	cases, sharded, whole := t.TempDir(), t.TempDir(), t.TempDir()
	outputOf(t, "simulate", "gp-gauss", "-o", cases, "--tables", "3", "--variables", "4", "-n", "100")
	tables, _ := filepath.Glob(filepath.Join(cases, "*", "data.csv"))
	args := slices.Concat([]string{"discover", "--format", "json", filepath.Join(cases, "absent.csv")}, tables)
	callEtio(t, append(args, "-o", sharded, "--shard", "1/2")...)
	callEtio(t, append(args, "-o", sharded, "--shard", "2/2")...)
	if got := callEtio(t, append(args, "-o", whole)...); got.code != exitBadInput || !strings.Contains(got.stderr, "1 of 4 tables failed") {
		t.Errorf("%+v", got)
	}
	answers, _ := filepath.Glob(filepath.Join(whole, "*.json"))
	if len(answers) != 3 {
		t.Fatalf("answers: %v", answers)
	}
	for _, path := range answers {
		want, _ := os.ReadFile(path)
		if got, _ := os.ReadFile(filepath.Join(sharded, filepath.Base(path))); !reflect.DeepEqual(got, want) {
			t.Errorf("%s differs between shards and the whole", filepath.Base(path))
		}
	}
}

func TestEveryMessyFileGivesAGraph(t *testing.T) {
	folder := benchmarkData(t, "messy")
	for name, linked := range map[string][2]string{
		"winequality-red.csv": {"free sulfur dioxide", "total sulfur dioxide"},
		"auto-mpg.data":       {"V2", "V3"},
		"penguins_raw.csv":    {"Species", "Island"},
		"airquality.csv":      {"Ozone", "Temp"},
		"forestfires.csv":     {"temp", "RH"},
		"titanic.csv":         {"sex", "survived"},
		"ENB2012_data.xlsx":   {"X7", "Y1"},
		"Hitters.parquet":     {"AtBat", "Hits"},
	} {
		if !slices.ContainsFunc(jsonOf[graph.Document](t, "discover", filepath.Join(folder, name)).Edges, func(e graph.DocumentEdge) bool {
			return [2]string{e.From, e.To} == linked || [2]string{e.To, e.From} == linked
		}) {
			t.Errorf("%s: no edge between %q", name, linked)
		}
	}
	if got := callEtio(t, "discover", filepath.Join(folder, "deaths.xlsx")); got.code != exitBadInput || !strings.Contains(got.stderr, "too few rows") {
		t.Errorf("deaths.xlsx: %+v", got)
	}
}
