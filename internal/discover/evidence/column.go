package evidence

import (
	"math"

	"github.com/etio/etio/internal/num/kernel"
	"github.com/etio/etio/internal/num/linalg"
)

// The functions of a column's basis. Each has mean 0 and variance 1, or is all zeros where the column
// has too few distinct values for it. Pk is the Legendre polynomial of the rank mapped to (−1, 1).
const (
	value  = iota
	normal // the normal score of the rank
	p2     // made orthogonal to normal
	p3     // made orthogonal to normal and p2
	p1
	p4
	p5
	square // of the value clipped at ±4
	basisSize

	searchFunctions = p3 + 1 // those that the order searches use
)

// A column with at most fewLevels distinct values counts as discrete.
const fewLevels = 10

type column struct {
	source      int // in the table, or Context
	categorical bool
	observed    mask      // the cells that were not imputed
	natural     mask      // the rows in which no experiment manipulated it
	recorded    *recorded // nil before TraitsVersion

	values []float64 // for a categorical column, scores of its levels
	bend   float64   // of the scale that unskew put them on, or 0
	order  []int32   // the rows by ascending value
	basis  [basisSize][]float32
	// dimensions counts the functions among normal, p2 and p3 that are not zero.
	dimensions int
	distinct   int
	// The shares of the rows that hold the commonest, the least and the greatest value.
	commonest, atLeast, atGreatest float64
	// resolution is the mean step from a tied value to the next one, in value and in normal score.
	resolution [normal + 1]float64
	// bins gives each row's level or, if there are many, its quantile group.
	bins     []uint8
	binCount int
	// products are the further terms that its regressions may use.
	products []product
}

// lumpy reports whether ties are so common that a density, and so an entropy, means nothing.
func (c *column) lumpy() bool { return c.distinct <= fewLevels || c.commonest > 0.3 }

// rankScores holds, for the functions normal to p5, their values at each rank.
type rankScores [][p5 - normal + 1]float32

func newRankScores(rows int) rankScores {
	scores := make(rankScores, rows)
	for rank := range scores {
		u := 2*(float64(rank)+0.5)/float64(rows) - 1
		v := u * u
		scores[rank] = [...]float32{
			float32(math.Sqrt2 * math.Erfinv(u)), float32(3*v - 1), float32(u * (5*v - 3)),
			float32(u), float32(v*(35*v-30) + 3), float32(u * (v*(63*v-70) + 15)),
		}
	}
	return scores
}

// expand derives everything else from c.values.
func (c *column) expand(scores *rankScores) {
	c.order = linalg.Order(c.values)
	standard := newStandardiser(c.values, c.order)
	for row, raw := range c.values {
		c.basis[value][row] = float32(standard.of(raw))
	}
	tame(c.basis[value], c.order)
	for row, x := range c.basis[value] {
		c.basis[square][row] = min(x*x, 16)
	}

	c.distinct, c.commonest = 0, 0
	for start, end := 0, 0; start < len(c.order); start = end {
		end = linalg.RunEnd(c.values, c.order, start)
		mean := (*scores)[start] // tied rows share the mean of their ranks' scores
		for rank := start + 1; rank < end; rank++ {
			for f, score := range (*scores)[rank] {
				mean[f] += (score - mean[f]) / float32(rank-start+1)
			}
		}
		for _, row := range c.order[start:end] {
			for f, score := range mean {
				c.basis[normal+f][row] = score
			}
		}
		c.atGreatest = float64(end-start) / float64(len(c.order))
		if start == 0 {
			c.atLeast = c.atGreatest
		}
		c.distinct++
		c.commonest = max(c.commonest, c.atGreatest)
	}

	c.dimensions = 0
	for f := normal; f < basisSize; f++ {
		if f <= p3 {
			for earlier := normal; earlier < f; earlier++ {
				kernel.Axpy(c.basis[f], -float32(meanProduct(c.basis[f], c.basis[earlier])), c.basis[earlier])
			}
		}
		if mask(nil).standardise(c.basis[f], 1e-7) >= 1e-7 && f <= p3 {
			c.dimensions++
		}
	}
	c.discretise()
}

// tame draws values beyond five deviations in, logarithmically, so that a few wild rows do not decide
// every fit. Each round measures the deviation anew, without their former weight.
func tame(x []float32, order []int32) {
	const limit, rounds = 5, 3
	for range rounds {
		if x[order[0]] >= -limit-1 && x[order[len(order)-1]] <= limit+1 {
			return
		}
		for row, v := range x {
			if excess := math.Abs(float64(v)) - limit; excess > 0 {
				x[row] = float32(math.Copysign(limit+math.Log1p(excess), float64(v)))
			}
		}
		mask(nil).standardise(x, 1e-12)
	}
}

// discretise sets the bins and the resolution.
func (c *column) discretise() {
	rows, groups := len(c.order), 3
	if rows >= 300 {
		groups = 4
	}
	c.bins, c.binCount, c.resolution = make([]uint8, rows), 0, [normal + 1]float64{}
	group := -1
	for start, end := 0, 0; start < rows; start = end {
		end = linalg.RunEnd(c.values, c.order, start)
		if next := groups * (start + end) / (2 * rows); next != group || c.distinct <= fewLevels {
			group = next
			c.binCount++
		}
		for _, row := range c.order[start:end] {
			c.bins[row] = uint8(c.binCount - 1)
		}
		if end-start > 1 && end < rows {
			for f := range c.resolution {
				c.resolution[f] += float64(c.basis[f][c.order[end]]-c.basis[f][c.order[start]]) * float64(end-start) / float64(rows)
			}
		}
	}
}

// standardiser maps a column to mean 0 and variance 1, whatever its magnitude and offset.
type standardiser struct{ halfMedian, unit, mean, deviation float64 }

// newStandardiser takes the rows to use, sorted by value.
func newStandardiser(values []float64, order []int32) standardiser {
	s := standardiser{halfMedian: values[order[len(order)/2]] / 2, deviation: 1}
	s.unit = values[order[len(order)-1]]/2 - values[order[0]]/2
	if s.unit == 0 {
		s.unit = 1
		return s
	}
	var sum, squares float64
	for _, row := range order {
		x := s.of(values[row])
		sum, squares = sum+x, squares+x*x
	}
	s.mean = sum / float64(len(order))
	s.deviation = math.Sqrt(squares/float64(len(order)) - s.mean*s.mean)
	return s
}

func (s standardiser) of(raw float64) float64 {
	return ((raw/2-s.halfMedian)/s.unit - s.mean) / s.deviation
}

func dot(a, b []float32) float64 { return float64(kernel.Dot(a, b)) }

// meanProduct is the correlation of two standardised vectors.
func meanProduct(a, b []float32) float64 { return dot(a, b) / float64(len(a)) }

func inverseRoot(x float64) float32 { return float32(1 / math.Sqrt(x)) }

func rowAtQuantile(order []int32, q float64) int32 { return order[int(q*float64(len(order)-1)+0.5)] }
