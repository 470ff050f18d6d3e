package train

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// interrupt runs until the given step is done, and cancels.
func interrupt(t *testing.T, settings, output string, step int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	task, recipe := toy(t, settings)
	_, err := Run[toyExample](ctx, task, recipe, Options{Output: output, Progress: func(status Status) {
		if status.Step >= step {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}

func logWithoutTimes(t *testing.T, output string) string {
	return regexp.MustCompile(`,[^,\n]*\n`).ReplaceAllString(string(read(t, output+LogSuffix)), "\n")
}

func TestInterruptedRunEndsLikeAnUnbrokenOne(t *testing.T) {
	for _, settings := range []string{everything, everything + "batch_cost: 20"} {
		unbroken, output := newOutput(t), newOutput(t)
		_, want := trainToy(t, settings, Options{Output: unbroken})
		for _, step := range []int{3, 24, 49, 77} {
			interrupt(t, settings, output, step)
			decode(t, read(t, output))
		}
		for _, resumedAt := range []int{77, 120} {
			status, got := trainToy(t, settings, Options{Output: output})
			if status.ResumedAt < resumedAt || !bytes.Equal(got, want) {
				t.Errorf("resumed at step %d to other weights", status.ResumedAt)
			}
			if got, want := logWithoutTimes(t, output), logWithoutTimes(t, unbroken); got != want {
				t.Errorf("the log is\n%s\nwant\n%s", got, want)
			}
		}
	}
}

func TestKilledRunEndsLikeAnUnbrokenOne(t *testing.T) {
	const settings, outputVariable = everything + "checkpoint_every: 20ms", "ETIO_TEST_DOOMED_OUTPUT"
	if output := os.Getenv(outputVariable); output != "" {
		trainToy(t, settings, Options{Output: output, Progress: func(status Status) {
			switch status.Step {
			case 31:
				time.Sleep(30 * time.Millisecond) // a checkpoint falls due
			case 62:
				self, _ := os.FindProcess(os.Getpid())
				t.Error(self.Kill())
			}
		}})
		return
	}
	unbroken, output := newOutput(t), newOutput(t)
	doomed := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	doomed.Env = append(os.Environ(), outputVariable+"="+output)
	if err := doomed.Run(); err == nil {
		t.Fatal("the process survived")
	}
	_, want := trainToy(t, settings, Options{Output: unbroken})
	status, got := trainToy(t, settings, Options{Output: output})
	if status.ResumedAt < 31 || status.ResumedAt >= 62 || !bytes.Equal(got, want) || logWithoutTimes(t, output) != logWithoutTimes(t, unbroken) {
		t.Errorf("resumed at step %d to other weights or another log", status.ResumedAt)
	}
}

func TestTimeBudgetStopsWithoutChangingTheResult(t *testing.T) {
	output := newOutput(t)
	if status, _ := trainToy(t, everything+"time_budget: 1ns", Options{Output: output}); !status.OutOfTime || status.Step >= 120 {
		t.Errorf("%+v", status)
	}
	_, got := trainToy(t, everything, Options{Output: output})
	if _, want := trainToy(t, everything, Options{}); !bytes.Equal(got, want) {
		t.Error("the weights differ")
	}
}

func TestStepsMayChangeWhileTheRatesSoFarAgree(t *testing.T) {
	const rest = "\nema: 0.9\nvalidation: {examples: 10, every: 20, patience: 9}\nschedule: "
	output := newOutput(t)
	trainToy(t, "steps: 33"+rest+"{warmup: 5, shape: constant}", Options{Output: output})
	status, got := trainToy(t, "steps: 70"+rest+"{warmup: 5, shape: constant}", Options{Output: output})
	if _, want := trainToy(t, "steps: 70"+rest+"{warmup: 5, shape: constant}", Options{}); status.ResumedAt != 33 || !bytes.Equal(got, want) {
		t.Error("a finished run with a constant rate was not extended exactly")
	}

	output = newOutput(t)
	interrupt(t, "steps: 1000"+rest+"{cooldown: 0.3}", output, 40)
	_, got = trainToy(t, "steps: 70"+rest+"{cooldown: 0.3}", Options{Output: output})
	if _, want := trainToy(t, "steps: 70"+rest+"{cooldown: 0.3}", Options{}); !bytes.Equal(got, want) {
		t.Error("a run before its cooldown was not shortened exactly")
	}
}

func TestCheckpointThatDoesNotFitIsRefusedAndKept(t *testing.T) {
	output := newOutput(t)
	interrupt(t, everything, output, 50)
	sound := read(t, output+CheckpointSuffix)
	flipped := slices.Clone(sound)
	flipped[len(flipped)-100] ^= 1
	changed := func(old, replacement string) string { return strings.Replace(everything, old, replacement, 1) }
	for _, test := range []struct {
		settings   string
		checkpoint []byte
		want       string
	}{
		{changed("rate: 0.02", "rate: 0.01"), sound, "differs in optimizer.rate"},
		{everything + "seed: 2", sound, "differs in seed"},
		{everything + "network: {width: 8}", sound, "differs in network.width"},
		{changed("steps: 120", "steps: 200"), sound, "other learning rates"},
		{changed("steps: 120", "steps: 20"), sound, "past the 20"},
		{everything, flipped, "damaged"},
		{everything, sound[:len(sound)/2], "damaged"},
		{everything, nil, "not a checkpoint"},
		{everything, bytes.Replace(sound, []byte(`"format":1`), []byte(`"format":2`), 1), "format 2"},
	} {
		write(t, output+CheckpointSuffix, test.checkpoint)
		task, recipe := toy(t, test.settings)
		_, err := Run[toyExample](t.Context(), task, recipe, Options{Output: output})
		if err == nil || !strings.Contains(err.Error(), test.want) || !bytes.Equal(read(t, output+CheckpointSuffix), test.checkpoint) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
	if status, _ := trainToy(t, everything+"seed: 2", Options{Output: output, Restart: true}); status.ResumedAt != 0 {
		t.Errorf("a restart resumed at step %d", status.ResumedAt)
	}
}

func TestCheckpointResumesWithoutTheKeysThatCameLater(t *testing.T) {
	output := newOutput(t)
	interrupt(t, everything, output, 49)
	task, recipe := toy(t, everything)
	r, err := start[toyExample](t.Context(), task, recipe, Options{Output: output})
	if err != nil {
		t.Fatal(err)
	}
	r.close()
	older := r.state
	for old, replacement := range map[string]string{
		"shards: 4\n": "", "  beta2: 0.98\n": "", "network:\n  width: 16\n": "network: {}\n", "  description: ": "  description: reworded ",
	} {
		if !strings.Contains(older.Recipe, old) {
			t.Fatalf("there is no %q in\n%s", old, older.Recipe)
		}
		older.Recipe = strings.Replace(older.Recipe, old, replacement, 1)
	}
	delete(older.Inputs, "flavour")
	if err := writeCheckpoint(output+CheckpointSuffix, older, r.vectors()); err != nil {
		t.Fatal(err)
	}

	task, recipe = toy(t, everything+"network: {width: 8}")
	if _, err := Run[toyExample](t.Context(), task, recipe, Options{Output: output}); err == nil || !strings.Contains(err.Error(), "differs in network.width") {
		t.Errorf("with a new key that is not at its default: %v", err)
	}
	status, got := trainToy(t, everything, Options{Output: output})
	if _, want := trainToy(t, everything, Options{}); status.ResumedAt != 49 || !bytes.Equal(got, want) {
		t.Errorf("resumed at step %d to other weights", status.ResumedAt)
	}
}

// goOn trains with a checkpoint for a recipe, and no time budget.
func goOn(t *testing.T, checkpoint string, options Options) (Status, error) {
	t.Helper()
	recipe, err := ParseRecipe(read(t, checkpoint), checkpoint)
	if err != nil {
		t.Fatal(err)
	}
	recipe.TimeBudget = 0
	return TrainerOf(newToyTask)(t.Context(), recipe, options)
}

func TestCheckpointAsRecipeNeedsNothingThatTheRunBeganWith(t *testing.T) {
	prior := filepath.Join(t.TempDir(), "prior.yaml")
	// Sixths and twelfths, rounded, do not sum to 1.
	write(t, prior, []byte("format: 1\nmix: ["+strings.Repeat("{base: pair-linear-gauss, weight: 2}, ", 5)+"pair-linear-gauss, pair-linear-gauss]"))
	train := func(settings string, options Options) error {
		task, recipe := toy(t, settings)
		recipe.SetPrior(prior)
		recipe.Rows = Range{20, 20}
		_, err := Run[toyExample](t.Context(), task, recipe, options)
		return err
	}
	_, first := trainToy(t, "steps: 1", Options{})
	_, upgraded := trainToy(t, "steps: 2", Options{})
	unbroken, output := newOutput(t), newOutput(t)
	if err := errors.Join(train(everything, Options{Output: unbroken, Init: first}), train(everything+"time_budget: 1ns", Options{Output: output, Init: first})); err != nil {
		t.Fatal(err)
	}
	for _, init := range [][]byte{upgraded, nil} {
		if err := train(everything, Options{Output: output, Init: init}); err == nil || !strings.Contains(err.Error(), "initial weights; to go on as it began") {
			t.Errorf("with other initial weights: %v", err)
		}
	}

	write(t, prior, nil)
	checkpoint := output + CheckpointSuffix
	for _, options := range []Options{{Output: newOutput(t)}, {Output: output, Restart: true}} {
		if _, err := goOn(t, checkpoint, options); err == nil || !strings.Contains(err.Error(), "only resumes its own run") {
			t.Errorf("%+v: %v", options, err)
		}
	}
	if status, err := goOn(t, checkpoint, Options{Output: output}); err != nil || status.ResumedAt == 0 || !bytes.Equal(read(t, output), read(t, unbroken)) {
		t.Errorf("resumed at step %d to other weights: %v", status.ResumedAt, err)
	}
}
