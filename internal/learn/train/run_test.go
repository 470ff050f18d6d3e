package train

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/sim"
)

func TestLearnsAndDescribesItself(t *testing.T) {
	output := newOutput(t)
	status, weights := trainToy(t, "steps: 400\noptimizer: {rate: 0.03}\nvalidation: {examples: 100, every: 100}", Options{Output: output})
	if status.Step != 400 || status.ValidationLoss > 0.003 || status.Parameters != 193 {
		t.Errorf("%+v", status)
	}
	_, metadata := decode(t, weights)
	if short, err := RecipeOf(metadata); err != nil || len(short.Prior.Content) > 0 || short.Rows.High != 20 || short.Steps != 400 {
		t.Errorf("%+v, %v", short, err)
	}
	recipe, err := ParseRecipe([]byte(metadata["recipe"]), "stored")
	if err != nil {
		t.Fatal(err)
	}
	if metadata["architecture"] != "toy" || metadata["steps"] != "400" || metadata["flavour"] != "toy" || metadata["version"] == "" {
		t.Errorf("metadata %v", metadata)
	}
	if len(recipe.Prior.Content) == 0 || !strings.Contains(metadata["recipe"], "width: 16") {
		t.Errorf("the prior and the network are not spelled out in\n%s", metadata["recipe"])
	}
	task, _ := newToyTask(recipe)
	again := newOutput(t)
	if _, err := Run[toyExample](t.Context(), task, recipe, Options{Output: again}); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(read(t, again), weights) {
		t.Error("the stored recipe gives other weights")
	}
	if rows := strings.Count(string(read(t, output+LogSuffix)), "\n"); rows != 1+400/50 {
		t.Errorf("the log has %d rows", rows)
	}
}

func TestThreadsDoNotChangeTheWeights(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, settings := range []string{everything, everything + "batch_cost: 20", "steps: 30\nshards: 7"} {
		runtime.GOMAXPROCS(1)
		_, one := trainToy(t, settings, Options{})
		runtime.GOMAXPROCS(5)
		if _, five := trainToy(t, settings, Options{}); !bytes.Equal(one, five) {
			t.Errorf("one and five threads differ for\n%s", settings)
		}
	}
}

func TestBatchGradientIsTheWeightedMean(t *testing.T) {
	task, recipe := toy(t, "steps: 1\nbatch: 11\nshards: 3")
	r := begin(t, task, recipe)
	batch := fullBatch(t, r.pool, 0)
	got := make([]float32, len(task.params.Data))
	loss := r.crew.run(batch, r.pool.owns, task.params.Data, got)

	var tape nn.Tape
	want, wantLoss, total := make([]float32, len(got)), 0.0, float32(0)
	for _, d := range batch {
		total += d.weight
	}
	for _, d := range batch {
		single := make([]float32, len(got))
		tape.Reset(task.params.Data, single)
		wantLoss += task.Loss(&tape, d.example, newGenerator().from(d.seed)) * float64(d.weight/total)
		tape.Backward()
		for i := range want {
			want[i] += single[i] * d.weight / total
		}
	}
	if err := closeTo(append(got, float32(loss)), append(want, float32(wantLoss)), 1e-6); err != nil {
		t.Error(err)
	}
	costs := []float64{r.crew.shards[0].cost, r.crew.shards[1].cost, r.crew.shards[2].cost}
	if slices.Max(costs)-slices.Min(costs) > 3 {
		t.Errorf("the shards cost %v", costs)
	}
}

