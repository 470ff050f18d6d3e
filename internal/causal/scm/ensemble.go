package scm

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/seeds"
)

// Member stands for the drawn DAGs that agree on the mechanisms between a cause and an outcome.
type Member struct {
	DAG
	Weight float64
	// Linked tells that a directed path leads from the cause to the outcome, and Apart that none
	// leads either way.
	Linked, Apart bool
	// Estimates has an entry for each step of the question last asked.
	Estimates []Estimate

	draws []DAG
}

// Ensemble is a distribution over DAGs, as far as it matters for one cause and one outcome.
type Ensemble []Member

// NewEnsemble groups equally likely DAGs. Of those with a path it keeps only the first mostLinked,
// which share the weight of all, unless they differ in no more than that many ways.
func NewEnsemble(draws []DAG, cause, outcome, mostLinked int) Ensemble {
	var linked Ensemble
	var reversed, apart []DAG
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
			key = fmt.Append(key, mechanismKey(variable, dag.Parents[variable]))
		}
		at, known := index[string(key)]
		if !known {
			at, index[string(key)], linked = len(linked), len(linked), append(linked, Member{DAG: dag, Linked: true})
		}
		linked[at].draws, memberOf = append(linked[at].draws, dag), append(memberOf, at)
	}
	// The longest run of draws from the first that stays within the bound.
	counted := memberOf
	if beyond := slices.Index(memberOf, mostLinked); beyond >= 0 {
		counted, linked = memberOf[:beyond], linked[:mostLinked]
	}
	for _, at := range counted {
		linked[at].Weight += float64(len(memberOf)) / float64(len(draws)) / float64(len(counted))
	}
	slices.SortStableFunc(linked, func(a, b Member) int { return cmp.Compare(b.Weight, a.Weight) })
	all := linked
	for i, unlinked := range [][]DAG{reversed, apart} {
		if len(unlinked) > 0 {
			all = append(all, Member{DAG: unlinked[0], Weight: float64(len(unlinked)) / float64(len(draws)), Apart: i == 1, draws: unlinked})
		}
	}
	return all
}

// WithDoubt returns the ensemble with its DAGs that keep cause and outcome apart no longer sure of an
// effect of 0. Discovery misses weak edges, so they allow for what a direct one is estimated to do.
func (e Ensemble) WithDoubt(direct []Estimate) Ensemble {
	doubting := slices.Clone(e)
	for i := range doubting {
		if doubting[i].Apart {
			doubting[i].Estimates = make([]Estimate, len(direct))
			for step, estimate := range direct {
				doubting[i].Estimates[step].Error = math.Hypot(estimate.Value, estimate.Error)
			}
		}
	}
	return doubting
}

// Linked returns the members with a path, likeliest first.
func (e Ensemble) Linked() Ensemble {
	return slices.DeleteFunc(slices.Clone(e), func(m Member) bool { return !m.Linked })
}

