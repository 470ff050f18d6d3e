package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/table/internal/cell"
)

// nameColumns makes a raw column with a name of its own for each cell of the header.
func (r *reading) nameColumns(header []string, hasHeader bool) error {
	if len(header) > maxColumns {
		return pastLimit("columns", maxColumns, float64(len(header)), fmt.Sprintf("the table has more than the limit of %d columns", maxColumns))
	}
	if len(header) == 0 {
		return errors.New("the table has no columns")
	}
	taken := make(map[string]bool, len(header))
	for _, text := range header {
		name := cell.Clean(text)
		r.columns = append(r.columns, &rawColumn{name: name, unnamed: name == "" && hasHeader, legacy: !utf8.ValidString(text)})
		taken[name] = true
	}
	var renamed, changes []string
	uses := make(map[string]int, len(header))
	for j, column := range r.columns {
		given, stem := column.name, column.name
		if uses[given]++; given != "" && uses[given] == 1 {
			continue
		}
		suffix := uses[given]
		if given == "" {
			stem, suffix = "V"+strconv.Itoa(j+1), 2
			column.name = stem
		}
		for ; taken[column.name]; suffix++ {
			column.name = stem + "_" + strconv.Itoa(suffix)
		}
		taken[column.name] = true
		if given != "" {
			renamed, changes = append(renamed, column.name), append(changes, fmt.Sprintf("column %d, %q, is called %q", j+1, given, column.name))
		}
	}
	if len(renamed) > 0 {
		r.warn("repeated-name", renamed, "some names are repeated, so %s", words.Some(changes))
	}
	return r.assignRoles()
}

func (r *reading) find(name string) (*rawColumn, error) {
	clean := cell.Clean(name)
	if at := slices.IndexFunc(r.columns, func(column *rawColumn) bool { return column.name == name }); at >= 0 {
		return r.columns[at], nil
	}
	names := make([]string, len(r.columns))
	for j, column := range r.columns {
		if column.name == clean {
			return column, nil
		}
		names[j] = column.name
	}
	return nil, suggest.Unknown("column", name, names)
}
