package sim

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/table"
)

// Case is a table with its known answer.
type Case struct {
	Table *table.Table
	// Truth has the table's variables in the table's order. Where some causes are hidden it is the
	// graph that remains among the columns, and Confounded is 1 for pairs that share a hidden cause.
	// That of a series has Lagged and Summary too.
	Truth *graph.Graph
	// Noise[column][row] is the cell's value less what its parents make of it, in the column's units.
	// It is nil for a column whose noise is not additive, and altogether where the table has hidden
	// causes, experiments, selection or distortions.
	Noise [][]float64

	model *model
	seed  uint64
	do    map[int]float64 // by node
}

var errNoModel = errors.New("this case cannot be run again: it was read from files, is a series, or has experiments, selection or distortions")

// Run returns the columns that the case's own model gives with the columns in do held at those
// values. With nil noise every row keeps its chance influences, so these are the table's true
// counterfactuals. Otherwise noise is laid out like Noise, with any number of rows.
func (c *Case) Run(noise [][]float64, do map[int]float64) ([][]float64, error) {
	held, err := c.held(do)
	if err != nil {
		return nil, err
	}
	rows, noises := c.Table.Rows(), map[int][]float64{}
	if noise != nil {
		if len(noise) != len(c.model.columns) {
			return nil, fmt.Errorf("noise has %d columns, but the table has %d", len(noise), len(c.model.columns))
		}
		rows = len(noise[0])
	}
	for i, column := range noise {
		name := c.Table.Columns[i].Name
		switch {
		case c.Noise == nil || c.Noise[i] == nil:
			return nil, fmt.Errorf("the noise of %s is not additive, so it cannot be given", name)
		case len(column) != rows || rows == 0:
			return nil, fmt.Errorf("the noise of %s has %d rows, but every column needs the same number, and at least one", name, len(column))
		case slices.ContainsFunc(column, isNotFinite):
			return nil, fmt.Errorf("the noise of %s is not finite", name)
		}
		noises[c.model.columns[i]] = column
	}
	return c.model.repeat(c.seed, rows, noises, held).readColumns(held)
}

// Resample draws fresh rows from the case's own model, with the columns in do held at those values.
// The new case has the same columns, with kinds inferred anew, and the same Truth.
func (c *Case) Resample(seed uint64, rows int, do map[int]float64) (*Case, error) {
	held, err := c.held(do)
	if err != nil {
		return nil, err
	}
	if err := (Size{len(c.model.columns), rows}).check(1); err != nil {
		return nil, err
	}
	fresh, err := c.model.repeat(seeds.Scramble(seed)^c.seed, rows, nil, held).record(held)
	if err != nil {
		return nil, err
	}
	for i, j := range c.model.columns {
		if _, set := held[j]; set {
			fresh.Table.Columns[i].Intervened = slices.Repeat([]bool{true}, rows)
		}
	}
	if err := settleKinds(fresh.Table); err != nil {
		return nil, err
	}
	return fresh, nil
}

// held returns, by node, the case's own interventions and those in do.
func (c *Case) held(do map[int]float64) (map[int]float64, error) {
	if c.model == nil {
		return nil, errNoModel
	}
	held := map[int]float64{}
	maps.Copy(held, c.do)
	for _, column := range slices.Sorted(maps.Keys(do)) {
		if column < 0 || column >= len(c.model.columns) {
			return nil, fmt.Errorf("cannot hold column %d of %d", column, len(c.model.columns))
		}
		j, value := c.model.columns[column], do[column]
		d := c.model.nodes[j].discrete
		if isNotFinite(value) || d != nil && (value < 0 || value != math.Floor(value) || d.levels > 0 && value >= float64(d.levels)) {
			return nil, fmt.Errorf("%s cannot take the value %g", c.Table.Columns[column].Name, value)
		}
		held[j] = value
	}
	return held, nil
}

func isNotFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }
