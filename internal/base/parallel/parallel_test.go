package parallel

import (
	"context"
	"errors"
	"fmt"
	"testing"
)

func TestEveryJobRunsOnce(t *testing.T) {
	runs := make([]int, 1000)
	if err := For(t.Context(), len(runs), func(i int) error { runs[i]++; return nil }); err != nil {
		t.Fatal(err)
	}
	for i, count := range runs {
		if count != 1 {
			t.Fatalf("job %d ran %d times", i, count)
		}
	}
}

func TestTheLowestFailureIsReported(t *testing.T) {
	err := ForWorkers(t.Context(), 4, 100, func(_, i int) error {
		if i >= 7 {
			return fmt.Errorf("job %d", i)
		}
		return nil
	})
	if err == nil || err.Error() != "job 7" {
		t.Errorf("error = %v, want job 7", err)
	}
}

func TestCancellationStopsTheRest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	runs := 0
	err := ForWorkers(ctx, 1, 100, func(_, _ int) error { runs++; cancel(); return nil })
	if !errors.Is(err, context.Canceled) || runs != 1 {
		t.Errorf("error %v after %d jobs", err, runs)
	}
}

func TestAWorkersPanicComesBackAsAnError(t *testing.T) {
	err := ForWorkers(t.Context(), 4, 100, func(_, index int) error {
		if index == 57 {
			panic("boom")
		}
		return nil
	})
	caught, ok := errors.AsType[*PanicError](err)
	if !ok || caught.Cause != "boom" || len(caught.Stack) == 0 {
		t.Errorf("got %v", err)
	}
}
