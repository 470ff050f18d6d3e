package table

import (
	"math"
	"slices"
	"strings"

	"github.com/etio/etio/table/internal/cell"
)

// The values of SetAside.Reason.
const (
	asideIdentifier = "identifier"
	asideCounter    = "counter"
	asideText       = "text"
	asideDate       = "date"
	asideEmpty      = "empty"
	asideNested     = "nested"
	asideUnreadable = "unreadable"
)

const keepAdvice = "; `keep` uses it all the same"

func describeAside(reason string) string {
	switch reason {
	case asideIdentifier:
		return "it looks like an identifier, or has too many different labels to be categories" + keepAdvice
	case asideCounter:
		return "it numbers the rows" + keepAdvice
	case asideText:
		return "it is free text" + keepAdvice
	case asideDate:
		return "it holds dates or times"
	case asideEmpty:
		return "it has no values"
	case asideUnreadable:
		return "some of its cells cannot be read"
	}
	return "it holds lists, records or binary data"
}

// manyCategories is the most that a column is given without being asked for.
const manyCategories = 100

// labelsAside gives the reason to set a column of labels aside, or "".
func labelsAside(c *rawColumn, categories []category) string {
	observed, dates, sentences, singles := 0, 0, 0, 0
	for _, category := range categories {
		observed += category.count
		if cell.IsDate(category.label) {
			dates += category.count
		}
		if len(strings.Fields(category.label)) >= 4 {
			sentences++
		}
		if category.count == 1 {
			singles++
		}
	}
	levels := len(categories)
	prose := 2*sentences > levels || levels == 0
	tooMany := c.excess.count > 0 || levels > manyCategories || levels > fewValues && 2*levels > observed || levels >= 5 && levels == observed
	switch {
	case observed+c.excess.count == 0:
		return asideEmpty
	case c.categorical && !tooMany:
	case 10*dates >= 9*observed && dates > 0:
		return asideDate
	case prose && (tooMany || singles > 0 && (2*observed < c.rowsSeen() || 3*singles >= levels && singles > 1)):
		return asideText
	case tooMany, levels > 2*fewValues && nameSense(c) == namesIdentifier:
		return asideIdentifier
	}
	return ""
}

// wholeNumbers describes the set of a column's values, if all are whole.
type wholeNumbers struct {
	observed, distinct int
	low, high          float64
	step               int64 // the greatest common divisor of their differences
}

func describeWhole(values []float64) (w wholeNumbers, whole bool) {
	if slices.ContainsFunc(values, func(value float64) bool {
		return !math.IsNaN(value) && (value != math.Trunc(value) || math.Abs(value) > 1<<61)
	}) {
		return w, false
	}
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	if len(sorted) == 0 {
		return w, false
	}
	w.observed = len(sorted)
	slices.Sort(sorted)
	sorted = slices.Compact(sorted)
	w.distinct, w.low, w.high = len(sorted), sorted[0], sorted[len(sorted)-1]
	for _, value := range sorted[1:] {
		for rest := int64(value - w.low); rest != 0; {
			w.step, rest = rest, w.step%rest
		}
	}
	return w, true
}

// numbersAside gives the reason to set a column of numbers aside, or "". The values alone never
// suffice: a dose or a year can run 1, 2, 3 as well. Their order plays no part.
func numbersAside(c *rawColumn) string {
	sense := nameSense(c)
	if sense == namesVariable {
		return ""
	}
	w, whole := describeWhole(c.cells)
	if !whole || w.distinct < 3 {
		return ""
	}
	unique, many := w.distinct == w.observed, w.distinct > 2*fewValues
	span, distinct := w.high-w.low+1, float64(w.distinct)
	unbroken := span == distinct
	if unique && c.dropped.numbers > 0 { // the sample stands for the whole
		distinct += float64(c.dropped.numbers)
		unbroken = span <= distinct && span > 0.99*distinct
	}
	switch {
	case sense == namesDate:
		serial, digits, unix := w.low > 1000 && w.high < 80_000, w.low > 1800_00_00 && w.high < 2200_00_00, w.low > 1e8
		if serial || digits || unix {
			return asideDate
		}
	case unbroken && unique, unbroken && many && w.low <= 1 && 4*w.distinct >= w.observed:
		return asideCounter
	case c.unnamed && !unique:
	case sense == namesIdentifier && w.step == 1 && w.low >= 0 && (unique || many),
		sense == namesNumbering && w.step == 1 && unique && many && w.low >= 0 && span <= 2*distinct:
		return asideIdentifier
	}
	return ""
}

// namesGroups reports whether a column of numbers that is not set aside is a few identifiers, as of
// sites, and so labels.
func namesGroups(c *rawColumn) bool {
	if c.unnamed || nameSense(c) != namesIdentifier {
		return false
	}
	w, whole := describeWhole(c.cells)
	return whole && w.low >= 0 && w.distinct > 2 && w.distinct <= 2*fewValues && 2*w.distinct <= w.observed
}

// asideCells returns the cells of a column that is set aside if they can tell which rows belong
// together, and else nil.
func (r *reading) asideCells(d *draft) *Column {
	if d.aside != asideIdentifier && d.aside != asideCounter && d.aside != asideDate || d.excess.count > 0 || len(d.cells) < r.rows {
		return nil
	}
	column := &Column{Name: d.name, Values: slices.Clip(d.cells)}
	if !d.settled {
		d.spellAll()
		if d.excess.count > 0 {
			return nil
		}
		column.Kind, column.Levels = Categorical, r.toSpellings(d.rawColumn)
	}
	w, _ := describeWhole(column.Values)
	if column.validate() != nil || d.aside != asideDate && w.distinct == w.observed {
		return nil
	}
	return column
}

// countsRows reports whether the values are 0 or 1 up to the number of rows, in any order.
func countsRows(values []float64) bool {
	rows, sum := float64(len(values)), 0.0
	for _, value := range values {
		if !(value >= 0 && value <= rows) {
			return false
		}
		sum += value
	}
	if len(values) < minRows || sum != rows*(rows+1)/2 && sum != rows*(rows-1)/2 {
		return false
	}
	w, whole := describeWhole(values)
	return whole && w.distinct == len(values)
}
