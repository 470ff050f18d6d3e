package law

import (
	"math"
	"slices"
	"sort"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/linalg"
)

// farthestOutside is how far beyond the context's parents, in their deviations, the network still answers.
const farthestOutside = 2

// Laws are those of a batch of new rows. They are not safe for concurrent use.
type Laws struct {
	network *Network
	context *Context
	parents [][]float64
	means   []float64
	// states is the embedded context, once it has been needed.
	states []float32
	// last is the law at lastPoint, in ascending order. Under an intervention many rows share one.
	last      atoms
	lastPoint []float64
}

// Given returns the laws at parents[k][row].
func (n *Network) Given(c *Context, parents [][]float64) *Laws {
	return &Laws{network: n, context: c, parents: parents, means: c.predict(parents)}
}

func (l *Laws) point(row int) []float64 {
	point := make([]float64, len(l.parents))
	for k, values := range l.parents {
		point[k] = values[row]
	}
	return point
}

// Quantile returns the value below which that share of a row's law lies, and so never falls as the share rises.
// It has no answer for parents far outside those of the context.
func (l *Laws) Quantile(row int, share float64) (value float64, ok bool) {
	c, point := l.context, l.point(row)
	if !(c.outside(point) <= farthestOutside) {
		return 0, false
	}
	if !slices.Equal(point, l.lastPoint) {
		l.last, l.lastPoint = l.at(point, l.means[row]).sorted(), point
	}
	return c.centre + c.scale*c.heaped(l.last.quantile(share)), true
}

func (l *Laws) at(point []float64, mean float64) atoms {
	n, c := l.network, l.context
	tape := n.tapes.Get().(*nn.Tape)
	defer n.tapes.Put(tape)
	tape.Reset(n.params.Data, nil)
	if l.states == nil {
		l.states = slices.Clone(n.embed(tape, c).Data)
	}
	q := c.newQuery(point, mean)
	return c.atoms(q, n.decide(tape, tape.Constant(len(c.Values), n.config.Width, l.states), q))
}

func (a atoms) sorted() (ascending atoms) {
	for _, i := range linalg.Order(a.places) {
		ascending.places, ascending.weights = append(ascending.places, a.places[i]), append(ascending.weights, a.weights[i])
	}
	return ascending
}

// quantile spreads each of the sorted atoms halfway to its neighbours, so that no single row's value comes back
// as it is. Atoms that share a place, as those at a mass do, keep it.
func (a atoms) quantile(share float64) float64 {
	at, last := 0, len(a.places)-1
	for at < last && share > a.weights[at] {
		share -= a.weights[at]
		at++
	}
	before, own, after := a.places[max(0, at-1)], a.places[at], a.places[min(last, at+1)]
	if before == own || after == own {
		return own
	}
	return (before+own)/2 + min(1, share/max(a.weights[at], math.SmallestNonzeroFloat64))*(after-before)/2
}

// heaped lets a value that c rows share take the nearest (c − 1)/(2c + 2) of the gap to the next, and stretches the rest over it.
func (c *Context) heaped(value float64) float64 {
	sorted := c.y.sorted
	above := sort.SearchFloat64s(sorted, value)
	if above == 0 || above == len(sorted) {
		return value
	}
	reach := func(end float64) float64 {
		count := float64(c.y.count(end))
		return (count - 1) / (2*count + 2)
	}
	low, high := sorted[above-1], sorted[above]
	place := ((value-low)/(high-low) - reach(low)) / (1 - reach(low) - reach(high))
	return low + max(0, min(1, place))*(high-low)
}