// Typical returns the DAG with a path whose edges along the paths differ least from those of the
// others. The commonest would be one with few edges, as those leave the least room to differ.
func (e Ensemble) Typical(cause, outcome int) (typical DAG, found bool) {
	linked, best := e.Linked(), math.Inf(-1)
	for _, member := range linked {
		between, agreement := member.Between(cause, outcome), 0.0
		for _, child := range between {
			for _, parent := range member.Parents[child] {
				if parent == cause || slices.Contains(between, parent) {
					agreement += linked.EdgeShare(parent, child) - linked.Weight()/2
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
func (e Ensemble) Weight() float64 {
	var weight float64
	for _, member := range e {
		weight += member.Weight
	}
	return math.Round(weight*1e9) / 1e9
}

// Ask returns the ensemble with its estimates for a question about one target. The members share
// the question's rows and draws by weight, above a floor of leastRows rows.
func (f *Fitter) Ask(ctx context.Context, e Ensemble, q Question, leastRows int) (Ensemble, error) {
	const leastDraws = 8
	asked, linked := slices.Clone(e), e.Linked().Weight()
	return asked, parallel.For(ctx, len(e), func(i int) error {
		own, share := q, 0.0
		if e[i].Linked {
			share = e[i].Weight / linked
		}
		own.Rows, own.Draws = max(leastRows, int(share*float64(q.Rows))), max(leastDraws, int(share*float64(q.Draws)))
		own.Seed = seeds.Scramble(q.Seed) + uint64(i)
		estimates, err := f.Respond(ctx, e[i].DAG, own)
		if err == nil {
			asked[i].Estimates = estimates[0]
		}
		return err
	})
}

// Interval returns the mean and the central 95% of the mixture of the members' estimates, each
// taken as normal.
func (e Ensemble) Interval(step int) (mean, low, high float64) {
	var total float64
	left, right := math.Inf(1), math.Inf(-1)
	for _, member := range e {
		estimate := member.Estimates[step]
		mean, total = mean+member.Weight*estimate.Value, total+member.Weight
		left, right = min(left, estimate.Value-3*estimate.Error), max(right, estimate.Value+3*estimate.Error)
	}
	mean /= total
	below := func(x float64) (weight float64) {
		for _, member := range e {
			if estimate := member.Estimates[step]; estimate.Error > 0 {
				weight += member.Weight * math.Erfc((estimate.Value-x)/estimate.Error/math.Sqrt2) / 2
			} else {
				weight += member.Weight * indicator(estimate.Value <= x)
			}
		}
		return weight / total
	}
	quantile := func(share float64) float64 {
		low, high := left, right
		for range 60 {
			if middle := low + (high-low)/2; below(middle) < share {
				low = middle
			} else {
				high = middle
			}
		}
		if math.Abs(high) < 1e-12*(right-left) {
			return 0 // the mass of the DAGs without a path
		}
		return high
	}
	// A rare but large effect can pull the mean out of the central range.
	return mean, min(mean, quantile(0.025)), max(mean, quantile(0.975))
}

// EdgeShare returns the probability that all the edges of a chain of variables are there.
func (e Ensemble) EdgeShare(chain ...int) float64 {
	var share float64
	for _, member := range e {
		share += member.Weight * member.share(chain)
	}
	return min(1, math.Round(share*1e9)/1e9)
}

func (m Member) share(chain []int) float64 {
	var count float64
	for _, dag := range m.draws {
		whole := true
		for i := 1; i < len(chain) && whole; i++ {
			whole = slices.Contains(dag.Parents[chain[i]], chain[i-1])
		}
		count += indicator(whole)
	}
	return count / float64(len(m.draws))
}

// Pivot is an uncertain edge on which an estimate turns.
type Pivot struct {
	From, To    int
	Probability float64
	// With and Without are the mean estimates among the DAGs that have the edge and those that lack it.
	With, Without float64
	explained     float64
}

// Pivots returns the edges whose presence explains much of a step's variance, most first.
func (e Ensemble) Pivots(cause, outcome, step, limit int) []Pivot {
	const leastExplained = 0.2
	mean, _, _ := e.Interval(step)
	var deviation float64
	var candidates [][2]int
	for _, member := range e {
		estimate := member.Estimates[step]
		deviation = math.Hypot(deviation, math.Sqrt(member.Weight)*math.Hypot(estimate.Value-mean, estimate.Error))
		for _, variable := range member.Between(cause, outcome) {
			for _, parent := range member.Parents[variable] {
				if edge := [2]int{parent, variable}; !slices.Contains(candidates, edge) {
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
		if p.explained = p.Probability * (1 - p.Probability) * gap * gap; p.explained >= leastExplained {
			pivots = append(pivots, p)
		}
	}
	slices.SortStableFunc(pivots, func(a, b Pivot) int { return cmp.Compare(b.explained, a.explained) })
	return pivots[:min(limit, len(pivots))]
}
