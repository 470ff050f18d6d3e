package evidence

import (
	"math"
	"slices"
)

// searchOrdersByCounts returns the parents that a search over orders finds under tables of counts, or
// nil if under half the columns are discrete. The additive searches misjudge such networks, and single
// moves do not repair that. Only the given pairs are candidates, as each score reads all rows.
func (s *sample) searchOrdersByCounts(work workforce, pairs []pair, start uint64) ([][]int, error) {
	discrete := 0
	for _, c := range s.columns {
		if c.distinct <= fewLevels {
			discrete++
		}
	}
	if len(s.columns) < 3 || 2*discrete < len(s.columns) {
		return nil, nil
	}
	o, counter := newOrdering(len(s.columns), start), &counting{sample: s, tables: newCountTables(s.rows)}
	for target, candidates := range neighbours(pairs, len(s.columns)) {
		selection := &countSelector{counter: counter, target: target, candidates: candidates}
		// The counts' own score has the price of a parent in it.
		o.finders = append(o.finders, s.findParentsBy(selection, target, candidates, float64(s.rows), func(int) float64 { return 0 }))
	}
	if err := o.optimise(work.ctx); err != nil {
		return nil, err
	}
	return o.graph(), nil
}

// countSelector is a scorer by tables of counts.
type countSelector struct {
	counter    *counting
	target     int
	candidates []int
	chosen     []int // as columns
	score      float64
}

func (c *countSelector) scoreOf(parents []int) float64 {
	return 2 * c.counter.fit(c.target, parents, c.counter.sample.columns[c.target].natural).score
}

func (c *countSelector) choose(candidates []int) {
	c.chosen = c.chosen[:0]
	for _, candidate := range candidates {
		c.chosen = append(c.chosen, c.candidates[candidate])
	}
	c.score = c.scoreOf(c.chosen)
}

func (c *countSelector) fit() float64 { return c.score }

func (c *countSelector) remaining(candidate int) float64 {
	return math.Exp((c.score - c.scoreOf(append(c.chosen, c.candidates[candidate]))) / float64(c.counter.sample.rows))
}

func (c *countSelector) gain(ratio float64) float64 {
	return -float64(c.counter.sample.rows) * math.Log(ratio)
}

func (c *countSelector) removalGains(dst []float64) []float64 {
	for i := range c.chosen {
		dst = append(dst, c.score-c.scoreOf(slices.Delete(slices.Clone(c.chosen), i, i+1)))
	}
	return dst
}
