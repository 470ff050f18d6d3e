// Package mpi joins the processes that mpirun starts. It needs cgo and the build tag mpi; without
// the tag, [Join] refuses to be one process of several.
package mpi

import (
	"cmp"
	"os"
	"strconv"
)

// sizeVariables are where launchers state how many processes they started: Open MPI; MPICH, Intel
// MPI and srun with PMI; MVAPICH; and srun by itself.
var sizeVariables = []string{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}

// launched returns the number of processes that a launcher started, or 0 if none did.
func launched() int {
	for _, name := range sizeVariables {
		size, err := strconv.Atoi(os.Getenv(name))
		if err == nil && !isOfSlurmShell(name) {
			return size
		}
	}
	return 0
}

// isOfSlurmShell reports whether a size variable is only inherited from the shell of srun --pty bash,
// whose other tasks do not run what is typed there.
func isOfSlurmShell(name string) bool {
	const hydraVariable = "MPI_LOCALNRANKS" // MPICH's and Intel's mpiexec set it beside PMI_SIZE
	fromSlurm := name == "SLURM_STEP_NUM_TASKS" || name == "PMI_SIZE" && os.Getenv(hydraVariable) == ""
	hasTerminal := os.Getenv("SLURM_PTY_PORT") != "" && cmp.Or(os.Getenv("SLURM_PROCID"), "0") == "0"
	isTask := os.Getenv("SLURM_TASK_PID") == strconv.Itoa(os.Getpid())
	return fromSlurm && hasTerminal && !isTask
}

// World is the processes of one launch. Outside a launcher it holds this process alone.
type World struct {
	rank, size int
	// sum and leave are nil without MPI.
	sum   func(values []float32) error
	leave func()
}

// Rank returns this process's number, from 0, and how many there are.
func (w *World) Rank() (rank, size int) { return w.rank, w.size }

// Sum replaces values with their sum over the processes, all of which must call it in step.
func (w *World) Sum(values []float32) error {
	if w.sum == nil || len(values) == 0 {
		return nil
	}
	return w.sum(values)
}

// Leave ends a successful job, and waits for the other processes to do so. After a failure, exit
// without it: the launcher then ends the others, which might otherwise wait for ever.
func (w *World) Leave() {
	if w.leave != nil {
		w.leave()
	}
}
