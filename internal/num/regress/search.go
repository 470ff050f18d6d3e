package regress

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// The length scales of a Gaussian process are found on blocks of neighbouring rows, taken as
// independent: that keeps the close pairs, which carry the information, at a cost linear in rows.
// A block's covariance is
//
//	K = amplitude · exp(−Σ (rate_k Δx_k)²) + slope · (1 + x·x′/inputs) + noise · I.
//
// The parameters are the logarithms of the rates, then of these three.
const (
	amplitudeAt = iota
	slopeAt
	noiseAt
	variances
)

type block struct {
	points *linalg.Matrix // a row per input
	linear *linalg.Matrix // 1 + x·x′/inputs
	y      []float64
}

type search struct {
	blocks          []block
	inputs          int
	centre, spreads []float64 // of the independent normal priors on the parameters

	points, bumps, upper, lower, inverse, sides, sums, slopes, whitened linalg.Matrix
}

// guess is a point of the search.
type guess struct {
	parameters              []float64
	logPrior, logLikelihood float64
	gradient                []float64
	curvature               *linalg.Matrix
}

func (s *sample) newSearch(y []float64, rows []int, blockRows int) *search {
	count := len(s.scaled)
	result := &search{inputs: count}
	for range count {
		result.centre = append(result.centre, math.Log(rateOf(1.2*math.Sqrt(float64(count)))))
		result.spreads = append(result.spreads, 1.2)
	}
	result.centre = append(result.centre, math.Log(0.7), math.Log(0.2), math.Log(0.1))
	result.spreads = append(result.spreads, 1.5, 2, 3)

	for _, members := range s.neighbourhoods(slices.Clone(rows), blockRows) {
		b := block{points: linalg.New(count, len(members)), y: linalg.Pick(y, members)}
		terms := linalg.New(count+1, len(members))
		floats.AddConst(1, terms.Row(count))
		for k := range count {
			copy(b.points.Row(k), linalg.Pick(s.warped[k], members))
			floats.ScaleTo(terms.Row(k), 1/math.Sqrt(float64(count)), linalg.Pick(s.scaled[k], members))
		}
		b.linear = linalg.New(len(members), len(members)).AddGram(terms, 1)
		result.blocks = append(result.blocks, b)
	}
	return result
}

// neighbourhoods halves the rows along their widest input until no part has more than limit.
func (s *sample) neighbourhoods(rows []int, limit int) [][]int {
	if len(rows) <= limit {
		return [][]int{rows}
	}
	widest, width := s.warped[0], 0.0
	for _, column := range s.warped {
		values := linalg.Pick(column, rows)
		// The margin keeps rounding from deciding between inputs that were scaled alike.
		if spread := Standardize(values).Scale; spread > width*(1+1e-9) && floats.Min(values) < floats.Max(values) {
			widest, width = column, spread
		}
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(widest[a], widest[b]) })
	half := len(rows) / 2
	return append(s.neighbourhoods(rows[:half], limit), s.neighbourhoods(rows[half:], limit)...)
}

// start returns the guess with the given noise variance, and rates that are the prior's times sharpness.
func (s *search) start(sharpness, noise float64) guess {
	parameters := slices.Clone(s.centre)
	floats.AddConst(math.Log(sharpness), parameters[:s.inputs])
	parameters[s.inputs+amplitudeAt] = math.Log(max(0.2, 0.8-noise))
	parameters[s.inputs+noiseAt] = math.Log(max(noise, 1e-6))
	return s.evaluate(parameters)
}

// straight returns the log likelihood without the kernel, at the given noise variance.
func (s *search) straight(g guess, noise float64) float64 {
	parameters := slices.Clone(g.parameters)
	parameters[s.inputs+amplitudeAt], parameters[s.inputs+noiseAt] = -30, math.Log(noise)
	return s.evaluate(parameters).logLikelihood
}

// climb takes Newton steps with the average information matrix of Gilmour, Thompson and Cullis.
func (s *search) climb(best guess, steps int, settled float64) guess {
	reach := 1.0
	for range steps {
		upper := new(linalg.Matrix).CopyOf(best.curvature)
		if _, ok := upper.Cholesky(); !ok {
			break
		}
		step := upper.Solve(best.gradient)
		if linalg.Dot(step, best.gradient)/2 < settled {
			break
		}
		// Rates are trusted to move half as far as variances.
		longest := max(floats.Norm(step[:s.inputs], math.Inf(1)), floats.Norm(step[s.inputs:], math.Inf(1))/2)
		length := min(1, reach/longest)
		next := s.evaluate(floats.AddScaledTo(step, best.parameters, length, step))
		if next.logPrior+next.logLikelihood > best.logPrior+best.logLikelihood {
			best, reach = next, min(1, 2*reach)
		} else {
			reach = length * longest / 3
		}
	}
	return best
}

