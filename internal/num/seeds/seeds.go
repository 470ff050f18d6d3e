// Package seeds derives unrelated random streams from related seeds.
package seeds

import "math/rand/v2"

// Scramble is a step of SplitMix64 (Steele, Lea and Flood 2014). PCG streams from neighbouring
// seeds start out alike, and from scrambled ones do not.
func Scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Stream returns the random numbers of one part of a job, such as a fold or a tree, named by its path.
func Stream(seed uint64, path ...int) *rand.Rand {
	state := Scramble(seed)
	for _, step := range path {
		state = Scramble(state + uint64(step))
	}
	return rand.New(rand.NewPCG(state, Scramble(state)))
}
