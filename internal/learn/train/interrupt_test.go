package train

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/learn/nn"
)

// troubledTask calls trouble in every loss that follows a given step.
type troubledTask struct {
	*toyTask
	begun   atomic.Bool
	trouble func()
}

func (t *troubledTask) Loss(tape *nn.Tape, e toyExample, rng *rand.Rand) float64 {
	if t.begun.Load() {
		t.trouble()
	}
	return t.toyTask.Loss(tape, e, rng)
}

func runTroubled(ctx context.Context, t *testing.T, output string, after int, trouble func()) (Status, error) {
	t.Helper()
	inner, recipe := toy(t, everything)
	task := &troubledTask{toyTask: inner, trouble: trouble}
	return Run[toyExample](ctx, task, recipe, Options{Output: output, Progress: func(status Status) { task.begun.Store(status.Step >= after) }})
}

func savedStep(output string) int {
	content, _ := os.ReadFile(output + CheckpointSuffix)
	saved, _, err := parseCheckpoint(content)
	if err != nil {
		return 0
	}
	return saved.Step
}

func TestCancellingSavesWithoutWaitingForTheStep(t *testing.T) {
	_, want := trainToy(t, everything, Options{})
	for _, after := range []int{7, 25} { // a validation follows step 25
		output := newOutput(t)
		ctx, cancel := context.WithCancel(t.Context())
		status, err := runTroubled(ctx, t, output, after, sync.OnceFunc(func() {
			cancel()
			for deadline := time.Now().Add(time.Minute); savedStep(output) != after; time.Sleep(time.Millisecond) {
				if time.Now().After(deadline) {
					t.Error("nothing was saved while the step was under way")
					return
				}
			}
		}))
		cancel()
		if !errors.Is(err, context.Canceled) || status.Step != after {
			t.Errorf("stopped at step %d with %v", status.Step, err)
		}
		if _, got := trainToy(t, everything, Options{Output: output}); !bytes.Equal(got, want) {
			t.Errorf("resumed from step %d to other weights", after)
		}
	}
}

func TestNoProcessLeavesBeforeTheFirstHasSaved(t *testing.T) {
	output, inbox := newOutput(t), [2]chan []float32{make(chan []float32, 2), make(chan []float32, 2)}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var processes sync.WaitGroup
	for rank := range 2 {
		task, recipe := toy(t, everything)
		processes.Go(func() {
			_, err := Run[toyExample](ctx, task, recipe, Options{Output: output, Group: member{rank, inbox}, Progress: func(status Status) {
				if status.Step == 7 {
					cancel()
				}
			}})
			if step := savedStep(output); step != 7 {
				t.Errorf("process %d left (%v) with step %d saved", rank, err, step)
			}
		})
	}
	processes.Wait()
}

func TestAPanicInAThreadIsAnError(t *testing.T) {
	for _, after := range []int{7, 25} {
		_, err := runTroubled(t.Context(), t, newOutput(t), after, func() { panic("a slip") })
		if caught, ok := errors.AsType[*parallel.PanicError](err); !ok || caught.Cause != "a slip" {
			t.Errorf("got %v", err)
		}
	}
}
