package scm

import "math/rand/v2"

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
)

// stream returns random numbers that depend on its arguments alone.
func stream(seed uint64, use purpose, indexes ...int) *rand.Rand {
	key := mix(uint64(use))
	for _, index := range indexes {
		key = mix(key + uint64(index))
	}
	return rand.New(rand.NewPCG(mix(seed), key))
}

// mix is SplitMix64's finaliser: PCG streams from neighbouring seeds start out alike.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// openUniform is uniform on (0, 1), a little short of both ends.
func openUniform(rng *rand.Rand) float64 { return 1e-6 + (1-2e-6)*rng.Float64() }

// GraphSeed returns the seed of one of the DAGs drawn for a question.
func GraphSeed(seed uint64, draw int) uint64 { return stream(seed, forGraphs, draw).Uint64() }
