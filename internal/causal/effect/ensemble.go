package effect

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/scm"
)

// member stands for the drawn DAGs that give one estimate of an effect.
type member struct {
	scm.DAG
	Weight float64
	// Linked tells that a directed path leads from the cause to the outcome, and Apart that none
	// leads either way.
	Linked, Apart bool
	// Estimates has an entry for each step of the question last asked.
	Estimates []scm.Estimate

	draws []scm.DAG
	// plan is what estimates the effect, unless the model does or there is none.
	plan *Plan
}

// ensemble is a distribution over DAGs, as far as it matters for one cause and one outcome.
type ensemble []member

// newEnsemble groups equally likely DAGs by the mechanisms between the cause and the outcome.
// Of those with a path it keeps only the first mostLinked,
// which share the weight of all, unless they differ in no more than that many ways.
func newEnsemble(draws []scm.DAG, cause, outcome, mostLinked int) ensemble {
	var linked ensemble
	var reversed, apart []scm.DAG
	var memberOf []int
	index := map[string]int{}
	for _, dag := range draws {
		path := dag.Between(cause, outcome)
		if len(path) == 0 {
			if dag.Downstream(outcome)[cause] {
				reversed = append(reversed, dag)
			} else {
				apart = append(apart, dag)
			}
			continue
		}
		slices.Sort(path)
		var key []byte
		for _, variable := range path {
			key = fmt.Append(key, variable, dag.Parents[variable])
		}
		at, known := index[string(key)]
		if !known {
			at = len(linked)
			index[string(key)] = at
			linked = append(linked, member{DAG: dag, Linked: true})
		}
		linked[at].draws = append(linked[at].draws, dag)
		memberOf = append(memberOf, at)
	}
	// The longest run of draws from the first that stays within the bound.
	counted := memberOf
	beyond := slices.Index(memberOf, mostLinked)
	if beyond >= 0 {
		counted, linked = memberOf[:beyond], linked[:mostLinked]
	}
	for _, at := range counted {
		linked[at].Weight += float64(len(memberOf)) / float64(len(draws)) / float64(len(counted))
	}
	slices.SortStableFunc(linked, func(a, b member) int { return cmp.Compare(b.Weight, a.Weight) })
	all := linked
	for i, unlinked := range [][]scm.DAG{reversed, apart} {
		if len(unlinked) > 0 {
			all = append(all, member{DAG: unlinked[0], Weight: float64(len(unlinked)) / float64(len(draws)), Apart: i == 1, draws: unlinked})
		}
	}
	return all
}

// withDoubt returns the ensemble with its DAGs that keep cause and outcome apart no longer sure of an
// effect of 0. Discovery misses weak edges, so they allow for what a direct one is estimated to do.
func (e ensemble) withDoubt(direct []scm.Estimate) ensemble {
	doubting := slices.Clone(e)
	for i := range doubting {
		if doubting[i].Apart {
			doubting[i].Estimates = make([]scm.Estimate, len(direct))
			for step, estimate := range direct {
				doubting[i].Estimates[step].Error = math.Hypot(estimate.Value, estimate.Error)
			}
		}
	}
	return doubting
}

// Linked returns the members with a path, likeliest first.
func (e ensemble) Linked() ensemble {
	return slices.DeleteFunc(slices.Clone(e), func(m member) bool { return !m.Linked })
}

// Typical returns the DAG with a path whose edges along the paths differ least from those of the
// others. The commonest would be one with few edges, as those leave the least room to differ.
func (e ensemble) Typical(cause, outcome int) (typical scm.DAG, found bool) {
	linked, best := e.Linked(), math.Inf(-1)
	for _, member := range linked {
		between, agreement := member.Between(cause, outcome), 0.0
		for _, child := range between {
			for _, parent := range member.Parents[child] {
				if parent == cause || slices.Contains(between, parent) {
					agreement += linked.edgeShare(parent, child) - linked.Weight()/2
				}
			}
		}
		if agreement > best {
			typical, best = member.DAG, agreement
		}
	}
	return typical, len(linked) > 0
}

// Weight returns the probability of the members together.
func (e ensemble) Weight() float64 {
	var weight float64
	for _, member := range e {
		weight += member.Weight
	}
	return math.Round(weight*1e9) / 1e9
}

// edgeShare returns the probability that all the edges of a chain of variables are there.
func (e ensemble) edgeShare(chain ...int) float64 {
	var share float64
	for _, member := range e {
		share += member.Weight * member.share(chain)
	}
	return min(1, math.Round(share*1e9)/1e9)
}

func (m member) share(chain []int) float64 {
	var count float64
	for _, dag := range m.draws {
		whole := true
		for i := 1; i < len(chain) && whole; i++ {
			whole = slices.Contains(dag.Parents[chain[i]], chain[i-1])
		}
		if whole {
			count++
		}
	}
	return count / float64(len(m.draws))
}
