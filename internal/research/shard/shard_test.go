package shard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]Shard{
		"1/1": {1, 1}, "2/8": {2, 8}, "0/8": {8, 8},
		"": {}, "3": {}, "9/8": {}, "-1/8": {}, "0/0": {}, "a/b": {}, "1/2/3": {},
	} {
		if got, err := Parse(text); got != want || (err != nil) != (want == Shard{}) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestFromSlurm(t *testing.T) {
	for environment, want := range map[string]string{
		"":                                  "1/1",
		"ID=0 MIN=0 MAX=3 COUNT=4 STEP=1":   "1/4",
		"ID=4 MIN=1 MAX=4 COUNT=4 STEP=1":   "4/4",
		"ID=15 MIN=5 MAX=25 COUNT=5 STEP=5": "3/5",
		"ID=0 COUNT=2":                      "2/2",
		"ID=3 MIN=1 MAX=9 COUNT=3 STEP=1":   "error",
		"ID=3":                              "error",
	} {
		values := map[string]string{}
		for field := range strings.FieldsSeq(environment) {
			name, value, _ := strings.Cut(field, "=")
			values["SLURM_ARRAY_TASK_"+name] = value
		}
		part, err := FromSlurm(func(name string) string { return values[name] })
		if (err != nil) != (want == "error") || err == nil && part.String() != want {
			t.Errorf("%q: got %v, %v", environment, part, err)
		}
	}
}

// squares makes jobs of which the fourth fails.
func squares(key string) []Job[int] {
	jobs := make([]Job[int], 7)
	for i := range jobs {
		jobs[i] = Job[int]{Name: fmt.Sprintf("../täble %d.csv", i), Key: key, Run: func(context.Context) (int, error) {
			if i == 3 {
				return 0, errors.New("ragged")
			}
			return i * i, nil
		}}
	}
	return jobs
}

func run(t *testing.T, jobs []Job[int], options Options) (results string, ran, pending int) {
	t.Helper()
	outcomes, err := Run(t.Context(), jobs, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, outcome := range outcomes {
		results += fmt.Sprintln(outcome.Name, outcome.Result, outcome.Err)
		if outcome.Ran {
			ran++
		}
	}
	return results, ran, Pending(outcomes)
}

func TestShardsMergeToTheWholeAndSkipFinishedWork(t *testing.T) {
	want, _, _ := run(t, squares("a"), Options{})
	folder := filepath.Join(t.TempDir(), "parts")
	for _, test := range []struct {
		key          string
		shard        Shard
		ran, pending int
	}{
		{"a", Shard{1, 3}, 3, 4},
		{"a", Shard{3, 3}, 2, 2},
		{"a", Shard{3, 3}, 0, 2},
		{"a", Shard{2, 3}, 2, 0},
		{"a", Shard{}, 1, 0}, // only the failed job
		{"b", Shard{}, 7, 0},
	} {
		got, ran, pending := run(t, squares(test.key), Options{Shard: test.shard, Folder: folder})
		if ran != test.ran || pending != test.pending || pending == 0 && got != want {
			t.Errorf("%+v: ran %d, %d pending, results\n%s", test, ran, pending, got)
		}
	}
	if err := os.WriteFile(squares("a")[2].path(folder), []byte(`{"format":1,"res`), 0o666); err != nil {
		t.Fatal(err)
	}
	if got, ran, _ := run(t, squares("a"), Options{Folder: folder}); ran != 2 || got != want {
		t.Errorf("after damage ran %d, results\n%s", ran, got)
	}
}

func TestCancelledJobIsNoFailure(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	jobs, folder := squares("a"), t.TempDir()
	jobs[1].Run = func(context.Context) (int, error) {
		cancel()
		return 0, ctx.Err()
	}
	if _, err := Run(ctx, jobs, Options{Folder: folder}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if jobs[0].stored(folder).Pending || !jobs[1].stored(folder).Pending {
		t.Error("the first job should be kept, and the second still to do")
	}
}
