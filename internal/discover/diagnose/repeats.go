package diagnose

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/table"
)

// checkDuplicateRows warns of more equal rows than chance explains.
func (e *examination) checkDuplicateRows(ctx context.Context, t *table.Table) error {
	columns, ignored, distinct := e.rowContents(t)
	if distinct {
		return nil
	}
	hashes := make([]uint64, e.rows)
	for j, column := range columns {
		if err := ctx.Err(); err != nil {
			return err
		}
		for row, value := range column {
			hashes[row] += hashCell(j, value)
		}
	}
	repeats := countRepeats(slices.Clone(hashes))
	// Dependent columns coincide more often than independent ones, hence the factor.
	if repeats == 0 || float64(repeats) <= 10*chanceRepeats(columns, e.rows) || nearRepeats(columns, hashes, repeats) >= repeats {
		return nil
	}
	apart := ""
	if len(ignored) > 0 {
		apart = ", apart from " + words.Quoted(ignored)
	}
	e.warn("duplicate-rows", nil, "%d of the %d rows %s an earlier row%s; all are used, so if they were entered twice the answers look surer than they are",
		repeats, e.rows, pick(repeats, "repeats", "repeat"), apart)
	return nil
}

// rowContents gives the columns in which equal rows must agree, and names the file's others. distinct
// is set if the table says that its rows are different cases, whatever their values.
func (e *examination) rowContents(t *table.Table) (columns [][]float64, ignored []string, distinct bool) {
	for _, column := range e.columns {
		if !column.aside {
			columns = append(columns, column.Values)
		}
	}
	for _, column := range []*table.Column{t.Design.Cluster, t.Design.Unit, t.Design.Time, t.Design.Weights} {
		if column != nil {
			columns = append(columns, column.Values)
		}
	}
	for _, aside := range t.SetAside {
		at := slices.IndexFunc(t.Aside, func(column table.Column) bool { return column.Name == aside.Name })
		switch {
		case at >= 0:
			columns = append(columns, t.Aside[at].Values)
		case aside.Reason == "identifier", aside.Reason == "date":
			return nil, nil, true
		case aside.Reason != "empty":
			ignored = append(ignored, aside.Name)
		}
	}
	return columns, ignored, t.Design.Frequency != nil
}

func hashCell(column int, value float64) uint64 {
	word := math.Float64bits(value + 0) // −0 becomes 0
	if math.IsNaN(value) {
		word = math.MaxUint64
	}
	word += uint64(column+1) * 0xa0761d6478bd642f
	for range 2 {
		high, low := bits.Mul64(word, 0x9e3779b97f4a7c15)
		word = high ^ low
	}
	return word
}

// countRepeats sorts the hashes.
func countRepeats(hashes []uint64) int {
	slices.Sort(hashes)
	return len(hashes) - len(slices.Compact(hashes))
}

// nearRepeats counts, up to repeats, the rows that differ from another in a single column. Chance
// makes those at least as often as equal rows, however the columns depend on each other, and
// entering a row twice makes none.
func nearRepeats(columns [][]float64, hashes []uint64, repeats int) int {
	const mostCells = 2_000_000
	near, without := 0, make([]uint64, len(hashes))
	for j, column := range columns[:min(len(columns), mostCells/len(hashes))] {
		for row, value := range column {
			without[row] = hashes[row] - hashCell(j, value)
		}
		near += countRepeats(without) - repeats
		if near >= repeats {
			break
		}
	}
	return near
}

// chanceRepeats estimates the pairs of rows that would be equal if the columns were independent.
// In a table of a few coarse columns, they are many.
func chanceRepeats(columns [][]float64, rowCount int) float64 {
	expected := float64(rowCount) * float64(rowCount-1) / 2
	rows := scatter(rowCount, 1000)
	for _, column := range columns {
		if expected < 0.01 {
			break
		}
		counts, equal := map[uint64]int{}, 0
		for _, row := range rows {
			word := math.Float64bits(column[row])
			equal += counts[word]
			counts[word]++
		}
		expected *= float64(2*equal+1) / float64(len(rows)*(len(rows)-1))
	}
	return expected
}
