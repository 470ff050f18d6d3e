// Package train is the one training loop. A model supplies a [Task], a [Recipe] says what to train it
// on and how, and [Run] writes the weights.
//
// Everything that a step does follows from the recipe's seed and the step's number. A run therefore
// gives the same weights on any number of threads, and after any number of interruptions.
package train

import (
	"errors"
	"math/rand/v2"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/sim"
)

// Task is what a model gives the loop. E is its type of example. The methods are called from many
// goroutines at once, and must take all their randomness from rng.
type Task[E any] interface {
	// Params returns the network's parameters, initialised from the recipe's seed.
	Params() *nn.Params
	// Prepare turns a case into an example. It may be dear: the replay pool holds the result.
	Prepare(c *sim.Case, rng *rand.Rand) (E, error)
	// Loss records the forward pass and its losses on the tape, and returns their sum. It must not
	// change the example.
	Loss(tape *nn.Tape, example E, rng *rand.Rand) float64
	// Measure gives the relative time that Loss takes, which balances the shards, and the example's
	// weight: a step's loss is Σ weight·loss / Σ weight. Both are positive.
	Measure(example E) (cost, weight float64)
	// Metadata returns further keys for the weight file, or nil.
	Metadata() map[string]string
}

// ErrSkip is what Prepare returns, or wraps, to have another case drawn.
var ErrSkip = errors.New("the case is unfit for training")

// Group is the processes that train one network together.
type Group interface {
	// Rank returns this process's number, from 0, and how many there are.
	Rank() (rank, size int)
	// Sum replaces values with their sum over the processes, all of which must call it in step.
	Sum(values []float32) error
}

// alone is the group of one.
type alone struct{}

func (alone) Rank() (rank, size int) { return 0, 1 }
func (alone) Sum([]float32) error    { return nil }
