package etio

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// SampleOptions are the settings of [Model.Sample].
type SampleOptions struct {
	// Rows is how many to draw. Zero means as many as the table has.
	Rows int
	Do   []Intervention
	// Noise, with the columns that [Model.Noise] gives, is used in place of fresh noise, and sets the
	// number of rows.
	Noise *table.Table
	Seed  uint64
}

// Sample draws new rows, as they would be observed or under interventions. Fresh noise follows
// the distribution of the residuals. With one seed, fewer rows are a prefix of more.
// The model of a series goes on from its table's last step, and gives the rows' times and units in their Design.
func (m *Model) Sample(ctx context.Context, options SampleOptions) (*table.Table, error) {
	if m.hasTime() && options.Rows >= 0 {
		return m.sampleInTime(ctx, options)
	}
	all := m.tableOf(nil)
	var err error
	all.Warnings, err = m.SampleEach(ctx, options, func(batch *table.Table) error {
		for i := range all.Columns {
			all.Columns[i].Values = append(all.Columns[i].Values, batch.Columns[i].Values...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// SampleEach is [Model.Sample] in constant memory: it hands the same rows to use, a batch at a time,
// and returns the warnings.
func (m *Model) SampleEach(ctx context.Context, options SampleOptions, use func(batch *table.Table) error) ([]table.Warning, error) {
	if options.Rows < 0 {
		return nil, fmt.Errorf("cannot draw %d rows", options.Rows)
	}
	if m.hasTime() {
		rows, err := m.sampleInTime(ctx, options)
		if err != nil {
			return nil, err
		}
		return rows.Warnings, use(rows)
	}
	changes, err := m.changes(options.Do)
	if err != nil {
		return nil, err
	}
	rows := cmp.Or(options.Rows, m.Table().Rows())
	var noise scm.Frame
	if options.Noise != nil {
		if rows = options.Noise.Rows(); rows == 0 {
			return nil, errors.New("the noise has no rows")
		}
		if options.Rows != 0 && options.Rows != rows {
			return nil, fmt.Errorf("the noise has %d rows, so it cannot give %d", rows, options.Rows)
		}
		if noise, err = m.readNoise(options.Noise); err != nil {
			return nil, err
		}
	}
	system, err := m.system(ctx)
	if err != nil {
		return nil, err
	}

	watch := m.newWatch(changes)
	err = inBatches(ctx, rows, func(batch, rows int) (scm.Frame, error) {
		if noise == nil {
			return system.Sample(options.Seed, batch, rows, changes)
		}
		own := make(scm.Frame, len(noise))
		for variable := range own {
			width := m.data.Variables[variable].NoiseWidth()
			own[variable] = noise[variable][batch*scm.BatchRows*width:][:rows*width]
		}
		return system.Generate(own, changes)
	}, func(frame scm.Frame) error {
		watch.see(frame)
		return use(m.tableOf(frame))
	})
	if err != nil {
		return nil, err
	}
	return watch.warnings(system), nil
}
