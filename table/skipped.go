package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/etio/etio/table/internal/cell"
)

// skippedLines gathers the records that are not rows, by reason, so that none goes unmentioned.
type skippedLines []skippedGroup

type skippedGroup struct {
	reason string
	count  int
	lines  []string // the first few
	first  string
}

func (s *skippedLines) add(reason string, records ...record) {
	for _, record := range records {
		at := slices.IndexFunc(*s, func(group skippedGroup) bool { return group.reason == reason })
		if at < 0 {
			at = len(*s)
			*s = append(*s, skippedGroup{reason: reason, first: strings.Join(strings.Fields(strings.Join(record.cells, " ")), " ")})
		}
		const shown = 5
		group := &(*s)[at]
		if group.count++; group.count <= shown {
			group.lines = append(group.lines, strconv.Itoa(record.line))
		}
	}
}

func (s skippedLines) report(r *reading) {
	for _, group := range s {
		lines := r.places.noun + " " + group.lines[0]
		if group.count > 1 {
			lines = r.places.noun + "s " + strings.Join(group.lines, ", ")
		}
		if more := group.count - len(group.lines); more > 0 {
			lines += fmt.Sprintf(" and %d more", more)
		}
		message := fmt.Sprintf("skipped %s %s", lines, group.reason)
		if group.first != "" {
			message += ": " + excerpt(cell.Clean(group.first))
		}
		r.warn("skipped-lines", nil, "%s", message)
	}
}
