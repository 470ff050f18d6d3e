package table

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/etio/etio/internal/suggest"
	"github.com/etio/etio/table/internal/cell"
)

// nameColumns makes a raw column with a name of its own for each cell of the header.
func (r *reading) nameColumns(header []string, hasHeader bool) error {
	if len(header) > maxColumns {
		return fmt.Errorf("the table has more than the limit of %d columns", maxColumns)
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
		r.warn("repeated-name", renamed, "some names are repeated, so %s", abridge(changes))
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

// rejoin mends names such as "Mass, dry" in a list that was split at commas.
func (r *reading) rejoin(parts []string) []string {
	var names []string
	for len(parts) > 0 {
		name, length := parts[0], 1
		if !slices.ContainsFunc(r.columns, func(column *rawColumn) bool { return column.name == name }) {
			for _, column := range r.columns {
				pieces := strings.Split(strings.ReplaceAll(column.name, ", ", ","), ",")
				if len(pieces) > length && len(pieces) <= len(parts) && slices.Equal(pieces, parts[:len(pieces)]) {
					name, length = column.name, len(pieces)
				}
			}
		}
		names, parts = append(names, name), parts[length:]
	}
	return names
}

// assignRoles checks the names in the options before any row is read, and marks the columns whose
// cells are not needed or are needed as they are spelled.
func (r *reading) assignRoles() error {
	o := &r.options
	if o.Like != nil {
		o.Columns, o.Exclude, o.Keep, o.Types, o.Levels, o.Log = nil, nil, nil, nil, nil, nil
	}
	for _, column := range r.columns {
		column.ignored = o.Like != nil || len(o.Columns) > 0
	}
	for _, like := range o.Like {
		column, err := r.find(like.Name)
		if err != nil {
			return fmt.Errorf("the file has no column %q", like.Name)
		}
		if !column.ignored {
			return fmt.Errorf("two of the known columns are named %q", column.name)
		}
		column.ignored, column.verbatim, column.levels = false, len(like.Levels) > 0, like.Levels
	}
	use := func(column *rawColumn) { column.ignored = false }
	useSpelling := func(column *rawColumn) { column.ignored, column.verbatim = false, true }
	var err error
	// each also rewrites the names as the columns spell them.
	each := func(flag string, names []string, do func(*rawColumn)) []string {
		names = r.rejoin(names)
		found := make([]string, 0, len(names))
		for _, name := range names {
			column, failure := r.find(name)
			if failure != nil {
				if err == nil {
					err = fmt.Errorf("%s: %w", flag, failure)
				}
				continue
			}
			if !slices.Contains(found, column.name) {
				found = append(found, column.name)
			}
			do(column)
		}
		return found
	}
	o.Columns = each("--columns", o.Columns, use)
	o.Exclude = each("--exclude", o.Exclude, func(column *rawColumn) { column.ignored = true })
	o.Keep = r.rejoin(o.Keep)
	o.Log = each("--log", o.Log, func(*rawColumn) {})
	types := map[string]Kind{}
	for _, name := range slices.Sorted(maps.Keys(o.Types)) {
		each("--type", []string{name}, func(column *rawColumn) { types[column.name] = o.Types[name] })
	}
	for _, name := range slices.Sorted(maps.Keys(o.Levels)) {
		each("--levels", []string{name}, func(column *rawColumn) {
			column.levels, column.verbatim = o.Levels[name], len(o.Levels[name]) > 0
		})
	}
	o.Types = types
	if o.Intervened != "" {
		each("--intervened", []string{o.Intervened}, func(column *rawColumn) { useSpelling(column); o.Intervened = column.name })
	}
	if o.Condition != "" {
		each("--condition", []string{o.Condition}, func(column *rawColumn) { useSpelling(column); o.Condition = column.name })
	}
	return err
}
