package graph

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// Draw returns one of the DAGs that g's probability matrix allows, chosen by the seed. Each pair is
// linked with its probability. Undecided directions are drawn jointly, so that a chain does not turn
// into a collider unless both its edges lean that way. Every edge of the result is decided.
//
// The result shares g's hidden causes. Without a matrix, Draw is Orient.
func (g *Graph) Draw(seed uint64, constraints *Constraints) (*Graph, error) {
	if g.Probability == nil {
		return g.Orient(seed, constraints)
	}
	d := len(g.Variables)
	if err := cmp.Or(validateMatrix("probability", g.Probability, d), constraints.checkSize(d)); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(seed, drawStream))
	drawn := &Graph{Variables: g.Variables, Confounded: g.Confounded, Latent: g.Latent, Lagged: g.Lagged, Lags: g.Lags}
	for i := range g.Variables {
		for j := range i {
			forward, reverse := constraints.probabilities(g.Probability, i, j)
			if random.Float64() >= forward+reverse {
				continue
			}
			edge := likelierWay(i, j, forward, reverse)
			if edge.Decided && random.Float64() >= edge.share() {
				edge = edge.turned()
			}
			drawn.Edges = append(drawn.Edges, edge)
		}
	}
	slices.SortStableFunc(drawn.Edges, func(a, b Edge) int { return cmp.Compare(b.Probability, a.Probability) })
	drawn.breakCycles(constraints)
	drawn.shuffleUndecided(random, func(a, b Edge) float64 {
		if a.Decided || b.Decided {
			return 1 // the undecided edge's own probabilities have allowed for the other
		}
		// Two directions that exclude each other cannot have shares that add up to more than 1.
		return min(max(3*(a.share()+b.share()-1), 0.01), 1)
	})
	return drawn, nil
}

// Orient returns g with its undecided edges pointed at random, as chosen by the seed. It keeps to
// the equivalence class: no collider is made, unless every choice makes one. Every edge of the
// result is decided. The errors are those of Constrain.
func (g *Graph) Orient(seed uint64, constraints *Constraints) (*Graph, error) {
	constrained, err := g.Constrain(constraints)
	if err != nil {
		return nil, err
	}
	drawn := &Graph{Variables: g.Variables, Edges: constrained.Edges, Confounded: g.Confounded, Latent: g.Latent, Lagged: g.Lagged, Lags: g.Lags}
	drawn.shuffleUndecided(rand.New(rand.NewPCG(seed, drawStream)), func(_, _ Edge) float64 { return 1e-30 })
	return drawn, nil
}

const (
	drawStream = 0x6772617068
	maxSweeps  = 64
)

// shuffleUndecided draws the undecided directions by Gibbs sampling, one edge at a time, and marks
// them decided. An orientation's weight has a factor for each collider that an undecided edge is in.
func (g *Graph) shuffleUndecided(random *rand.Rand, colliderFactor func(a, b Edge) float64) {
	var undecided []int
	looseAt := make([]int, len(g.Variables))
	for e, edge := range g.Edges {
		if !edge.Decided {
			undecided = append(undecided, e)
			looseAt[edge.From]++
			looseAt[edge.To]++
		}
	}
	if len(undecided) == 0 {
		return
	}
	g.extend(random.Perm(len(g.Variables)))
	linked, incident := g.skeleton(), g.incident()
	logWeight := func(e int, edge Edge) float64 {
		// The shares of edges that meet reflect one another, so each counts only in part.
		sum := math.Log(min(max(edge.share(), 0.01), 0.99)) / float64(looseAt[edge.From]+looseAt[edge.To]-1)
		for _, o := range incident[edge.To] {
			if other := g.Edges[o]; o != e && other.To == edge.To && !linked[edge.From].has(other.From) {
				sum += math.Log(colliderFactor(edge, other))
			}
		}
		return sum
	}
	visited := make([]bool, len(g.Variables))
	// leadsTo reports whether a path without edge e leads from v to that edge's head.
	var leadsTo func(v, e int) bool
	leadsTo = func(v, e int) bool {
		visited[v] = true
		return v == g.Edges[e].To || slices.ContainsFunc(incident[v], func(o int) bool {
			return o != e && g.Edges[o].From == v && !visited[g.Edges[o].To] && leadsTo(g.Edges[o].To, e)
		})
	}
	m := len(undecided)
	for range m * min(8+m*m, maxSweeps) {
		e := undecided[random.IntN(m)]
		edge := g.Edges[e]
		if random.Float64()*(1+math.Exp(logWeight(e, edge)-logWeight(e, edge.turned()))) < 1 {
			if clear(visited); !leadsTo(edge.From, e) {
				g.Edges[e] = edge.turned()
			}
		}
	}
	for _, e := range undecided {
		g.Edges[e].Decided = true
	}
}
