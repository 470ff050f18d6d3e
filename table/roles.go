package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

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
	o.Columns = each("`columns`", o.Columns, use)
	o.Exclude = each("`exclude`", o.Exclude, func(column *rawColumn) { column.ignored = true })
	o.Keep = r.rejoin(o.Keep)
	o.Log = each("`log`", o.Log, func(*rawColumn) {})
	types := map[string]Kind{}
	for _, name := range slices.Sorted(maps.Keys(o.Types)) {
		each("`type`", []string{name}, func(column *rawColumn) { types[column.name] = o.Types[name] })
	}
	for _, name := range slices.Sorted(maps.Keys(o.Levels)) {
		each("`levels`", []string{name}, func(column *rawColumn) {
			column.levels, column.verbatim = o.Levels[name], len(o.Levels[name]) > 0
		})
	}
	o.Types = types
	if o.Intervened != "" {
		each("`intervened`", []string{o.Intervened}, func(column *rawColumn) { useSpelling(column); o.Intervened = column.name })
	}
	if o.Condition != "" {
		each("`condition`", []string{o.Condition}, func(column *rawColumn) { useSpelling(column); o.Condition = column.name })
	}
	if err != nil {
		return err
	}
	return r.assignDesign()
}
