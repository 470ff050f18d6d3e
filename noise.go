package etio

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// NoiseOptions are the settings of [Model.Noise].
type NoiseOptions struct {
	// Rows has the model's columns, found by name. Nil means the model's own table.
	Rows *table.Table
	// Seed picks among the noises that fit a discrete value.
	Seed uint64
}

// Noise returns each row's own noise terms, from which [Model.Sample] gives the rows back.
//
// The noise of a numeric column is centred and in the column's units, at the average scale if its
// scale follows the parents. Where [Node].RankedNoise is set, it is the logit of the value's rank in its
// row's distribution, scaled to the same size.
//
// That of a binary or ordinal column is a standard logistic variable. A
// categorical column has a centred Gumbel variable for each level, named COLUMN=LEVEL.
func (m *Model) Noise(ctx context.Context, options NoiseOptions) (*table.Table, error) {
	if err := m.refuseTime("the rows' noise"); err != nil {
		return nil, err
	}
	given, err := m.readRows(options.Rows)
	if err != nil {
		return nil, err
	}
	system, err := m.system(ctx)
	if err != nil {
		return nil, err
	}
	if err := given.complete(ctx, system); err != nil {
		return nil, err
	}

	noise := &table.Table{Columns: m.NoiseColumns()}
	err = inBatches(ctx, given.count, func(batch, rows int) (scm.Frame, error) {
		return system.Noise(options.Seed, batch, given.batch(batch, rows))
	}, func(frame scm.Frame) error {
		columns := noise.Columns
		for variable, terms := range frame {
			width := m.data.Variables[variable].NoiseWidth()
			for i, term := range terms {
				columns[i%width].Values = append(columns[i%width].Values, term)
			}
			columns = columns[width:]
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	noise.Warnings = slices.Concat(m.Warnings(), m.mechanismWarnings(system.Mechanisms), given.warnings,
		m.undecidedWarning(slices.Repeat([]bool{true}, len(given.frame))))
	return noise, nil
}

// NoiseColumns returns the columns of [Model.Noise] without values, as [table.Options].Like takes them.
func (m *Model) NoiseColumns() []table.Column {
	var columns []table.Column
	taken := m.Table().Names()
	for _, v := range m.data.Variables {
		if v.Kind != table.Categorical {
			columns = append(columns, table.Column{Name: v.Name})
			continue
		}
		for _, level := range v.Support {
			name := v.Name + "=" + v.Label(level)
			for slices.Contains(taken, name) {
				name += "'"
			}
			columns, taken = append(columns, table.Column{Name: name}), append(taken, name)
		}
	}
	return columns
}

// readNoise lays out a table of noise as a system takes it.
func (m *Model) readNoise(noise *table.Table) (scm.Frame, error) {
	frame, wanted := make(scm.Frame, len(m.data.Variables)), m.NoiseColumns()
	for variable := range frame {
		width := m.data.Variables[variable].NoiseWidth()
		frame[variable] = make([]float64, width*noise.Rows())
		for term := range width {
			column, err := columnOf(noise, wanted[term].Name)
			if err != nil {
				return nil, fmt.Errorf("noise: %w", err)
			}
			for row, value := range column.Values {
				if math.IsNaN(value) || math.IsInf(value, 0) || column.Levels != nil {
					return nil, fmt.Errorf("row %d of the noise has no number in column %q", row+1, column.Name)
				}
				frame[variable][row*width+term] = value
			}
		}
		wanted = wanted[width:]
	}
	return frame, nil
}
