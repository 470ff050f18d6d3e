package scm

import (
	"math/rand/v2"

	"github.com/etio/etio/internal/num/seeds"
)

// purpose keeps the random streams of different uses apart.
type purpose uint64

const (
	forSample purpose = iota + 1
	forCondition
	forAbduction
	forPosterior
	forShapley
	forRows
	forGraphs
	forGaps
	forCopies
)

// stream returns random numbers that depend on its arguments alone.
func stream(seed uint64, use purpose, indexes ...int) *rand.Rand {
	key := seeds.Scramble(uint64(use))
	for _, index := range indexes {
		key = seeds.Scramble(key + uint64(index))
	}
	return rand.New(rand.NewPCG(seeds.Scramble(seed), key))
}

// openUniform is uniform on (0, 1), a little short of both ends.
func openUniform(rng *rand.Rand) float64 { return 1e-6 + (1-2e-6)*rng.Float64() }

// GraphSeed returns the seed of one of the DAGs drawn for a question.
func GraphSeed(seed uint64, draw int) uint64 { return stream(seed, forGraphs, draw).Uint64() }
