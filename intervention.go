package etio

import (
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// Operation is how an intervention changes its column.
type Operation uint8

// The operations. Shift and Scale act on what the column would otherwise have been.
const (
	Set Operation = iota
	Shift
	Scale
)

// Intervention is a change made to one column from outside, to which its effects respond.
type Intervention struct {
	Column    string
	Operation Operation
	Value     Value
}

// ParseIntervention reads x=2.5, x+=1, x-=1, x*=1.1 or kind=red. Names are matched against the
// table's, so they may hold any of these signs.
func (m *Model) ParseIntervention(text string) (Intervention, error) {
	index, operator, rest, err := splitAtOperator(m.Table(), text, "=", "+=", "-=", "*=")
	if err != nil {
		return Intervention{}, err
	}
	variable := &m.data.Variables[index]
	do := Intervention{Column: variable.Name, Operation: map[string]Operation{"+=": Shift, "-=": Shift, "*=": Scale}[operator]}
	if do.Operation != Set && variable.Nominal() {
		return do, cannotMove(variable)
	}
	do.Value, err = parseValue(&variable.Column, rest)
	if operator == "-=" {
		do.Value.Number = -do.Value.Number
	}
	return do, err
}

func cannotMove(v *scm.Variable) error {
	return fmt.Errorf("column %q cannot be shifted or scaled; set it to one of %s", v.Name, levelsOf(v))
}

func (m *Model) changes(interventions []Intervention) ([]scm.Change, error) {
	var changes []scm.Change
	for _, do := range interventions {
		index, err := m.Table().Index(do.Column)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(changes, func(c scm.Change) bool { return c.Variable == index }) {
			return nil, fmt.Errorf("column %q has two interventions; give it one", do.Column)
		}
		v, change, number := &m.data.Variables[index], scm.Change{Variable: index}, do.Value.Number
		switch {
		case do.Operation == Set:
			if change.Shift, err = do.Value.code(v); err != nil {
				return nil, err
			}
		case v.Nominal():
			return nil, cannotMove(v)
		case do.Operation > Scale || do.Value.Label != "" || math.IsNaN(number) || math.IsInf(number, 0):
			return nil, fmt.Errorf("column %q can only be set, or shifted or scaled by a finite number", v.Name)
		case do.Operation == Shift:
			change.Factor, change.Shift = 1, number
		default:
			change.Factor = number
		}
		if v.Kind == table.Count && change.Shift != math.Round(change.Shift) {
			return nil, fmt.Errorf("column %q is a count, and %v is not whole; to allow it, use `type=%s=continuous`", v.Name, change.Shift, v.Name)
		}
		changes = append(changes, change)
	}
	return changes, nil
}
