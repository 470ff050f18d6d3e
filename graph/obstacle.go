package graph

import (
	"fmt"
	"slices"
	"strings"
)

// Obstacle is why no set of observed variables is valid to adjust for.
type Obstacle struct {
	// Path is one that stays open, as in x <- u -> y or x <-> z <-> y. It is "" if the obstacle is a
	// given variable that the cause affects.
	Path string
	// Variables are those that Reason names, in its order.
	Variables []int
	// Reason and Remedy are clauses for people, and may change. The remedy says what to measure or settle.
	Reason, Remedy string
	// Measure is what would make an adjustment set valid if it were observed: latent variables, and those
	// of the query's Unobserved, which have no Effects here. It is empty if measuring would not be enough.
	Measure []Latent
}

func (p *problem) obstacle() *Obstacle {
	g := p.whole.graph
	if late := p.given.intersection(p.forbidden).list(); len(late) > 0 {
		return &Obstacle{
			Variables: late,
			Reason:    fmt.Sprintf("%s may lie on or below a path to %q, so selecting rows by it distorts the effect", g.listed(late), g.Variables[p.outcome]),
			Remedy:    fmt.Sprintf("select rows only by what comes before %q", g.Variables[p.cause]),
		}
	}
	canonical := p.canonicalSet()
	path := p.backDoor.explore(p.cause, canonical, p.whole.ancestors(canonical.union(p.ends()))).pathTo(p.outcome)
	o := &Obstacle{Variables: []int{p.cause}, Measure: p.toMeasure(canonical)}
	var colliders []int
	for i, at := range path {
		if at.node < len(g.Variables) {
			o.Variables = append(o.Variables, at.node)
		}
		if i+1 < len(path) && !at.upward && path[i+1].upward && canonical.has(at.node) {
			colliders = append(colliders, at.node)
		}
	}
	var doubtful []string
	o.Path, doubtful = p.spellPath(path)
	switch {
	case len(doubtful) > 0:
		o.Reason = fmt.Sprintf("the graph leaves open what lies behind %s, so %s may be a back-door path", joinWithAnd(doubtful), o.Path)
	case len(colliders) > 0:
		o.Reason = fmt.Sprintf("adjusting for %s opens the path %s, and no other choice blocks every back door", g.listed(colliders), o.Path)
	default:
		o.Reason = fmt.Sprintf("no observed variable blocks the back-door path %s", o.Path)
	}
	o.Remedy = g.remedy(o.Measure, doubtful)
	return o
}

// toMeasure returns a minimal set of unobserved nodes that completes the canonical set, if there is one.
func (p *problem) toMeasure(canonical bitset) []Latent {
	d, variables := p.backDoor, len(p.whole.graph.Variables)
	all := p.earlier().minus(p.forbidden).union(canonical)
	for h, node := range d.hidden {
		if node.inDoubt {
			all.remove(variables + h)
		}
	}
	if d.connected(p.cause, all).has(p.outcome) {
		return nil
	}
	needed := d.neededOf(d.neededOf(all, canonical, p.cause, p.outcome), canonical, p.outcome, p.cause)
	var measure []Latent
	for v := range needed.minus(canonical).members() {
		if v < variables {
			measure = append(measure, Latent{Name: d.graph.Variables[v]})
		} else {
			measure = append(measure, d.hidden[v-variables].Latent)
		}
	}
	return measure
}

func (g *Graph) remedy(measure []Latent, doubtful []string) string {
	if len(measure) == 0 && len(doubtful) > 0 {
		return "settle " + joinWithAnd(doubtful) + " by knowledge or an experiment"
	}
	if len(measure) == 0 {
		return "settle the edges that are in doubt, or run an experiment"
	}
	var things []string
	for _, latent := range measure {
		if latent.Name == "" {
			things = append(things, "the common cause of "+g.listed(latent.Effects))
		} else {
			things = append(things, fmt.Sprintf("%q", latent.Name))
		}
	}
	return "measure " + joinWithAnd(things)
}

// spellPath writes a path from the cause as it was drawn, and lists its edges that are in doubt.
func (p *problem) spellPath(path []step) (text string, doubtful []string) {
	d, g := p.backDoor, p.whole.graph
	text, last := g.Variables[p.cause], p.cause
	for i := 0; i < len(path); i++ {
		at, link := path[i], "->"
		if at.upward {
			link = "<-"
		}
		if h := at.node - len(g.Variables); h >= 0 && d.hidden[h].Name != "" {
			text += " <- " + d.hidden[h].Name
			continue
		} else if h >= 0 {
			i++
			at, link = path[i], "<->"
		}
		if d.arcs[at.arc].neighbour >= 0 {
			edge := g.Edges[slices.IndexFunc(g.Edges, func(e Edge) bool { return ascending(e.From, e.To) == ascending(last, at.node) })]
			if !edge.Decided || link == "<->" {
				doubtful = append(doubtful, g.Variables[edge.From]+" "+edge.symbol()+" "+g.Variables[edge.To])
			}
		}
		text, last = text+" "+link+" "+g.Variables[at.node], at.node
	}
	return text, doubtful
}

func (g *Graph) listed(variables []int) string {
	names := make([]string, len(variables))
	for i, v := range variables {
		names[i] = fmt.Sprintf("%q", g.Variables[v])
	}
	return joinWithAnd(names)
}

func joinWithAnd(items []string) string {
	const most = 6
	if len(items) > most {
		items = append(slices.Clone(items[:most-1]), fmt.Sprintf("%d more", len(items)-most+1))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
