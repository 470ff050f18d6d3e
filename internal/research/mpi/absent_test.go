//go:build !mpi

package mpi

import (
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestWithoutMPIOnlyOneProcessMayJoin(t *testing.T) {
	if world, err := Join(); err != nil || world.size != 1 {
		t.Fatalf("%+v, %v", world, err)
	}
	for _, name := range sizeVariables {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "4")
			if _, err := Join(); err == nil || !strings.Contains(err.Error(), "built without MPI") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAShellFromSrunIsNoLaunch(t *testing.T) {
	for more, want := range map[string]int{
		"":                             0,
		"PMI_SIZE=4":                   0,
		"OMPI_COMM_WORLD_SIZE=2":       2,
		"PMI_SIZE=2 MPI_LOCALNRANKS=2": 2,
		"SLURM_PROCID=1":               4,
		"SLURM_TASK_PID=" + strconv.Itoa(os.Getpid()): 4,
	} {
		t.Run(more, func(t *testing.T) {
			for setting := range strings.FieldsSeq("SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=40000 SLURM_PROCID=0 SLURM_TASK_PID=0 " + more) {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, value)
			}
			if got := launched(); got != want {
				t.Errorf("got %d processes, want %d", got, want)
			}
		})
	}
}
