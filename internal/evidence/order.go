package evidence

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

const (
	maxSweeps = 6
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
	k, _ := slices.BinarySearch(r.candidates[to], from)
	return r.gains[to][k]
}

// searchOrders runs BOSS (Andrews et al. 2023) under each model: every column in turn moves to the
// place in the order that gives the best score.
func (s *sample) searchOrders(work workforce, c *covariance, candidates [][]int, start uint64) ([]*search, error) {
	searches := make([]*search, len(searchModels))
	return searches, work.each("searching causal orders", len(searches), func(_, i int) error {
		o := newOrdering(len(s.columns), start)
		for target := range s.columns {
			o.finders = append(o.finders, s.newParentFinder(c, searchModels[i], target, candidates[target]))
		}
		for sweep, moved := 0, true; sweep < maxSweeps && moved; sweep++ {
			moved = false
			for _, column := range slices.Clone(o.order) {
				if err := work.ctx.Err(); err != nil {
					return err
				}
				moved = o.relocate(column) || moved
			}
		}
		searches[i] = o.outcome(searchModels[i], candidates)
		return nil
	})
}

type ordering struct {
	order, position []int
	finders         []*parentFinder
	neighbours      []int // scratch
}

func newOrdering(columns int, start uint64) *ordering {
	o := &ordering{order: make([]int, columns), position: make([]int, columns)}
	for i := range o.order {
		o.order[i] = i
	}
	if start != 0 {
		o.order = rand.New(rand.NewPCG(start, 1)).Perm(columns)
	}
	o.reindex(0, columns)
	return o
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

// relocate moves a column to its best place and reports whether that is a new one. Scores change
// only where it passes one of its candidates, so slot k means "after the first k of them".
func (o *ordering) relocate(column int) bool {
	o.neighbours = append(o.neighbours[:0], o.finders[column].candidates...)
	slices.SortFunc(o.neighbours, func(a, b int) int { return cmp.Compare(o.position[a], o.position[b]) })

	here := o.position[column]
	currentSlot, bestSlot, others := 0, 0, 0.0
	current := o.score(column, 0, -1)
	best := current
	for k, neighbour := range o.neighbours {
		there := o.position[neighbour]
		change := o.score(neighbour, there, column) - o.score(neighbour, there, -1)
		if there < here {
			change = -change
		}
		others += change
		total := others + o.score(column, there+1, -1)
		if there < here {
			currentSlot, current = k+1, total
		}
		if total > best+tolerance {
			bestSlot, best = k+1, total
		}
	}
	if best <= current+tolerance {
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
	return true
}

func (o *ordering) outcome(m model, candidates [][]int) *search {
	r := &search{m, candidates, make([][]int, len(o.order)), make([][]float64, len(o.order))}
	for column, finder := range o.finders {
		chosen, _ := finder.best(prefix{o.position, o.position[column], -1})
		for _, candidate := range chosen {
			r.parents[column] = append(r.parents[column], finder.candidates[candidate])
		}
		r.gains[column] = finder.gainsGiven(chosen)
	}
	return r
}
