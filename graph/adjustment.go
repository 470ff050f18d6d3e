package graph

// IsAdjustmentSet reports whether adjusting for a set, together with q.Given, yields the effect that q
// asks for. It applies the generalised adjustment criterion (Shpitser, VanderWeele and Robins, 2010;
// Perković and others, 2018): the set holds nothing on or below a causal path, and blocks every other path.
func (g *Graph) IsAdjustmentSet(q Query, set []int) bool {
	p := newProblem(g, q)
	if !p.affected.has(q.Outcome) {
		p.forbidden = p.ends() // only Identify allows for an edge that is not there
	}
	return p.isValid(p.whole.set(set...).union(p.given))
}

func (p *problem) isValid(set bitset) bool {
	return !set.overlaps(p.forbidden) && set.countOutside(p.observed) == 0 && !p.backDoor.connected(p.cause, set).has(p.outcome)
}

// canonicalSet is valid if any set is (van der Zander, Liśkiewicz and Textor, 2019).
func (p *problem) canonicalSet() bitset {
	return p.earlier().intersection(p.observed).minus(p.forbidden).union(p.given)
}

// adjustment returns the efficient valid set, or else the best try and false.
func (p *problem) adjustment() (Identification, bool) {
	canonical := p.canonicalSet()
	if !p.isValid(canonical) {
		return Identification{Strategy: NotIdentified, Adjust: p.covariates().list()}, false
	}
	set := p.validOr(p.optimalSet(canonical), canonical)
	needed := p.backDoor.neededOf(p.backDoor.neededOf(set, p.given, p.outcome, p.cause), p.given, p.cause, p.outcome)
	return Identification{Strategy: Adjustment, Adjust: set.list(), Needed: p.validOr(needed, set).list()}, true
}

// validOr guards the constructions that are proven only for graphs without edges in doubt.
func (p *problem) validOr(set, fallback bitset) bitset {
	if p.isValid(set) {
		return set
	}
	return fallback
}

// optimalSet is the O-set, which explains the most of the outcome and the least of the cause. Without
// hidden causes it is the parents of the outcome and the mediators, and no valid set gives a smaller
// asymptotic variance (Henckel, Perković and Maathuis, 2022; Rotnitzky and Smucler, 2020). With them
// it goes on through colliders, as long as they tell nothing new of the cause (Runge, 2021).
func (p *problem) optimalSet(canonical bitset) bitset {
	harmless := p.observed.minus(p.forbidden).minus(p.backDoor.connected(p.cause, canonical))
	eligible := canonical.union(harmless)
	// The mediators' other causes reach the outcome, so a walk from there meets them all.
	return p.backDoor.explore(p.outcome, eligible, eligible).reached.intersection(eligible).union(p.given)
}
