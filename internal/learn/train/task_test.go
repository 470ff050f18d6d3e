package train

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/sim"
)

// toyTask learns the product of a table's first two cells from a noisy view of them.
type toyTask struct {
	params   *nn.Params
	network  nn.MLP
	prepared atomic.Int64
	// spoil makes a share of the losses NaN, and reject answers for Prepare.
	spoil  float64
	reject func(rng *rand.Rand) error
}

type toyExample struct {
	inputs, target []float32
	cost, weight   float64
}

func newToyTask(recipe *Recipe) (*toyTask, error) {
	config := struct {
		Width int `yaml:"width"`
	}{Width: 16}
	if err := recipe.DecodeNetwork(&config); err != nil {
		return nil, err
	}
	params := nn.NewParams(recipe.Seed)
	return &toyTask{params: params, network: nn.NewMLP(params, "toy", 2, config.Width, 8, 1)}, nil
}

func (t *toyTask) Params() *nn.Params          { return t.params }
func (t *toyTask) Metadata() map[string]string { return map[string]string{"flavour": "toy"} }

func (t *toyTask) Measure(e toyExample) (cost, weight float64) { return e.cost, e.weight }

func (t *toyTask) Prepare(c *sim.Case, rng *rand.Rand) (toyExample, error) {
	t.prepared.Add(1)
	if t.reject != nil {
		if err := t.reject(rng); err != nil {
			return toyExample{}, err
		}
	}
	x, y := float32(math.Tanh(c.Table.Columns[0].Values[0])), float32(math.Tanh(c.Table.Columns[1].Values[0]))
	return toyExample{[]float32{x, y}, []float32{x * y}, float64(1 + rng.IntN(9)), float64(1 + rng.IntN(3))}, nil
}

func (t *toyTask) Loss(tape *nn.Tape, e toyExample, rng *rand.Rand) float64 {
	input := tape.Constant(1, 2, nil)
	for i, value := range e.inputs {
		input.Data[i] = value + 0.01*float32(rng.NormFloat64())
	}
	target := tape.Floats(1)
	if target[0] = e.target[0]; rng.Float64() < t.spoil {
		target[0] = float32(math.NaN())
	}
	return tape.MSE(t.network.Forward(tape, input), target, 1)
}

const toyHead = "format: 1\narchitecture: toy\nprior: pair-linear-gauss\nrows: 20\n"

// everything uses each feature that has state.
const everything = `steps: 120
batch: 8
optimizer: {rate: 0.02, decay: 0.01, muon: true}
schedule: {warmup: 10, shape: cosine}
ema: 0.9
pool: {size: 50, fresh: 0.7}
validation: {examples: 20, every: 25, patience: 4}
log_every: 10
`

func toy(t testing.TB, settings string) (*toyTask, *Recipe) {
	t.Helper()
	recipe, err := ParseRecipe([]byte(toyHead+settings), "toy.yaml")
	if err != nil {
		t.Fatal(err)
	}
	task, err := newToyTask(recipe)
	if err != nil {
		t.Fatal(err)
	}
	return task, recipe
}

func newOutput(t testing.TB) string { return filepath.Join(t.TempDir(), "toy.safetensors") }

// trainToy runs to the end, and returns the weight file.
func trainToy(t testing.TB, settings string, options Options) (Status, []byte) {
	t.Helper()
	if options.Output == "" {
		options.Output = newOutput(t)
	}
	task, recipe := toy(t, settings)
	status, err := Run[toyExample](t.Context(), task, recipe, options)
	if err != nil {
		t.Fatal(err)
	}
	return status, read(t, options.Output)
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func write(t testing.TB, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
}

// decode returns the numbers and the metadata in the weight file of a toy of the default width.
func decode(t testing.TB, content []byte) ([]float32, map[string]string) {
	t.Helper()
	task, _ := toy(t, "steps: 1")
	file, err := nn.ReadWeights(content)
	if err == nil {
		err = file.Load(task.params)
	}
	if err != nil {
		t.Fatal(err)
	}
	return task.params.Data, file.Metadata
}

func closeTo(a, b []float32, tolerance float64) error {
	if len(a) != len(b) {
		return errors.New("the lengths differ")
	}
	for i := range a {
		if !(math.Abs(float64(a[i]-b[i])) <= tolerance) {
			return fmt.Errorf("number %d is %g and %g", i, a[i], b[i])
		}
	}
	return nil
}
