//go:build mpi

package mpi

/*
// MPICH has no mpi.pc. With the tag mpicc the library's own compiler, named in CC, brings the flags.
#cgo !mpicc pkg-config: mpi
#include <mpi.h>

// The handles are macros, which cgo cannot name.

static int join(int *rank, int *size) {
	int provided;
	int code = MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
	if (code != MPI_SUCCESS) return code;
	// Go makes the calls one at a time, but from any thread.
	if (provided < MPI_THREAD_SERIALIZED) return MPI_ERR_OTHER;
	MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
	MPI_Comm_rank(MPI_COMM_WORLD, rank);
	return MPI_Comm_size(MPI_COMM_WORLD, size);
}

static int sum(float *values, int count) {
	return MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}
*/
import "C"

import (
	"fmt"
	"runtime"
)

// Join starts MPI, if a launcher started several processes. Call it once, and [World.Leave] from
// the same goroutine.
func Join() (*World, error) {
	expected := launched()
	if expected <= 1 {
		return &World{size: 1}, nil
	}
	runtime.LockOSThread() // MPI must end on the thread on which it began
	var rank, size C.int
	if code := C.join(&rank, &size); code != C.MPI_SUCCESS {
		return nil, fmt.Errorf("MPI could not start with support for threads (error %d)", code)
	}
	if int(size) != expected {
		return nil, fmt.Errorf("the launcher started %d processes, but MPI sees %d; use the mpirun of the library that etio was built with", expected, size)
	}
	return &World{rank: int(rank), size: int(size), sum: sum, leave: leave}, nil
}

func sum(values []float32) error {
	if code := C.sum((*C.float)(&values[0]), C.int(len(values))); code != C.MPI_SUCCESS {
		return fmt.Errorf("the processes lost contact (MPI error %d); start the job again to resume", code)
	}
	return nil
}

func leave() {
	C.MPI_Finalize()
	runtime.UnlockOSThread()
}
