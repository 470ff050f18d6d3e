package etio

import (
	"cmp"
	"fmt"

	"github.com/etio/etio/internal/causal/effect"
	"github.com/etio/etio/table"
)

// Filter keeps the rows whose cell in Column compares with Value as Comparison says: "=" (or ""),
// "!=", "<", "<=", ">" or ">=". Equality on a continuous column, where few rows have that very value,
// takes the nearest tenth of the rows and gives them the value.
type Filter struct {
	Column, Comparison string
	Value              Value
}

// ParseFilter reads a filter such as sex=female or age>=40.
func (m *Model) ParseFilter(text string) (Filter, error) { return ParseFilter(m.Table(), text) }

// ParseFilter reads a filter on one of the table's columns, such as sex=female or age>=40.
func ParseFilter(t *table.Table, text string) (Filter, error) {
	index, comparison, rest, err := splitAtOperator(t, text, "==", "!=", "<=", ">=", "=", "<", ">")
	if err != nil {
		return Filter{}, err
	}
	if comparison == "==" {
		comparison = "="
	}
	value, err := parseValue(&t.Columns[index], rest)
	return Filter{t.Columns[index].Name, comparison, value}, err
}

// subgroup returns the rows over which an effect of the cause is averaged.
func (p profile) subgroup(cause int, where []Filter) (effect.Subgroup, []table.Warning, error) {
	group := effect.Everyone(p.data, cause)
	var warnings []table.Warning
	for _, filter := range where {
		index, err := p.table.Index(filter.Column)
		if err != nil {
			return group, nil, err
		}
		v := &p.data.Variables[index]
		value, err := filter.Value.code(v)
		if err != nil {
			return group, nil, err
		}
		comparison := cmp.Or(filter.Comparison, "=")
		if err := group.Narrow(index, comparison, value); err != nil {
			return group, nil, err
		}
		if len(group.Rows) == 0 {
			return group, nil, fmt.Errorf("no row is left in which %q %s %s", v.Name, comparison, filter.Value)
		}
		if group.StandsIn(index) {
			warnings = append(warnings, rangeWarning(v, value, value)...)
		}
	}
	if len(group.Rows) < effect.FewRows {
		warnings = append(warnings, table.Warning{Code: "small-subgroup", Message: fmt.Sprintf(
			"the subgroup has only %d rows, so its effect rests on what was learned from the others", len(group.Rows))})
	}
	return group, warnings, nil
}
