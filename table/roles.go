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

// missingColumnError is a known column that further rows lack. The nearest name is no help then, as
// it is most likely another known column's.
type missingColumnError struct {
	name  string
	cause error
}

func (e *missingColumnError) Error() string { return fmt.Sprintf("the file has no column %q", e.name) }

func (e *missingColumnError) Unwrap() error { return e.cause }

// assignMissing gives each column its share of Options.Missing, and leaves there what holds for all.
func (r *reading) assignMissing() {
	var general []string
	for _, entry := range r.options.Missing {
		name, spelling, scoped := strings.Cut(entry, "=")
		at := slices.IndexFunc(r.columns, func(c *rawColumn) bool { return c.name == name })
		if scoped && at >= 0 {
			r.columns[at].missing = append(r.columns[at].missing, spelling)
		} else {
			general = append(general, entry)
		}
	}
	r.options.Missing = general
	for _, c := range r.columns {
		c.missing = append(c.missing, general...)
	}
}

// needs reports whether the options ask for the column in any way.
func (r *reading) needs(c *rawColumn) bool {
	return c.verbatim || c.roles != nil || r.options.Like != nil || r.options.insistsOn(c.name)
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
			return &missingColumnError{name: like.Name, cause: err}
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
	r.assignMissing()
	return r.assignDesign()
}
