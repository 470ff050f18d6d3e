package train

import (
	"cmp"
	"slices"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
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

// crew computes the loss and the gradient of a batch.
type crew[E any] struct {
	task    Task[E]
	threads *threads
	workers []worker
	shards  []shard[E]
	sorted  []draw[E]

	// The batch in hand, which job reads.
	weights  []float32
	backward bool
	job      func(thread, shard int)
	// abandoned, if set, returns an error once a gradient is no longer wanted.
	abandoned func() error
}

func newCrew[E any](task Task[E], shards int, threads *threads) *crew[E] {
	c := &crew[E]{task: task, threads: threads, workers: make([]worker, threads.count), shards: make([]shard[E], shards)}
	for i := range c.workers {
		c.workers[i].generator = newGenerator()
	}
	c.job = func(thread, shard int) { c.compute(&c.workers[thread], &c.shards[shard]) }
	return c
}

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
	used := min(len(c.shards), len(c.sorted))
	c.threads.run(used, c.job)

	loss := 0.0
	clear(gradient)
	for _, s := range c.shards[:used] {
		loss += s.loss
		if c.backward {
			kernel.Axpy(gradient, float32(1/totalWeight), s.sum)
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
		if c.backward && c.abandoned != nil && c.abandoned() != nil {
			return
		}
		w.tape.Reset(c.weights, sum)
		s.loss += float64(d.weight) * c.task.Loss(&w.tape, d.example, w.generator.from(d.seed))
		if c.backward {
			w.tape.BackwardScaled(d.weight)
		}
	}
}
