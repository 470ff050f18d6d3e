package rootcause

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// leastBefore is the fewest values that can say what is usual.
const leastBefore = 5

// Windows is two tables, one below the other.
type Windows struct {
	// Table has every column of either window, with gaps where one lacks it. Its conditions are the windows.
	Table *table.Table
	// Before is the number of rows of the first window.
	Before int
}

// Stack matches the windows' columns by name, and their levels by label.
func Stack(before, after *table.Table) (Windows, error) {
	before, err := inOrder(before)
	if err != nil {
		return Windows{}, fmt.Errorf("the first window: %w", err)
	}
	after, err = inOrder(after)
	if err != nil {
		return Windows{}, fmt.Errorf("the second window: %w", err)
	}
	if before.Rows() < leastBefore || after.Rows() == 0 {
		return Windows{}, fmt.Errorf("the first window needs %d rows to show what is usual, and the second needs one; they have %d and %d",
			leastBefore, before.Rows(), after.Rows())
	}
	w := Windows{Before: before.Rows(), Table: &table.Table{
		Condition:  slices.Concat(make([]int, before.Rows()), slices.Repeat([]int{1}, after.Rows())),
		Conditions: []string{"before", "after"},
	}}
	for _, name := range namesOfBoth(before, after) {
		column, err := stackColumn(columnOrGaps(before, name), columnOrGaps(after, name))
		if err != nil {
			return Windows{}, err
		}
		w.Table.Columns = append(w.Table.Columns, column)
	}
	w.Table.SetAside = slices.DeleteFunc(slices.Clone(before.SetAside), isEmpty)

	var unmatched []string
	for i, column := range w.Table.Columns {
		if !w.Comparable(i) {
			unmatched = append(unmatched, column.Name)
		}
	}
	if len(unmatched) == len(w.Table.Columns) {
		return Windows{}, fmt.Errorf("the windows have no column with values in both: the first has %s, and the second %s",
			words.Quoted(before.Names()), words.Quoted(after.Names()))
	}
	w.Table.Warnings = readerWarnings(before, after)
	if unmatched != nil {
		w.Table.Warnings = append(w.Table.Warnings, table.Warning{Code: "not-compared", Columns: unmatched, Message: fmt.Sprintf(
			"%s cannot be compared, which takes %d values in the first window and one in the second; a column that fell silent may be the cause itself",
			words.Quoted(unmatched), leastBefore)})
	}
	return w, w.checkMemory()
}

// Comparable reports whether a column has enough values in both windows.
func (w Windows) Comparable(column int) bool {
	values := w.Table.Columns[column].Values
	return countPresent(values[:w.Before]) >= leastBefore && countPresent(values[w.Before:]) > 0
}

// AllowDiscovery reports whether the windows can show a graph. Each needs rows enough, and those must
// not mostly repeat their neighbours, or any two columns that drift would look linked.
func (w Windows) AllowDiscovery() bool {
	const leastRows, mostUnrest = 20, 0.7
	if min(w.Before, w.Table.Rows()-w.Before) < leastRows || w.Table.CheckUsable() != nil {
		return false
	}
	var signals []*signal
	for i, column := range w.Table.Columns {
		if w.Comparable(i) {
			signals = append(signals, signalsOf(column, w.Before)...)
		}
	}
	return slices.ContainsFunc(signals, func(s *signal) bool { return s.varied }) && newStandard(signals).unrest < mostUnrest
}

// inOrder sorts a window by its time column, if it has one, and refuses the other kinds of rows.
func inOrder(t *table.Table) (*table.Table, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	for _, design := range []struct {
		setting string
		given   bool
	}{
		{"cluster", t.Design.Cluster != nil}, {"unit", t.Design.Unit != nil},
		{"row_weights", t.Design.Weights != nil}, {"frequency", t.Design.Frequency != nil}, {"condition", t.Condition != nil},
		{"intervened", slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.Intervened != nil })},
	} {
		if design.given {
			return nil, fmt.Errorf("a comparison takes each window as one run of equal rows, so it cannot honour `%s`", design.setting)
		}
	}
	if t.Design.Time == nil {
		return t, nil
	}
	period, _, err := series.Periods(t.Design.Time)
	if err != nil {
		return nil, err
	}
	rows := linalg.Sequence(t.Rows())
	slices.SortStableFunc(rows, func(a, b int) int { return period[a] - period[b] })
	return t.Select(rows), nil
}

func isEmpty(column table.SetAside) bool { return column.Reason == "empty" }

