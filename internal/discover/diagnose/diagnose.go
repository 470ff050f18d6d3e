// Package diagnose finds what in a table would mislead an analysis, and which columns discovery
// must set aside. It runs before every discovery, so each check screens on a few rows and reads all
// of them only to confirm.
package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/table"
)

// Report is what Table found.
type Report struct {
	// Warnings does not repeat the table's own.
	Warnings []table.Warning
	// Keep lists the columns that discovery uses, in increasing order: all but constants and copies
	// that are exact to rounding. Which of two copies stays does not depend on their positions.
	Keep []int
}

// examination is the state of one call to Table or Columns.
type examination struct {
	rows     int
	columns  []*profile
	warnings []table.Warning
	// discovering tells that what is set aside will be left out of the graph.
	discovering bool
}

// examineColumns finds the columns that are constant, or that others give away.
func examineColumns(ctx context.Context, t *table.Table, discovering bool) (*examination, error) {
	e := &examination{rows: t.Rows(), columns: make([]*profile, len(t.Columns)), discovering: discovering}
	err := parallel.For(ctx, len(t.Columns), func(j int) error {
		e.columns[j] = newProfile(&t.Columns[j])
		return nil
	})
	if err != nil {
		return nil, err
	}
	e.checkConstants()
	if err := e.checkCopies(ctx); err != nil {
		return nil, err
	}
	return e, e.checkDetermined(ctx)
}

// Columns returns the warnings that hold whatever the graph: of constant, copied and determined columns.
// Its only error is the context's.
func Columns(ctx context.Context, t *table.Table) ([]table.Warning, error) {
	e, err := examineColumns(ctx, t, false)
	if err != nil {
		return nil, err
	}
	return e.warnings, nil
}

// consequence says what follows for so many columns that are set aside.
func (e *examination) consequence(count int) string {
	if e.discovering {
		return "discovery leaves " + pick(count, "it", "them") + " out"
	}
	return "the table cannot tell what " + pick(count, "it does by itself", "they do by themselves")
}

// Table examines a table that has passed Validate. Its only error is the context's.
func Table(ctx context.Context, t *table.Table) (Report, error) {
	e, err := examineColumns(ctx, t, true)
	if err != nil {
		return Report{}, err
	}
	if err := e.checkDuplicateRows(ctx, t); err != nil {
		return Report{}, err
	}
	if err := e.checkMissing(ctx); err != nil {
		return Report{}, err
	}
	var report Report
	for j, column := range e.columns {
		if !column.aside {
			report.Keep = append(report.Keep, j)
		}
	}
	if e.rows < len(report.Keep) {
		e.warn("few-rows", nil, "the table has fewer rows (%d) than columns (%d), so only the strongest links can be found", e.rows, len(report.Keep))
	}
	report.Warnings = e.warnings
	return report, nil
}

func (e *examination) warn(code string, columns []*profile, format string, arguments ...any) {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	e.warnings = append(e.warnings, table.Warning{Code: code, Columns: names, Message: fmt.Sprintf(format, arguments...)})
}

// where returns the columns that pass the test.
func (e *examination) where(test func(*profile) bool) []*profile {
	return slices.DeleteFunc(slices.Clone(e.columns), func(p *profile) bool { return !test(p) })
}

func (e *examination) checkConstants() {
	if constant := e.where((*profile).isConstant); len(constant) > 0 {
		for _, column := range constant {
			column.aside = true
		}
		e.warn("constant-column", constant, "%s %s, so %s",
			listNames(constant), pick(len(constant), "is constant", "are constant"), e.consequence(len(constant)))
	}
	if nearly := e.where((*profile).isNearlyConstant); len(nearly) > 0 {
		e.warn("nearly-constant-column", nearly, "%s %s nearly constant, so %s links rest on very few rows",
			listEach(nearly, func(p *profile) string {
				return fmt.Sprintf("%q (%d of %d values differ)", p.Name, p.observed-p.majority, p.observed)
			}), pick(len(nearly), "is", "are"), pick(len(nearly), "its", "their"))
	}
}

func pick(count int, one, several string) string {
	if count == 1 {
		return one
	}
	return several
}

func listNames(columns []*profile) string {
	return listEach(columns, func(p *profile) string { return strconv.Quote(p.Name) })
}

// listEach words the first items and counts the rest.
func listEach[T any](items []T, word func(T) string) string {
	const shown = 20
	var words []string
	for _, item := range items[:min(len(items), shown)] {
		words = append(words, word(item))
	}
	if len(items) > shown {
		words = append(words, fmt.Sprintf("%d more", len(items)-shown))
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}
