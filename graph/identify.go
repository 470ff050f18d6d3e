package graph

import (
	"errors"
	"fmt"
	"slices"
)

// Query asks for the total effect of one variable on another. Variables are given by their indexes.
type Query struct {
	Cause, Outcome int
	// Given are variables that the answer conditions on in any case, such as those that define a subgroup.
	Given []int
	// Unobserved are variables that may not be used, as if they were latent.
	Unobserved []int
	// Suspected also counts the hidden causes that are only likely: all of [Graph.HiddenCauses].
	Suspected bool
}

// Strategy is a way to get an effect from observed rows.
type Strategy string

// The strategies, in the order in which [Graph.Identify] prefers them.
const (
	NoCausalPath  Strategy = "no-causal-path" // the graph says that the effect is zero
	Adjustment    Strategy = "adjustment"
	FrontDoor     Strategy = "front-door"
	Instrument    Strategy = "instrument" // which also needs an effect that is constant, or monotone compliance
	NotIdentified Strategy = "none"
)

// Identification says how an effect can be estimated, or why it cannot. Its lists are in ascending order.
type Identification struct {
	Strategy Strategy
	// Adjust holds the covariates of the strategy, the query's Given among them. With NoCausalPath it is
	// the set that would be valid if a direct edge were added. Where no set is valid, it is the best try:
	// the observed causes of the cause or the outcome that the cause does not affect.
	Adjust []int
	// Needed is a part of Adjust that would do alone, and has nothing to spare unless edges are in doubt.
	// The rest only sharpens the estimate.
	Needed []int
	// Mediators carry the whole effect, for FrontDoor. With W for Adjust,
	// E[y | do(x)] = Σ P(w) P(m | x, w) P(x′ | w) E[y | m, x′, w].
	Mediators []int
	// Instruments are valid given Adjust, alone or together, for Instrument.
	Instruments []int
	// Obstacle says why no adjustment set is valid. It is nil if one is.
	Obstacle *Obstacle
}

// Identify finds how the effect that q asks for can be estimated. The hidden causes that count are the
// stated ones: Latent, and the pairs whose entry in Confounded is 1. Where edges are undecided or in
// doubt, the answer holds however they are settled; to average over undecided directions instead,
// ask each of several results of [Graph.Orient] or [Graph.Draw].
//
// If any adjustment set is valid, one is found, in time linear in the edges and in Confounded.
func (g *Graph) Identify(q Query) (Identification, error) {
	if err := q.check(g); err != nil {
		return Identification{}, err
	}
	p := newProblem(g, q)
	found, valid := p.adjustment()
	if !valid {
		found.Obstacle = p.obstacle()
	}
	if !p.affected.has(q.Outcome) {
		found.Strategy = NoCausalPath
	}
	if found.Strategy != NotIdentified || p.given.overlaps(p.affected) {
		return found, nil
	}
	for _, try := range []func() (Identification, bool){p.frontDoor, p.instrument} {
		if other, works := try(); works {
			other.Obstacle = found.Obstacle
			return other, nil
		}
	}
	return found, nil
}

func (q Query) check(g *Graph) error {
	for _, v := range slices.Concat([]int{q.Cause, q.Outcome}, q.Given, q.Unobserved) {
		if v < 0 || v >= len(g.Variables) {
			return fmt.Errorf("the question names variable %d of a graph that has %d", v, len(g.Variables))
		}
	}
	if q.Cause == q.Outcome {
		return errors.New("the cause and the outcome are the same variable")
	}
	for _, v := range slices.Concat([]int{q.Cause, q.Outcome}, q.Given) {
		if slices.Contains(q.Unobserved, v) {
			return fmt.Errorf("the question needs %q, and has it as unobserved", g.Variables[v])
		}
	}
	return nil
}

// problem is a Query with what all strategies need to know of the graph.
type problem struct {
	cause, outcome int
	// backDoor is whole without the first arc of each causal path.
	whole, backDoor *diagram
	// affected are the cause and its descendants. Mediating are those of them, other than the cause, on a
	// causal path, the outcome included. Forbidden are the descendants of those, the cause and the outcome.
	affected, mediating, forbidden bitset
	observed, given                bitset
}

func newProblem(g *Graph, q Query) *problem {
	whole := newDiagram(g, q.Suspected)
	p := &problem{cause: q.Cause, outcome: q.Outcome, whole: whole, observed: whole.set(), given: whole.set(q.Given...)}
	for v := range g.Variables {
		p.observed.add(v)
	}
	p.observed = p.observed.minus(whole.set(q.Unobserved...))
	p.given = p.given.minus(p.ends())

	onward := whole.without(func(a arc) bool { return a.to == q.Cause })
	p.affected = onward.descendants(whole.set(q.Cause))
	p.mediating = onward.ancestors(whole.set(q.Outcome)).intersection(p.affected).minus(whole.set(q.Cause))
	p.forbidden = onward.descendants(p.mediating.union(whole.set(q.Outcome))).union(p.ends())
	p.backDoor = whole.without(func(a arc) bool { return a.from == q.Cause && p.mediating.has(a.to) })
	return p
}

func (p *problem) ends() bitset { return p.whole.set(p.cause, p.outcome) }

// earlier returns the nodes from which a path leads to the cause, the outcome or a given variable.
func (p *problem) earlier() bitset { return p.whole.ancestors(p.ends().union(p.given)) }

// covariates returns the given variables, and the earlier ones that are observed and unaffected by the cause.
func (p *problem) covariates() bitset {
	return p.earlier().intersection(p.observed).minus(p.affected).minus(p.forbidden).union(p.given)
}
