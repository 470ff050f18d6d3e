package train

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/etio/etio/internal/base/parallel"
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
	// panics holds what each thread has caught, if anything.
	panics []error
}

func newThreads(count int) *threads {
	t := &threads{count: count, wake: make(chan struct{}, count), panics: make([]error, count)}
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
		err := parallel.Guard(func() error {
			t.job(thread, index)
			return nil
		})
		if err != nil {
			t.panics[thread] = err
		}
	}
}

// failure returns the panic of any job so far, after which the jobs' results are not to be used.
func (t *threads) failure() error { return cmp.Or(t.panics...) }
