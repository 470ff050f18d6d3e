package diagnose

import (
	"context"
	"fmt"
	"math"
)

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
