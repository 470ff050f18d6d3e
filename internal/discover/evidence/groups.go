package evidence

import (
	"encoding/binary"

	"github.com/etio/etio/table"
)

// groups divides the rows by condition and by which columns were manipulated.
type groups struct {
	of       []int  // each row's group
	firstRow []int  // of each group
	control  []bool // whether a group manipulates nothing
}

// newGroups returns nil if all rows are alike.
func newGroups(t *table.Table, rows []int, columns []*column) *groups {
	var manipulated []*column
	for _, c := range columns {
		if c.natural != nil {
			manipulated = append(manipulated, c)
		}
	}
	if t.Condition == nil && manipulated == nil {
		return nil
	}
	g := &groups{of: make([]int, len(rows))}
	numbers := map[string]int{}
	var key []byte
	for i, row := range rows {
		key = key[:0]
		for target, c := range manipulated {
			if !c.natural.has(i) {
				key = binary.AppendUvarint(key, uint64(target))
			}
		}
		control := len(key) == 0
		if t.Condition != nil {
			key = binary.AppendUvarint(key, uint64(t.Condition[row]))
		}
		number, seen := numbers[string(key)]
		if !seen {
			number, numbers[string(key)] = len(numbers), len(numbers)
			g.firstRow, g.control = append(g.firstRow, i), append(g.control, control)
		}
		g.of[i] = number
	}
	if len(numbers) < 2 {
		return nil
	}
	return g
}

// contextColumn returns the group as a categorical variable that nothing causes, so that whatever a
// condition changes, known or not, has a parent to explain it (joint causal inference, Mooij et al.
// 2020). It returns nil where the groups are too small for that.
func (g *groups) contextColumn() *column {
	if g == nil || len(g.firstRow)*5 > len(g.of) {
		return nil
	}
	c := &column{source: Context, categorical: true, values: make([]float64, len(g.of))}
	for row, group := range g.of {
		c.values[row] = float64(group)
	}
	return c
}
