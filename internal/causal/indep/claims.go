package indep

import (
	"cmp"
	"slices"

	"github.com/etio/etio/graph"
)

// claim says that a variable is independent of each of the others, given some more.
type claim struct {
	variable      int
	given, others []int
}

// claimsOf returns the ordered Markov property of a valid graph: each variable is independent of
// those before it, given its parents. Where hidden causes tie it to earlier variables, those and
// their parents are given too.
func claimsOf(g *graph.Graph) []claim {
	parents := g.Parents()
	confounded := confoundedWith(g)
	order := causalOrder(g, parents, confounded)
	earlier := make([]bool, len(order))
	var claims []claim
	for place, v := range order {
		given := make([]bool, len(order))
		inDistrict := map[int]bool{v: true}
		for district := []int{v}; len(district) > 0; district = district[1:] {
			for _, parent := range parents[district[0]] {
				given[parent] = true
			}
			for _, w := range confounded[district[0]] {
				if earlier[w] && !inDistrict[w] {
					inDistrict[w], given[w], district = true, true, append(district, w)
				}
			}
		}
		earlier[v] = true
		c := claim{variable: v}
		for _, w := range order[:place] {
			if given[w] {
				c.given = append(c.given, w)
			} else {
				c.others = append(c.others, w)
			}
		}
		if len(c.others) > 0 {
			claims = append(claims, c)
		}
	}
	return claims
}

// confoundedWith lists, for each variable, those with which it likely shares a hidden cause.
func confoundedWith(g *graph.Graph) [][]int {
	with := make([][]int, len(g.Variables))
	for _, pair := range g.HiddenCauses() {
		with[pair.A], with[pair.B] = append(with[pair.A], pair.B), append(with[pair.B], pair.A)
	}
	return with
}

// causalOrder puts variables with many parents as early as it can. A pair is tested given the
// parents of the later one, and a test with fewer given is sounder. Confounded variables go the
// other way round, since their parents are given to the ones after them. Names break ties, so that
// the order of the columns does not matter.
func causalOrder(g *graph.Graph, parents, confounded [][]int) []int {
	waiting, children := make([]int, len(parents)), make([][]int, len(parents))
	urgency := make([]int, len(parents))
	var ready, order []int
	for v := range parents {
		if urgency[v] = len(parents[v]); confounded[v] != nil {
			urgency[v] = -1 - urgency[v]
		}
		if waiting[v] = len(parents[v]); waiting[v] == 0 {
			ready = append(ready, v)
		}
		for _, parent := range parents[v] {
			children[parent] = append(children[parent], v)
		}
	}
	for len(ready) > 0 {
		next := slices.MinFunc(ready, func(a, b int) int {
			return cmp.Or(urgency[b]-urgency[a], cmp.Compare(g.Variables[a], g.Variables[b]))
		})
		ready, order = slices.DeleteFunc(ready, func(v int) bool { return v == next }), append(order, next)
		for _, child := range children[next] {
			if waiting[child]--; waiting[child] == 0 {
				ready = append(ready, child)
			}
		}
	}
	return order
}

func countPairs(claims []claim) int {
	count := 0
	for _, c := range claims {
		count += len(c.others)
	}
	return count
}
