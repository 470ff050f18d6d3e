package evidence

import (
	"math"

	"github.com/etio/etio/internal/num/kernel"
)

// leastVariance is the floor of a residual variance: below it float32 shows only its own rounding.
const leastVariance = 1e-10

// stepwise is least squares by forward selection of single terms, with Gram–Schmidt on the vectors
// themselves. It fits on the rows of a mask, and its residual covers all rows.
type stepwise struct {
	source   *vectors
	rows     mask
	count    float64
	residual []float32
	squares  float64 // of the residual
	terms    []term
	// directions holds the orthonormal directions taken so far, and masked the same with the mask applied.
	directions, masked [][]float32

	vectors [][]float32 // scratch, of which the first `used` are in use
	used    int
}

type term struct {
	vector      []float32
	mean        float64
	projections []float32 // on each direction
	// whole is its centred sum of squares, left what the directions leave of that, and cross its
	// product with the residual.
	whole, left, cross float64
	spent              bool
}

// vector returns scratch space that lasts until release.
func (s *stepwise) vector() []float32 {
	if s.used == len(s.vectors) {
		s.vectors = append(s.vectors, s.source.take())
	}
	s.used++
	return s.vectors[s.used-1]
}

func (s *stepwise) release() { s.used = 0 }

// begin starts a fit of the response with an intercept alone.
func (s *stepwise) begin(response []float32, rows mask) {
	s.rows, s.count = rows, max(1, rows.count(len(response)))
	s.terms, s.directions, s.masked = s.terms[:0], s.directions[:0], s.masked[:0]
	s.residual = s.vector()
	kernel.ScaleShift(s.residual, 1, response, float32(-rows.sum(response)/s.count))
	s.squares = s.maskedDot(s.residual, s.residual)
}

func (s *stepwise) maskedDot(a, b []float32) float64 {
	if s.rows == nil {
		return dot(a, b)
	}
	product := dot(s.rows.applied(a, s.vector()), b)
	s.used--
	return product
}

func (s *stepwise) logVariance() float64 { return math.Log(s.squares/s.count + leastVariance) }

// offer adds a term to choose from.
func (s *stepwise) offer(vector []float32) {
	mean := s.rows.sum(vector) / s.count
	s.add(term{vector: vector, mean: mean, whole: s.maskedDot(vector, vector) - s.count*mean*mean})
}

// offerStandard is offer for a vector of mean 0 and variance 1 over all rows, or of zeros.
func (s *stepwise) offerStandard(vector []float32) {
	if s.rows != nil || vector[0] == 0 {
		s.offer(vector)
		return
	}
	s.add(term{vector: vector, whole: s.count})
}

func (s *stepwise) add(t term) {
	t.cross = s.maskedDot(t.vector, s.residual)
	if len(s.terms) < cap(s.terms) {
		t.projections = s.terms[:len(s.terms)+1][len(s.terms)].projections[:0]
	}
	t.left, t.spent = t.whole, t.whole < 1e-4*s.count
	for _, direction := range s.masked {
		projection := kernel.Dot(direction, t.vector)
		t.projections = append(t.projections, projection)
		t.left -= float64(projection * projection)
	}
	s.terms = append(s.terms, t)
}

// take adds a term to the fit, unless the fit spans it already.
func (s *stepwise) take(index int) {
	t := &s.terms[index]
	if t.spent {
		return
	}
	t.spent = true
	direction := s.vector()
	kernel.ScaleShift(direction, 1, t.vector, float32(-t.mean))
	for k, projection := range t.projections {
		kernel.Axpy(direction, -projection, s.directions[k])
	}
	norm := s.maskedDot(direction, direction)
	if norm < 1e-8*t.whole {
		return
	}
	kernel.Scale(direction, inverseRoot(norm), direction)
	masked := direction
	if s.rows != nil {
		masked = s.rows.applied(direction, s.vector())
	}
	s.directions, s.masked = append(s.directions, direction), append(s.masked, masked)

	coefficient := kernel.Dot(masked, s.residual)
	kernel.Axpy(s.residual, -coefficient, direction)
	s.squares = s.maskedDot(s.residual, s.residual)
	for i := range s.terms {
		if other := &s.terms[i]; !other.spent {
			projection := kernel.Dot(masked, other.vector)
			other.projections = append(other.projections, projection)
			other.left -= float64(projection * projection)
			other.cross -= float64(projection * coefficient)
		}
	}
}

// takeWhileWorth adds the best term for as long as it gains more log-likelihood than price.
func (s *stepwise) takeWhileWorth(price float64) {
	for float64(len(s.directions)) < s.count/3 {
		best, most := -1, (s.squares+leastVariance*s.count)*-math.Expm1(-2*price/s.count)
		for i := range s.terms {
			t := &s.terms[i]
			if t.spent = t.spent || t.left < 1e-3*t.whole; t.spent {
				continue
			}
			if explained := t.cross * t.cross / t.left; explained > most {
				best, most = i, explained
			}
		}
		if best < 0 {
			return
		}
		s.take(best)
	}
}
