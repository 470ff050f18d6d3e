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

func (e Edge) turned() Edge {
	return Edge{From: e.To, To: e.From, Probability: e.Reverse, Reverse: e.Probability, Decided: e.Decided}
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
	Confounded [][]float64
}

func squareMatrix(d int) [][]float64 {
	backing := make([]float64, d*d)
	rows := make([][]float64, d)
	for i := range rows {
		rows[i] = backing[i*d : (i+1)*d : (i+1)*d]
	}
	return rows
}
