package table

import (
	"fmt"
	"sort"
)

// places maps the table's rows to the file's lines.
type places struct {
	noun string // what the file calls a line
	// From rows[k] on, lines count up from lines[k].
	rows, lines []int
}

func (p *places) add(row, line int) {
	if last := len(p.rows) - 1; last < 0 || line-p.lines[last] != row-p.rows[last] {
		p.rows, p.lines = append(p.rows, row), append(p.lines, line)
	}
}

func (p *places) of(row int) string {
	k := sort.SearchInts(p.rows, row+1) - 1
	return fmt.Sprintf("%s %d", p.noun, p.lines[k]+row-p.rows[k])
}

func (r *reading) fault(c *rawColumn, row int, format string, arguments ...any) error {
	return fmt.Errorf("%s, column %q: %s", r.places.of(row), c.name, fmt.Sprintf(format, arguments...))
}
