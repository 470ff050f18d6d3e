//go:build mpi

package mpi_test

import (
	"bytes"
	"context"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/etio/etio/internal/cli"
	"github.com/etio/etio/internal/discover/csiva"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/internal/research/mpi"
)

// With this variable set, the test binary is etio, and leaves its process id in the folder named.
const roleVariable = "ETIO_TEST_PROCESS_FOLDER"

func TestMain(m *testing.M) {
	folder := os.Getenv(roleVariable)
	if folder == "" {
		os.Exit(m.Run())
	}
	if os.WriteFile(filepath.Join(folder, "rank"+os.Getenv("OMPI_COMM_WORLD_RANK")), []byte(strconv.Itoa(os.Getpid())), 0o666) != nil {
		os.Exit(1)
	}
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// The wide epsilon keeps Adam from blowing up the rounding error of gradients that are exactly zero
// in theory, such as that of a key's bias.
const recipe = `format: 1
architecture: csiva
network: {width: 16, heads: 1, encoder_layers: 1, decoder_layers: 1, inducing: 4}
prior: pair-mixed
rows: [20, 60]
steps: 40
batch: 6
optimizer: {rate: 0.001, epsilon: 1e-4}
schedule: {shape: constant}
pool: {size: 60, fresh: 1.5}
validation: {examples: 9, every: 15}
checkpoint_every: 20ms
`

// training returns the command that trains into folder, alone or under mpirun on loopback.
func training(t *testing.T, program, folder string, ranks int, flags ...string) *exec.Cmd {
	t.Helper()
	path := filepath.Join(folder, "recipe.yaml")
	if err := os.WriteFile(path, []byte(recipe), 0o666); err != nil {
		t.Fatal(err)
	}
	args := append([]string{program, "train", path, "-o", filepath.Join(folder, "weights")}, flags...)
	if ranks > 1 {
		args = append([]string{"mpirun", "-n", strconv.Itoa(ranks), "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
			"--mca", "pml", "ob1", "--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo", "--mca", "oob_tcp_if_include", "lo",
			"--mca", "mpi_yield_when_idle", "1"}, args...)
	}
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that mpirun ends its ranks
	cmd.Env = append(os.Environ(), roleVariable+"="+folder, "GOMAXPROCS=1")
	return cmd
}

func trained(t *testing.T, folder string, ranks int, flags ...string) (weights []byte, output string) {
	t.Helper()
	printed, err := training(t, os.Args[0], folder, ranks, flags...).CombinedOutput()
	if err == nil {
		weights, err = os.ReadFile(filepath.Join(folder, "weights"))
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	return weights, string(printed)
}

func numbers(t *testing.T, weights []byte) []float32 {
	t.Helper()
	parsed, err := train.ParseRecipe([]byte(recipe), "recipe")
	if err != nil {
		t.Fatal(err)
	}
	task, err := csiva.NewTask(parsed)
	if err != nil {
		t.Fatal(err)
	}
	file, err := nn.ReadWeights(weights)
	if err == nil {
		err = file.Load(task.Params())
	}
	if err != nil {
		t.Fatal(err)
	}
	return task.Params().Data
}

func TestTwoRanksGiveTheWeightsOfOneProcess(t *testing.T) {
	alone, _ := trained(t, t.TempDir(), 1)
	together, output := trained(t, t.TempDir(), 2)
	want, worst := numbers(t, alone), 0.0
	for i, got := range numbers(t, together) {
		worst = max(worst, math.Abs(float64(got-want[i])))
	}
	t.Logf("the largest difference is %g", worst)
	if !(worst < 1e-5) || strings.Count(output, "Trained") != 1 {
		t.Errorf("weights differ by %g; the ranks printed\n%s", worst, output)
	}
}

// stepsSaved returns the step of the weights in folder, or 0 if there are none yet.
func stepsSaved(folder string) int {
	saved, _ := os.ReadFile(filepath.Join(folder, "weights"))
	file, err := nn.ReadWeights(saved)
	if err != nil {
		return 0
	}
	steps, _ := strconv.Atoi(file.Metadata["steps"])
	return steps
}

func TestJobResumesAfterARankIsKilled(t *testing.T) {
	folder := t.TempDir()
	doomed := training(t, os.Args[0], folder, 2, "--steps", "1000000")
	if err := doomed.Start(); err != nil {
		t.Fatal(err)
	}
	// On a busy machine the first checkpoint comes before the first step.
	for deadline := time.Now().Add(2 * time.Minute); stepsSaved(folder) == 0; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("no checkpoint came")
		}
	}
	id, _ := os.ReadFile(filepath.Join(folder, "rank1"))
	pid, err := strconv.Atoi(string(id))
	if err != nil || syscall.Kill(pid, syscall.SIGKILL) != nil || doomed.Wait() == nil {
		t.Fatalf("the job did not end with its rank %q", id)
	}

	// The first rank may have gone on to one more checkpoint than the weights show, so aim well past it.
	steps := strconv.Itoa(stepsSaved(folder) + 150)
	resumed, output := trained(t, folder, 2, "--steps", steps)
	if unbroken, _ := trained(t, t.TempDir(), 2, "--steps", steps); !bytes.Equal(resumed, unbroken) || !strings.Contains(output, "Resumed at step") {
		t.Errorf("the weights differ from an unbroken job's; the ranks printed\n%s", output)
	}
}

func TestBuildWithoutMPIStopsUnderMpirun(t *testing.T) {
	folder := t.TempDir()
	plain := filepath.Join(folder, "etio")
	if printed, err := exec.Command("go", "build", "-o", plain, "../../../cmd/etio").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	printed, err := training(t, plain, folder, 2).CombinedOutput()
	if written, _ := filepath.Glob(filepath.Join(folder, "weights*")); err == nil || len(written) > 0 || !bytes.Contains(printed, []byte("built without MPI")) {
		t.Errorf("%v, wrote %v, printed\n%s", err, written, printed)
	}
}

// BenchmarkSum times the all-reduce of a gradient. Run it under mpirun, with a fixed count.
func BenchmarkSum(b *testing.B) {
	world, err := mpi.Join()
	if err != nil {
		b.Fatal(err)
	}
	defer world.Leave()
	for _, count := range []int{1, 100_000, 1_000_000, 10_000_000} {
		values := make([]float32, count)
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			b.SetBytes(4 * int64(count))
			err := world.Sum(values) // waits for the other ranks
			for b.Loop() && err == nil {
				err = world.Sum(values)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
