package names

import (
	"cmp"
	"math"
	"slices"

	"github.com/etio/etio/graph"
)

const (
	// mostOdds bounds what names can say, so that data at odds of 80 to 1 keeps a direction decided against any names.
	mostOdds = 20
	// leastSuggested is the probability from which an order is worth suggesting.
	leastSuggested = 0.7
)

// Evidence is what the names of one table's columns say of their order.
type Evidence struct {
	model    *Model
	readings []reading
}

// Read takes the names of a table's columns.
func (m *Model) Read(names []string) Evidence {
	e := Evidence{model: m}
	for _, name := range names {
		e.readings = append(e.readings, m.words.read(name))
	}
	return e
}

// odds returns those of column i coming before column j.
func (e Evidence) odds(i, j int) float64 {
	return max(1.0/mostOdds, min(mostOdds, math.Exp(e.model.logOdds(e.readings[i], e.readings[j]))))
}

// Weigh returns the edge probabilities with the names counted in: the odds between each pair's two
// directions are multiplied by the names' odds, which takes names and values for independent witnesses.
// The probability of a link stays as it is, and so does a direction's 0 or 1.
func (e Evidence) Weigh(probability [][]float64) [][]float64 {
	weighed := make([][]float64, len(probability))
	for i, row := range probability {
		weighed[i] = slices.Clone(row)
	}
	for i := range probability {
		for j := range i {
			weighed[i][j], weighed[j][i] = e.weigh(i, j, probability[i][j], probability[j][i])
		}
	}
	return weighed
}

// WeighPairs is Weigh for a list of pairs.
func (e Evidence) WeighPairs(pairs []graph.Pair) []graph.Pair {
	weighed := slices.Clone(pairs)
	for i, p := range pairs {
		weighed[i].Reverse, weighed[i].Forward = e.weigh(p.B, p.A, p.Reverse, p.Forward)
	}
	return weighed
}

func (e Evidence) weigh(i, j int, forward, reverse float64) (_, _ float64) {
	odds := e.odds(i, j)
	if forward == 0 || reverse == 0 || odds == 1 {
		return forward, reverse
	}
	linked := min(1, forward+reverse)
	return linked * forward / (forward + reverse/odds), linked * reverse / (reverse + forward*odds)
}

// Suggestion is the order that two linked columns' names suggest.
type Suggestion struct {
	Earlier, Later int
	Probability    float64
}

// Suggest returns the order of each edge's ends that their names make likely, surest first. It leaves
// out the edges whose direction the constraints fix.
func (e Evidence) Suggest(g *graph.Graph, constraints *graph.Constraints) []Suggestion {
	var suggestions []Suggestion
	for _, edge := range g.Edges {
		earlier, later := edge.From, edge.To
		if constraints.Forbidden(later, earlier) || constraints.Required(earlier, later) {
			continue
		}
		if e.odds(earlier, later) < 1 {
			earlier, later = later, earlier
		}
		probability := 1 / (1 + e.odds(later, earlier))
		if probability >= leastSuggested {
			suggestions = append(suggestions, Suggestion{earlier, later, probability})
		}
	}
	slices.SortStableFunc(suggestions, func(a, b Suggestion) int { return cmp.Compare(b.Probability, a.Probability) })
	return suggestions
}

// Settled tells, for each edge of the graph that counted the names in, whether it is decided and would
// without them have been undecided, or the other way round.
func Settled(with, without *graph.Graph) []bool {
	decidedAnyway := map[[2]int]bool{}
	for _, edge := range without.Edges {
		decidedAnyway[[2]int{edge.From, edge.To}] = edge.Decided
	}
	settled := make([]bool, len(with.Edges))
	for i, edge := range with.Edges {
		settled[i] = edge.Decided && !decidedAnyway[[2]int{edge.From, edge.To}]
	}
	return settled
}
