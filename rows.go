package etio

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// givenRows are rows that a question is about, coded as the model's table is.
type givenRows struct {
	frame      scm.Frame
	count      int
	intervened [][]bool // per variable; nil for none
	warnings   []table.Warning
}

// readRows matches columns by name and levels by label. Nil stands for the model's own table.
func (m *Model) readRows(rows *table.Table) (givenRows, error) {
	if rows == nil {
		rows = m.Table()
	} else if rows.Rows() == 0 {
		return givenRows{}, errors.New("there are no rows to answer for")
	}
	given := givenRows{count: rows.Rows()}
	for i := range m.data.Variables {
		v := &m.data.Variables[i]
		column, err := columnOf(rows, v.Name)
		if err != nil {
			return given, err
		}
		values := column.Values
		if rows != m.Table() {
			if values, err = recode(v, column); err != nil {
				return given, err
			}
			if present := slices.DeleteFunc(slices.Clone(values), math.IsNaN); len(present) > 0 {
				given.warnings = append(given.warnings, rangeWarning(v, slices.Min(present), slices.Max(present))...)
			}
		}
		given.frame, given.intervened = append(given.frame, values), append(given.intervened, column.Intervened)
	}
	return given, nil
}

func columnOf(rows *table.Table, name string) (table.Column, error) {
	index := slices.IndexFunc(rows.Columns, func(c table.Column) bool { return c.Name == name })
	if index < 0 {
		return table.Column{}, fmt.Errorf("the rows have no column %q", name)
	}
	column := rows.Columns[index]
	if len(column.Values) != rows.Rows() || column.Intervened != nil && len(column.Intervened) != rows.Rows() {
		return column, fmt.Errorf("column %q of the rows differs in length from the first", name)
	}
	return column, nil
}

func recode(v *scm.Variable, column table.Column) ([]float64, error) {
	values := slices.Clone(column.Values)
	for row, cell := range values {
		if math.IsNaN(cell) {
			continue
		}
		value := Value{Number: cell}
		if column.Levels != nil {
			if !(cell >= 0 && cell < float64(len(column.Levels))) {
				return nil, fmt.Errorf("row %d: column %q has no level numbered %v", row+1, v.Name, cell)
			}
			value = Value{Label: column.Levels[int(cell)]}
		}
		var err error
		if values[row], err = value.code(v); err != nil {
			return nil, fmt.Errorf("row %d: %w", row+1, err)
		}
	}
	return values, nil
}

// complete fills the gaps of the variables that the system holds.
func (g *givenRows) complete(ctx context.Context, system *scm.System) (err error) {
	var gappy []string
	for variable, values := range g.frame {
		if system.Mechanisms[variable] != nil && slices.ContainsFunc(values, math.IsNaN) {
			gappy = append(gappy, system.Variables[variable].Name)
		}
	}
	if gappy != nil {
		g.frame, err = system.Complete(ctx, g.frame)
		g.warnings = append(g.warnings, warnOf("filled-cells", gappy, "missing cells of %s took their likeliest values, given the rest of their rows")...)
	}
	return err
}

// batch returns the rows of a batch, sharing their memory.
func (g *givenRows) batch(batch, rows int) scm.Frame {
	frame := make(scm.Frame, len(g.frame))
	for variable, values := range g.frame {
		frame[variable] = values[batch*scm.BatchRows:][:rows]
	}
	return frame
}

// inBatches computes a few batches of rows at a time on all cores, and hands them to use in order.
func inBatches(ctx context.Context, rows int, compute func(batch, rows int) (scm.Frame, error), use func(scm.Frame) error) error {
	batches := (rows-1)/scm.BatchRows + 1
	frames := make([]scm.Frame, min(2*runtime.GOMAXPROCS(0), 32))
	for first := 0; first < batches; first += len(frames) {
		wave := frames[:min(len(frames), batches-first)]
		err := parallel.For(ctx, len(wave), func(i int) (err error) {
			wave[i], err = compute(first+i, min(scm.BatchRows, rows-(first+i)*scm.BatchRows))
			return err
		})
		for i := 0; err == nil && i < len(wave); i++ {
			err = use(wave[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// tableOf returns a table with the model's columns and the frame's values, which may be nil.
func (m *Model) tableOf(frame scm.Frame) *table.Table {
	t := &table.Table{Columns: make([]table.Column, len(m.data.Variables))}
	for i, v := range m.data.Variables {
		t.Columns[i] = table.Column{Name: v.Name, Kind: v.Kind, Levels: v.Levels, Log: v.Log}
		if frame != nil {
			t.Columns[i].Values = frame[i]
		}
	}
	return t
}
