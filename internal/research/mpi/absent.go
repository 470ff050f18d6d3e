//go:build !mpi

package mpi

import "fmt"

// Join returns the world of this one process. Under a launcher it fails, so that several copies
// never write one checkpoint.
func Join() (*World, error) {
	if size := launched(); size > 1 {
		return nil, fmt.Errorf("this etio was built without MPI, but an MPI launcher started it (%d processes); start it directly, or build it with: go build -tags mpi ./cmd/etio", size)
	}
	return &World{size: 1}, nil
}
