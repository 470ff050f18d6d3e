package train

import (
	"sync"
	"sync/atomic"
)

// threads runs numbered jobs like parallel.ForWorkers, but on goroutines that sleep between
// calls, so that a call allocates nothing.
type threads struct {
	count int
	job   func(thread, index int)
	jobs  int
	next  atomic.Int32
	wake  chan struct{}
	busy  sync.WaitGroup
}

func newThreads(count int) *threads {
	t := &threads{count: count, wake: make(chan struct{}, count)}
	for thread := 1; thread < count; thread++ {
		go func() {
			for range t.wake {
				t.work(thread)
				t.busy.Done()
			}
		}()
	}
	return t
}

func (t *threads) stop() { close(t.wake) }

func (t *threads) run(jobs int, job func(thread, index int)) {
	t.job, t.jobs = job, jobs
	t.next.Store(0)
	for range min(t.count, jobs) - 1 {
		t.busy.Add(1)
		t.wake <- struct{}{}
	}
	t.work(0)
	t.busy.Wait()
}

func (t *threads) work(thread int) {
	for index := int(t.next.Add(1)) - 1; index < t.jobs; index = int(t.next.Add(1)) - 1 {
		t.job(thread, index)
	}
}
