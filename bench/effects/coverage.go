package main

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio"
	"github.com/etio/etio/sim"
)

// truthRows is how many fresh rows the true model runs on, at each value of the cause with the same noise.
const truthRows = 4000

// coverage asks for the default contrast of a random variable on a random one of its descendants.
func coverage(trueGraph bool) measure {
	return func(ctx context.Context, c *sim.Case, rng *rand.Rand) (trial, error) {
		cause, outcome, found := drawPair(c, rng)
		if !found {
			return nil, nil
		}
		options := etio.FitOptions{OnDemand: true}
		if trueGraph {
			options.Graph = c.Truth
		}
		model, err := etio.Fit(ctx, c.Table, options)
		if err != nil {
			return nil, err
		}
		names := c.Table.Names()
		effect, err := model.Effect(ctx, etio.EffectOptions{Cause: names[cause], Outcome: etio.Outcome{Column: names[outcome]}})
		if err != nil {
			return nil, err
		}
		contrast, seed := effect.Contrasts[0], rng.Uint64()
		var means [2]float64
		for i, dose := range []float64{contrast.From.Number, contrast.To.Number} {
			fresh, err := c.Resample(seed, truthRows, map[int]float64{cause: dose})
			if err != nil {
				return nil, err
			}
			means[i] = stat.Mean(fresh.Table.Columns[outcome].Values, nil)
		}

		truth, width := means[1]-means[0], contrast.High-contrast.Low
		unit := stat.StdDev(c.Table.Columns[outcome].Values, nil)
		result := trial{
			"covered":               oneIf(contrast.Low <= truth && truth <= contrast.High),
			"width / outcome's sd":  width / unit,
			"width / least squares": width / (2 * 1.96 * slopeError(c, cause, outcome) * math.Abs(contrast.To.Number-contrast.From.Number)),
		}
		if !trueGraph {
			result["path probability"] = effect.PathProbability
		}
		return result, nil
	}
}

// slopeError is the standard error of the cause's slope in the least-squares fit of the outcome on
// the cause and its true parents.
func slopeError(c *sim.Case, cause, outcome int) float64 {
	regressors, rows := append([]int{cause}, c.Truth.Parents()[cause]...), c.Table.Rows()
	x := mat.NewDense(rows, len(regressors)+1, nil)
	for row := range rows {
		for k, variable := range regressors {
			x.Set(row, k, c.Table.Columns[variable].Values[row])
		}
		x.Set(row, len(regressors), 1)
	}
	var gram, inverse mat.Dense
	var slopes, residuals mat.VecDense
	y := mat.NewVecDense(rows, c.Table.Columns[outcome].Values)
	gram.Mul(x.T(), x)
	if inverse.Inverse(&gram) != nil || slopes.SolveVec(x, y) != nil {
		return math.Inf(1) // collinear: least squares says nothing
	}
	residuals.MulVec(x, &slopes)
	residuals.SubVec(y, &residuals)
	return math.Sqrt(mat.Dot(&residuals, &residuals) / float64(rows-len(regressors)-1) * inverse.At(0, 0))
}