func begin(t testing.TB, task *toyTask, recipe *Recipe) *run[toyExample] {
	t.Helper()
	r, err := start[toyExample](t.Context(), task, recipe, Options{Output: newOutput(t)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.close)
	return r
}

func fullBatch(t testing.TB, p *pool[toyExample], step int) []draw[toyExample] {
	t.Helper()
	for {
		if batch, complete := p.take(step); complete {
			return batch
		}
		if _, err := p.refill(t.Context(), step); err != nil {
			t.Fatal(err)
		}
	}
}

func TestPoolPreparesEachExampleOnce(t *testing.T) {
	for settings, want := range map[string][2]int64{
		"":                             {2400, 2400},
		"pool: {size: 40}":             {40, 40},
		"pool: {size: 3}":              {3, 3},
		"pool: {size: 40, fresh: 0.5}": {180, 190},
		"pool: {size: 40, fresh: 3}":   {800, 937},
	} {
		task, recipe := toy(t, "steps: 300\nbatch: 8\n"+settings)
		p := begin(t, task, recipe).pool
		for step := range recipe.Steps {
			first, seen := int(p.fresh*float64(step)), map[int]bool{}
			for _, d := range fullBatch(t, p, step) {
				if seen[d.number] || d.number < first || d.number >= first+p.size {
					t.Fatalf("%q: step %d draws example %d", settings, step, d.number)
				}
				seen[d.number] = true
			}
		}
		if got := task.prepared.Load(); got < want[0] || got > want[1] {
			t.Errorf("%q: prepared %d examples, want %v", settings, got, want)
		}
	}
}

func TestLargePoolStartsAtOnceAndBatchesFillTheirCost(t *testing.T) {
	task, recipe := toy(t, "steps: 1000\nbatch_cost: 30\npool: {size: 100000}")
	cost := float32(0)
	for _, d := range fullBatch(t, begin(t, task, recipe).pool, 0) {
		if cost >= 30 {
			t.Error("the batch goes on past its cost")
		}
		cost += d.cost
	}
	if cost < 30 || task.prepared.Load() > 1000 {
		t.Errorf("the batch costs %g, after %d examples were prepared", cost, task.prepared.Load())
	}
}

// bulkyTask is the toy with 100 kB in each example.
type bulkyTask struct{ *toyTask }

func (t bulkyTask) Prepare(c *sim.Case, rng *rand.Rand) (toyExample, error) {
	example, err := t.toyTask.Prepare(c, rng)
	example.target = slices.Grow(example.target, 25_000)
	return example, err
}

func TestPoolThatCannotFitIsRefusedAtTheStart(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(500e6))
	task, recipe := toy(t, "steps: 100000\npool: {size: 20000}")
	status, err := Run[toyExample](t.Context(), bulkyTask{task}, recipe, Options{Output: newOutput(t)})
	if err == nil || !strings.Contains(err.Error(), "needs about 2.") || status.Step > 0 {
		t.Errorf("at step %d: %v", status.Step, err)
	}
}

func TestSteadyStepDoesNotAllocate(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	task, recipe := toy(t, "steps: 100000\nema: 0.9\npool: {size: 30}\nlog_every: 1")
	r := begin(t, task, recipe)
	step := func() {
		if _, err := r.step(t.Context()); err != nil || r.review(t.Context()) != nil {
			t.Fatal("the step failed")
		}
	}
	for range 200 {
		step()
	}
	if allocations := testing.AllocsPerRun(100, step); allocations > 0 {
		t.Errorf("%g allocations a step", allocations)
	}
}

func TestNonFiniteGradientsNeverReachTheWeights(t *testing.T) {
	task, recipe := toy(t, "steps: 400\nema: 0.9\noptimizer: {rate: 0.03}")
	task.spoil = 0.02
	status, err := Run[toyExample](t.Context(), task, recipe, Options{Output: newOutput(t)})
	if err != nil || status.Skipped < 50 || status.Skipped > 200 || !(status.Loss < 0.005) {
		t.Errorf("%+v, %v", status, err)
	}

	task, recipe = toy(t, "steps: 400")
	task.spoil = 1
	before := slices.Clone(task.params.Data)
	_, err = Run[toyExample](t.Context(), task, recipe, Options{Output: newOutput(t)})
	if err == nil || !strings.Contains(err.Error(), "not been finite since step 1;") || !slices.Equal(before, task.params.Data) {
		t.Errorf("got %v", err)
	}
}

func TestEarlyStoppingKeepsTheBestWeights(t *testing.T) {
	const overfit = "optimizer: {rate: 0.05}\nschedule: {shape: constant}\npool: {size: 3}\n"
	status, weights := trainToy(t, overfit+"steps: 5000\nvalidation: {examples: 50, every: 10, patience: 3}", Options{})
	if !status.StoppedEarly || status.Step != status.ValidatedStep+30 {
		t.Fatalf("%+v", status)
	}
	kept, metadata := decode(t, weights)
	_, shorter := trainToy(t, overfit+"steps: "+metadata["steps"], Options{})
	if want, _ := decode(t, shorter); !slices.Equal(kept, want) || metadata["steps"] != strconv.Itoa(status.ValidatedStep) {
		t.Errorf("the weights are not those of step %d", status.ValidatedStep)
	}
}

func TestAverageOfTwoSteps(t *testing.T) {
	weightsOf := func(settings string) []float32 {
		_, content := trainToy(t, "optimizer: {rate: 0.1}\nschedule: {shape: constant}\n"+settings, Options{})
		weights, _ := decode(t, content)
		return weights
	}
	want := weightsOf("steps: 1")
	for i, second := range weightsOf("steps: 2") {
		want[i] = (0.5*want[i] + second) / 1.5
	}
	if err := closeTo(weightsOf("steps: 2\nema: 0.5"), want, 1e-6); err != nil {
		t.Error(err)
	}
}

