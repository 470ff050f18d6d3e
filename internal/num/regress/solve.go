package regress

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// solution is a design's Bayesian linear regression, with the prior variances that maximise its
// evidence.
type solution struct {
	*design
	weights     []float64
	factor      *linalg.Matrix // U⁻ᵀ, where UᵀU = ΦᵀΦ + ridge
	noise       float64        // variance, of a row of precision 1
	ridges      []float64      // of each group
	logEvidence float64
	shifted
}

// moments are all that a regression needs of its rows.
type moments struct {
	gram         *linalg.Matrix // ΦᵀΦ
	cross        []float64      // Φᵀy
	squares      float64        // yᵀy
	logPrecision float64
}

// moments weighs each row by its precision, nil for all 1.
func (s *solution) moments(y, precision []float64) moments {
	m := moments{gram: linalg.New(s.width(), s.width()), cross: make([]float64, s.width())}
	weighted := new(linalg.Matrix)
	s.each(func(first int, features *linalg.Matrix) {
		if precision != nil {
			features = weighted.CopyOf(features)
		}
		for i := range features.Rows {
			target := s.target(y, first+i)
			if precision != nil {
				root := math.Sqrt(precision[first+i])
				floats.Scale(root, features.Row(i))
				target *= root
				m.logPrecision += 2 * math.Log(root)
			}
			linalg.AddScaled(m.cross, features.Row(i), target)
			m.squares += target * target
		}
		m.gram.AddGram(features, 1)
	})
	return m
}

// target returns what is left for the weights to fit in a row.
func (s *solution) target(y []float64, row int) float64 {
	target := y[row]
	if s.offset != nil {
		target -= s.offset[row]
	}
	if s.levels != nil {
		target -= s.labels.total(s.levels, row)
	}
	return target
}

// factorize sets upper to the Cholesky factor of gram plus each group's ridge, raising the ridges
// where rounding leaves that singular. It returns ln det of the sum less that of the ridges.
func factorize(upper, gram *linalg.Matrix, groups []group, ridges []float64) float64 {
	var largest float64
	for j := range gram.Rows {
		largest = max(largest, gram.Row(j)[j])
	}
	for least := 1e-13 * max(largest, 1); ; least *= 100 {
		upper.CopyOf(gram)
		var logPrior float64
		for i, g := range groups {
			ridges[i] = max(ridges[i], least)
			logPrior += g.size() * math.Log(ridges[i])
			for j := g.from; j < g.to; j++ {
				upper.Row(j)[j] += ridges[i]
			}
		}
		// Past the largest entry only a NaN can fail, and no ridge mends that.
		if logDeterminant, ok := upper.Cholesky(); ok || !(least < 1e6*largest) {
			return logDeterminant - logPrior
		}
	}
}

// retune is MacKay's update of each group's prior variance. It returns the effective number of
// weights, and the ln of the Occam factor for having tuned the variances.
func retune(groups []group, ridges, weights, diagonal []float64) (freedom, occam float64) {
	for i := range groups {
		g := &groups[i]
		used := max(g.size()-ridges[i]*floats.Sum(diagonal[g.from:g.to]), 1e-9)
		freedom += used
		if !g.fixed {
			own := weights[g.from:g.to]
			g.variance = max(linalg.Dot(own, own)/used, g.lowest, 1e-20)
			occam -= 0.5 * math.Log1p(2*used) // curvature used/2 in ln variance, under a prior of variance 4
		}
	}
	return freedom, occam
}

// solve starts from the design's prior variances and the given noise variance.
func (f *fitting) solve(d *design, noise float64) *solution {
	s, rows := &solution{design: d, factor: new(linalg.Matrix)}, float64(d.rows)
	if d.labels != nil {
		d.centre() // which also fills the offset
		s.levels = d.labels.levels(d.labels.sums(func(row int) float64 { return s.target(f.y, row) }))
		rows = max(1, rows-float64(d.labels.spent))
	}
	m := s.moments(f.y, f.precision)
	rounds, settled := 25, 0.02
	if d.width() > 64 {
		rounds, settled = 8, 0.5 // rounds cost width³, and such a design starts near its best
	}
	upper, ridges, previous := new(linalg.Matrix), make([]float64, len(d.groups)), math.Inf(-1)
	for range rounds {
		for i, g := range d.groups {
			ridges[i] = cmp.Or(g.ridge, noise/g.variance)
		}
		logDeterminant := factorize(upper, m.gram, d.groups, ridges)
		s.weights = upper.Solve(m.cross)
		s.factor.InverseFactor(upper)

		var penalty float64
		for i, g := range d.groups {
			penalty += ridges[i] * linalg.Dot(s.weights[g.from:g.to], s.weights[g.from:g.to])
		}
		misfit := max(m.squares-linalg.Dot(s.weights, m.cross), penalty, 1e-30) // squared error and penalty
		evidence := -0.5 * (rows*(1+math.Log(2*math.Pi*misfit/rows)) + logDeterminant - m.logPrecision)
		freedom, occam := retune(d.groups, ridges, s.weights, inverseDiagonal(s.factor))
		noise = max(misfit-penalty, 1e-3*misfit) / max(rows-freedom, 1)
		s.noise, s.logEvidence = noise, evidence+occam+d.occam
		if math.Abs(evidence-previous) < settled {
			break
		}
		previous = evidence
	}
	s.ridges = ridges
	if d.labels != nil {
		s.fitShifts(f.forEffects())
	}
	return s
}

// heldOut returns each row's residual under the fit to all other rows, and its leverage. The
// nuisance columns' part is taken out of the residual.
func (s *solution) heldOut(y, precision []float64) (residuals, leverages []float64) {
	residuals, leverages = make([]float64, s.rows), make([]float64, s.rows)
	inverse, whitened := s.factor.Transposed(), new(linalg.Matrix)
	s.each(func(first int, features *linalg.Matrix) {
		whitened.ProductUpper(features, inverse)
		for i := range features.Rows {
			row := first + i
			leverage := linalg.Dot(whitened.Row(i), whitened.Row(i))
			if precision != nil {
				leverage *= precision[row]
			}
			residual := s.target(y, row) - linalg.Dot(features.Row(i), s.weights)
			if s.labels != nil {
				leverage += s.labels.total(s.leverages, row)
				residual += s.labels.total(s.forgone, row)
			}
			leverages[row] = min(leverage, 1-1e-6)
			residuals[row] = residual / (1 - leverages[row])
		}
	})
	return residuals, leverages
}
