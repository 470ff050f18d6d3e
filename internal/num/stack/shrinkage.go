package stack

import (
	"github.com/etio/etio/internal/num/linalg"
)

// shrinkage is a Gaussian prior on a basis, with a variance per group that is learned from the data
// (MacKay 1992; Tipping 2001). Each group's variance is drawn toward its family's, so the fit is like
// the lasso where few terms matter and like ridge where many do.
type shrinkage struct {
	basis     *basis
	link      link
	variances []float64
	noise     float64
	*workspace
}

// workspace is memory that one fit after another can use.
type workspace struct{ factor, inverse linalg.Matrix }

func newShrinkage(b *basis, link link, scratch *workspace) *shrinkage {
	first := [families]float64{unshrunk: 100, straight: 0.1, square: 0.01, wave: 0.1, modifier: 0.01, interaction: 0.01}
	s := &shrinkage{basis: b, link: link, noise: 0.5, workspace: scratch}
	if link == logit {
		s.noise = 1
	}
	for _, group := range b.groups {
		s.variances = append(s.variances, first[group.family])
	}
	return s
}

// fit updates the variances so many times, and returns the coefficients under the last of them. The
// Gram matrix ends with the target.
func (s *shrinkage) fit(gram *linalg.Matrix, observations float64, updates int) []float64 {
	size := s.basis.size
	products := gram.Row(size)[:size]
	factor, inverse := &s.factor, &s.inverse
	for update := 0; ; update++ {
		if !s.factorise(factor, gram) {
			return make([]float64, size)
		}
		coefficients := factor.Solve(products)
		if update == updates {
			return coefficients
		}
		inverse.InverseFactor(factor)
		diagonal := make([]float64, size)
		for i := range size {
			for j, value := range inverse.Row(i)[:i+1] {
				diagonal[j] += value * value
			}
		}
		s.update(coefficients, diagonal, gram.Row(size)[size]-linalg.Dot(coefficients, products), observations)
	}
}

// factorise sets factor to the Cholesky factor of the penalised Gram matrix.
func (s *shrinkage) factorise(factor, gram *linalg.Matrix) bool {
	const jitter = 1e-9
	factor.Reset(s.basis.size, s.basis.size)
	term := 0
	for g, group := range s.basis.groups {
		for range group.size {
			row := factor.Row(term)
			copy(row, gram.Row(term))
			row[term] += s.noise/s.variances[g] + jitter*row[term]
			term++
		}
	}
	_, ok := factor.Cholesky()
	return ok
}

// update takes a fixed-point step toward the most evidence: a group's variance is its sum of squared
// coefficients over the number of them that the data determine. misfit includes the penalty.
func (s *shrinkage) update(coefficients, inverseDiagonal []float64, misfit, observations float64) {
	const pull, least = 0.25, 1e-10
	type tally struct{ squares, determined float64 }
	own := make([]tally, len(s.variances))
	var pooled [families]tally
	term := 0
	for g, group := range s.basis.groups {
		penalty := s.noise / s.variances[g]
		for range group.size {
			own[g].squares += coefficients[term] * coefficients[term]
			own[g].determined += max(1-penalty*inverseDiagonal[term], 0)
			term++
		}
		pooled[group.family].squares += own[g].squares
		pooled[group.family].determined += own[g].determined
		misfit -= penalty * own[g].squares
		observations -= own[g].determined
	}
	for g, group := range s.basis.groups {
		if group.family != unshrunk {
			typical := pooled[group.family].squares / (pooled[group.family].determined + least)
			s.variances[g] = (own[g].squares+pull*typical)/(own[g].determined+pull) + least
		}
	}
	if s.link != logit {
		s.noise = max(misfit/max(observations, 1), least)
	}
}
