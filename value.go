package etio

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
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
	return ParseValue(m.Table(), column, text)
}

// ParseValue reads text as a value of the table's column of that name.
func ParseValue(t *table.Table, column, text string) (Value, error) {
	index, err := t.Index(column)
	if err != nil {
		return Value{}, err
	}
	return parseValue(&t.Columns[index], text)
}

func parseValue(v *table.Column, text string) (Value, error) {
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
		v, err = parseValue(&variable.Column, v.String())
		if err != nil {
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
	return words.Some(labels)
}

func valueOf(v *scm.Variable, code float64) Value {
	if v.Levels != nil {
		return Value{Label: v.Levels[int(code)]}
	}
	return Value{Number: code}
}

// splitAtOperator reads NAME OPERATOR REST. Since a name may hold an operator itself, it takes the
// longest name of a column that one of the operators follows.
func splitAtOperator(t *table.Table, text string, operators ...string) (column int, operator, rest string, err error) {
	column = -1
	for i, name := range t.Names() {
		after, found := strings.CutPrefix(text, name)
		if !found || column >= 0 && len(name) < len(t.Columns[column].Name) {
			continue
		}
		after = strings.TrimLeft(after, " ")
		at := slices.IndexFunc(operators, func(o string) bool { return strings.HasPrefix(after, o) })
		if at >= 0 {
			column, operator, rest = i, operators[at], after[len(operators[at]):]
		}
	}
	if column >= 0 {
		return column, operator, rest, nil
	}
	end := len(text)
	for _, o := range operators {
		at := strings.Index(text, o)
		if at >= 0 {
			end = min(end, at)
		}
	}
	if _, err := t.Index(strings.TrimSpace(text[:end])); err != nil {
		return 0, "", "", err
	}
	return 0, "", "", fmt.Errorf("%q must be a column's name, then one of %s, then a value", text, strings.Join(operators, " "))
}
