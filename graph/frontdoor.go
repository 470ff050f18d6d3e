package graph

// frontDoor looks for mediators M and covariates W, which the cause does not affect, such that
//
//  1. every causal path passes through M;
//  2. W blocks every back-door path from the cause to M;
//  3. W and the cause block every back-door path from M to the outcome
//
// (Pearl, 1995; with covariates, Fulcher and others, 2020). It tries no covariates and then all the
// earlier ones, and for each finds M if there is one.
func (p *problem) frontDoor() (Identification, bool) {
	for _, covariates := range []bitset{p.given, p.covariates()} {
		mediators := p.shielded(p.mediating.intersection(p.observed).minus(p.ends()), covariates)
		reach := p.reachAround(mediators)
		if reach.has(p.outcome) {
			continue
		}
		if first := mediators.intersection(reach); p.areShielded(first, covariates) {
			mediators = first
		}
		for _, v := range covariates.minus(p.given).list() {
			if fewer := covariates.minus(p.whole.set(v)); p.areShielded(mediators, fewer) {
				covariates = fewer
			}
		}
		return Identification{Strategy: FrontDoor, Mediators: mediators.list(), Adjust: covariates.list(), Needed: covariates.list()}, true
	}
	return Identification{}, false
}

// reachAround returns what the cause affects by paths that end at the first mediator they meet.
func (p *problem) reachAround(mediators bitset) bitset {
	return p.whole.without(func(a arc) bool { return mediators.has(a.from) }).descendants(p.whole.set(p.cause))
}

func (p *problem) areShielded(mediators, covariates bitset) bool {
	return mediators.countOutside(p.shielded(mediators, covariates)) == 0
}

// shielded returns the largest part of the candidates that meets the second and third conditions.
// Dropping one can open a back door to another, so it repeats (Jeong, Tian and Bareinboim, 2022).
func (p *problem) shielded(candidates, covariates bitset) bitset {
	behindCause := p.whole.without(func(a arc) bool { return a.from == p.cause })
	mediators := candidates.minus(behindCause.connected(p.cause, covariates))
	given := covariates.union(p.whole.set(p.cause))
	for {
		behindMediators := p.whole.without(func(a arc) bool { return mediators.has(a.from) })
		exposed := behindMediators.connected(p.outcome, given)
		if !mediators.overlaps(exposed) {
			return mediators
		}
		mediators = mediators.minus(exposed)
	}
}
