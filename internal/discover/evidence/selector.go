package evidence

import "math"

// ridge is added to every variance. It lies above the rounding error of a float32 covariance.
const ridge = 1e-5

// model says which functions of the parents predict which functions of a child.
type model struct {
	regressors []int // one or three
	responses  []int // at most three
	// penalty·ln n is the price of a coefficient, in units of twice the log-likelihood.
	penalty float64
}

// selector regresses one target on changing subsets of its candidates. It keeps a Cholesky factor
// row by row, so a subset that starts like the last one costs only the difference.
type selector struct {
	covariance *covariance
	// terms lists rows of the covariance: width for each candidate, then the responses.
	terms            []int
	width, responses int
	path             []int       // the candidates chosen, in order
	factor           [][]float64 // width rows for each of them, over all terms
	levels           []level     // levels[k] holds after k of them
	inverse          []float64   // scratch for removalGains
}

// level holds covariances given the candidates chosen so far.
type level struct {
	within []float64 // the lower triangle of each candidate's own block
	cross  []float64 // cross[r*len(terms)+t] is that of response r with term t
}

func newSelector(c *covariance, m model, target int, candidates []int) *selector {
	s := &selector{covariance: c, width: len(m.regressors), responses: len(m.responses)}
	s.terms = make([]int, 0, len(candidates)*s.width+s.responses)
	for _, candidate := range candidates {
		for _, f := range m.regressors {
			s.terms = append(s.terms, c.index(candidate, f))
		}
	}
	for _, f := range m.responses {
		s.terms = append(s.terms, c.index(target, f))
	}

	s.grow()
	first := s.levels[0]
	within := first.within[:0]
	for start := 0; start < s.firstResponse(); start += s.width {
		for a := start; a < start+s.width; a++ {
			for b := start; b <= a; b++ {
				within = append(within, float64(c.Row(s.terms[a])[s.terms[b]]))
			}
			within[len(within)-1] += ridge
		}
	}
	for r := range s.responses {
		s.gather(first.cross[r*len(s.terms):][:len(s.terms)], s.firstResponse()+r)
	}
	return s
}

func (s *selector) firstResponse() int { return len(s.terms) - s.responses }

// grow makes room for one more level.
func (s *selector) grow() {
	terms, within := len(s.terms), s.firstResponse()*(s.width+1)/2
	room := make([]float64, within+(s.responses+s.width)*terms)
	s.levels = append(s.levels, level{room[:within], room[within:][:s.responses*terms]})
	for row := range s.width {
		s.factor = append(s.factor, room[within+(s.responses+row)*terms:][:terms])
	}
}

func (s *selector) gather(dst []float64, term int) {
	row := s.covariance.Row(s.terms[term])
	for i, index := range s.terms {
		dst[i] = float64(row[index])
	}
	dst[term] += ridge
}

// choose makes candidates the chosen ones.
func (s *selector) choose(candidates []int) {
	shared := 0
	for shared < min(len(candidates), len(s.path)) && candidates[shared] == s.path[shared] {
		shared++
	}
	s.path = s.path[:shared]
	for _, candidate := range candidates[shared:] {
		s.push(candidate)
	}
}

func (s *selector) push(candidate int) {
	depth := len(s.path)
	if len(s.levels) == depth+1 {
		s.grow()
	}
	s.path = append(s.path, candidate)
	before, after := s.levels[depth], s.levels[depth+1]
	copy(after.within, before.within)
	copy(after.cross, before.cross)
	for offset := range s.width {
		term, row := candidate*s.width+offset, s.factor[depth*s.width+offset]
		s.gather(row, term)
		subtractProjections(row, s.factor[:depth*s.width+offset], term)
		scale := 1 / math.Sqrt(max(row[term], ridge/2))
		for i := range row {
			row[i] *= scale
		}
		for r := range s.responses {
			cross, weight := after.cross[r*len(row):][:len(row)], row[s.firstResponse()+r]
			for i, x := range row {
				cross[i] -= weight * x
			}
		}
		downdateBlocks(after.within, row[:s.firstResponse()], s.width)
	}
}

// subtractProjections subtracts earlier[k][term]·earlier[k] from row for all k, three at a pass.
func subtractProjections(row []float64, earlier [][]float64, term int) {
	for ; len(earlier) >= 3; earlier = earlier[3:] {
		a, b, c := earlier[0][:len(row)], earlier[1][:len(row)], earlier[2][:len(row)]
		x, y, z := a[term], b[term], c[term]
		for i := range row {
			row[i] -= x*a[i] + y*b[i] + z*c[i]
		}
	}
	for _, a := range earlier {
		x := a[term]
		for i := range row {
			row[i] -= x * a[i]
		}
	}
}

