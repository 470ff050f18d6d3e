package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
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
	t.Warnings = r.warnings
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
			if cells := r.asideCells(d); cells != nil {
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
	return r.locate(column.validate())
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
