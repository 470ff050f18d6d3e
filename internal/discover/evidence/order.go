package evidence

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	exactColumns = 9 // up to here every order is tried
	maxSweeps    = 8
	// idleSweeps is the number of sweeps without a gain that end a search.
	idleSweeps = 2
	// slack is how much worse a place may score and still count as a tie.
	slack = 2
	// tolerance keeps rounding from choosing between graphs that fit equally well.
	tolerance = 1e-3
)

var searchModels = [...]model{
	{[]int{value, p2, p3}, []int{value}, 1},
	{[]int{normal, p2, p3}, []int{normal}, 1},
	linearModel,
}

// search is the outcome of one search over causal orders.
type search struct {
	model      model
	candidates [][]int
	parents    [][]int
	// gains[j][k] is twice the log-likelihood that candidates[j][k] adds to j's other parents.
	gains [][]float64
}

func (r *search) hasEdge(from, to int) bool { return slices.Contains(r.parents[to], from) }

func (r *search) gain(from, to int) float64 {
	if k, tried := slices.BinarySearch(r.candidates[to], from); tried {
		return r.gains[to][k]
	}
	return 0
}

// searchOrders runs BOSS (Andrews et al. 2023) under each model: every column in turn moves to the
// place in the order that gives the best score.
func (s *sample) searchOrders(work workforce, v *survey, candidates [][]int, start uint64) ([]*search, error) {
	searches := make([]*search, len(searchModels))
	return searches, work.each("searching causal orders", len(searches), func(_, i int) error {
		o := newOrdering(len(s.columns), start)
		for target := range s.columns {
			o.finders = append(o.finders, s.newParentFinder(v.around(target), searchModels[i], target, candidates[target]))
		}
		if err := o.optimise(work.ctx); err != nil {
			return err
		}
		searches[i] = o.outcome(searchModels[i], candidates)
		return nil
	})
}

type ordering struct {
	order, position []int
	finders         []*parentFinder
	neighbours      []int // scratch, as is totals
	totals          []float64
}

func newOrdering(columns int, start uint64) *ordering {
	o := &ordering{order: rand.New(rand.NewPCG(start, 1)).Perm(columns), position: make([]int, columns)}
	o.reindex(0, columns)
	return o
}

func (o *ordering) optimise(ctx context.Context) error {
	if len(o.order) > exactColumns {
		return o.climb(ctx)
	}
	o.solve()
	return nil
}

// climb sweeps until that has not helped for a while.
func (o *ordering) climb(ctx context.Context) error {
	for sweep, idle := 0, 0; sweep < maxSweeps && idle < idleSweeps; sweep++ {
		idle++
		for _, column := range slices.Clone(o.order) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if o.relocate(column, sweep%2 == 0) {
				idle = 0
			}
		}
	}
	return nil
}

// solve finds the best order by dynamic programming: the best order of a set of columns ends in
// some column, after the best order of the rest. The order so far breaks ties.
func (o *ordering) solve() {
	best, last := make([]float64, 1<<len(o.order)), make([]int, 1<<len(o.order))
	for set := 1; set < len(best); set++ {
		for column := range o.position {
			o.position[column] = 1 - set>>column&1 // members come before place 1
		}
		best[set] = math.Inf(-1)
		for _, column := range o.order {
			if set>>column&1 == 0 {
				continue
			}
			if total := best[set&^(1<<column)] + o.score(column, 1, -1); total > best[set]+tolerance {
				best[set], last[set] = total, column
			}
		}
	}
	for set, place := len(best)-1, len(o.order)-1; set > 0; set, place = set&^(1<<last[set]), place-1 {
		o.order[place] = last[set]
	}
	o.reindex(0, len(o.order))
}

// parents returns a column's parents under the current order, as its candidates.
func (o *ordering) parents(column int) []int {
	parents, _ := o.finders[column].best(prefix{o.position, o.position[column], -1})
	return parents
}

func (o *ordering) reindex(from, to int) {
	for place := from; place < to; place++ {
		o.position[o.order[place]] = place
	}
}

func (o *ordering) score(column, limit, flipped int) float64 {
	_, score := o.finders[column].best(prefix{o.position, limit, flipped})
	return score
}

// relocate moves a column to its best place and reports whether that is clearly better. Of places
// that tie it takes the last or else the first: a better graph often lies beyond an equivalent one.
// Scores change only where it passes one of its candidates, so slot k means "after k of them".
func (o *ordering) relocate(column int, last bool) bool {
	o.neighbours = append(o.neighbours[:0], o.finders[column].candidates...)
	slices.SortFunc(o.neighbours, func(a, b int) int { return cmp.Compare(o.position[a], o.position[b]) })

	here := o.position[column]
	currentSlot, others := 0, 0.0
	o.totals = append(o.totals[:0], o.score(column, 0, -1))
	for _, neighbour := range o.neighbours {
		there := o.position[neighbour]
		change := o.score(neighbour, there, column) - o.score(neighbour, there, -1)
		if there < here {
			change, currentSlot = -change, currentSlot+1
		}
		others += change
		o.totals = append(o.totals, others+o.score(column, there+1, -1))
	}
	best, bestSlot := slices.Max(o.totals), -1
	for slot, total := range o.totals {
		if total > best-slack && (last || bestSlot < 0) {
			bestSlot = slot
		}
	}
	if bestSlot == currentSlot {
		return false
	}

	var target int
	if bestSlot < currentSlot {
		target = o.position[o.neighbours[bestSlot]]
	} else {
		target = o.position[o.neighbours[bestSlot-1]]
	}
	o.order = slices.Insert(slices.Delete(o.order, here, here+1), target, column)
	o.reindex(min(here, target), max(here, target)+1)
	return best > o.totals[currentSlot]+2*slack
}

// graph returns each column's parents under the current order.
func (o *ordering) graph() [][]int {
	parents := make([][]int, len(o.order))
	for column, finder := range o.finders {
		for _, candidate := range o.parents(column) {
			parents[column] = append(parents[column], finder.candidates[candidate])
		}
	}
	return parents
}

func (o *ordering) outcome(m model, candidates [][]int) *search {
	r := &search{m, candidates, o.graph(), make([][]float64, len(o.order))}
	for column, finder := range o.finders {
		r.gains[column] = finder.gainsGiven(o.parents(column))
	}
	return r
}
