package evidence

import (
	"slices"

	"github.com/etio/etio/internal/num/kernel"
)

// widestWhole is the most columns whose covariances are all kept. They take 64 bytes a pair.
const widestWhole = 1500

// survey is what the covariances say of how the columns relate. Of a wide table it keeps only a shortlist
// for each column, so that its memory is linear in the columns.
type survey struct {
	sample *sample
	whole  *covariance // nil for a wide table, which has the rest

	shortlists [][]int
	standings  []standing
	// local covers each column with its candidates, once narrow has been called.
	local []*covariance
}

func (s *sample) survey(work workforce) (*survey, error) {
	if len(s.columns) > widestWhole {
		return s.surveyWide(work)
	}
	whole, err := s.covariance(work)
	return &survey{sample: s, whole: whole}, err
}

// pool returns the columns that might predict a target, and a covariance that covers them and it.
func (v *survey) pool(target int) ([]int, *covariance) {
	if v.whole != nil {
		return v.sample.others(target), v.whole
	}
	return v.shortlists[target], v.covering(target, v.shortlists[target])
}

func (v *survey) covering(target int, others []int) *covariance {
	return v.sample.covarianceWithin(nil, append(slices.Clone(others), target))
}

// narrow prepares for around.
func (v *survey) narrow(work workforce, candidates [][]int) error {
	if v.whole != nil {
		return nil
	}
	v.local = make([]*covariance, len(candidates))
	return work.each("correlating neighbours", len(candidates), func(_, target int) error {
		v.local[target] = v.covering(target, candidates[target])
		return nil
	})
}

// around returns a covariance that covers a column and its candidates.
func (v *survey) around(column int) *covariance {
	if v.whole != nil {
		return v.whole
	}
	return v.local[column]
}

// standing sums up the squared correlations of one column's normal scores with those of all others.
type standing struct{ squares, strongest, related float64 }

func (t *standing) add(correlation, rows float64) {
	square := correlation * correlation
	t.squares += square
	t.strongest = max(t.strongest, square)
	t.related += square * rows / (square*rows + 6)
}

func (v *survey) standing(column int) (t standing) {
	if v.whole == nil {
		return v.standings[column]
	}
	for _, other := range v.sample.others(column) {
		t.add(v.whole.correlation(column, other), v.whole.samples)
	}
	return t
}

// surveyWide shortlists in two rounds, as iterated sure independence screening does (Fan and Lv 2008):
// the columns most related to a target, and then those most related to what the best of these leave of it.
func (s *sample) surveyWide(work workforce) (*survey, error) {
	const firstKept, carried, secondKept, mostPredictors = 24, 10, 16, 12
	v := &survey{sample: s, standings: make([]standing, len(s.columns))}
	var err error
	v.shortlists, err = s.mostRelated(work, []kernel.Matrix{s.functionRows(normal), s.functionRows(p2)}, firstKept, v.standings)
	if err != nil {
		return nil, err
	}

	residuals := kernel.Dense(len(s.columns), s.rows, make([]float32, len(s.columns)*s.rows))
	regressions := make([]*regression, work.workers)
	for worker := range regressions {
		regressions[worker] = newRegression(s, normal)
	}
	err = work.each("screening pairs", len(s.columns), func(worker, target int) error {
		pool, c := v.pool(target)
		predictors := s.blanket(c, target, pool, blanketModel, 0, mostPredictors)
		regressions[worker].fitMean(&fit{}, target, predictors)
		copy(residuals.Row(target), regressions[worker].steps.residual)
		v.shortlists[target] = append(predictors, pool[:carried]...)
		return nil
	})
	if err != nil {
		return nil, err
	}

	further, err := s.mostRelated(work, []kernel.Matrix{residuals}, secondKept, nil)
	if err != nil {
		return nil, err
	}
	for target, list := range v.shortlists {
		v.shortlists[target] = slices.Compact(slices.Sorted(slices.Values(append(list, further[target]...))))
	}
	return v, nil
}

// functionRows views one search function of every column as a matrix.
func (s *sample) functionRows(function int) kernel.Matrix {
	all := s.searchBasis
	return kernel.Matrix{Rows: len(s.columns), Cols: s.rows, Stride: searchFunctions * all.Stride, Data: all.Data[function*all.Stride:]}
}

// mostRelated returns for each target the count other columns whose polynomials have the largest sum of squared
// inner products with the target's responses, strongest first. Standings, unless nil, are filled from the first response.
func (s *sample) mostRelated(work workforce, responses []kernel.Matrix, count int, standings []standing) ([][]int, error) {
	const band = 384
	size, rows := len(s.columns), float64(s.rows)
	lists, scratch := make([][]int, size), make([][]float32, work.workers)
	return lists, work.each("correlating columns", (size+band-1)/band, func(worker, i int) error {
		first := i * band
		targets := min(band, size-first)
		if scratch[worker] == nil {
			scratch[worker] = make([]float32, 2*band*size)
		}
		products := kernel.Dense(targets, size, scratch[worker][:targets*size])
		strengths := kernel.Dense(targets, size, scratch[worker][band*size:][:targets*size])
		clear(strengths.Data)
		for r, response := range responses {
			for function := normal; function <= p3; function++ {
				if err := work.ctx.Err(); err != nil {
					return err
				}
				kernel.MatMulTB(products, response.Block(first, 0, targets, s.rows), s.functionRows(function), kernel.Overwrite)
				kernel.MulAdd(strengths.Data, products.Data, products.Data)
				if standings != nil && r == 0 && function == normal {
					addStandings(standings, products, first, rows)
				}
			}
		}
		for k := range targets {
			strengths.Row(k)[first+k] = -1
			lists[first+k] = largest(strengths.Row(k), count)
		}
		return nil
	})
}

// addStandings takes the inner products of the normal scores of the columns from first on with those of all.
func addStandings(standings []standing, products kernel.Matrix, first int, rows float64) {
	for k := range products.Rows {
		for other, product := range products.Row(k) {
			if other != first+k {
				standings[first+k].add(float64(product)/rows, rows)
			}
		}
	}
}

// largest returns the places of the count largest values, in descending order. Of equal values the earlier wins.
func largest(values []float32, count int) []int {
	best := make([]int, 0, count+1)
	for i, x := range values {
		place := len(best)
		for place > 0 && values[best[place-1]] < x {
			place--
		}
		if place < count {
			best = slices.Insert(best, place, i)
			best = best[:min(len(best), count)]
		}
	}
	return best
}
