// Package graph holds causal graphs with uncertain edges, and what users know about them beforehand.
package graph

// Edge is a direct causal link between two variables, given by their indexes.
type Edge struct {
	From, To int
	// Probability is that of From → To, and Reverse that of To → From.
	Probability, Reverse float64
	// Decided is false when the direction is only a placeholder that keeps the edges acyclic.
	Decided bool
}

// Adjacent returns the probability of an edge in either direction.
func (e Edge) Adjacent() float64 { return min(1, e.Probability+e.Reverse) }

// Graph is a directed acyclic graph over named variables.
type Graph struct {
	Variables []string
	Edges     []Edge
	// Probability[i][j] is the probability that variable i directly causes variable j, also for
	// pairs without an edge. Nil means that the edges are all that is known.
	Probability [][]float64
	// Confounded[i][j] is the probability that i and j share a hidden cause. Nil means not assessed.
	Confounded [][]float64
}
