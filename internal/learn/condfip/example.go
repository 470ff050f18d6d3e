package condfip

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/sim"
)

const (
	// rootShare is how often a root, whose mechanism is a constant, is trained on, relative to another node.
	rootShare = 0.1
	// shiftedCells is the share of cells that are pushed in a shifted row.
	shiftedCells = 0.1
)

// Example is a table with its graph and, for each cell, what the parents make of it.
type Example struct {
	observed sample
	// shifted, if there are any, are further rows of the same model under interventions.
	shifted sample
	parents [][]int
}

// sample holds X and F by column. A column of F is nil where the noise is not known.
type sample struct{ values, means [][]float64 }

func newSample(values, noise [][]float64) sample {
	s := sample{values: values, means: make([][]float64, len(values))}
	for i, column := range noise {
		if column != nil {
			s.means[i] = floats.SubTo(make([]float64, len(column)), values[i], column)
		}
	}
	return s
}

func (s sample) additive() bool {
	return !slices.ContainsFunc(s.means, func(column []float64) bool { return column == nil })
}

func (s sample) pick(columns []int) sample {
	if s.values == nil {
		return s
	}
	return sample{linalg.Pick(s.values, columns), linalg.Pick(s.means, columns)}
}

// shift runs the case's model with some cells pushed by about their column's deviation, so that parents
// meet in combinations that the table never shows. It returns no rows if the model cannot be run.
func (s sample) shift(c *sim.Case, rows int, random *rand.Rand) sample {
	noise := make([][]float64, len(s.values))
	for i := range noise {
		deviation := stat.StdDev(s.values[i], nil)
		noise[i] = make([]float64, rows)
		for row := range noise[i] {
			noise[i][row] = c.Noise[i][random.IntN(len(c.Noise[i]))]
			if random.Float64() < shiftedCells {
				noise[i][row] += deviation * random.NormFloat64()
			}
		}
	}
	values, err := c.Run(noise, nil)
	if err != nil {
		return sample{}
	}
	return newSample(values, noise)
}

// addFalseEdges gives that share of the nodes a parent that has no effect, as a discovered graph may.
// It comes earlier in the causal order, and so leaves F as it is.
func (e Example) addFalseEdges(order []int, share float64, random *rand.Rand) {
	for place := 1; place < len(order); place++ {
		node, other := order[place], order[random.IntN(place)]
		if random.Float64() < share && !slices.Contains(e.parents[node], other) {
			e.parents[node] = append(slices.Clip(e.parents[node]), other)
		}
	}
}

// drawFamily returns the example of one node, which comes first, and its parents.
func (e Example) drawFamily(random *rand.Rand) Example {
	node := random.IntN(len(e.parents))
	for len(e.parents[node]) == 0 && random.Float64() >= rootShare {
		node = random.IntN(len(e.parents))
	}
	members := append([]int{node}, e.parents[node]...)
	family := Example{observed: e.observed.pick(members), shifted: e.shifted.pick(members), parents: make([][]int, len(members))}
	for j := 1; j < len(members); j++ {
		family.parents[0] = append(family.parents[0], j)
	}
	return family
}

// episode is a table cut up for training and standardised by its context, which is the first known rows
// of each column. The other rows are the queries.
type episode struct {
	sample
	parents [][]int
	known   int
}

// cut draws the number of context rows, uniform in its square root, and takes them from a run of rows
// that wraps around. Each column gets a random sign.
func (e Example) cut(c config, random *rand.Rand) episode {
	rows := len(e.observed.values[0])
	low, high := math.Sqrt(float64(c.Context.Low)), math.Sqrt(float64(min(c.Context.High, rows-c.Queries)))
	root := low + (high-low)*random.Float64()
	cut := episode{parents: e.parents, known: int(math.Round(root * root))}
	first := random.IntN(rows)
	queries, firstQuery := e.observed, (first+cut.known)%rows
	if e.shifted.values != nil && random.Float64() < c.Shifted {
		queries, firstQuery = e.shifted, random.IntN(len(e.shifted.values[0]))
	}
	take := func(ofContext, ofQueries []float64) []float64 {
		if ofContext == nil {
			return nil
		}
		column := make([]float64, cut.known+c.Queries)
		copyAround(column[:cut.known], ofContext, first)
		copyAround(column[cut.known:], ofQueries, firstQuery)
		return column
	}
	for i := range e.parents {
		values, means := take(e.observed.values[i], queries.values[i]), take(e.observed.means[i], queries.means[i])
		mean, deviation := stat.PopMeanStdDev(values[:cut.known], nil)
		if !(deviation > 1e-12*math.Abs(mean)) {
			deviation = 1
		}
		factor := float64(2*random.IntN(2)-1) / deviation
		for _, column := range [][]float64{values, means} {
			floats.AddConst(-mean, column)
			floats.Scale(factor, column)
		}
		cut.values, cut.means = append(cut.values, values), append(cut.means, means)
	}
	return cut
}

func copyAround(dst, src []float64, first int) { copy(dst[copy(dst, src[first:]):], src) }
