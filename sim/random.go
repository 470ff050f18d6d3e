package sim

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/internal/num/seeds"
)

// stream returns one of a seed's independent random sequences.
func stream(seed, index uint64) *rand.Rand {
	return rand.New(rand.NewPCG(seeds.Scramble(seed), seeds.Scramble(seed^seeds.Scramble(index))))
}

// weighted draws an index in proportion to weights.
func weighted(rng *rand.Rand, weights []float64) int {
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	left, last := rng.Float64()*total, 0
	for i, weight := range weights {
		if left < weight {
			return i
		}
		if left -= weight; weight > 0 {
			last = i
		}
	}
	return last
}

// gamma draws from Gamma(shape, 1) by Marsaglia and Tsang's method (2000). distuv's own wraps its
// source anew for every value, which costs more than the draw.
func gamma(rng *rand.Rand, shape float64) float64 {
	if shape < 1 {
		return max(gamma(rng, shape+1)*math.Exp(-rng.ExpFloat64()/shape), 1e-300)
	}
	d := shape - 1.0/3
	c := 1 / math.Sqrt(9*d)
	for {
		x := rng.NormFloat64()
		v := 1 + c*x
		if v <= 0 {
			continue
		}
		v *= v * v
		if u := rng.Float64(); u < 1-0.0331*x*x*x*x || math.Log(u) < x*x/2+d*(1-v+math.Log(v)) {
			return d * v
		}
	}
}

func poisson(rng *rand.Rand, mean float64) float64 {
	if mean > 20 {
		return distuv.Poisson{Lambda: mean, Src: rng}.Rand()
	}
	k, mass, left := 0.0, math.Exp(-mean), rng.Float64()
	for left > mass && mass > 0 {
		left -= mass
		k++
		mass *= mean / k
	}
	return k
}

// dirichlet draws probabilities that are the more even the larger the concentration.
func dirichlet(rng *rand.Rand, size int, concentration float64) []float64 {
	p := make([]float64, size)
	for i := range p {
		p[i] = gamma(rng, concentration)
	}
	floats.Scale(1/floats.Sum(p), p)
	return p
}

func normals(rng *rand.Rand, size int) []float64 {
	values := make([]float64, size)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}
