package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/sim"
)

const (
	// A process prepares this many examples at once: few at first, so that training starts soon,
	// and then enough that one slow example keeps no core waiting for long. Horizon is the most
	// steps searched for them. None of this affects the weights.
	firstRound, fullRound = 64, 512
	horizon               = 512
	// attempts is the number of cases in a row that a task may skip.
	attempts = 100
)

// entry is an example of the endless, numbered sequence that a seed defines.
type entry[E any] struct {
	number       int
	state        entryState
	example      E // only in the process that owns it
	cost, weight float32
}

type entryState uint8

const (
	absent entryState = iota
	wanted
	ready
)

// draw is an example's turn in a batch.
type draw[E any] struct {
	*entry[E]
	seed uint64
}

// supplier prepares examples by their number.
type supplier[E any] struct {
	task     Task[E]
	cases    cases
	group    Group
	seed     uint64
	stream   stream
	labelled mixture[E]
}

func (s supplier[E]) owns(number int) bool {
	rank, size := s.group.Rank()
	return number%size == rank
}

// prepare fills the entries. Each process makes its own examples, and learns only the cost and
// weight of the others.
func (s supplier[E]) prepare(ctx context.Context, entries []*entry[E]) error {
	measures := make([]float32, 2*len(entries)+1)
	failures := &measures[2*len(entries)]
	err := parallel.For(ctx, len(entries), func(i int) error {
		if !s.owns(entries[i].number) {
			return nil
		}
		example, err := s.example(entries[i].number)
		if err != nil {
			return err
		}
		cost, weight := s.task.Measure(example)
		if !(cost+weight < math.MaxFloat32 && float32(min(cost, weight)) > 0) {
			return fmt.Errorf("an example has cost %g and weight %g; both must be positive", cost, weight)
		}
		entries[i].example, measures[2*i], measures[2*i+1] = example, float32(cost), float32(weight)
		return nil
	})
	if err != nil {
		*failures = 1
	}
	if err := errors.Join(err, s.group.Sum(measures)); err != nil {
		return err
	}
	if *failures > 0 {
		return errors.New("another process could not prepare its examples")
	}
	for i, entry := range entries {
		entry.state, entry.cost, entry.weight = ready, measures[2*i], measures[2*i+1]
	}
	return nil
}

func (s supplier[E]) example(number int) (example E, err error) {
	for attempt := range attempts {
		seed := derive(s.seed, s.stream, number, attempt)
		rng := rand.New(rand.NewPCG(seed, seeds.Scramble(seed)))
		name := "the labelled tables"
		if s.labelled.takes(s.stream, rng) {
			example, err = s.labelled.task.PrepareLabelled(s.stream == validationCases, rng)
		} else {
			var c *sim.Case
			if c, name, err = s.cases.draw(s.stream, number+attempt, rng); err != nil {
				return example, err
			}
			example, err = s.task.Prepare(c, rng)
		}
		if err == nil {
			return example, nil
		}
		if err = fmt.Errorf("%s: %w", name, err); !errors.Is(err, ErrSkip) {
			return example, err
		}
	}
	return example, fmt.Errorf("%d cases in a row were of no use, the last from %w", attempts, err)
}

// pool is the replay pool: at step s, the examples numbered from ⌊s·fresh⌋ up, size of them. An
// example is prepared only when a step soon draws it, so a run starts and resumes at once.
type pool[E any] struct {
	supplier[E]
	recipe *Recipe
	size   int
	fresh  float64
	// ahead is the number of steps whose pools fit in ring together; ring[n % len(ring)] is example n.
	ahead int
	// round is the size of the next refill, and refilledAt the step of the last.
	round, refilledAt int
	usualCost         float64 // the mean in the last refill
	ring              []entry[E]
	missing           []*entry[E]
	batch             []draw[E]
	generator         generator
}

func newPool[E any](supplier supplier[E], recipe *Recipe) *pool[E] {
	p := &pool[E]{supplier: supplier, recipe: recipe, size: recipe.Pool.Size, fresh: recipe.Pool.Fresh, round: firstRound / 2, refilledAt: -1, generator: newGenerator()}
	if p.size == 0 {
		p.size, p.fresh = recipe.Batch, float64(recipe.Batch)
	}
	p.ahead = horizon
	if p.fresh > 0 {
		p.ahead = int(min(horizon, max(8, math.Ceil(float64(p.overall(fullRound))/p.fresh))))
	}
	p.ring = make([]entry[E], p.size+int(p.fresh*float64(p.ahead))+1)
	p.batch = make([]draw[E], 0, recipe.Batch)
	return p
}

func (p *pool[E]) overall(perProcess int) int {
	_, processes := p.group.Rank()
	return perProcess * processes
}

// take returns the step's batch, which is valid until the next call, or false if some of its
// examples have yet to be prepared by refill.
func (p *pool[E]) take(step int) ([]draw[E], bool) {
	p.batch = p.batch[:0]
	first := int(p.fresh * float64(step))
	// Striding by a number coprime to the size visits distinct examples.
	rng := p.generator.from(derive(p.seed, batchDraws, step, 0))
	place, stride := rng.IntN(p.size), 1+rng.IntN(p.size)
	for gcd(stride, p.size) != 1 {
		stride = 1 + rng.IntN(p.size)
	}
	complete, cost := true, 0.0
	for turn := range min(p.recipe.Batch, p.size) {
		number := first + place
		place = (place + stride) % p.size
		slot := &p.ring[number%len(p.ring)]
		if slot.state == absent || slot.number != number {
			*slot = entry[E]{number: number, state: wanted}
			p.missing = append(p.missing, slot)
		}
		complete = complete && slot.state == ready
		p.batch = append(p.batch, draw[E]{slot, derive(p.seed, trainingLosses, step, turn)})
		// An example that is not ready has no cost yet. A guess lets the nearest steps be prepared first.
		if cost += cmp.Or(float64(slot.cost), p.usualCost, p.recipe.BatchCost); p.recipe.BatchCost > 0 && cost >= p.recipe.BatchCost {
			break
		}
	}
	return p.batch, complete
}

// refill prepares what take found missing at this step, and enough of what the next steps will
// draw to keep all cores busy. It returns how many examples that made.
func (p *pool[E]) refill(ctx context.Context, step int) (int, error) {
	if step != p.refilledAt {
		p.round, p.refilledAt = min(2*p.round, fullRound), step
	}
	for next := step + 1; next < min(step+p.ahead, p.recipe.Steps) && len(p.missing) < p.overall(p.round); next++ {
		p.take(next)
	}
	missing := p.missing
	p.missing = p.missing[:0]
	err := p.prepare(ctx, missing)
	p.usualCost = 0
	for _, entry := range missing {
		p.usualCost += float64(entry.cost) / float64(len(missing))
	}
	return len(missing), err
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
