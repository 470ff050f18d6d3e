package estimate

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
)

// regressor is a column of a regression.
type regressor struct {
	values []float64
	// prior is the standard deviation of the coefficient before the data, or 0 if it is free. Where the
	// data cannot determine a coefficient, its prior gives a wide interval in place of a failure.
	prior float64
}

// regression is weighted least squares on regressors and absorbed labels. It serves any number of targets.
type regression struct {
	*absorber
	sample     *sample
	regressors []regressor
	// swept[j] − shifts[j] is a regressor less its labels' means. Without labels swept is the regressor
	// itself, which spares a large table a copy for every regression.
	swept  [][]float64
	shifts []float64
	// factor is the Cholesky factor U of their penalised Gram matrix, and whitener is U⁻ᵀ.
	factor, whitener *linalg.Matrix
	penalties        []float64
}

const (
	blockRows = 256
	// These shares of a column's square norm are added to it, so that collinear columns do no harm, and
	// so that it is the free ones of them that explain the target.
	freePenalty, leastPenalty = 1e-11, 1e-8
)

// regress prepares a regression whose noise has about the given variance.
func (s *sample) regress(ctx context.Context, regressors []regressor, absorbed []*labels, weight []float64, noise float64) (*regression, error) {
	s.freeColumns()
	size := len(regressors)
	r := &regression{absorber: newAbsorber(absorbed, weight), sample: s, regressors: regressors}
	r.swept, r.shifts, r.penalties = make([][]float64, size), make([]float64, size), make([]float64, size)
	err := parallel.For(ctx, size, func(j int) error {
		mean, spread := moments(regressors[j].values, s.mass)
		norm := r.total * (spread*spread + freePenalty*mean*mean)
		if norm == 0 {
			norm = 1
		}
		r.penalties[j] = freePenalty * norm
		if regressors[j].prior > 0 {
			r.penalties[j] = max(noise/(regressors[j].prior*regressors[j].prior), leastPenalty*norm)
		}
		if len(absorbed) == 0 {
			r.swept[j] = regressors[j].values
			r.shifts[j], _ = moments(r.swept[j], weight)
			return nil
		}
		r.swept[j] = slices.Clone(regressors[j].values)
		r.absorb(r.swept[j])
		return nil
	})
	if err != nil {
		return nil, err
	}

	r.factor = linalg.New(size, size)
	var block linalg.Matrix
	for start := 0; start < s.rows() && ctx.Err() == nil; start += blockRows {
		r.factor.AddGram(r.weightedRows(&block, start), 1)
	}
	for j, penalty := range r.penalties {
		r.factor.Row(j)[j] += penalty
	}
	_, ok := r.factor.Cholesky()
	if !ok {
		return nil, errors.New("the columns' values are too far apart in size for a regression")
	}
	r.whitener = new(linalg.Matrix).InverseFactor(r.factor)
	return r, ctx.Err()
}

// weightedRows sets block to the swept rows from start on, each times the root of its weight.
func (r *regression) weightedRows(block *linalg.Matrix, start int) *linalg.Matrix {
	block.Reset(min(blockRows, r.sample.rows()-start), len(r.swept))
	var roots [blockRows]float64
	for i := range block.Rows {
		roots[i] = math.Sqrt(r.weight[start+i])
	}
	stride := block.Stride()
	for j, column := range r.swept {
		for i, value := range column[start:][:block.Rows] {
			block.Data[i*stride+j] = roots[i] * (value - r.shifts[j])
		}
	}
	return block
}

// leverages returns the share of one observation of each row in its own fit.
func (r *regression) leverages() []float64 {
	leverages := make([]float64, r.sample.rows())
	upper := r.whitener.Transposed()
	var block, whitened linalg.Matrix
	for start := 0; start < len(leverages); start += blockRows {
		whitened.ProductUpper(r.weightedRows(&block, start), upper)
		for i := range block.Rows {
			row := start + i
			if r.weight[row] > 0 {
				own := linalg.Dot(whitened.Row(i), whitened.Row(i)) + r.weight[row]*r.labelLeverage(row)
				leverages[row] = min(own/r.sample.count[row], 1)
			}
		}
	}
	return leverages
}

