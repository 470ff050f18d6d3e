package effect

import (
	"cmp"
	"slices"
)

// Pivot is an uncertain edge on which an estimate turns.
type Pivot struct {
	From, To    int
	Probability float64
	// With and Without are the mean estimates among the DAGs that have the edge and those that lack it.
	With, Without float64
	explained     float64
}

// pivots returns the edges whose presence explains much of a step's variance, most first.
func (e ensemble) pivots(cause, outcome, step, limit int) []Pivot {
	const leastExplained = 0.2
	_, deviation := e.moments(step)
	var candidates [][2]int
	for _, member := range e {
		for _, variable := range member.Between(cause, outcome) {
			for _, parent := range member.Parents[variable] {
				edge := [2]int{parent, variable}
				if !slices.Contains(candidates, edge) {
					candidates = append(candidates, edge)
				}
			}
		}
	}
	var pivots []Pivot
	for _, edge := range candidates {
		p := Pivot{From: edge[0], To: edge[1]}
		for _, member := range e {
			share := member.share(edge[:])
			p.Probability += member.Weight * share
			p.With += member.Weight * share * member.Estimates[step].Value
			p.Without += member.Weight * (1 - share) * member.Estimates[step].Value
		}
		if p.Probability < 0.02 || p.Probability > 0.98 {
			continue
		}
		p.With, p.Without = p.With/p.Probability, p.Without/(1-p.Probability)
		gap := (p.With - p.Without) / deviation
		p.explained = p.Probability * (1 - p.Probability) * gap * gap
		if p.explained >= leastExplained {
			pivots = append(pivots, p)
		}
	}
	slices.SortStableFunc(pivots, func(a, b Pivot) int { return cmp.Compare(b.explained, a.explained) })
	return pivots[:min(limit, len(pivots))]
}
