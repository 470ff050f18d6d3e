package main

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/estimate/estimatetest"
	"github.com/etio/etio/internal/num/seeds"
)

// scale times the estimator on tables whose effect is 1. The peak of memory is the process's so far.
func scale(ctx context.Context, _ []string) error {
	for _, size := range []struct{ rows, columns, values int }{
		{1000, 10, 2}, {1000, 10, 0}, {10_000, 5, 250}, {10_000, 5, 500}, {10_000, 5, 1000}, {1_000_000, 20, 2}, {1_000_000, 20, 0},
	} {
		question := curvedTable(size.rows, size.columns, size.values)
		start := usage.Now().CPU
		answer, err := estimate.Effect(ctx, question)
		if err != nil {
			return err
		}
		cause := fmt.Sprint(size.values, " values")
		if size.values == 0 {
			cause = "a number"
		}
		fmt.Printf("%7d rows, %2d columns, %-11s  %.3f ± %.3f  CPU %-8v  peak %d MB\n", size.rows, size.columns, cause,
			answer.Contrasts[0].Estimate, answer.Contrasts[0].SE, (usage.Now().CPU - start).Round(time.Millisecond), usage.Now().PeakBytes>>20)
	}
	return nil
}

// curvedTable has a cause with that many values, each of which is asked about, or with 0 a numeric one.
func curvedTable(rows, columns, values int) estimate.Question {
	rng := seeds.Stream(1)
	z := estimatetest.Normals(rng, columns-2, rows)
	curve := estimatetest.Each(rows, func(row int) float64 { return math.Sin(2*z[0][row]) + z[1][row]*z[2][row]/2 })
	x := estimatetest.Each(rows, func(row int) float64 {
		switch values {
		case 0:
			return curve[row] + rng.NormFloat64()
		case 2:
			return estimatetest.Flip(rng, curve[row])
		}
		return float64(row % values)
	})
	question := estimatetest.Ask(x, estimatetest.Each(rows, func(row int) float64 { return x[row] + curve[row] + rng.NormFloat64() }), z...)
	if values > 2 {
		question.Cause = estimatetest.Labels("x", x, values)
		for value := 2; value < values; value++ {
			question.Steps = append(question.Steps, estimate.Step{From: 0, To: float64(value)})
		}
	}
	return question
}