func downdateBlocks(within, row []float64, width int) {
	if width == 1 {
		for i, x := range row {
			within[i] -= x * x
		}
		return
	}
	for ; len(row) >= 3 && len(within) >= 6; row, within = row[3:], within[6:] {
		x, y, z := row[0], row[1], row[2]
		within[0] -= x * x
		within[1] -= x * y
		within[2] -= y * y
		within[3] -= x * z
		within[4] -= y * z
		within[5] -= z * z
	}
}

// inverseForm returns vᵀ·M⁻¹·v, where m is the lower triangle of a 1 × 1 or 3 × 3 matrix M.
func inverseForm(m, v []float64) float64 {
	const tiny = ridge / 2
	d0 := 1 / max(m[0], tiny)
	if len(v) == 1 {
		return v[0] * v[0] * d0
	}
	l1, l2 := m[1]*d0, m[3]*d0
	d1, cross := 1/max(m[2]-l1*m[1], tiny), m[4]-l2*m[1]
	v1 := v[1] - l1*v[0]
	v2 := v[2] - l2*v[0] - cross*d1*v1
	return v[0]*v[0]*d0 + v1*v1*d1 + v2*v2/max(m[5]-l2*m[3]-cross*cross*d1, tiny)
}

func (s *selector) residualVariance(response int) float64 {
	return max(s.levels[len(s.path)].cross[response*len(s.terms)+s.firstResponse()+response], ridge/2)
}

// fit returns twice the log-likelihood of the chosen set, up to a constant: −n Σ ln σ².
func (s *selector) fit() float64 {
	product := 1.0
	for r := range s.responses {
		product *= s.residualVariance(r)
	}
	return s.gain(product)
}

// remaining returns the factor by which adding a candidate would shrink the residual variances.
func (s *selector) remaining(candidate int) float64 {
	now, block := s.levels[len(s.path)], s.width*(s.width+1)/2
	within, ratio := now.within[candidate*block:][:block], 1.0
	for r := range s.responses {
		variance := s.residualVariance(r)
		explained := inverseForm(within, now.cross[r*len(s.terms)+candidate*s.width:][:s.width])
		ratio *= max(variance-explained, ridge/2) / variance
	}
	return ratio
}

// gain turns a ratio of variances into twice a log-likelihood.
func (s *selector) gain(ratio float64) float64 { return -s.covariance.samples * math.Log(ratio) }

// removalGains appends to dst how much fit each chosen candidate adds, given the other chosen ones.
func (s *selector) removalGains(dst []float64) []float64 {
	// With Σ = RᵀR, dropping block b raises the variance by β_bᵀ·((Σ⁻¹)_bb)⁻¹·β_b.
	size := len(s.path) * s.width
	inverse := s.invertFactor(size)
	for start := 0; start < size; start += s.width {
		var block [6]float64
		entry := 0
		for a := start; a < start+s.width; a++ {
			for b := start; b <= a; b++ {
				for k := a; k < size; k++ {
					block[entry] += inverse[a*size+k] * inverse[b*size+k]
				}
				entry++
			}
		}
		ratio := 1.0
		for r := range s.responses {
			var coefficients [3]float64
			for a := range s.width {
				for k := start + a; k < size; k++ {
					coefficients[a] += inverse[(start+a)*size+k] * s.factor[k][s.firstResponse()+r]
				}
			}
			ratio /= 1 + inverseForm(block[:], coefficients[:s.width])/s.residualVariance(r)
		}
		dst = append(dst, s.gain(ratio))
	}
	return dst
}

// invertFactor returns R⁻¹, upper triangular and row-major, for the factor R of the chosen terms.
func (s *selector) invertFactor(size int) []float64 {
	if len(s.inverse) < size*size {
		s.inverse = make([]float64, 2*size*size)
	}
	for a := size - 1; a >= 0; a-- {
		row, factor := s.inverse[a*size:][:size], s.factor[a]
		clear(row)
		row[a] = 1
		pivot := 0.0
		for position, k := a/s.width, a/s.width*s.width; position < len(s.path); position++ {
			for _, weight := range factor[s.path[position]*s.width:][:s.width] {
				if k == a {
					pivot = max(weight, math.Sqrt(ridge/2))
				} else if k > a {
					for j, x := range s.inverse[k*size+k : (k+1)*size] {
						row[k+j] -= weight * x
					}
				}
				k++
			}
		}
		for j := a; j < size; j++ {
			row[j] /= pivot
		}
	}
	return s.inverse
}
