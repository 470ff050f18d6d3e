package estimate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// weighForGaps deals with the rows that lack a confounder. Marking a gap leaves its row confounded
// (Greenland and Finkle 1995), so where that would bias the effect by a quarter of a standard error, the
// row is treated like one without an outcome: it is averaged over, and the others speak for it. That is
// right if gaps do not depend on the outcome, given the cause and the covariates.
func (st *study) weighForGaps(ctx context.Context) error {
	const tolerated = 0.25
	if st.question.Linear || st.question.Randomized {
		return nil
	}
	known := st.known(st.outcome)
	var gappy []*table.Column
	for _, column := range st.question.Covariates {
		if slices.ContainsFunc(column.Values, math.IsNaN) && !slices.Equal(where(known, st.pick(column.Values)), known) {
			gappy = append(gappy, column)
		}
	}
	if gappy == nil {
		return nil
	}
	biases, err := st.gapBiases(ctx, gappy, known)
	if err != nil {
		return err
	}
	slices.SortFunc(gappy, func(a, b *table.Column) int {
		return cmp.Or(cmp.Compare(biases[b], biases[a]), cmp.Compare(a.Name, b.Name))
	})
	kept := known
	for _, column := range gappy {
		fewer := where(kept, st.pick(column.Values))
		switch {
		case biases[column] <= tolerated:
		case st.enoughOf(fewer, known):
			kept, st.gaps.Weighted = fewer, append(st.gaps.Weighted, column.Name)
		default:
			st.gaps.Confounded = append(st.gaps.Confounded, column.Name)
		}
	}
	st.outcome = withGaps(st.outcome, kept)
	st.gaps.Rows = int(math.Round(st.observations(known) - st.observations(kept)))
	return nil
}

// gapBiases returns the bias that each column's gaps would leave, in standard errors. It is how far a
// linear fit's effect moves without the column, times the rows that lack it over those that have it.
func (st *study) gapBiases(ctx context.Context, columns []*table.Column, known []float64) (map[*table.Column]float64, error) {
	dose := st.cause
	if st.question.Cause.Kind == table.Categorical {
		dose = each(st.rows(), func(row int) float64 { return oneIf(st.cause[row] == st.question.Steps[0].To) })
	}
	c := st.covariates
	terms := append(c.linearTerms(c.mostFree(st.sample, known), st.spread), regressor{values: dose})
	linear, err := st.regress(ctx, terms, c.absorbed, known, st.spread*st.spread)
	if err != nil {
		return nil, err
	}
	coefficients, residuals := linear.solve(centred(st.outcome, known))
	inverse := new(linalg.Matrix).GramOfLower(linear.whitener)
	withDose := inverse.Row(len(c.features))
	_, noise := moments(residuals, known)
	se := (noise + leastPenalty*st.spread) * math.Sqrt(withDose[len(c.features)])

	biases := map[*table.Column]float64{}
	for _, column := range columns {
		start := slices.IndexFunc(c.origins, func(from origin) bool { return from.column == column })
		if start < 0 {
			// An absorbed covariate is taken to matter. Any other without features is constant.
			biases[column] = oneIf(slices.ContainsFunc(c.absorbed, func(l *labels) bool { return l.column == column }))
			continue
		}
		end := start
		for end < len(c.origins) && c.origins[end].column == column {
			end++
		}
		having := floats.Sum(where(known, st.pick(column.Values))) / floats.Sum(known)
		shift := linalg.Dot(withDose[start:end], solveBlock(inverse, coefficients, start, end))
		biases[column] = math.Abs(shift) / se * (1 - having) / max(having, leastPenalty)
	}
	return biases, nil
}

// enoughOf reports whether the kept rows can speak for all: they are a quarter of them, also at each
// label of the cause, and several for each feature.
func (st *study) enoughOf(kept, all []float64) bool {
	const leastShare, rowsPerFeature = 0.25, 3
	_, causeSpread := moments(st.cause, kept)
	_, outcomeSpread := moments(st.outcome, kept)
	if causeSpread == 0 || outcomeSpread == 0 || st.covariates.mostFree(st.sample, kept) < float64(rowsPerFeature*(len(st.covariates.features)+2)) {
		return false
	}
	values := &labels{of: make([]int, st.rows()), count: 1}
	if st.hasArms() {
		values.of, values.count = number(st.cause)
	}
	left := values.sums(kept)
	floats.AddScaled(left, -leastShare, values.sums(all))
	return floats.Min(left) >= 0
}
