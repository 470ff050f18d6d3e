package table

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// assignDesign marks the columns that the options name for a Design.
func (r *reading) assignDesign() error {
	o := &r.options
	for _, named := range [...]struct{ role, name string }{
		{roleCluster, o.Cluster}, {roleUnit, o.Unit}, {roleTime, o.Time}, {roleWeights, o.RowWeights}, {roleFrequency, o.Frequency},
	} {
		if named.name == "" {
			continue
		}
		c, err := r.find(named.name)
		if err != nil {
			return fmt.Errorf("`%s`: %w", named.role, err)
		}
		if err := checkSecondRole(c.name, r.otherRole(c), named.role); err != nil {
			return err
		}
		c.roles = append(c.roles, named.role)
		c.ignored, c.verbatim = false, named.role != roleWeights && named.role != roleFrequency
		c.unbounded = c.verbatim
	}
	return nil
}

// otherRole gives a setting that already names the column, or "".
func (r *reading) otherRole(c *rawColumn) string {
	o := &r.options
	switch {
	case len(c.roles) > 0:
		return c.roles[0]
	case c.name == o.Intervened:
		return "intervened"
	case c.name == o.Condition:
		return "condition"
	case slices.Contains(o.Log, c.name):
		return "log"
	case slices.ContainsFunc(o.Like, func(like Column) bool { return like.Name == c.name }):
		return "like"
	}
	return ""
}

func (r *reading) addDesign(t *Table, marks markEvidence) error {
	read := map[*rawColumn]*Column{}
	for _, part := range t.Design.parts() {
		at := slices.IndexFunc(r.columns, func(c *rawColumn) bool { return slices.Contains(c.roles, part.role) })
		if at < 0 {
			continue
		}
		c := r.columns[at]
		if read[c] == nil {
			column, err := r.designColumn(c, part.role, marks)
			if err != nil {
				return err
			}
			if err := column.validateAs(part.role); err != nil {
				return r.locate(err)
			}
			read[c] = column
		}
		*part.column = read[c]
	}
	return nil
}

func (r *reading) designColumn(c *rawColumn, role string, marks markEvidence) (*Column, error) {
	if err := r.checkReadable(c); err != nil {
		return nil, err
	}
	if role == roleTime && c.levels == nil && c.ordered && len(c.ranks) > 0 {
		c.levels = slices.SortedFunc(maps.Keys(c.ranks), func(a, b string) int { return c.ranks[a] - c.ranks[b] })
	}
	column := &Column{Name: c.name, Values: slices.Clip(c.cells)}
	if role == roleFrequency {
		column.Kind = Count
	}
	if role == roleTime && c.levels != nil {
		column.Kind, column.Levels = Ordinal, slices.Clone(c.levels)
		return column, r.toLevels(c, c.levels)
	}
	if role != roleCluster && role != roleUnit {
		census := r.takeCensus(c)
		switch {
		case role != roleTime && census.others.count > 0:
			return nil, r.fault(c, census.others.row, "%s is not a number, as `%s` needs", excerpt(census.others.text), role)
		case role != roleTime, census.others.count == 0 && len(c.units) == 0 && !slices.ContainsFunc(c.texts, isMonthAndYear):
			return column, r.toNumbers(c, &census, marks)
		}
	}
	var err error
	column.Kind = Categorical
	column.Levels, err = r.toExactLabels(c, role)
	return column, err
}

// isMonthAndYear recognises 03.2021, which as a number would come after 02.2022.
func isMonthAndYear(text rawText) bool {
	month, year, _ := strings.Cut(text.text, ".")
	return len(month) == 2 && month[0] == '0' && len(year) == 4
}

// toExactLabels turns a verbatim column's cells into indices of its spellings, in place.
func (r *reading) toExactLabels(c *rawColumn, role string) ([]string, error) {
	if c.excess.count > 0 {
		return nil, r.faultFor(c, c.excess.row, pastLimit("bytes", maxLabelBytes, 0, fmt.Sprintf("the label is longer than the limit of %d bytes", maxLabelBytes)))
	}
	for _, text := range c.texts {
		if text.text != "" && c.isMissing(text.text, &r.options) {
			return nil, r.fault(c, text.row, "%s stands for a missing cell, and `%s` needs one in every row; `not_missing=%[1]s` makes it a label", excerpt(text.text), role)
		}
	}
	levels := r.toSpellings(c)
	if len(levels) == 0 {
		return nil, r.faultFor(c, 0, checkDesignValue(role, math.NaN()))
	}
	return levels, nil
}
