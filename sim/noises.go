package sim

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

// sampler fills out with draws of mean 0 and variance 1 (Cauchy: median 0 and scale 1).
type sampler func(rng *rand.Rand, out []float64)

// noiseParameters are common to all noises.
var noiseParameters = []parameter{amount("scale", fixed(1), 0, 1e6), share("flip", fixed(0))}

var noiseFamilies = map[string]family[func(a args) sampler]{
	"gaussian": {nil, func(args) sampler { return gaussianNoise }},
	"uniform":  {nil, func(args) sampler { return independent(0.5, 1.0/12, (*rand.Rand).Float64) }},
	"exponential": {nil, func(args) sampler {
		return independent(1, 1, (*rand.Rand).ExpFloat64)
	}},
	"laplace": {nil, func(args) sampler {
		return independent(0, 2, func(rng *rand.Rand) float64 { return rng.ExpFloat64() - rng.ExpFloat64() })
	}},
	"logistic": {nil, func(args) sampler {
		return independent(0, math.Pi*math.Pi/3, func(rng *rand.Rand) float64 { return math.Log(rng.ExpFloat64() / rng.ExpFloat64()) })
	}},
	"cauchy": {nil, func(args) sampler {
		return independent(0, 1, func(rng *rand.Rand) float64 { return math.Tan(math.Pi * (rng.Float64() - 0.5)) })
	}},
	"gumbel":    {[]parameter{amount("shape", fixed(1), 0.1, 1000)}, gumbelNoise},
	"gamma":     {[]parameter{amount("shape", uniform(1.5, 5), 0.05, 1000)}, gammaNoise},
	"beta":      {[]parameter{amount("a", uniform(0.5, 5), 0.05, 1000), amount("b", uniform(0.5, 5), 0.05, 1000)}, betaNoise},
	"lognormal": {[]parameter{amount("sigma", uniform(0.2, 1), 0.01, 3)}, lognormalNoise},
	"student":   {[]parameter{amount("degrees", uniform(3, 10), 2.1, 1000)}, studentNoise},
	"mlp": {[]parameter{
		count("units", fixed(100), 1, 1000), amount("range", fixed(1.5), 0.01, 100),
		amount("bias", fixed(0), 0, 100), amount("input", uniform(0.5, 1), 0.01, 100),
	}, mlpNoise},
	"mixture":   {[]parameter{count("modes", uniform(2, 5), 1, 100), amount("width", logUniform(0.15, 0.8), 0.001, 100)}, mixtureNoise},
	"histogram": {[]parameter{count("bins", uniform(3, 12), 1, 1000), amount("roughness", uniform(0.2, 1), 0, 5), amount("slope", uniform(0, 3), -20, 20)}, histogramNoise},
	"grid":      {[]parameter{count("levels", logUniform(3, 30), 2, 10000), share("uneven", fixed(0)), share("geometric", fixed(0))}, gridNoise},
	"poisson":   {[]parameter{amount("mean", logUniform(1, 30), 0.01, 1e6)}, poissonNoise},
	"inflated":  {[]parameter{amount("zeros", uniform(0.1, 0.6), 0, 0.99), amount("shape", logUniform(0.7, 8), 0.05, 1000)}, inflatedNoise},
	"series":    {[]parameter{amount("cycles", logUniform(0.5, 20), 0.01, 1e6), share("seasonal", fixed(0.5))}, seriesNoise},
}

func gaussianNoise(rng *rand.Rand, out []float64) {
	for i := range out {
		out[i] = rng.NormFloat64()
	}
}

// independent standardises a distribution whose moments are known.
func independent(mean, variance float64, draw func(*rand.Rand) float64) sampler {
	scale := 1 / math.Sqrt(variance)
	return func(rng *rand.Rand, out []float64) {
		for i := range out {
			out[i] = (draw(rng) - mean) * scale
		}
	}
}

// gumbelNoise is −ln Gamma(shape), which is Gumbel's distribution at shape 1.
func gumbelNoise(a args) sampler {
	shape := a.get("shape")
	return independent(-mathext.Digamma(shape), mathext.Zeta(2, shape), func(rng *rand.Rand) float64 {
		return -math.Log(gamma(rng, shape))
	})
}

func gammaNoise(a args) sampler {
	shape := a.get("shape")
	return independent(shape, shape, func(rng *rand.Rand) float64 { return gamma(rng, shape) })
}

func betaNoise(a args) sampler {
	p, q := a.get("a"), a.get("b")
	return independent(p/(p+q), p*q/((p+q)*(p+q)*(p+q+1)), func(rng *rand.Rand) float64 {
		x := gamma(rng, p)
		return x / (x + gamma(rng, q))
	})
}

func lognormalNoise(a args) sampler {
	sigma := a.get("sigma")
	w := math.Exp(sigma * sigma)
	return independent(math.Sqrt(w), w*(w-1), func(rng *rand.Rand) float64 { return math.Exp(sigma * rng.NormFloat64()) })
}