// namesOfBoth includes the columns without values, since a graph may name them.
func namesOfBoth(before, after *table.Table) []string {
	names := before.Names()
	for _, column := range before.SetAside {
		if isEmpty(column) {
			names = append(names, column.Name)
		}
	}
	known := map[string]bool{}
	for _, name := range names {
		known[strings.ToLower(name)] = true
	}
	for _, column := range before.SetAside {
		known[strings.ToLower(column.Name)] = true
	}
	return append(names, slices.DeleteFunc(after.Names(), func(name string) bool { return known[strings.ToLower(name)] })...)
}

// columnOrGaps takes a name in another letter case if the table lacks it as it is spelled.
func columnOrGaps(t *table.Table, name string) table.Column {
	at := slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Name == name })
	if at < 0 {
		at = slices.IndexFunc(t.Columns, func(c table.Column) bool { return strings.EqualFold(c.Name, name) })
	}
	if at < 0 {
		return table.Column{Name: name, Values: slices.Repeat([]float64{math.NaN()}, t.Rows())}
	}
	return t.Columns[at]
}

func stackColumn(before, after table.Column) (table.Column, error) {
	if before.Levels == nil && after.Levels == nil {
		// The kind is read from both windows: what was constant or 0/1 in one may be anything in the other.
		both, err := table.New([]string{before.Name}, [][]float64{slices.Concat(before.Values, after.Values)})
		if err != nil {
			return table.Column{}, err
		}
		both.Columns[0].Log = before.Log && after.Log
		return both.Columns[0], nil
	}
	first, firstErr := withLabels(before, after)
	second, secondErr := withLabels(after, before)
	if err := errors.Join(firstErr, secondErr); err != nil {
		return table.Column{}, err
	}
	stacked := table.Column{Name: before.Name, Kind: table.Categorical, Levels: slices.Clone(first.Levels), Values: slices.Clone(first.Values)}
	codes := make([]float64, len(second.Levels))
	for level, label := range second.Levels {
		at := slices.Index(stacked.Levels, label)
		if at < 0 {
			at = slices.IndexFunc(stacked.Levels, func(known string) bool { return strings.EqualFold(known, label) })
		}
		if at < 0 {
			at, stacked.Levels = len(stacked.Levels), append(stacked.Levels, label)
		}
		codes[level] = float64(at)
	}
	for _, level := range second.Values {
		if !math.IsNaN(level) {
			level = codes[int(level)]
		}
		stacked.Values = append(stacked.Values, level)
	}
	switch {
	case len(stacked.Levels) == 2:
		stacked.Kind = table.Binary
	case first.Kind == table.Ordinal && len(stacked.Levels) == len(first.Levels):
		stacked.Kind = table.Ordinal
	}
	return stacked, nil
}

// withLabels spells a column's numbers as labels, where the other window shows that they are codes.
func withLabels(column, other table.Column) (table.Column, error) {
	const mostCodes = 100
	if column.Levels != nil {
		return column, nil
	}
	numbers := slices.Compact(slices.Sorted(slices.Values(present(column.Values))))
	labelled := table.Column{Kind: table.Categorical, Values: slices.Clone(column.Values)}
	shared := len(numbers) == 0
	for _, number := range numbers {
		labelled.Levels = append(labelled.Levels, strconv.FormatFloat(number, 'f', -1, 64))
		shared = shared || slices.Contains(other.Levels, labelled.Levels[len(labelled.Levels)-1])
	}
	text := slices.IndexFunc(other.Levels, func(label string) bool {
		_, err := strconv.ParseFloat(label, 64)
		return err != nil
	})
	if text >= 0 && (!shared || len(numbers) > mostCodes) {
		return table.Column{}, fmt.Errorf("column %q holds numbers in one window, and text such as %q in the other; `missing` reads a text as missing, and `exclude` leaves the column out",
			column.Name, other.Levels[text])
	}
	for row, number := range column.Values {
		if !math.IsNaN(number) {
			level, _ := slices.BinarySearch(numbers, number)
			labelled.Values[row] = float64(level)
		}
	}
	return labelled, nil
}

// readerWarnings gives each warning once. Those about empty columns give way to "not-compared".
func readerWarnings(before, after *table.Table) []table.Warning {
	var warnings []table.Warning
	for _, warning := range slices.Concat(before.Warnings, after.Warnings) {
		repeated := slices.ContainsFunc(warnings, func(w table.Warning) bool { return w.Code == warning.Code && slices.Equal(w.Columns, warning.Columns) })
		if !repeated && warning.Code != "empty-column" {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

func present(values []float64) []float64 { return slices.DeleteFunc(slices.Clone(values), math.IsNaN) }

func countPresent(values []float64) int {
	count := 0
	for _, value := range values {
		if !math.IsNaN(value) {
			count++
		}
	}
	return count
}
