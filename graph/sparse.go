package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

// Pair is what discovery says of two variables, A < B.
type Pair struct {
	A, B int
	// Forward is the probability of A → B, Reverse that of B → A, and Confounded that of a hidden common cause.
	Forward, Reverse, Confounded float64
}

// ComparePairs orders pairs by B and then by A, as [Graph].Pairs is.
func ComparePairs(p, q Pair) int { return cmp.Or(cmp.Compare(p.B, q.B), cmp.Compare(p.A, q.A)) }

// FromPairs is [FromProbabilities] for a list of pairs, outside which all probabilities are 0. The graph keeps
// them in Pairs, and has no matrices.
func FromPairs(names []string, pairs []Pair, threshold float64, constraints *Constraints) (*Graph, error) {
	g := &Graph{Variables: slices.Clone(names), Pairs: append([]Pair{}, pairs...), Threshold: min(max(threshold, 0), 1)}
	if err := cmp.Or(g.validateParts(), constraints.checkSize(len(names))); err != nil {
		return nil, err
	}
	g.Pairs = append(g.Pairs, constraints.requiredPairs()...)
	slices.SortStableFunc(g.Pairs, ComparePairs)
	g.Pairs = slices.CompactFunc(g.Pairs, func(p, q Pair) bool { return ComparePairs(p, q) == 0 })
	for i := range g.Pairs {
		pair := &g.Pairs[i]
		pair.Reverse, pair.Forward = constraints.impose(pair.B, pair.A, pair.Reverse, pair.Forward)
		g.offerEdge(pair.B, pair.A, pair.Reverse, pair.Forward, threshold, constraints)
	}
	g.arrangeEdges(constraints)
	return g, nil
}

func (c *Constraints) requiredPairs() (pairs []Pair) {
	if c == nil {
		return nil
	}
	for from, effects := range c.required {
		for to := range effects.members() {
			pairs = append(pairs, Pair{A: min(from, to), B: max(from, to)})
		}
	}
	return pairs
}

// dense returns g itself or, if it has Pairs, a copy with the matrices that they stand for.
func (g *Graph) dense() *Graph {
	if g.Pairs == nil {
		return g
	}
	filled := *g
	filled.Pairs, filled.Probability, filled.Confounded = nil, linalg.Square(len(g.Variables)), linalg.Square(len(g.Variables))
	for _, p := range g.Pairs {
		filled.Probability[p.A][p.B], filled.Probability[p.B][p.A] = p.Forward, p.Reverse
		filled.Confounded[p.A][p.B], filled.Confounded[p.B][p.A] = p.Confounded, p.Confounded
	}
	return &filled
}

func (g *Graph) validatePairs() error {
	for _, p := range g.Pairs {
		switch {
		case p.A < 0 || p.A >= p.B || p.B >= len(g.Variables):
			return fmt.Errorf("a pair has the variables %d and %d of a graph that has %d; the lower comes first", p.A, p.B, len(g.Variables))
		case !isProbability(p.Forward) || !isProbability(p.Reverse) || !isProbability(p.Confounded):
			return fmt.Errorf("the pair of %q and %q has a probability outside 0 to 1", g.Variables[p.A], g.Variables[p.B])
		}
	}
	return nil
}

// DocumentPair is a Pair with its variables given by name.
type DocumentPair struct {
	From        string  `json:"from"`
	To          string  `json:"to"`
	Probability float64 `json:"probability"`
	Reverse     float64 `json:"reverse"`
	Confounded  float64 `json:"confounded"`
}

func (g *Graph) namedPairs() []DocumentPair {
	if g.Pairs == nil {
		return nil
	}
	named := make([]DocumentPair, len(g.Pairs))
	for i, p := range g.Pairs {
		named[i] = DocumentPair{g.Variables[p.A], g.Variables[p.B], p.Forward, p.Reverse, p.Confounded}
	}
	return named
}

// fillFromNamed gives g the matrices that a file's pairs stand for.
func (g *Graph) fillFromNamed(named []DocumentPair) error {
	index := indexNames(g.Variables)
	sparse := &Graph{Variables: g.Variables, Pairs: []Pair{}}
	for _, p := range named {
		from, hasFrom := index.find(p.From)
		to, hasTo := index.find(p.To)
		if !hasFrom || !hasTo {
			return fmt.Errorf(`the pair of %q and %q is not among the "variables"`, p.From, p.To)
		}
		pair := Pair{from, to, p.Probability, p.Reverse, p.Confounded}
		if from > to {
			pair = Pair{to, from, p.Reverse, p.Probability, p.Confounded}
		}
		sparse.Pairs = append(sparse.Pairs, pair)
	}
	if err := sparse.validatePairs(); err != nil {
		return err
	}
	filled := sparse.dense()
	g.Probability, g.Confounded = filled.Probability, filled.Confounded
	return nil
}
