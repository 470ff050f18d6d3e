// Package usage tells what this process has consumed so far, and whether a job fits in memory.
package usage

import "time"

// Usage is zero where the system does not tell.
type Usage struct {
	// CPU is user and system time, summed over the threads.
	CPU time.Duration
	// PeakBytes is the largest resident memory.
	PeakBytes int64
}
