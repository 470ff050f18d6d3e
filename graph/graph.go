// Package graph holds causal graphs with uncertain edges, and what users know about them beforehand.
// It reads and writes them, and tells whether and how a graph identifies an effect: see [Graph.Identify].
package graph

// Edge is a direct causal link between two variables, given by their indexes.
type Edge struct {
	From, To int
	// Probability is that of From → To, and Reverse that of To → From.
	Probability, Reverse float64
	// Decided is false when the direction is only a placeholder that keeps the edges acyclic.
	Decided bool
	// Doubt is what else the edge may stand for, if it comes from a PAG or MAG.
	Doubt Doubt
}

// Doubt is the room that an edge of an ancestral graph leaves for a hidden common cause.
type Doubt string

// The kinds of Doubt.
const (
	NoDoubt Doubt = ""
	// Circle is a PAG's a o-> b or, on an undecided edge, a o-o b: the link may be a hidden common cause
	// instead of a cause, or both.
	Circle Doubt = "circle"
	// MayBeConfounded is a cause that may have a hidden common cause beside it: an edge that is not visible.
	MayBeConfounded Doubt = "may-be-confounded"
)

// symbol returns the edge's mark in Tetrad's notation, shortened where it has no circle.
func (e Edge) symbol() string {
	switch {
	case e.Doubt == Circle && e.Decided:
		return "o->"
	case e.Doubt == Circle:
		return "o-o"
	case e.Decided:
		return "->"
	}
	return "--"
}

// Adjacent returns the probability of an edge in either direction.
func (e Edge) Adjacent() float64 { return min(1, e.Probability+e.Reverse) }

func (e Edge) turned() Edge {
	e.From, e.To, e.Probability, e.Reverse = e.To, e.From, e.Reverse, e.Probability
	return e
}

// share returns the probability of From → To given that there is an edge.
func (e Edge) share() float64 {
	if e.Probability+e.Reverse == 0 {
		return 0.5
	}
	return e.Probability / (e.Probability + e.Reverse)
}

func isUndecided(edge Edge) bool { return !edge.Decided }

// Graph is a directed acyclic graph over named variables.
type Graph struct {
	Variables []string
	Edges     []Edge
	// Probability[i][j] is the probability that variable i directly causes variable j, also for
	// pairs without an edge. Nil means that the edges are all that is known.
	Probability [][]float64
	// Confounded[i][j] is the probability that i and j share a hidden cause. Nil means not assessed.
	// A 1 is a hidden cause that was stated, as by a <-> b; anything less is a suspicion.
	Confounded [][]float64
	// Pairs stands in for both matrices in the graph of a very wide table. It lists the pairs that discovery
	// looked at closely; any other is linked with a probability under 0.001. [Graph.Align] fills the matrices in.
	Pairs []Pair
	// Latent lists the hidden causes that were drawn. They are not among Variables: a path through one is
	// an edge, and its effects have a 1 in Confounded.
	Latent []Latent
	// Threshold is the probability above which discovery made a pair an edge, or 0 if that is not known.
	Threshold float64

	// Lagged holds the edges across the steps of a series. Edges and Probability are then those within a step.
	// Each variable's own past may cause it, whether or not that is listed.
	Lagged []LaggedEdge
	// Lags is the largest lag that discovery tried, and Summary[i][j] the probability that variable i directly
	// causes variable j at some lag, 0 included. Both are zero unless the graph was discovered in a series.
	Lags    int
	Summary [][]float64
}