// solve returns the coefficients for a finite target, and its residuals at every row.
func (r *regression) solve(target []float64) (coefficients, residuals []float64) {
	residuals = slices.Clone(target)
	r.absorb(residuals)
	weighted := product(residuals, r.weight)
	sum := floats.Sum(weighted)
	coefficients = r.factor.Solve(each(len(r.swept), func(j int) float64 { return linalg.Dot(r.swept[j], weighted) - r.shifts[j]*sum }))
	floats.AddConst(floats.Dot(coefficients, r.shifts), residuals)
	for j, column := range r.swept {
		linalg.AddScaled(residuals, column, -coefficients[j])
	}
	return coefficients, residuals
}

// calibrate changes the rows' shares as little as it can so that they weigh each regressor and label
// to its target (Deville and Särndal 1992). The shares then give the regression's prediction at the
// targets, plus the first shares' sum of the residuals. It returns the gap that each regressor's prior
// leaves open, times that prior, and the sum of the labels' squared gaps.
func (r *regression) calibrate(shares, targets []float64, labelTargets [][]float64) (open []float64, unmet float64) {
	unmet = r.balance(shares, labelTargets)
	open = r.factor.Solve(each(len(targets), func(j int) float64 { return targets[j] - linalg.Dot(r.regressors[j].values, shares) }))
	change := constant(len(shares), -floats.Dot(open, r.shifts))
	for j, column := range r.swept {
		linalg.AddScaled(change, column, open[j])
		open[j] *= r.penalties[j] * r.regressors[j].prior
	}
	for row, weight := range r.weight {
		shares[row] += weight * change[row]
	}
	return open, unmet
}

// explained returns sᵀ·(XᵀWX)⁻¹·s for the sum s of the rows' swept regressors times their shares.
func (r *regression) explained(rows []int, shares []float64) float64 {
	sums := each(len(r.swept), func(j int) float64 {
		var sum float64
		for _, row := range rows {
			sum += shares[row] * (r.swept[j][row] - r.shifts[j])
		}
		return sum
	})
	whitened := r.whitener.Times(sums)
	return linalg.Dot(whitened, whitened)
}

// solveBlock returns V⁻¹·β for a run of terms, where V is their block of the inverse Gram matrix.
// Dropping the run raises the sum of squares by βᵀ times that, and lowers another term's coefficient by
// its row of the inverse times that.
func solveBlock(inverse *linalg.Matrix, coefficients []float64, start, end int) []float64 {
	block := linalg.New(end-start, end-start)
	for i := range block.Rows {
		copy(block.Row(i), inverse.Row(start + i)[start:end])
	}
	_, ok := block.Cholesky()
	if !ok {
		return make([]float64, end-start)
	}
	return block.Solve(coefficients[start:end])
}

// linearTerms returns the features as regressors. They are free, since shrinking a confounder leaves
// its bias in the effect, unless there are more than most of them: then they share a prior by which
// they could together explain a target of the given spread.
func (c *covariates) linearTerms(most, spread float64) []regressor {
	var prior float64
	if float64(len(c.features)) > most {
		prior = spread / math.Sqrt(float64(len(c.features)))
	}
	regressors := make([]regressor, len(c.features))
	for j, feature := range c.features {
		regressors[j] = regressor{feature, prior}
	}
	return regressors
}

// mostFree is how many free coefficients the rows of some weight can bear, beside the absorbed labels.
func (c *covariates) mostFree(s *sample, weight []float64) float64 {
	spare := s.observations(weight)
	for _, l := range c.absorbed {
		spare -= float64(l.count)
	}
	return 0.6 * spare
}