func studentNoise(a args) sampler {
	degrees := a.get("degrees")
	return independent(0, degrees/(degrees-2), func(rng *rand.Rand) float64 {
		return rng.NormFloat64() * math.Sqrt(degrees/(2*gamma(rng, degrees/2)))
	})
}

// mlpNoise passes a Gaussian through one layer of random sigmoid units.
func mlpNoise(a args) sampler {
	type unit struct{ in, bias, out float64 }
	units, reach, bias, input := make([]unit, a.count("units")), a.get("range"), a.get("bias"), a.get("input")
	for i := range units {
		units[i] = unit{input * a.between(-reach, reach), a.between(-bias, bias), a.between(-reach, reach)}
	}
	network := tabulate(-4.5, 4.5, func(z float64) (sum float64) {
		for _, u := range units {
			sum += u.out * sigmoid(u.in*z+u.bias)
		}
		return sum
	})
	values, densities := make([]float64, 256), make([]float64, 256)
	for i := range values {
		z := (float64(i) - 127.5) / 25
		values[i], densities[i] = network.at(z), math.Exp(-z*z/2)
	}
	mean, variance := stat.PopMeanVariance(values, densities)
	return independent(mean, max(variance, 1e-300), func(rng *rand.Rand) float64 { return network.at(rng.NormFloat64()) })
}

// mixtureNoise has Gaussian modes of unequal size and width.
func mixtureNoise(a args) sampler {
	modes := a.count("modes")
	shares, centres, widths := dirichlet(a.Rand, modes, 2), normals(a.Rand, modes), make([]float64, modes)
	mean, variance := stat.PopMeanVariance(centres, shares)
	for i := range widths {
		widths[i] = a.get("width")
		variance += shares[i] * widths[i] * widths[i]
	}
	return independent(mean, variance, func(rng *rand.Rand) float64 {
		mode := weighted(rng, shares)
		return centres[mode] + widths[mode]*rng.NormFloat64()
	})
}

// histogramNoise is bounded and lumpy, and thins out towards one end, as ages in a sample do.
func histogramNoise(a args) sampler {
	bins, roughness, slope := a.count("bins"), a.get("roughness"), a.get("slope")
	shares, centres := make([]float64, bins), make([]float64, bins)
	for i := range shares {
		centres[i] = float64(i) + 0.5
		shares[i] = math.Exp(roughness*a.NormFloat64() - slope*centres[i]/float64(bins))
	}
	mean, variance := stat.PopMeanVariance(centres, shares)
	return independent(mean, variance+1.0/12, func(rng *rand.Rand) float64 { return float64(weighted(rng, shares)) + rng.Float64() })
}

// gridNoise takes the few values that an experimenter chose: evenly spaced, or in even ratios.
func gridNoise(a args) sampler {
	levels := a.count("levels")
	values, shares := make([]float64, levels), make([]float64, levels)
	geometric, reach, uneven := a.chance("geometric"), a.between(1, 5), a.chance("uneven")
	for i := range values {
		values[i], shares[i] = float64(i), 1
		if geometric {
			values[i] = math.Exp(reach * float64(i) / float64(levels-1))
		}
		if uneven {
			shares[i] = gamma(a.Rand, 2)
		}
	}
	mean, variance := stat.PopMeanVariance(values, shares)
	return independent(mean, variance, func(rng *rand.Rand) float64 {
		if uneven {
			return values[weighted(rng, shares)]
		}
		return values[rng.IntN(levels)]
	})
}

func poissonNoise(a args) sampler {
	mean := a.get("mean")
	return independent(mean, mean, func(rng *rand.Rand) float64 { return poisson(rng, mean) })
}

// inflatedNoise is a dose that some rows do not get at all.
func inflatedNoise(a args) sampler {
	given, shape := 1-a.get("zeros"), a.get("shape")
	mean := given * shape
	return independent(mean, mean*(shape+1)-mean*mean, func(rng *rand.Rand) float64 {
		if rng.Float64() >= given {
			return 0
		}
		return gamma(rng, shape)
	})
}

// seriesNoise changes slowly along the rows: a season, or a stationary autoregression.
func seriesNoise(a args) sampler {
	cycles, seasonal, jitter := a.get("cycles"), a.chance("seasonal"), a.between(0.05, 0.6)
	return func(rng *rand.Rand, out []float64) {
		gaussianNoise(rng, out)
		step := cycles / float64(len(out))
		if seasonal {
			floats.Scale(jitter, out)
			phase, height := rng.Float64(), math.Sqrt(2*(1-jitter*jitter))
			for i := range out {
				out[i] += height * cosTurns(phase+step*float64(i))
			}
			return
		}
		memory := math.Exp(-2 * math.Pi * step)
		fresh := math.Sqrt(1 - memory*memory)
		for i := 1; i < len(out); i++ {
			out[i] = memory*out[i-1] + fresh*out[i]
		}
	}
}
