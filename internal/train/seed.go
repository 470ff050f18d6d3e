package train

import "math/rand/v2"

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
		seed = scramble(scramble(seed) + part)
	}
	return seed
}

// scramble is a step of SplitMix64.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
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
	g.source.Seed(seed, scramble(seed))
	return g.rng
}
