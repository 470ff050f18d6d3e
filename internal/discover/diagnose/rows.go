package diagnose

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

func (e *examination) checkDuplicateRows(ctx context.Context) error {
	hashes := make([]uint64, e.rows)
	for _, column := range e.columns {
		if err := ctx.Err(); err != nil {
			return err
		}
		for row, value := range column.Values {
			word := math.Float64bits(value + 0) // −0 becomes 0
			if math.IsNaN(value) {
				word = math.MaxUint64
			}
			high, low := bits.Mul64(hashes[row]^word^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
			hashes[row] = high ^ low
		}
	}
	slices.Sort(hashes)
	repeats := e.rows - len(slices.Compact(hashes))
	// Dependent columns coincide more often than independent ones, hence the factor.
	if repeats > 0 && float64(repeats) > 10*e.chanceRepeats() {
		e.warn("duplicate-rows", nil, "%d of the %d rows %s an earlier row; all are used, so if they were entered twice the answers look surer than they are",
			repeats, e.rows, pick(repeats, "repeats", "repeat"))
	}
	return nil
}

// chanceRepeats estimates the pairs of rows that would be equal if the columns were independent.
// In a table of a few coarse columns, they are many.
func (e *examination) chanceRepeats() float64 {
	expected := float64(e.rows) * float64(e.rows-1) / 2
	rows := scatter(e.rows, 1000)
	for _, column := range e.columns {
		if expected < 0.01 {
			break
		}
		counts, equal := map[uint64]int{}, 0
		for _, row := range rows {
			word := math.Float64bits(column.Values[row])
			equal += counts[word]
			counts[word]++
		}
		expected *= float64(2*equal+1) / float64(len(rows)*(len(rows)-1))
	}
	return expected
}

func (e *examination) checkMissing(ctx context.Context) error {
	gapped := e.where(func(p *profile) bool { return p.observed < e.rows })
	if len(gapped) == 0 {
		return nil
	}
	e.warn("missing-values", gapped, "of %d rows, values are missing in %s; no row is dropped", e.rows,
		listEach(gapped, func(p *profile) string { return fmt.Sprintf("%q (%d)", p.Name, e.rows-p.observed) }))

	masks := map[*profile][]uint64{}
	mask := func(p *profile) []uint64 {
		if masks[p] == nil {
			masks[p] = observedMask(p.Values)
		}
		return masks[p]
	}
	var pairs [][2]*profile
	involved := map[*profile]bool{}
	for i, a := range gapped {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, b := range gapped[i+1:] {
			if !a.aside && !b.aside && a.observed+b.observed <= e.rows && disjoint(mask(a), mask(b)) {
				pairs, involved[a], involved[b] = append(pairs, [2]*profile{a, b}), true, true
			}
		}
	}
	if len(pairs) > 0 {
		e.warn("never-observed-together", e.where(func(p *profile) bool { return involved[p] }),
			"no row has a value for both of %s, so the data cannot show an edge between them",
			listEach(pairs, func(pair [2]*profile) string { return fmt.Sprintf("(%q, %q)", pair[0].Name, pair[1].Name) }))
	}
	return nil
}

func observedMask(values []float64) []uint64 {
	mask := make([]uint64, (len(values)+63)/64)
	for row, value := range values {
		if !math.IsNaN(value) {
			mask[row/64] |= 1 << (row % 64)
		}
	}
	return mask
}

func disjoint(a, b []uint64) bool {
	for k := range a {
		if a[k]&b[k] != 0 {
			return false
		}
	}
	return true
}
