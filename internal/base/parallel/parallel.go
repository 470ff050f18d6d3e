// Package parallel spreads independent jobs over the cores.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// For runs job(0), …, job(count-1) on all cores and returns the error of the lowest index that
// failed, or the context's. Jobs that write only their own slot give the same result on any
// number of cores. A job's panic is its error.
func For(ctx context.Context, count int, job func(index int) error) error {
	return ForWorkers(ctx, runtime.GOMAXPROCS(0), count, func(_, index int) error { return job(index) })
}

// ForWorkers is For on at most that many goroutines. It tells each job which of them, from 0, runs
// it, so that they can keep scratch space.
func ForWorkers(ctx context.Context, workers, count int, job func(worker, index int) error) error {
	var (
		next        atomic.Int64
		mutex       sync.Mutex
		failure     error
		failedIndex = count
		group       sync.WaitGroup
	)
	work := func(worker int) {
		for ctx.Err() == nil {
			index := int(next.Add(1)) - 1
			if index >= count {
				return
			}
			if err := Guard(func() error { return job(worker, index) }); err != nil {
				next.Store(int64(count))
				mutex.Lock()
				if index < failedIndex {
					failure, failedIndex = err, index
				}
				mutex.Unlock()
			}
		}
	}
	for worker := 1; worker < min(workers, count); worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
	if failure != nil {
		return failure
	}
	return ctx.Err()
}

// PanicError is a panic that was caught, so that one bad job does not end a whole server.
type PanicError struct {
	Cause string
	Stack []byte
}

func (e *PanicError) Error() string { return "internal error: " + e.Cause }

// Guard runs job, and turns its panic into a [PanicError].
func Guard(job func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &PanicError{Cause: fmt.Sprint(cause), Stack: debug.Stack()}
		}
	}()
	return job()
}
