package train

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/etio/etio/internal/kernel"
	"github.com/etio/etio/internal/nn"
)

// shard is a part of a batch with a gradient of its own, so that the order of every sum is the
// same whichever thread takes it.
type shard[E any] struct {
	draws []draw[E]
	cost  float64
	// sum holds Σ weight·gradient, and loss Σ weight·loss.
	sum  []float32
	loss float64
}

// worker is one thread's scratch space.
type worker struct {
	tape      nn.Tape
	generator generator
}

// crew computes losses and gradients on threads that sleep between batches.
type crew[E any] struct {
	task    Task[E]
	shards  []shard[E]
	workers []*worker
	sorted  []draw[E]

	weights  []float32
	backward bool
	next     atomic.Int32
	wake     chan struct{}
	busy     sync.WaitGroup
}

func newCrew[E any](task Task[E], shards int) *crew[E] {
	threads := min(runtime.GOMAXPROCS(0), shards)
	c := &crew[E]{task: task, shards: make([]shard[E], shards), wake: make(chan struct{}, threads)}
	for thread := range threads {
		w := &worker{generator: newGenerator()}
		c.workers = append(c.workers, w)
		if thread > 0 {
			go func() {
				for range c.wake {
					c.work(w)
					c.busy.Done()
				}
			}()
		}
	}
	return c
}

func (c *crew[E]) dismiss() { close(c.wake) }

// run returns this process's part of the batch's weighted mean loss at weights. It sets gradient,
// unless that is nil, to the gradient of that part.
func (c *crew[E]) run(batch []draw[E], owns func(number int) bool, weights, gradient []float32) float64 {
	totalWeight := 0.0
	c.sorted = c.sorted[:0]
	for _, d := range batch {
		totalWeight += float64(d.weight)
		if owns(d.number) {
			c.sorted = append(c.sorted, d)
		}
	}
	c.deal()

	c.weights, c.backward = weights, gradient != nil
	c.next.Store(0)
	for range c.workers[1:] {
		c.busy.Add(1)
		c.wake <- struct{}{}
	}
	c.work(c.workers[0])
	c.busy.Wait()

	loss := 0.0
	clear(gradient)
	for i := range c.shards {
		if s := &c.shards[i]; len(s.draws) > 0 {
			loss += s.loss
			if c.backward {
				kernel.Axpy(gradient, float32(1/totalWeight), s.sum)
			}
		}
	}
	return loss / totalWeight
}

// deal gives each example, dearest first, to the shard with the least work (Graham 1969).
func (c *crew[E]) deal() {
	slices.SortStableFunc(c.sorted, func(a, b draw[E]) int { return cmp.Compare(b.cost, a.cost) })
	for i := range c.shards {
		c.shards[i].draws, c.shards[i].cost = c.shards[i].draws[:0], 0
	}
	for _, d := range c.sorted {
		lightest := &c.shards[0]
		for i := range c.shards {
			if c.shards[i].cost < lightest.cost {
				lightest = &c.shards[i]
			}
		}
		lightest.draws = append(lightest.draws, d)
		lightest.cost += float64(d.cost)
	}
}

func (c *crew[E]) work(w *worker) {
	for {
		index := int(c.next.Add(1)) - 1
		if index >= len(c.shards) || len(c.shards[index].draws) == 0 {
			return
		}
		c.compute(w, &c.shards[index])
	}
}

func (c *crew[E]) compute(w *worker, s *shard[E]) {
	var sum []float32
	if c.backward {
		if s.sum == nil {
			s.sum = make([]float32, len(c.weights))
		}
		sum = s.sum
		clear(sum)
	}
	s.loss = 0
	for _, d := range s.draws {
		w.tape.Reset(c.weights, sum)
		s.loss += float64(d.weight) * c.task.Loss(&w.tape, d.example, w.generator.from(d.seed))
		if c.backward {
			w.tape.BackwardScaled(d.weight)
		}
	}
}
