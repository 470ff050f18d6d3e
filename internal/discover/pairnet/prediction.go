package pairnet

import (
	"maps"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/num/linalg"
)

// mostForScreened bounds the probability of a link that screening left out.
const mostForScreened = 1e-3

// Prediction is the mean of the network's answers to several searches.
type Prediction struct {
	// Pairs lists those that some search described, in the order of [graph.ComparePairs].
	Pairs []graph.Pair
	// Unfamiliar lists the columns that are unlike those of the training tables.
	Unfamiliar []int
	// Split marks the columns whose values fall into groups very far apart.
	Split []bool

	verdicts []verdict
}

// verdict is the answer to one search.
type verdict struct {
	described map[[2]int]graph.Pair
	// weakest is, for each column, the least probability of a link among its pairs.
	weakest []float64
}

func newVerdict(found answer, columns int) verdict {
	v := verdict{described: map[[2]int]graph.Pair{}, weakest: slices.Repeat([]float64{mostForScreened}, columns)}
	in := found.in
	for p := range in.From {
		if !in.isOwn(p) {
			continue
		}
		states := found.states(p)
		pair := graph.Pair{A: in.Columns[in.From[p]], B: in.Columns[in.To[p]], Forward: states[forward], Reverse: states[backward], Confounded: found.confounded(p)}
		if pair.A > pair.B {
			pair.A, pair.B, pair.Forward, pair.Reverse = pair.B, pair.A, pair.Reverse, pair.Forward
		}
		v.described[[2]int{pair.A, pair.B}] = pair
		for _, column := range [...]int{pair.A, pair.B} {
			v.weakest[column] = min(v.weakest[column], pair.Forward+pair.Reverse)
		}
	}
	return v
}

// screened is the probability of each direction of a pair that screening left out. Its link is less
// likely than any that its columns kept.
func (v verdict) screened(a, b int) float64 { return min(v.weakest[a], v.weakest[b]) / 2 }

// gather fills Pairs from the verdicts.
func (p *Prediction) gather() {
	all := map[[2]int]graph.Pair{}
	for _, v := range p.verdicts {
		maps.Copy(all, v.described)
	}
	share := 1 / float64(len(p.verdicts))
	for ends := range all {
		mean := graph.Pair{A: ends[0], B: ends[1]}
		for _, v := range p.verdicts {
			pair, described := v.described[ends]
			if !described {
				pair.Forward = v.screened(mean.A, mean.B)
				pair.Reverse = pair.Forward
			}
			mean.Forward += share * pair.Forward
			mean.Reverse += share * pair.Reverse
			mean.Confounded += share * pair.Confounded
		}
		p.Pairs = append(p.Pairs, mean)
	}
	slices.SortFunc(p.Pairs, graph.ComparePairs)
}

// Matrices returns the probabilities of all pairs, indexed [cause][effect].
func (p *Prediction) Matrices() (probability, confounded [][]float64) {
	probability, confounded = linalg.Square(len(p.Split)), linalg.Square(len(p.Split))
	for _, v := range p.verdicts {
		share := 1 / float64(len(p.verdicts))
		for from, row := range probability {
			for to := range row {
				if from != to {
					row[to] += share * v.screened(from, to)
				}
			}
		}
	}
	for _, pair := range p.Pairs {
		probability[pair.A][pair.B], probability[pair.B][pair.A] = pair.Forward, pair.Reverse
		confounded[pair.A][pair.B], confounded[pair.B][pair.A] = pair.Confounded, pair.Confounded
	}
	return probability, confounded
}
