package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/base/words"
)

// draft is a raw column on its way to becoming a variable.
type draft struct {
	*rawColumn
	like    *Column
	census  census
	numeric bool
	settled bool // its cells have become numbers

	result   Column
	fault    error     // the bad cell for which it is set aside
	codes    []float64 // that may stand for missing cells
	warnings []Warning
}

// table types the raw columns.
func (r *reading) table(ctx context.Context) (*Table, error) {
	if r.rows == 0 {
		return nil, errors.New("the file has a header but no rows")
	}
	r.finishThinning()
	if err := r.checkRowNames(); err != nil {
		return nil, err
	}
	drafts := r.pick()
	err := parallel.For(ctx, len(drafts), func(j int) error {
		r.examine(drafts[j])
		return nil
	})
	if err != nil {
		return nil, err
	}
	marks := r.gatherEvidence(drafts)
	err = parallel.For(ctx, len(drafts), func(j int) error {
		own := *r // collects this column's warnings, so that they come in the columns' order
		own.warnings = nil
		err := own.complete(drafts[j], marks)
		drafts[j].warnings = own.warnings
		return r.excuse(drafts[j], err)
	})
	if err != nil {
		return nil, err
	}
	t, err := r.assemble(drafts)
	if err != nil {
		return nil, err
	}
	if err := r.addExperiments(t); err != nil {
		return nil, err
	}
	if err := r.addDesign(t, marks); err != nil {
		return nil, err
	}
	for _, d := range drafts {
		if len(d.codes) > 0 {
			r.warnOfCodes(d, drafts)
		}
	}
	r.warnOfFrequencies(t)
	t.Warnings, t.Source = r.warnings, r.source(drafts)
	return t, nil
}

// excuse sets a column aside for a bad cell, unless it was asked for. Other errors are passed on.
func (r *reading) excuse(d *draft, err error) error {
	bad, isCell := errors.AsType[*CellError](err)
	if !isCell || r.needs(d.rawColumn) || errors.Is(err, errAmbiguousMark) {
		return err
	}
	d.aside, d.fault, d.warnings = asideUnreadable, err, nil
	d.why = fmt.Sprintf("on %s, %v", r.places.of(bad.Row), bad.Err)
	return nil
}

// assemble sorts the drafts into variables and columns set aside. Columns with bad cells are set
// aside too, unless they are so many that the file as a whole is in doubt.
func (r *reading) assemble(drafts []*draft) (*Table, error) {
	t := &Table{}
	var faults []error
	for _, d := range drafts {
		r.warnings = append(r.warnings, d.warnings...)
		if d.fault != nil {
			faults = append(faults, d.fault)
		}
		switch {
		case d.aside == "":
			t.Columns = append(t.Columns, d.result)
		case d.aside != asideEmpty || !d.unnamed:
			t.SetAside = append(t.SetAside, SetAside{Name: d.name, Reason: d.aside})
			r.warn(d.aside+"-column", []string{d.name}, "column %q is set aside: %s", d.name, cmp.Or(d.why, describeAside(d.aside)))
			cells := r.asideCells(d)
			if cells != nil {
				t.Aside = append(t.Aside, *cells)
			}
		}
	}
	switch {
	case 2*len(faults) > len(t.Columns):
		return nil, faults[0]
	case len(t.Columns) == 0:
		return nil, noColumns(t.SetAside)
	}
	return t, nil
}

func noColumns(aside []SetAside) error {
	if len(aside) == 0 {
		return errors.New("no column is left to use")
	}
	reasons := make([]string, len(aside))
	for i, column := range aside {
		reasons[i] = fmt.Sprintf("%s (%s)", excerpt(column.Name), column.Reason)
	}
	return fmt.Errorf("no column is usable: %s; see `separator` and `keep`", words.Some(reasons))
}

// checkRowNames makes sure that a header one cell short was R's way of marking row names, which are
// distinct and never fractions, and not a fault.
func (r *reading) checkRowNames() error {
	c := r.columns[0]
	if !c.headless || c.ignored {
		return nil
	}
	w, whole := describeWhole(c.cells)
	repeated := whole && w.distinct < w.observed || slices.ContainsFunc(c.texts, func(text rawText) bool { return text.count > 1 })
	if repeated || c.point.count+c.comma.count+c.doubtfulPoint.count > 0 {
		return fmt.Errorf("%s has %s where the header has %d (separated by %s); mend the header, or see `skip` and `separator`",
			r.places.of(0), plural(len(r.columns), "cell"), len(r.columns)-1, separatorName(r.separator))
	}
	return nil
}

// pick lists the columns that are to be variables, in the table's order.
func (r *reading) pick() []*draft {
	o := &r.options
	var drafts []*draft
	add := func(c *rawColumn, like *Column) {
		if !c.ignored && c.name != o.Intervened && c.name != o.Condition && c.roles == nil {
			drafts = append(drafts, &draft{rawColumn: c, like: like})
		}
	}
	for i := range o.Like {
		c, _ := r.find(o.Like[i].Name) // assignRoles has found it
		add(c, &o.Like[i])
	}
	for _, name := range o.Columns {
		c, _ := r.find(name)
		add(c, nil)
	}
	if o.Like == nil && len(o.Columns) == 0 {
		for _, c := range r.columns {
			add(c, nil)
		}
	}
	return drafts
}

// examine decides whether a column holds numbers or labels.
func (r *reading) examine(d *draft) {
	if d.verbatim || d.aside != "" {
		return
	}
	d.census = r.takeCensus(d.rawColumn)
	kind, typed := r.options.Types[d.name]
	switch {
	case d.like != nil, typed && (kind == Continuous || kind == Count):
		d.numeric = true
	case typed && kind == Categorical, d.categorical && !slices.Contains(r.options.Log, d.name):
	case typed:
		d.numeric = d.census.others.count == 0 && d.holdsNumbers(&d.census)
	default:
		d.numeric = d.holdsNumbers(&d.census)
	}
}

// gatherEvidence collects, and warns of, what the columns show of the file as a whole.
func (r *reading) gatherEvidence(drafts []*draft) markEvidence {
	var marks markEvidence
	var legacy []string
	for _, d := range drafts {
		if d.numeric && d.point.count > 0 {
			marks.point = append(marks.point, d.name)
		}
		if d.numeric && d.comma.count > 0 {
			marks.comma = append(marks.comma, d.name)
		}
		if d.legacy {
			legacy = append(legacy, d.name)
		}
	}
	if len(marks.point) > 0 && len(marks.comma) > 0 {
		r.warn("decimal-mark", marks.comma, "commas were read as decimal marks in %s, though %q has decimal points; `type` makes a column categorical", quoteAll(marks.comma), marks.point[0])
	}
	if len(legacy) > 0 {
		r.warn("assumed-encoding", legacy, "the text of %s is not UTF-8 and was read as Windows-1252; `encoding` names another", quoteAll(legacy))
	}
	return marks
}
