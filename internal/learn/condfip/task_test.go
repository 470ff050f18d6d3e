package condfip

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/nn/nntest"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/sim"
)

const modelsFolder = "../../../models"

func drawCase(t testing.TB, name string, seed uint64, size sim.Size) *sim.Case {
	t.Helper()
	prior, err := sim.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	c, err := prior.Draw(seed, size)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func parseRecipe(t *testing.T, text string) *train.Recipe {
	t.Helper()
	recipe, err := train.ParseRecipe([]byte(text), "recipe")
	if err != nil {
		t.Fatal(err)
	}
	return recipe
}

func tinyRecipe(t *testing.T, keys string) *train.Recipe {
	return parseRecipe(t, `{format: 1, architecture: condfip, prior: rff-in, variables: 4, rows: 64, steps: 80, batch: 4,
  optimizer: {rate: 0.005}, network: {width: 16, hidden: 16, heads: 1, head_size: 16, noise_head: 16, encoder_layers: 1,
  embedding_layers: 0, decoder_layers: 1, context: 48, queries: 16, nodes: 2, `+keys+`}}`)
}

func TestGradientsOfTheLosses(test *testing.T) {
	c := drawCase(test, "rff-in", 1, sim.Size{Variables: 3, Rows: 20})
	for name, n := range tinyNetworks() {
		n.config.Nodes, n.config.Shifted = 1, 1
		task := &Task{n}
		example, err := task.Prepare(c, rand.New(rand.NewPCG(1, 0)))
		if err != nil {
			test.Fatal(err)
		}
		test.Run(name, func(test *testing.T) {
			nntest.Gradients(test, n.params, func(t *nn.Tape) float64 { return task.Loss(t, example, rand.New(rand.NewPCG(2, 0))) })
		})
	}
}

func TestTheDecoderStageLeavesTheEncoderAlone(t *testing.T) {
	c := drawCase(t, "rff-in", 1, sim.Size{Variables: 4, Rows: 20})
	for _, stage := range []string{stageEncoder, stageDecoder} {
		task, random := &Task{tinyNetworks()["published"]}, rand.New(rand.NewPCG(1, 0))
		task.network.config.Stage = stage
		example, err := task.Prepare(c, random)
		if err != nil {
			t.Fatal(err)
		}
		var tape nn.Tape
		grads := make([]float32, len(task.Params().Data))
		tape.Reset(task.Params().Data, grads)
		task.Loss(&tape, example, random)
		tape.Backward()
		for _, entry := range task.Params().Entries() {
			learns := slices.ContainsFunc(entry.In(grads), func(grad float32) bool { return grad != 0 })
			if want := strings.HasPrefix(entry.Name, "encoder.") == (stage == stageEncoder); learns != want {
				t.Errorf("in the %s stage %s learns: %v, want %v", stage, entry.Name, learns, want)
			}
		}
	}
}

// On linear models F can be worked out, for shifted rows too, from a fit to the observed F.
func TestExamplesHoldTheTrueMeans(t *testing.T) {
	task := &Task{tinyNetworks()["refining"]}
	task.network.config.Shifted, task.network.config.FalseEdges, task.network.config.Queries = 1, 1, 30
	c, random := drawCase(t, "lin-in", 1, sim.Size{Variables: 6, Rows: 50}), rand.New(rand.NewPCG(1, 0))
	example, err := task.Prepare(c, random)
	if err != nil {
		t.Fatal(err)
	}
	if len(slices.Concat(example.parents...)) <= len(c.Truth.Edges) || example.shifted.values == nil {
		t.Fatal("no edge was added, or no row shifted")
	}
	e := example.cut(task.network.config, random)
	for i, list := range e.parents {
		parents, got := linalg.Pick(e.values, list), make([]float64, len(e.means[i]))
		fitLinear(window(parents, 0, e.known), e.means[i][:e.known]).predict(got, parents)
		if !floats.EqualApprox(got, e.means[i], 1e-5) {
			t.Errorf("node %d: F is %v, but the parents give %v", i, e.means[i], got)
		}
	}
}

func TestUnfitCasesAreSkipped(t *testing.T) {
	for reason, spoil := range map[string]func(c *sim.Case){
		"missing":   func(c *sim.Case) { c.Table.Columns[1].Values[3] = math.NaN() },
		"not known": func(c *sim.Case) { c.Noise = nil },
		"need 15":   func(c *sim.Case) { *c = *drawCase(t, "lin-in", 1, sim.Size{Variables: 3, Rows: 14}) },
	} {
		c := drawCase(t, "lin-in", 1, sim.Size{Variables: 3, Rows: 20})
		spoil(c)
		_, err := (&Task{tinyNetworks()["published"]}).Prepare(c, rand.New(rand.NewPCG(1, 0)))
		if !errors.Is(err, train.ErrSkip) || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want a skip with %q", err, reason)
		}
	}
}

