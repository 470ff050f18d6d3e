package graph

import (
	"cmp"
	"slices"
	"strings"
)

// HiddenCause is a pair of variables, A < B, that may share a cause outside the graph.
type HiddenCause struct {
	A, B        int
	Probability float64
}

// HiddenCauses returns the pairs whose entry in Confounded is above one half, likeliest first.
func (g *Graph) HiddenCauses() []HiddenCause {
	var pairs []HiddenCause
	for a, row := range g.Confounded {
		for b := a + 1; b < len(row); b++ {
			if row[b] > 0.5 {
				pairs = append(pairs, HiddenCause{a, b, row[b]})
			}
		}
	}
	for _, pair := range g.Pairs {
		if pair.Confounded > 0.5 {
			pairs = append(pairs, HiddenCause{pair.A, pair.B, pair.Confounded})
		}
	}
	slices.SortStableFunc(pairs, func(x, y HiddenCause) int { return cmp.Compare(y.Probability, x.Probability) })
	return pairs
}

// Stated reports whether the graph's author drew the hidden cause, rather than discovery suspecting it.
func (h HiddenCause) Stated() bool { return h.Probability == 1 }

// Latent is a hidden cause that was drawn as a node or, if it has no name, as a bidirected edge.
type Latent struct {
	Name string
	// Effects are the variables that it causes directly, or through other latent nodes alone.
	Effects []int
}

// latents returns Latent, and a nameless one for each further pair that is stated or, if asked, suspected.
func (g *Graph) latents(suspected bool) []Latent {
	latents := slices.Clip(g.Latent)
	var covered []bitset
	for _, pair := range g.HiddenCauses() {
		if !pair.Stated() && !suspected {
			break
		}
		if covered == nil {
			covered = g.sharingLatent()
		}
		if !covered[pair.A].has(pair.B) {
			latents = append(latents, Latent{Effects: []int{pair.A, pair.B}})
		}
	}
	return latents
}

// sharingLatent returns, for each variable, those that have a member of Latent in common with it.
func (g *Graph) sharingLatent() []bitset {
	sharing := bitMatrix(len(g.Variables))
	for _, latent := range g.Latent {
		for _, a := range latent.Effects {
			for _, b := range latent.Effects {
				sharing[a].add(b)
			}
		}
	}
	return sharing
}

// movedLatents returns Latent with variable v at position[v].
func (g *Graph) movedLatents(position []int) []Latent {
	var moved []Latent
	for _, latent := range g.Latent {
		effects := make([]int, len(latent.Effects))
		for i, v := range latent.Effects {
			effects[i] = position[v]
		}
		moved = append(moved, Latent{latent.Name, effects})
	}
	return moved
}

// latentNodes returns the stated hidden causes under names that no other node has, for a file to draw them.
// Those without a name get one, or are left out.
func (g *Graph) latentNodes(nameAll bool) []Latent {
	taken := map[string]bool{}
	for _, name := range g.Variables {
		taken[name] = true
	}
	var nodes []Latent
	for _, latent := range g.latents(false) {
		if latent.Name == "" && !nameAll {
			continue
		}
		name := cmp.Or(latent.Name, "U_"+strings.Join(g.names(latent.Effects), "_"))
		for taken[name] {
			name += "_"
		}
		taken[name] = true
		nodes = append(nodes, Latent{name, latent.Effects})
	}
	return nodes
}

// confounding returns the probability of a pair that latents lists.
func (g *Graph) confounding(a, b int) float64 {
	if g.Confounded == nil || g.Confounded[a][b] <= 0.5 {
		return 1 // it is in Latent alone
	}
	return g.Confounded[a][b]
}
