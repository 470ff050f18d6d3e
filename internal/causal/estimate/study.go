package estimate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/table"
)

// study is a question's columns in the order of its sample.
type study struct {
	*sample
	question   Question
	covariates *covariates
	// cause is in its column's coding, and outcome is NaN where it is not to be used.
	cause, outcome []float64
	yesNo          bool
	// spread is the outcome's standard deviation.
	spread float64
	// groups numbers the rows' groups from 1, with 0 for the rows not asked about. It is nil if every
	// row is asked about as one group. As a covariate it is groupColumn.
	groups      *labels
	groupColumn *table.Column
	// units are the groups of rows that are independent of each other, or nil if the rows are.
	units *labels
	gaps  Gaps
}

// newStudy checks the question. groups numbers the table's rows from 0, or is nil. The rows' values
// in the other columns are kept apart too.
func newStudy(q Question, groups []int, others []*table.Column) (*study, error) {
	if err := q.validate(); err != nil {
		return nil, err
	}
	rows := len(q.Outcome)
	columns, err := sortedByName(q.Covariates, rows)
	if err != nil {
		return nil, err
	}
	st := &study{question: q, yesNo: !slices.ContainsFunc(q.Outcome, func(y float64) bool { return y != 0 && y != 1 && !math.IsNaN(y) })}
	asked := func(row int) bool { return q.Where == nil || q.Where[row] }
	// The textbook regression for a subgroup is that on its rows alone.
	keep := func(row int) bool { return !math.IsNaN(q.Cause.Values[row]) && (asked(row) || !q.Linear) }
	if groups != nil || !q.Linear && slices.Contains(q.Where, false) {
		st.groupColumn = &table.Column{Kind: table.Categorical, Values: each(rows, func(row int) float64 {
			if groups == nil || !asked(row) {
				return oneIf(asked(row))
			}
			return float64(groups[row] + 1)
		})}
		columns = append(columns, st.groupColumn)
	}

	strata := [][]float64{byLabel(q.Cause)}
	if st.yesNo {
		strata = append(strata, q.Outcome)
	}
	keys := slices.Concat(keysOf(columns), keysOf(others), [][]float64{q.Outcome})
	st.sample, err = newSample(strata, keys, keep, q.Sampling, q.Seed)
	if err != nil {
		return nil, err
	}
	st.covariates, err = st.encode(columns)
	if err != nil {
		return nil, err
	}
	st.cause, st.outcome = st.pick(q.Cause.Values), st.pick(q.Outcome)
	if st.groupColumn != nil {
		st.groups = &labels{count: int(slices.Max(st.groupColumn.Values)) + 1}
		for _, group := range st.pick(st.groupColumn.Values) {
			st.groups.of = append(st.groups.of, int(group))
		}
	}
	st.units = st.clusters
	if !q.Linear && st.groups == nil { // a group may lie within a few labels
		st.units = st.covariates.independentUnits(st.sample)
	}
	return st, st.checkRows()
}

func (q Question) validate() error {
	switch {
	case q.Cause == nil || len(q.Steps) == 0:
		return errors.New("an effect needs a cause and a contrast")
	case q.Where != nil && len(q.Where) != len(q.Outcome):
		return fmt.Errorf("the subgroup is marked in %d rows, not %d", len(q.Where), len(q.Outcome))
	case slices.ContainsFunc(q.Outcome, func(y float64) bool { return math.Abs(y) > 1e70 }):
		return errors.New("the outcome has a value beyond 1e70, which is too large to work with")
	}
	_, err := sortedByName([]*table.Column{q.Cause}, len(q.Outcome))
	return err
}

func (st *study) checkRows() error {
	known := st.known(st.outcome)
	_, st.spread = moments(st.outcome, known)
	_, causeSpread := moments(st.cause, known)
	switch {
	case st.observations(known) < fewestObservations:
		return fmt.Errorf("%g rows with an outcome are too few for an effect, which needs at least %d", st.observations(known), fewestObservations)
	case causeSpread == 0:
		return fmt.Errorf("column %q never varies among the rows with an outcome, so they say nothing of its effect", st.question.Cause.Name)
	case st.spread == 0:
		return errors.New("the outcome never varies, so the table says nothing of what moves it")
	case floats.Sum(st.askedMass(anyGroup)) == 0:
		return errors.New("no row of the subgroup has a value of the cause")
	case st.inOneCluster(where(st.askedMass(anyGroup), st.outcome)):
		return errOneCluster
	}
	return nil
}

// inOneCluster reports whether there are clusters, and the rows of some mass are all in the same.
func (st *study) inOneCluster(mass []float64) bool {
	return st.clusters != nil && floats.Count(func(sum float64) bool { return sum > 0 }, st.clusters.sums(mass)) == 1
}

// anyGroup stands for all the rows asked about.
const anyGroup = 0

// askedMass returns the mass of the rows of a group, and zero for the others.
func (st *study) askedMass(group int) []float64 {
	return each(st.rows(), func(row int) float64 {
		asked := st.groups == nil || st.groups.of[row] != 0 && (group == anyGroup || st.groups.of[row] == group)
		return st.mass[row] * oneIf(asked)
	})
}

// groupIndicators returns a column for each group, the rows not asked about included.
func (st *study) groupIndicators() [][]float64 {
	if st.groups == nil {
		return nil
	}
	var indicators [][]float64
	for group, mass := range st.groups.sums(st.mass) {
		if mass > 0 {
			indicators = append(indicators, st.groups.indicator(group))
		}
	}
	return indicators
}

// damping returns how much of the typical chance is added to every chance before it is inverted, when
// the weights are worth that many rows. The weights that trade a bias from errors of the outcome model
// against their own variance have this form (Hirshberg and Wager 2021); errors whose mean square
// falls as 1/√n give the rate.
func damping(rows float64) float64 { return 3 / math.Sqrt(max(rows, 1)) }

// outcomeWeights returns each row's weight in the final regression: none without an outcome, and
// otherwise its mass over its chance of having one, given the cause and the covariates.
func (st *study) outcomeWeights(ctx context.Context, in inputs, absorbed []*labels) ([]float64, error) {
	weight := st.known(st.outcome)
	if st.question.Linear || !slices.Contains(weight, 0) {
		return weight, nil
	}
	chances, err := st.chance(ctx, in, absorbed, each(len(weight), func(row int) float64 { return oneIf(weight[row] > 0) }))
	if err != nil {
		return nil, err
	}
	total := floats.Sum(weight)
	floor := damping(st.effectiveRows(weight)) * total / floats.Sum(st.mass)
	for row, chance := range chances {
		weight[row] /= chance + floor
	}
	floats.Scale(total/floats.Sum(weight), weight)
	return weight, nil
}
