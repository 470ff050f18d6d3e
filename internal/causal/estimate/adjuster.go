package estimate

import (
	"context"
	"fmt"
	"math"

	"github.com/etio/etio/table"
)

// Adjuster takes covariates out of other columns. It is safe for concurrent use.
type Adjuster struct {
	covariates []*table.Column
	rows       int
	sampling   Sampling
	seed       uint64
}

// NewAdjuster prepares to adjust for the covariates, of which there may be none, in a table of that many rows.
func NewAdjuster(ctx context.Context, covariates []*table.Column, rows int, sampling Sampling, seed uint64) (*Adjuster, error) {
	covariates, err := sortedByName(covariates, rows)
	if err != nil {
		return nil, err
	}
	return &Adjuster{covariates: covariates, rows: rows, sampling: sampling, seed: seed}, ctx.Err()
}

// Residuals returns the target less its prediction from the covariates. That is cross-fitted, in folds
// that keep clusters whole, but for its linear terms and labels, which least squares takes out of all
// rows at once. The residual is NaN where the target is, and for a row of no weight.
func (a *Adjuster) Residuals(ctx context.Context, target []float64) ([]float64, error) {
	if len(target) != a.rows {
		return nil, fmt.Errorf("the target has %d rows, not %d", len(target), a.rows)
	}
	s, encoded, err := a.prepare(target, a.covariates)
	if err != nil {
		return nil, err
	}
	values := s.pick(target)
	fit, err := s.learn(ctx, inputs{features: encoded.features}, encoded, values, s.mass)
	if err != nil {
		return nil, err
	}
	return s.restore(fit.residuals(values)), nil
}

func (a *Adjuster) prepare(target []float64, columns []*table.Column) (*sample, *covariates, error) {
	keep := func(row int) bool { return !math.IsNaN(target[row]) }
	s, err := newSample([][]float64{target}, keysOf(columns), keep, a.sampling, a.seed)
	if err != nil {
		return nil, nil, err
	}
	encoded, err := s.encode(columns)
	return s, encoded, err
}
