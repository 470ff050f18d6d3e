// Package response estimates how an effect unfolds in time series: by local projections for a cause that keeps
// changing, and as an interrupted series for one that switches once.
package response

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/table"
)

// Question asks how the outcome moves in the steps after the cause is changed.
type Question struct {
	// Table has a time. Its outcome column holds numbers, such as 1 for the level that is asked about.
	Table          *table.Table
	Cause, Outcome int
	// From and To are values of the cause, in the coding of its Values.
	From, To float64
	// Horizon is the last step of the response. Zero leaves it to the length of the series.
	Horizon int
	// Orders lists the ways in which columns may come before the cause within a step, at least one.
	Orders []Order
}

// Order names the columns that are settled before the cause within a step.
type Order struct {
	Before      []int
	Probability float64
}

// Interval is an estimate with its standard error and its 95% interval.
type Interval struct{ Estimate, SE, Low, High float64 }

// Answer is the result of [Estimate].
type Answer struct {
	// Response has an entry for each step from 0 to the horizon. Overall is their sum for a projection, and
	// the mean over all steps since the switch for an interrupted series.
	Response []Interval
	Overall  Interval
	// Method, Population and Assumption describe the estimate in words.
	Method, Population, Assumption string
	// Since is the time of an interrupted series' switch, and Unadjusted the difference of the means on its two sides.
	Since      string
	Unadjusted *float64
	Rows       int
	Warnings   []table.Warning
}

// Estimate answers for an interrupted series if the cause switches once, and else by local projections.
func Estimate(ctx context.Context, q Question, once *Switch) (*Answer, error) {
	if once != nil {
		return interrupt(ctx, q, once)
	}
	return project(ctx, q)
}

// leastRows is the fewest rows of a regression, beyond its coefficients.
const leastRows = 12

func (q Question) horizon(available int) (int, error) {
	const usual, most = 10, 500
	switch {
	case q.Horizon < 0 || q.Horizon > most:
		return 0, fmt.Errorf("`horizon` must lie between 1 and %d, not %d", most, q.Horizon)
	case q.Horizon == 0:
		return min(usual, available), nil
	}
	return q.Horizon, nil
}

// A belief is a mixture of Student distributions.
type belief []component

type component struct{ weight, estimate, se, df float64 }

func (b belief) below(x float64) float64 {
	sum := 0.0
	for _, c := range b {
		switch {
		case c.se > 0:
			sum += c.weight * distuv.StudentsT{Mu: c.estimate, Sigma: c.se, Nu: c.df}.CDF(x)
		case x >= c.estimate:
			sum += c.weight
		}
	}
	return sum
}

// interval returns the mixture's mean, its deviation and its central 95%.
func (b belief) interval() Interval {
	const negligible = 1e-4
	total := 0.0
	b = slices.DeleteFunc(slices.Clone(b), func(c component) bool { return c.weight < negligible })
	var result Interval
	for _, c := range b {
		total += c.weight
		result.Estimate += c.weight * c.estimate
	}
	result.Estimate /= total
	for _, c := range b {
		result.SE += c.weight / total * (c.se*c.se + (c.estimate-result.Estimate)*(c.estimate-result.Estimate))
	}
	result.SE = math.Sqrt(result.SE)
	quantile := func(share float64) float64 {
		low, high := result.Estimate-30*result.SE, result.Estimate+30*result.SE
		for range 45 {
			middle := (low + high) / 2
			if b.below(middle) < share*total {
				low = middle
			} else {
				high = middle
			}
		}
		return high
	}
	result.Low, result.High = min(quantile(0.025), result.Estimate), max(quantile(0.975), result.Estimate)
	return result
}

// scaled returns the interval times a factor.
func (i Interval) scaled(factor float64) Interval {
	low, high := factor*i.Low, factor*i.High
	return Interval{factor * i.Estimate, math.Abs(factor) * i.SE, min(low, high), max(low, high)}
}

// inUnits turns a change of the outcome as it was analysed into one in the table's units. A change of its
// logarithm is applied to a typical value.
func (q Question) inUnits(change Interval, typical float64) Interval {
	if !q.Table.Columns[q.Outcome].Log {
		return change
	}
	return Interval{typical * math.Expm1(change.Estimate), typical * math.Exp(change.Estimate) * change.SE, typical * math.Expm1(change.Low), typical * math.Expm1(change.High)}
}

// terms returns a column's values as regressors: themselves, or an indicator for each level but the first.
func terms(column *table.Column, values []float64) [][]float64 {
	if column.Kind != table.Categorical {
		return [][]float64{values}
	}
	var marks [][]float64
	for level := 1; level < len(column.Levels); level++ {
		marks = append(marks, indicator(values, float64(level)))
	}
	return marks
}

func indicator(codes []float64, level float64) []float64 {
	marks := make([]float64, len(codes))
	for slot, code := range codes {
		marks[slot] = 1 - min(1, math.Abs(code-level))
	}
	return marks
}
