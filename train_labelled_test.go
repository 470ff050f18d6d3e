package etio

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/etio/etio/table"
)

const labelledRecipe = `format: 1
architecture: pairnet
network:
  {evidence: 2, width: 8, hidden: 8, channels: 4, blocks: 1, familiarity: 4, grafted: 0.05,
   reviser: {members: 2, width: 8, blocks: 0, dropout: 0.1, decay: 0}}
prior: {base: gp-gauss, variables: 3, rows: 60}
labelled: {share: 0.9, freeze: true}
steps: 150
batch: 8
optimizer: {rate: 0.001}
schedule: {shape: constant}
ema: 0.9
pool: {size: 150}
validation: {examples: 10}
`

// gappyCause is from a field in which only the earlier column has gaps. Nothing else shows the direction.
func gappyCause(random *rand.Rand) string {
	text := "early,late\n"
	for row := range 100 {
		x := random.NormFloat64()
		cell := fmt.Sprintf("%.4f", x)
		if row%6 == 0 {
			cell = "NA"
		}
		text += fmt.Sprintf("%s,%.4f\n", cell, x+random.NormFloat64())
	}
	return text
}

// labelledField writes a recipe, initial weights of the first evidence version, and a folder of tables.
func labelledField(t *testing.T) (at func(name string) string) {
	t.Helper()
	folder, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	at = func(name string) string { return filepath.Join(folder, name) }
	files := map[string]string{"recipe.yaml": labelledRecipe, "field/broken/data.csv": "a,b\n1,2\n", "field/broken/forbidden.csv": "from,to\na,b\n"}
	for i := range 15 {
		files[fmt.Sprintf("field/%d/data.csv", i)] = gappyCause(random)
		files[fmt.Sprintf("field/%d/forbidden.csv", i)] = "from,to\nlate,early\n"
	}
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(at(name)), 0o777), os.WriteFile(at(name), []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := Train(t.Context(), "testdata/tiny-recipe.yaml", TrainOptions{Output: at("start")}); err != nil {
		t.Fatal(err)
	}
	return at
}

func TestLabelledTablesTeachDirectionsAndLeaveTheLinks(t *testing.T) {
	at := labelledField(t)
	var notes []string
	options := TrainOptions{Output: at("taught"), Init: at("start"), Labelled: at("field"), Notify: func(note string) { notes = append(notes, note) }}
	if _, err := Train(t.Context(), at("recipe.yaml"), options); err != nil {
		t.Fatal(err)
	}
	if len(notes) != 2 || !strings.Contains(notes[0], "broken") || !strings.Contains(notes[1], "held out") {
		t.Errorf("the notes are %q", notes)
	}
	fresh, err := table.Read(t.Context(), strings.NewReader(gappyCause(rand.New(rand.NewPCG(3, 4)))), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	answer := func(weights string) (linked, share float64) {
		found, err := Discover(t.Context(), fresh, DiscoverOptions{Weights: at(weights)})
		if err != nil {
			t.Fatal(err)
		}
		p := found.Graph.Probability
		return p[0][1] + p[1][0], p[0][1] / (p[0][1] + p[1][0])
	}
	linkedBefore, shareBefore := answer("start")
	linkedAfter, shareAfter := answer("taught")
	if shareBefore > 0.7 || shareAfter < 0.8 || math.Abs(linkedAfter-linkedBefore) > 1e-12 {
		t.Errorf("the direction went from %.2f to %.2f, and the link from %v to %v", shareBefore, shareAfter, linkedBefore, linkedAfter)
	}
	// A recipe from before there was a reviser can start from weights that have one.
	if _, err := Train(t.Context(), "testdata/tiny-recipe.yaml", TrainOptions{Output: at("plain"), Init: at("taught"), Steps: 1}); err != nil {
		t.Error(err)
	}
}

func TestALabelledRunResumesOnlyWithTheSameTables(t *testing.T) {
	at := labelledField(t)
	run := func(recipe, output string, steps int, init, labelled string) error {
		_, err := Train(t.Context(), at(recipe), TrainOptions{Output: at(output), Steps: steps, Init: init, Labelled: labelled})
		return err
	}
	err := errors.Join(run("recipe.yaml", "whole", 4, at("start"), at("field")), run("recipe.yaml", "broken", 2, at("start"), at("field")),
		os.Rename(at("field"), at("moved")), run("broken.checkpoint", "broken", 4, "", at("moved")))
	whole, errWhole := os.ReadFile(at("whole"))
	broken, errBroken := os.ReadFile(at("broken"))
	if err := errors.Join(err, errWhole, errBroken, os.RemoveAll(at("moved/3"))); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(whole, broken) || bytes.Contains(whole, []byte(at(""))) {
		t.Error("a resumed run has other weights, or they hold a path")
	}
	for want, err := range map[string]error{
		"differs in its labelled_tables": run("recipe.yaml", "whole", 5, at("start"), at("moved")),
		"name their folder":              run("whole.checkpoint", "whole", 5, "", ""),
		"name them with `init`":          run("recipe.yaml", "new", 5, "", at("moved")),
		"no table to train on":           run("recipe.yaml", "new", 5, at("start"), at("moved/broken")),
		"cannot read":                    run("recipe.yaml", "new", 5, at("start"), at("field")),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
