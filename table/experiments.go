package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/etio/etio/table/internal/cell"
)

// addExperiments reads the columns named by Options.Intervened and Options.Condition, which may be the same.
func (r *reading) addExperiments(t *Table) error {
	for _, role := range []struct {
		name string
		add  func(*Table, *rawColumn) error
	}{{r.options.Intervened, r.addInterventions}, {r.options.Condition, r.addConditions}} {
		if role.name == "" {
			continue
		}
		c, err := r.find(role.name)
		if err != nil {
			return err
		}
		if err := r.checkReadable(c); err != nil {
			return err
		}
		if err := role.add(t, c); err != nil {
			return err
		}
	}
	return nil
}

func (r *reading) addInterventions(t *Table, c *rawColumn) error {
	if c.excess.count > 0 {
		return pastLimit("categories", maxTexts, 0, fmt.Sprintf("column %q exceeds the limit of %d different sets of targets", c.name, maxTexts))
	}
	targets := make([][]int, len(c.texts))
	for i, text := range c.texts {
		names := strings.Split(text.text, ";")
		if _, err := r.find(text.text); err == nil {
			names = []string{text.text}
		}
		for _, name := range names {
			name = strings.TrimSpace(name)
			target, err := r.find(name)
			if err != nil {
				if r.options.isMissingNumber(name) && !strings.EqualFold(name, "unknown") {
					continue
				}
				return r.fault(c, text.row, "%w (`intervened` lists variables; `condition` takes any label)", err)
			}
			// A target that is not among the variables leaves nothing to mark.
			if j := slices.IndexFunc(t.Columns, func(column Column) bool { return cell.Clean(column.Name) == target.name }); j >= 0 {
				targets[i] = append(targets[i], j)
			}
		}
	}
	for row, value := range c.cells {
		if tag, payload := unbox(value); tag == tagText {
			for _, j := range targets[payload] {
				if t.Columns[j].Intervened == nil {
					t.Columns[j].Intervened = make([]bool, r.rows)
				}
				t.Columns[j].Intervened[row] = true
			}
		}
	}
	return nil
}

// addConditions gives rows without a label, often the controls, a condition of their own with an empty name.
func (r *reading) addConditions(t *Table, c *rawColumn) error {
	labels, err := r.toCategories(c, r.categories(c))
	if err != nil {
		return err
	}
	t.Conditions, t.Condition = labels, make([]int, r.rows)
	for row, value := range c.cells {
		if math.IsNaN(value) {
			value = float64(len(labels))
		}
		t.Condition[row] = int(value)
	}
	if slices.Contains(t.Condition, len(labels)) {
		t.Conditions = append(labels, "")
	}
	return nil
}
