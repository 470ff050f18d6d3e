package graph

// instrument looks for a variable Z and covariates W, none of which the cause affects, such that given W,
// Z is connected to the cause, and to the outcome only by way of the cause's effect. For each Z, nearest
// to the cause first, it tries the separator that lies nearest to the outcome, which works if any
// among their ancestors does (van der Zander, Textor and Liśkiewicz, 2015). The search is linear for each Z.
func (p *problem) instrument() (Identification, bool) {
	usable := p.observed.minus(p.affected).minus(p.forbidden)
	// What shields the outcome is among the covariates of every Z, so no Z lies in or behind it.
	always := p.shield(usable, p.outcome)
	untried := usable.minus(always)
	for _, at := range p.backDoor.explore(p.cause, always, usable).steps {
		z := at.node
		if !untried.has(z) {
			continue
		}
		untried.remove(z)
		covariates := p.shield(usable, z)
		valid := usable.minus(covariates).minus(p.backDoor.connected(p.outcome, covariates))
		if !valid.has(z) || !p.backDoor.connected(p.cause, covariates).has(z) {
			continue
		}
		// Those that act only through another instrument add nothing to it.
		instruments := p.backDoor.explore(p.cause, covariates.union(valid), covariates).reached.intersection(valid)
		return Identification{
			Strategy: Instrument, Instruments: instruments.list(), Adjust: covariates.list(),
			Needed: p.neededBy(instruments, covariates).list(),
		}, true
	}
	return Identification{}, false
}

// shield returns the given variables, and the usable ones that are met first from the outcome in the
// moral graph of its ancestors, theirs and z's.
func (p *problem) shield(usable bitset, z int) bitset {
	above := p.backDoor.ancestors(p.given.union(p.whole.set(z, p.outcome)))
	walls := above.intersection(usable).minus(p.whole.set(z))
	return p.backDoor.explore(p.outcome, walls, above).reached.intersection(walls).union(p.given)
}

// neededBy returns covariates without those that the instruments can do without.
func (p *problem) neededBy(instruments, covariates bitset) bitset {
	for _, v := range covariates.minus(p.given).list() {
		fewer := covariates.minus(p.whole.set(v))
		if !p.backDoor.connected(p.outcome, fewer).overlaps(instruments) && instruments.countOutside(p.backDoor.connected(p.cause, fewer)) == 0 {
			covariates = fewer
		}
	}
	return covariates
}
