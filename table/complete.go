package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// complete gives the draft its result, or a reason to be set aside.
func (r *reading) complete(d *draft, marks markEvidence) error {
	if 2*d.times > d.census.numbers {
		d.unwanted, d.why = asideDate, "it holds durations or times of day; `keep` reads them as seconds"
	}
	if r.needs(d.rawColumn) {
		d.unwanted, d.why = "", ""
	}
	var err error
	switch {
	case d.unsaved.count > 0, d.aside != "" && (d.like != nil || slices.Contains(r.options.Columns, d.name)):
		return r.checkReadable(d.rawColumn)
	case d.aside != "":
	case d.like != nil:
		err = r.completeLike(d, marks)
	case d.verbatim:
		d.result = Column{Kind: Ordinal, Levels: slices.Clone(d.levels)}
		if len(d.result.Levels) == 2 {
			d.result.Kind = Binary
		}
		err = r.toLevels(d.rawColumn, d.result.Levels)
	case d.numeric:
		err = r.completeNumbers(d, marks)
	default:
		err = r.completeLabels(d)
	}
	if err != nil || d.aside != "" {
		return err
	}
	column := &d.result
	if column.Values = d.cells; cap(d.cells) > 2*len(d.cells) {
		column.Values = slices.Clone(d.cells)
	}
	column.Values = slices.Clip(column.Values)
	if d.like == nil {
		column.Name, column.Log = d.name, slices.Contains(r.options.Log, d.name)
		if kind, typed := r.options.Types[d.name]; typed {
			column.Kind = kind
		}
	}
	err = column.validate()
	if bad, isCell := errors.AsType[*CellError](err); isCell {
		bad.Row = r.fileRow(bad.Row)
	}
	return r.locate(err)
}

// checkReadable refuses a column whose format leaves nothing to read in some cells, or in all.
func (r *reading) checkReadable(c *rawColumn) error {
	switch {
	case c.unsaved.count > 0:
		return r.fault(c, c.unsaved.row, "the formula has no saved result (%s in all); open the workbook in a spreadsheet program and save it", plural(c.unsaved.count, "such cell"))
	case c.aside != "":
		return fmt.Errorf("column %q cannot be used: %s", c.name, describeAside(c.aside))
	}
	return nil
}

func (r *reading) completeLike(d *draft, marks markEvidence) error {
	d.result = Column{Name: d.like.Name, Kind: d.like.Kind, Levels: slices.Clone(d.like.Levels), Log: d.like.Log}
	if d.verbatim && r.options.Unseen {
		d.result.Levels = r.withUnseen(d.rawColumn, d.result.Levels)
		if len(d.result.Levels) > len(d.like.Levels) {
			d.result.Kind = Categorical
		}
	}
	if d.verbatim {
		return r.toLevels(d.rawColumn, d.result.Levels)
	}
	if r.options.Unseen {
		d.result.Kind, d.result.Log = Continuous, false
		return r.toNumbers(d.rawColumn, &d.census, marks)
	}
	if err := r.toNumbers(d.rawColumn, &d.census, marks); err != nil || d.like.Kind != Binary {
		return err
	}
	if known := distinctUpTo(d.like.Values, 2); len(known) == 2 {
		for row, value := range d.cells {
			if !math.IsNaN(value) && !slices.Contains(known, value) {
				return r.fault(d.rawColumn, row, "%v is neither of the column's two values, %v and %v", value, known[0], known[1])
			}
		}
	}
	return nil
}

func (r *reading) completeNumbers(d *draft, marks markEvidence) error {
	insisted := r.options.insistsOn(d.name)
	if d.census.others.count > 0 && !insisted && nameSense(d.rawColumn) == namesIdentifier {
		d.aside = asideIdentifier
		return nil
	}
	if err := r.toNumbers(d.rawColumn, &d.census, marks); err != nil {
		return err
	}
	d.settled = true
	if len(distinctUpTo(d.cells, 0)) == 0 {
		d.aside = asideEmpty
	} else if !insisted {
		d.aside = cmp.Or(d.unwanted, numbersAside(d.rawColumn))
	}
	_, typed := r.options.Types[d.name]
	switch {
	case d.aside != "":
		return nil
	case !typed && !slices.Contains(r.options.Log, d.name) && namesGroups(d.rawColumn):
		d.texts, d.census, d.settled = nil, census{}, false
		return r.completeLabels(d)
	case d.literal && !typed:
		r.warn("numbers-as-text", []string{d.name}, "column %q is stored as text and was read as numbers; `type` makes it categorical", d.name)
	case !insisted && countsRows(d.cells):
		r.warn("possible-counter", []string{d.name}, "column %q takes each whole number up to the number of rows once; if it only numbers them, leave it out with `exclude`", d.name)
	}
	d.result.Kind, d.codes = inferKind(d.cells), suspectCodes(d.cells)
	return nil
}

func (r *reading) completeLabels(d *draft) error {
	d.spellAll()
	categories := r.categories(d.rawColumn)
	reason := labelsAside(d.rawColumn, categories)
	if reason == asideEmpty {
		d.aside, d.why = reason, ""
		return nil
	}
	if cmp.Or(d.unwanted, reason) != "" && !r.options.insistsOn(d.name) {
		d.aside = cmp.Or(d.unwanted, reason)
		if d.why == "" && d.aside == asideIdentifier && d.census.numbers > 0 && d.census.others.count == 0 && nameSense(d.rawColumn) == namesVariable {
			d.why = "it looks like codes, with too many different ones to be categories; `type` makes it continuous or categorical"
		}
		return nil
	}
	d.result.Kind = r.kindOfLabels(d, categories)
	_, typed := r.options.Types[d.name]
	if !typed && !d.literal && d.result.Kind == Categorical && d.census.numbers-d.withUnit() > d.census.others.count && d.census.others.count > 0 {
		r.warn("mixed-column", []string{d.name}, "column %q has text such as %s among its numbers, so all are read as labels; `missing` reads a text as missing", d.name, excerpt(d.census.others.text))
	}
	var err error
	d.result.Levels, err = r.toCategories(d.rawColumn, categories)
	return err
}

// kindOfLabels also puts the categories in their order.
func (r *reading) kindOfLabels(d *draft, categories []category) Kind {
	hasOrder := d.order(categories)
	allNumbers := !slices.ContainsFunc(categories, func(c category) bool { return math.IsInf(c.number, 1) })
	kind, typed := r.options.Types[d.name]
	switch {
	case len(categories) == 2:
		return Binary
	case len(categories) < 2:
		return Categorical
	case typed && kind == Ordinal, !typed && d.ordered:
		if !hasOrder && !allNumbers {
			r.warn("assumed-order", []string{d.name}, "the labels of column %q are taken to rise in the order %s; `levels` gives another", d.name, quoteAll(labelsOf(categories)))
		}
		return Ordinal
	case hasOrder && !d.categorical:
		return Ordinal
	}
	return Categorical
}