func TestTrainingLowersTheLossAndLoadsAgain(t *testing.T) {
	for _, keys := range []string{"stage: encoder", "stage: joint", "rounds: 2, sines: 8, gated: true, dropout: 0"} {
		recipe := tinyRecipe(t, keys)
		task, err := NewTask(recipe)
		if err != nil {
			t.Fatal(err)
		}
		heldOutLoss := func() (total float64) {
			random := rand.New(rand.NewPCG(1, 0))
			for seed := range uint64(30) {
				example, err := task.Prepare(drawCase(t, "rff-in", seed, sim.Size{Variables: 4, Rows: 64}), random)
				if err != nil {
					t.Fatal(err)
				}
				task.network.infer(func(p pass) { total += task.Loss(p.Tape, example, random) })
			}
			return total
		}
		before, output := heldOutLoss(), filepath.Join(t.TempDir(), "weights")
		if _, err := train.Run(t.Context(), task, recipe, train.Options{Output: output}); err != nil {
			t.Fatal(err)
		}
		if after := heldOutLoss(); !(after < 0.95*before) {
			t.Errorf("%s: the loss went from %.3f to %.3f", keys, before, after)
		}
		weights, err := os.ReadFile(output)
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := Load(weights)
		if keys == "stage: encoder" {
			if err == nil || !strings.Contains(err.Error(), "encoder only") {
				t.Errorf("loading half a network gave %v", err)
			}
		} else if err != nil || !slices.Equal(loaded.params.Data, task.Params().Data) {
			t.Errorf("%s: the weights did not come back: %v", keys, err)
		}
	}
}

func TestBadNetworkKeysAreNamed(t *testing.T) {
	for keys, want := range map[string]string{
		"width: 0":                  "width must be from 2",
		"heads: 7":                  "must divide width",
		"pooling: sum":              "max or mean",
		"dropout: 1":                "dropout",
		"shifted: 2":                "shifted",
		"stage: both":               "joint, encoder or decoder",
		"rounds: 2, stage: encoder": "must be joint",
		"widht: 8":                  "width",
	} {
		_, err := NewTask(parseRecipe(t, "{format: 1, architecture: condfip, prior: lin-in, steps: 1, network: {"+keys+"}}"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", keys, err, want)
		}
	}
}

func TestThePapersRecipesHaveThePublishedSize(t *testing.T) {
	for name, stage := range map[string]string{"condfip-paper-encoder": stageEncoder, "condfip-paper": stageDecoder} {
		text, err := os.ReadFile(filepath.Join(modelsFolder, name, "recipe.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		got, err := configOf(parseRecipe(t, string(text)))
		want := published()
		want.Stage, want.Context, want.Queries = stage, got.Context, got.Queries
		if err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, err, want)
		}
	}
	millions := map[bool]float64{}
	for _, entry := range newNetwork(published(), 0).params.Entries() {
		millions[strings.HasPrefix(entry.Name, "encoder.")] += float64(entry.Rows*entry.Cols) / 1e6
	}
	if encoder, rest := millions[true], millions[false]; math.Abs(encoder-5.5) > 0.05 || math.Abs(rest-8.2) > 0.05 {
		t.Errorf("%.2f million weights in the encoder and %.2f in the rest, want 5.5 and 8.2", encoder, rest)
	}
}
