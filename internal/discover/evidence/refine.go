package evidence

import (
	"math"
	"slices"
)

const (
	refineSweeps = 4
	// margin is what a move must gain. Far below any real evidence, it is above the rounding of float32 fits.
	margin = 0.1
)

// refinement is a graph improved edge by edge under a fitter too dear for a search over orders.
type refinement struct {
	sample    *sample
	newFitter func() fitter
	counting  bool
	parents   [][]int // each sorted
	base      []*fit  // each column on its parents
	// toggled[j][i] is j's fit with i added to its parents, or removed if it is one.
	toggled []map[int]*fit
	// interactions holds what each screen of products saw in the residuals.
	interactions [][]interaction
}

// refineGraphs refines by regression on values, by regression on normal scores, and by counts.
func (s *sample) refineGraphs(work workforce, pairs []pair, searches []*search, start uint64) ([]*refinement, error) {
	tables := newCountTables(s.rows)
	refined := []*refinement{
		{sample: s, newFitter: func() fitter { return newRegression(s, value) }},
		{sample: s, newFitter: func() fitter { return newRegression(s, normal) }},
		{sample: s, newFitter: func() fitter { return &counting{sample: s, tables: tables} }, counting: true},
	}
	return refined, work.each("refining graphs", len(refined), func(_, i int) error {
		r, f := refined[i], refined[i].newFitter()
		var graphs [][][]int
		for _, found := range searches {
			graphs = append(graphs, found.parents)
		}
		if r.counting {
			found, err := s.searchOrdersByCounts(work, pairs, start)
			if err != nil {
				return err
			}
			if found != nil {
				graphs = append(graphs, found)
			}
		}
		r.startFromBest(f, graphs)
		return r.sweep(work, f, pairs)
	})
}

// sweep improves each pair in turn, until none changes.
func (r *refinement) sweep(work workforce, f fitter, pairs []pair) error {
	for sweep, changed := 0, true; sweep < refineSweeps && changed; sweep++ {
		changed = false
		for _, p := range pairs {
			if err := work.ctx.Err(); err != nil {
				return err
			}
			if r.tries(p) {
				changed = r.improve(f, p) || changed
			}
		}
	}
	return nil
}

// tries tells whether a pair is worth fitting. Counting alone sees some links between discrete columns.
func (r *refinement) tries(p pair) bool {
	columns := r.sample.columns
	return p.promising() || r.hasEdge(p.a, p.b) || r.hasEdge(p.b, p.a) ||
		r.counting && columns[p.a].distinct <= fewLevels && columns[p.b].distinct <= fewLevels
}

func (r *refinement) startFromBest(f fitter, graphs [][][]int) {
	columns := r.sample.columns
	best := math.Inf(-1)
	for _, found := range graphs {
		parents, fits, total := make([][]int, len(columns)), make([]*fit, len(columns)), 0.0
		for j, c := range columns {
			parents[j] = slices.Sorted(slices.Values(found[j]))
			if r.base != nil && slices.Equal(parents[j], r.parents[j]) {
				fits[j] = r.base[j]
			} else {
				fits[j] = f.fit(j, parents[j], c.natural)
			}
			total += fits[j].score
		}
		if r.base == nil || total > best+tolerance {
			best, r.parents, r.base = total, parents, fits
		}
	}
	r.toggled = make([]map[int]*fit, len(columns))
	for j := range r.toggled {
		r.toggled[j] = map[int]*fit{}
	}
}

func (r *refinement) hasEdge(from, to int) bool { return slices.Contains(r.parents[to], from) }

// parentsToggling returns the parents of to, with from added or removed.
func (r *refinement) parentsToggling(from, to int) []int {
	parents := slices.Clone(r.parents[to])
	place, found := slices.BinarySearch(parents, from)
	if found {
		return slices.Delete(parents, place, place+1)
	}
	return slices.Insert(parents, place, from)
}

// toggle returns the fit with from added or removed, from the cache if it is there.
func (r *refinement) toggle(f fitter, from, to int) *fit {
	if cached := r.toggled[to][from]; cached != nil {
		return cached
	}
	return f.fit(to, r.parentsToggling(from, to), r.sample.columns[to].natural)
}

// worth returns the score with the edge minus the score without.
func (r *refinement) worth(f fitter, from, to int) float64 {
	if r.sample.forbidden(from, to) || (len(r.parents[to]) >= maxParents && !r.hasEdge(from, to)) {
		return math.Inf(-1)
	}
	r.toggled[to][from] = r.toggle(f, from, to)
	worth := r.toggled[to][from].score - r.base[to].score
	if r.hasEdge(from, to) {
		worth = -worth
	}
	if r.sample.required(from, to) {
		worth += requiredBonus
	}
	return worth
}

// improve gives a pair the best of its three states that leaves the graph acyclic.
func (r *refinement) improve(f fitter, p pair) bool {
	states := [3][2]int{{}, {p.a, p.b}, {p.b, p.a}} // state 0 is no edge
	var worths [3]float64
	current := 0
	for state := 1; state < 3; state++ {
		worths[state] = r.worth(f, states[state][0], states[state][1])
		if r.hasEdge(states[state][0], states[state][1]) {
			current = state
		}
	}
	best := current
	for state, edge := range states {
		if worths[state] > worths[best]+margin && (state == 0 || !r.leadsIndirectly(edge[1], edge[0])) {
			best = state
		}
	}
	if best == current {
		return false
	}
	for _, state := range [...]int{current, best} {
		if from, to := states[state][0], states[state][1]; state != 0 {
			before, after := r.base[to], r.toggle(f, from, to)
			delete(r.toggled[to], from)
			r.replace(to, r.parentsToggling(from, to), after)
			r.toggled[to][from] = before
		}
	}
	return true
}

// replace gives a column other parents and their fit, and ends the fits that this outdates.
func (r *refinement) replace(column int, parents []int, f *fit) {
	for _, outdated := range r.toggled[column] {
		outdated.discard()
	}
	clear(r.toggled[column])
	r.base[column], r.parents[column] = f, parents
}

// leadsIndirectly reports whether a path of two or more edges leads from one column to another.
func (r *refinement) leadsIndirectly(from, to int) bool {
	seen := make([]bool, len(r.parents))
	for pending := []int{to}; len(pending) > 0; {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, parent := range r.parents[node] {
			if parent == from && node != to {
				return true
			}
			if parent != from && !seen[parent] {
				seen[parent], pending = true, append(pending, parent)
			}
		}
	}
	return false
}

// indirectPaths returns leadsIndirectly for all pairs.
func (r *refinement) indirectPaths() [][]bool {
	paths := make([][]bool, len(r.parents))
	for from := range paths {
		paths[from] = make([]bool, len(paths))
	}
	for to, parents := range r.parents {
		for pending := slices.Clone(parents); len(pending) > 0; pending = pending[1:] {
			for _, from := range r.parents[pending[0]] {
				if !paths[from][to] {
					paths[from][to], pending = true, append(pending, from)
				}
			}
		}
	}
	return paths
}
