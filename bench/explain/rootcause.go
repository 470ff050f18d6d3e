package main

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

// Shocks are in standard deviations of their column.
const plantedShock, decoyShock = 5.0, 10.0

// rootCause shocks an ancestor of a random outcome in a fresh row and, harder, a variable that cannot
// reach the outcome. A trial counts only if the shock moved the outcome by two of its standard deviations
// and left it as far from its mean: a shock that a mechanism absorbs is the cause of nothing.
func rootCause(ctx context.Context, c *sim.Case, rng *rand.Rand) (trial, error) {
	const attempts, unusual = 20, 2
	for range attempts {
		planted, outcome, found := drawPair(c, rng)
		var decoys []int
		for variable, reaches := range c.Truth.Ancestors(outcome) {
			if !reaches && variable != outcome {
				decoys = append(decoys, variable)
			}
		}
		if !found || len(decoys) == 0 {
			continue
		}
		fresh, err := c.Resample(rng.Uint64(), 1, nil)
		if err != nil {
			return nil, err
		}
		do := map[int]float64{}
		row, err := fresh.Run(nil, do)
		before := fresh.Table.Columns[outcome].Values[0]
		for i, variable := range []int{planted, decoys[rng.IntN(len(decoys))]} {
			if err == nil {
				size := []float64{plantedShock, decoyShock}[i] * float64(2*rng.IntN(2)-1)
				do[variable] = row[variable][0] + size*stat.StdDev(c.Table.Columns[variable].Values, nil)
				row, err = fresh.Run(nil, do)
			}
		}
		if err != nil {
			return nil, err
		}
		mean, deviation := stat.MeanStdDev(c.Table.Columns[outcome].Values, nil)
		if after := row[outcome][0]; min(math.Abs(after-before), math.Abs(after-mean)) >= unusual*deviation {
			return explainRow(ctx, c, row, planted, outcome)
		}
	}
	return nil, nil
}

// explainRow asks about the row both as a new one and as the last of the table itself.
func explainRow(ctx context.Context, c *sim.Case, row [][]float64, planted, outcome int) (trial, error) {
	names, alone, joined := c.Table.Names(), &table.Table{}, &table.Table{}
	for i, column := range c.Table.Columns {
		alone.Columns = append(alone.Columns, table.Column{Name: column.Name, Values: row[i]})
		joined.Columns = append(joined.Columns, table.Column{Name: column.Name, Values: slices.Concat(column.Values, row[i])})
	}
	result := trial{}
	for figure, question := range map[string]struct {
		fitted  *table.Table
		options etio.ExplainOptions
	}{
		"first, in a new row":          {c.Table, etio.ExplainOptions{Rows: alone}},
		"first, in a row of the table": {joined, etio.ExplainOptions{Pick: []int{joined.Rows()}}},
	} {
		model, err := etio.Fit(ctx, question.fitted, etio.FitOptions{Graph: c.Truth, OnDemand: true})
		if err != nil {
			return nil, err
		}
		question.options.Outcome.Column = names[outcome]
		answer, err := model.Explain(ctx, question.options)
		if err != nil {
			return nil, err
		}
		result[figure] = oneIf(answer.Rows[0].Causes[0].Variable == names[planted])
	}
	return result, nil
}