func TestInitialWeights(t *testing.T) {
	_, trained := trainToy(t, everything, Options{})
	_, nudged := trainToy(t, "steps: 1\noptimizer: {rate: 1e-5}", Options{Init: trained})
	want, _ := decode(t, trained)
	if got, _ := decode(t, nudged); closeTo(got, want, 2e-5) != nil {
		t.Error("the run did not start from the given weights")
	}
	for name, init := range map[string][]byte{"of another width": trained, "damaged": trained[:len(trained)/2]} {
		task, recipe := toy(t, "steps: 1\nnetwork: {width: 8}")
		if _, err := Run[toyExample](t.Context(), task, recipe, Options{Output: newOutput(t), Init: init}); err == nil {
			t.Errorf("weights %s were accepted", name)
		}
	}
}

func TestSkippedCasesAreDrawnAgain(t *testing.T) {
	for share, wantErr := range map[float64]bool{0.5: false, 1: true} {
		task, recipe := toy(t, "steps: 3")
		task.reject = func(rng *rand.Rand) error {
			if rng.Float64() < share {
				return fmt.Errorf("%w: too plain", ErrSkip)
			}
			return nil
		}
		if _, err := Run[toyExample](t.Context(), task, recipe, Options{Output: newOutput(t)}); errors.Is(err, ErrSkip) != wantErr {
			t.Errorf("skipping %g of the cases: %v", share, err)
		}
	}
}

func TestFolderOfCasesHoldsSomeOut(t *testing.T) {
	root := t.TempDir()
	prior, err := sim.Load("pair-linear")
	if err != nil {
		t.Fatal(err)
	}
	for i := range 12 {
		c, err := prior.Draw(uint64(i), sim.Size{Rows: 30})
		if err = errors.Join(err, c.Write(filepath.Join(root, "family", strconv.Itoa(i)))); err != nil {
			t.Fatal(err)
		}
	}
	output := newOutput(t)
	train := func() (*run[toyExample], error) {
		task, recipe := toy(t, "steps: 5\nvalidation: {examples: 4}")
		recipe.SetPrior(root)
		_, err := Run[toyExample](t.Context(), task, recipe, Options{Output: output})
		return begin(t, task, recipe), err
	}
	r, err := train()
	if folder := r.pool.cases.(stored); err != nil || len(folder.training) != 10 || len(folder.validation) != 2 {
		t.Fatalf("%+v, %v", folder, err)
	}
	if err := os.RemoveAll(filepath.Join(root, "family", "3")); err != nil {
		t.Fatal(err)
	}
	if _, err := train(); err == nil || !strings.Contains(err.Error(), "differs in its cases") {
		t.Errorf("after a case was removed: %v", err)
	}
}

// member is a process of a group that lives in one.
type member struct {
	rank  int
	inbox [2]chan []float32
}

func (m member) Rank() (rank, size int) { return m.rank, 2 }

func (m member) Sum(values []float32) error {
	m.inbox[1-m.rank] <- slices.Clone(values)
	for i, value := range <-m.inbox[m.rank] {
		values[i] += value
	}
	return nil
}

func TestGroupGivesTheWeightsOfOneProcess(t *testing.T) {
	for _, settings := range []string{everything, everything + "batch_cost: 20", "steps: 40\nbatch: 1"} {
		lone, recipe := toy(t, settings)
		loneOutput, output := newOutput(t), newOutput(t)
		if _, err := Run[toyExample](t.Context(), lone, recipe, Options{Output: loneOutput}); err != nil {
			t.Fatal(err)
		}
		inbox := [2]chan []float32{make(chan []float32, 2), make(chan []float32, 2)}
		var processes sync.WaitGroup
		for rank := range 2 {
			task, recipe := toy(t, settings)
			processes.Go(func() {
				if _, err := Run[toyExample](t.Context(), task, recipe, Options{Output: output, Group: member{rank, inbox}}); err != nil {
					t.Error(err)
				}
				if mine, all := task.prepared.Load(), lone.prepared.Load(); mine > all*6/10 {
					t.Errorf("process %d prepared %d of %d examples", rank, mine, all)
				}
			})
		}
		processes.Wait()
		want, _ := decode(t, read(t, loneOutput))
		got, _ := decode(t, read(t, output))
		if err := closeTo(got, want, 1e-4); err != nil {
			t.Errorf("%v for\n%s", err, settings)
		}
	}
}
