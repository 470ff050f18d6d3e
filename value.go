package etio

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/causal/scm"
)

// Value is a cell of a column: a Label if the column has labels, and otherwise a Number.
type Value struct {
	Number float64
	Label  string
}

func (v Value) String() string {
	if v.Label != "" {
		return v.Label
	}
	return strconv.FormatFloat(v.Number, 'g', -1, 64)
}

// MarshalJSON gives a string or a number.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.Label != "" {
		return json.Marshal(v.Label)
	}
	return json.Marshal(v.Number)
}

// ParseValue reads text as a value of the named column.
func (m *Model) ParseValue(column, text string) (Value, error) {
	index, err := m.Table().Index(column)
	if err != nil {
		return Value{}, err
	}
	return parseValue(&m.data.Variables[index], text)
}

func parseValue(v *scm.Variable, text string) (Value, error) {
	trimmed := strings.TrimSpace(text)
	number, err := strconv.ParseFloat(trimmed, 64)
	if v.Levels == nil {
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return Value{}, fmt.Errorf("column %q holds numbers, and %q is not one", v.Name, text)
		}
		return Value{Number: number}, nil
	}
	// A spelling that differs in case or in trailing zeros will do, if it fits one label only.
	near := slices.DeleteFunc(slices.Clone(v.Levels), func(label string) bool {
		labelNumber, labelErr := strconv.ParseFloat(label, 64)
		return !strings.EqualFold(label, trimmed) && (err != nil || labelErr != nil || labelNumber != number)
	})
	switch {
	case slices.Contains(v.Levels, text):
		return Value{Label: text}, nil
	case len(near) == 1:
		return Value{Label: near[0]}, nil
	}
	return Value{}, fmt.Errorf("column %q: %w", v.Name, suggest.Unknown("level", text, v.Levels))
}

// code returns the value as the column stores it, if the model can take it.
func (v Value) code(variable *scm.Variable) (float64, error) {
	if variable.Levels != nil || v.Label != "" {
		var err error
		if v, err = parseValue(variable, v.String()); err != nil {
			return 0, err
		}
	}
	code := v.Number
	if variable.Levels != nil {
		code = float64(slices.Index(variable.Levels, v.Label))
	}
	switch {
	case math.IsNaN(code) || math.IsInf(code, 0):
		return 0, fmt.Errorf("column %q cannot be %v", variable.Name, code)
	case variable.Nominal() && !slices.Contains(variable.Support, code):
		return 0, fmt.Errorf("column %q is never %s in the table, only %s", variable.Name, v, levelsOf(variable))
	case variable.Log && code <= 0:
		return 0, fmt.Errorf("column %q is analysed as a logarithm, so it cannot be %s", variable.Name, v)
	}
	return code, nil
}

func levelsOf(v *scm.Variable) string {
	labels := make([]string, len(v.Support))
	for i, level := range v.Support {
		labels[i] = v.Label(level)
	}
	return someOf(labels)
}

func valueOf(v *scm.Variable, code float64) Value {
	if v.Levels != nil {
		return Value{Label: v.Levels[int(code)]}
	}
	return Value{Number: code}
}

// splitAtOperator reads NAME OPERATOR REST. Since a name may hold an operator itself, it takes the
// longest name of a column that one of the operators follows.
func (m *Model) splitAtOperator(text string, operators ...string) (variable *scm.Variable, operator, rest string, err error) {
	for i := range m.data.Variables {
		candidate := &m.data.Variables[i]
		after, found := strings.CutPrefix(text, candidate.Name)
		if !found || variable != nil && len(candidate.Name) < len(variable.Name) {
			continue
		}
		after = strings.TrimLeft(after, " ")
		if at := slices.IndexFunc(operators, func(o string) bool { return strings.HasPrefix(after, o) }); at >= 0 {
			variable, operator, rest = candidate, operators[at], after[len(operators[at]):]
		}
	}
	if variable != nil {
		return variable, operator, rest, nil
	}
	end := len(text)
	for _, o := range operators {
		if at := strings.Index(text, o); at >= 0 {
			end = min(end, at)
		}
	}
	if _, err := m.Table().Index(strings.TrimSpace(text[:end])); err != nil {
		return nil, "", "", err
	}
	return nil, "", "", fmt.Errorf("%q must be a column's name, then one of %s, then a value", text, strings.Join(operators, " "))
}
