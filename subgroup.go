package etio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// fewRows is the size under which a subgroup is worth a warning, and the least that stands in for one value.
const fewRows = 20

// Filter keeps the rows whose cell in Column compares with Value as Comparison says: "=" (or ""),
// "!=", "<", "<=", ">" or ">=". Equality on a continuous column, where few rows have that very value,
// takes the nearest tenth of the rows and gives them the value.
type Filter struct {
	Column, Comparison string
	Value              Value
}

// ParseFilter reads a filter such as sex=female or age>=40.
func (m *Model) ParseFilter(text string) (Filter, error) {
	variable, comparison, rest, err := m.splitAtOperator(text, "==", "!=", "<=", ">=", "=", "<", ">")
	if err != nil {
		return Filter{}, err
	}
	if comparison == "==" {
		comparison = "="
	}
	value, err := parseValue(variable, rest)
	return Filter{variable.Name, comparison, value}, err
}

// completeTable returns the table's rows with their gaps filled.
func (m *Model) completeTable(ctx context.Context) (scm.Frame, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.completed != nil {
		return m.completed, nil
	}
	frame := m.data.Frame()
	if slices.ContainsFunc(m.data.Variables, func(v scm.Variable) bool { return v.Gaps > 0 }) {
		system, err := m.effectFitter.System(ctx, m.dag, nil)
		if err != nil {
			return nil, err
		}
		frame = system.Complete(frame)
	}
	m.completed = frame
	return frame, nil
}

// population returns the rows over which an effect is averaged: those that meet the filters and, if
// enough are left, in which nothing but the cause was manipulated.
func (m *Model) population(ctx context.Context, cause int, where []Filter) (scm.Frame, []table.Warning, error) {
	var rows, natural []int
	for row := range m.data.Rows {
		manipulated := false
		for variable := range m.data.Variables {
			marks := m.data.Variables[variable].Intervened
			manipulated = manipulated || marks != nil && marks[row] && variable != cause
		}
		if rows = append(rows, row); !manipulated {
			natural = append(natural, row)
		}
	}
	if len(natural) >= fewRows {
		rows = natural
	}

	var warnings []table.Warning
	given := map[int]float64{}
	for _, filter := range where {
		index, err := m.Table().Index(filter.Column)
		if err != nil {
			return nil, nil, err
		}
		v := &m.data.Variables[index]
		value, err := filter.Value.code(v)
		if err != nil {
			return nil, nil, err
		}
		comparison := cmp.Or(filter.Comparison, "=")
		rows = slices.DeleteFunc(rows, func(row int) bool { return math.IsNaN(v.Values[row]) })
		kept, err := matching(rows, v, comparison, value)
		if err != nil {
			return nil, nil, err
		}
		if comparison == "=" && v.Kind == table.Continuous && len(kept) < fewRows {
			slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(math.Abs(v.Values[a]-value), math.Abs(v.Values[b]-value)) })
			kept, given[index] = rows[:min(len(rows), max(fewRows, len(rows)/10))], value
			warnings = append(warnings, rangeWarning(v, value, value)...)
		}
		if rows = kept; len(rows) == 0 {
			return nil, nil, fmt.Errorf("no row is left in which %q %s %s", v.Name, comparison, filter.Value)
		}
	}
	if len(rows) < fewRows {
		warnings = append(warnings, table.Warning{Code: "small-subgroup", Message: fmt.Sprintf(
			"the subgroup has only %d rows, so its effect rests on what the model learned from the others", len(rows))})
	}

	complete, err := m.completeTable(ctx)
	if err != nil || len(rows) == m.data.Rows && len(given) == 0 {
		return complete, warnings, err
	}
	frame := complete.Pick(rows)
	for variable, value := range given {
		frame[variable] = slices.Repeat([]float64{value}, len(rows))
	}
	return frame, warnings, nil
}

func matching(rows []int, v *scm.Variable, comparison string, value float64) ([]int, error) {
	signs, known := map[string][]int{"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}[comparison]
	switch {
	case !known:
		return nil, errors.New("a filter compares with one of = != < <= > >=")
	case v.Levels != nil && v.Kind != table.Ordinal && comparison != "=" && comparison != "!=":
		return nil, fmt.Errorf("the levels of column %q have no order; compare with = or !=", v.Name)
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return !slices.Contains(signs, cmp.Compare(v.Values[row], value)) }), nil
}
