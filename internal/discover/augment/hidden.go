package augment

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/table"
)

// ShareHiddenCause reports whether two columns are known to depend on one that was left out.
func (v *Variant) ShareHiddenCause(i, j int) bool {
	return slices.ContainsFunc(v.hiddenCauses, func(effects []bool) bool { return effects[i] && effects[j] })
}

// hiddenCauses returns, for a few of the columns that were left out and come before two that were
// kept, which of the kept ones depend on it.
func (s *source) hiddenCauses(kept, rows []int) (effects [][]bool) {
	const most = 4
	for _, cause := range s.usable {
		later := slices.DeleteFunc(slices.Clone(kept), func(j int) bool { return !s.Before(cause, j) })
		if len(effects) < most && len(later) > 1 && !slices.Contains(kept, cause) && s.Table.Columns[cause].Kind != table.Categorical {
			effects = append(effects, s.effectsOf(cause, kept, rows))
		}
	}
	return effects
}

// effectsOf marks the later columns that clearly depend on the cause with all other kept ones held
// fixed: their partial correlation is over 0.15 and four standard errors.
func (s *source) effectsOf(cause int, kept, rows []int) []bool {
	const leastCorrelation, standardErrors = 0.15, 4
	marks, last := make([]bool, len(kept)), len(kept)
	columns := append(slices.Clone(kept), cause)
	scores := mat.NewDense(len(rows), len(columns), nil)
	for place, i := range columns {
		scores.SetCol(place, standardised(cut(&s.Table.Columns[i], rows).Values))
	}
	var covariance, precision mat.SymDense
	stat.CovarianceMatrix(&covariance, scores, nil)
	var factor mat.Cholesky
	if !factor.Factorize(&covariance) || factor.InverseTo(&precision) != nil {
		return marks
	}
	for place, j := range kept {
		partial := precision.At(place, last) / math.Sqrt(precision.At(place, place)*precision.At(last, last))
		marks[place] = s.Before(cause, j) && math.Abs(partial) > max(leastCorrelation, standardErrors/math.Sqrt(float64(len(rows))))
	}
	return marks
}

// standardised returns z-scores, clipped so that no wild row decides a fit. A gap becomes the mean.
func standardised(values []float64) []float64 {
	const most = 5
	mean, deviation := stat.MeanStdDev(slices.DeleteFunc(slices.Clone(values), math.IsNaN), nil)
	scores := make([]float64, len(values))
	for row, x := range values {
		if z := (x - mean) / deviation; !math.IsNaN(z) {
			scores[row] = max(-most, min(most, z))
		}
	}
	return scores
}
