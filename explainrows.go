package etio

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// incidentRows are rows to explain. Where one has a value that the model cannot take, or departs from
// a constant, its frame holds the column's commonest value in its place.
type incidentRows struct {
	givenRows
	// unseen maps a variable and a row to the number that stood there, or to NaN for a label.
	unseen map[[2]int]float64
}

// readIncident is readRows for rows that may hold what the table never did.
func (m *Model) readIncident(rows *table.Table) (incidentRows, error) {
	incident := incidentRows{unseen: map[[2]int]float64{}}
	if rows != nil && rows != m.Table() {
		familiar := &table.Table{}
		for variable := range m.data.Variables {
			v := &m.data.Variables[variable]
			column, err := columnOf(rows, v.Name)
			if err != nil {
				return incident, err
			}
			familiar.Columns = append(familiar.Columns, withoutUnseen(v, column, func(row int, number float64) {
				incident.unseen[[2]int{variable, row}] = number
			}))
		}
		rows = familiar
	}
	var err error
	incident.givenRows, err = m.readRows(rows)
	if err != nil {
		return incident, err
	}
	for cell := range incident.unseen {
		v := &m.data.Variables[cell[0]]
		incident.frame[cell[0]][cell[1]] = v.Low
		if v.Support != nil {
			incident.frame[cell[0]][cell[1]] = v.Support[v.ByFrequency()[0]]
		}
	}
	return incident, nil
}

// withoutUnseen blanks the cells of a constant or nominal variable whose values the table lacks, and tells of each.
func withoutUnseen(v *scm.Variable, column table.Column, found func(row int, number float64)) table.Column {
	constant := v.Low == v.High
	if !constant && !v.Nominal() {
		return column
	}
	column.Values = slices.Clone(column.Values)
	for row, cell := range column.Values {
		value, number := Value{Number: cell}, cell
		switch {
		case column.Levels != nil && cell >= 0 && cell < float64(len(column.Levels)):
			value, number = Value{Label: column.Levels[int(cell)]}, math.NaN()
		case column.Levels != nil, math.IsNaN(cell), math.IsInf(cell, 0):
			continue // a gap, or a fault that readRows names
		}
		code, err := value.code(v)
		if err != nil || constant && code != v.Low {
			column.Values[row] = math.NaN()
			found(row, number)
		}
	}
	return column
}

// outcomes returns the target's value in each row. It is NaN for a gap, and for an unseen label's rank.
func (r incidentRows) outcomes(target scm.Target) []float64 {
	outcomes := slices.Clone(r.frame[target.Variable])
	for row, value := range outcomes {
		number, unseen := r.unseen[[2]int{target.Variable, row}]
		if unseen {
			outcomes[row] = target.Of(number)
		} else if !math.IsNaN(value) {
			outcomes[row] = target.Of(value)
		}
	}
	return outcomes
}

func (r incidentRows) isUnseen(variable, row int) bool {
	_, unseen := r.unseen[[2]int{variable, row}]
	return unseen
}

// rowsToExplain returns the picked rows, or else those that have an outcome: all that were given, or the table's oddest.
func rowsToExplain(options ExplainOptions, outcomes []float64, mean float64) ([]int, error) {
	const oddest = 5
	var rows []int
	for _, number := range options.Pick {
		switch {
		case number < 1 || number > len(outcomes):
			return nil, fmt.Errorf("there is no row %d; the rows are numbered 1 to %d", number, len(outcomes))
		case math.IsNaN(outcomes[number-1]):
			return nil, fmt.Errorf("row %d has no value in column %q, so there is nothing to explain", number, options.Outcome.Column)
		}
		rows = append(rows, number-1)
	}
	if rows != nil {
		return rows, nil
	}
	for row, value := range outcomes {
		if !math.IsNaN(value) {
			rows = append(rows, row)
		}
	}
	if rows == nil {
		return nil, fmt.Errorf("no row has a value in column %q, so there is nothing to explain", options.Outcome.Column)
	}
	if options.Rows == nil {
		slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(math.Abs(outcomes[b]-mean), math.Abs(outcomes[a]-mean)) })
		rows = rows[:min(oddest, len(rows))]
	}
	return rows, nil
}
