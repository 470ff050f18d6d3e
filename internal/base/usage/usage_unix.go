//go:build unix

package usage

import (
	"runtime"
	"syscall"
	"time"
)

// Now returns the usage since the process started.
func Now() Usage {
	var used syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &used) != nil {
		return Usage{}
	}
	unit := int64(1024)
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	return Usage{
		CPU:       time.Duration(used.Utime.Nano() + used.Stime.Nano()),
		PeakBytes: int64(used.Maxrss) * unit, //nolint:unconvert // 32 bits on some systems
	}
}
