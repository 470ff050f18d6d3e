package train

import (
	"math/rand/v2"

	"github.com/etio/etio/internal/num/seeds"
)

// stream keeps apart the random numbers of different purposes.
type stream uint64

const (
	trainingCases stream = iota + 1
	validationCases
	batchDraws
	trainingLosses
	validationLosses
)

// derive returns a seed that depends on nothing but its arguments.
func derive(seed uint64, purpose stream, first, second int) uint64 {
	for _, part := range [...]uint64{uint64(purpose), uint64(first), uint64(second)} {
		seed = seeds.Scramble(seeds.Scramble(seed) + part)
	}
	return seed
}

// generator is a random source that can be seeded again without allocating.
type generator struct {
	source *rand.PCG
	rng    *rand.Rand
}

func newGenerator() generator {
	source := rand.NewPCG(0, 0)
	return generator{source, rand.New(source)}
}

func (g generator) from(seed uint64) *rand.Rand {
	g.source.Seed(seed, seeds.Scramble(seed))
	return g.rng
}