func (s *search) evaluate(parameters []float64) guess {
	count := len(parameters)
	g := guess{parameters: parameters, gradient: make([]float64, count), curvature: linalg.New(count, count)}
	values := make([]float64, count)
	for k, parameter := range parameters {
		values[k] = math.Exp(parameter)
		precision, gap := 1/(s.spreads[k]*s.spreads[k]), parameter-s.centre[k]
		g.logPrior -= precision * gap * gap / 2
		g.gradient[k], g.curvature.Row(k)[k] = -precision*gap, precision
	}
	for _, b := range s.blocks {
		if !s.addBlock(&g, b, values[:s.inputs], values[s.inputs:]) {
			g.logLikelihood = math.Inf(-1)
			break
		}
	}
	return g
}

// addBlock adds the block's log likelihood, its gradient ½(αᵀK′α − tr K⁻¹K′) with α = K⁻¹y, and
// its curvature ½(K′α)ᵀK⁻¹(K′α).
func (s *search) addBlock(g *guess, b block, rates, variance []float64) bool {
	rows, inputs, amplitude := len(b.y), s.inputs, variance[amplitudeAt]
	points, bumps, upper := s.points.CopyOf(b.points), s.bumps.Reset(rows, rows), s.upper.Reset(rows, rows)
	for k, rate := range rates {
		floats.Scale(rate, points.Row(k))
	}
	u := points.Transposed()
	for i := range rows {
		linalg.Gaussian(bumps.Row(i), points, u.Row(i))
		upper.Row(i)[i] = variance[noiseAt]
	}
	linalg.AddScaled(upper.Data, bumps.Data, amplitude)
	linalg.AddScaled(upper.Data, b.linear.Data, variance[slopeAt])
	logDeterminant, ok := upper.Cholesky()
	if !ok {
		return false
	}
	alpha := upper.Solve(b.y)
	g.logLikelihood -= (linalg.Dot(alpha, b.y) + logDeterminant) / 2

	// For a rate, K′ = −2·amplitude·Δu²·bumps. Expanding Δu² turns K′α into products with α, αu, αu².
	sides := s.sides.Reset(rows, 1+2*inputs)
	for i := range rows {
		row := sides.Row(i)
		row[0] = alpha[i]
		for k, value := range u.Row(i) {
			row[1+k], row[1+inputs+k] = alpha[i]*value, alpha[i]*value*value
		}
	}
	sums, slopes := s.sums.Product(bumps, sides), s.slopes.Reset(rows, inputs+variances)
	for i := range rows {
		sum, slope := sums.Row(i), slopes.Row(i)
		for k, value := range u.Row(i) {
			slope[k] = -2 * amplitude * (value*value*sum[0] - 2*value*sum[1+k] + sum[1+inputs+k])
		}
		rest := slope[inputs:]
		rest[amplitudeAt], rest[noiseAt] = amplitude*sum[0], variance[noiseAt]*alpha[i]
		rest[slopeAt] = b.y[i] - rest[amplitudeAt] - rest[noiseAt] // the three terms of Kα sum to y
	}
	lower := s.lower.InverseFactor(upper)
	linalg.AddScaled(g.gradient, slopes.TransposeTimes(alpha), 0.5)
	g.curvature.AddGram(s.whitened.Product(lower, slopes), 0.5)

	inverse, traces := s.inverse.GramOfLower(lower), make([]float64, inputs+variances)
	rest := traces[inputs:]
	sides.Reset(rows, 1+inputs)
	for i := range rows {
		rest[noiseAt] += variance[noiseAt] * inverse.Row(i)[i]
		sides.Row(i)[0] = 1
		copy(sides.Row(i)[1:], u.Row(i))
	}
	floats.Mul(inverse.Data, bumps.Data)
	sums.Product(inverse, sides)
	for i := range rows {
		sum := sums.Row(i)
		rest[amplitudeAt] += amplitude * sum[0]
		for k, value := range u.Row(i) {
			traces[k] -= 4 * amplitude * value * (value*sum[0] - sum[1+k])
		}
	}
	rest[slopeAt] = float64(rows) - rest[amplitudeAt] - rest[noiseAt]
	linalg.AddScaled(g.gradient, traces, -0.5)
	return true
}

// occam returns the ln of the Occam factor of the rates, by Laplace's approximation.
func (s *search) occam(g guess) float64 {
	var sum float64
	for k := range s.inputs {
		gap := (g.parameters[k] - s.centre[k]) / s.spreads[k]
		sum -= (gap*gap + math.Log(g.curvature.Row(k)[k]*s.spreads[k]*s.spreads[k])) / 2
	}
	return sum
}
