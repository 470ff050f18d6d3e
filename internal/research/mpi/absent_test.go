//go:build !mpi

package mpi

import (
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
