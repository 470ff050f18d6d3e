package etio

import (
	"context"
	"fmt"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

const (
	graphDraws = 200
	// Each distinct DAG with a path may need several fits.
	mostLinkedGraphs, mostCauseFirstGraphs = 20, 6
)

// possibleGraphs are the DAGs over which an effect is averaged.
type possibleGraphs struct {
	likely scm.Ensemble
	// causeFirst is the same draws, altered so that the cause comes before the outcome. It may be empty.
	causeFirst scm.Ensemble
	// direct is a DAG that keeps the two apart, given an edge from one to the other. It may be empty.
	direct scm.Ensemble
}

func (m *Model) possibleGraphs(ctx context.Context, cause, outcome int, options EffectOptions) (possibleGraphs, error) {
	g, knowledge := *m.Graph(), m.contents.Knowledge
	if options.OutcomeLast {
		knowledge = withoutEffectsOf(knowledge, g.Variables, outcome)
	}
	constraints, err := knowledge.Resolve(g.Variables)
	if err != nil {
		return possibleGraphs{}, err
	}
	count := graphDraws
	if m.Discovered() {
		g.Probability = edgeProbabilities(g.Probability, constraints, outcome, options.OutcomeLast)
	} else {
		// A file's matrix may be older than its edges, which are what its author stands by.
		g.Probability = nil
		if !slices.ContainsFunc(g.Edges, func(e graph.Edge) bool { return !e.Decided }) {
			count = 1
		}
	}
	draws := make([]scm.DAG, count)
	err = parallel.For(ctx, count, func(i int) error {
		drawn, err := g.Draw(scm.GraphSeed(options.Seed, i), constraints)
		if err == nil {
			draws[i], err = scm.NewDAG(drawn)
		}
		return err
	})
	if err != nil {
		return possibleGraphs{}, err
	}

	graphs := possibleGraphs{likely: scm.NewEnsemble(draws, cause, outcome, mostLinkedGraphs)}
	if m.Discovered() {
		var turned []scm.DAG
		for _, dag := range draws[:count/4] {
			if first, ok := dag.CauseFirst(cause, outcome, constraints); ok {
				turned = append(turned, first)
			}
		}
		graphs.causeFirst = scm.NewEnsemble(turned, cause, outcome, mostCauseFirstGraphs)
		if last := graphs.likely[len(graphs.likely)-1]; last.Apart {
			if joined, ok := last.CauseFirst(cause, outcome, constraints); ok {
				graphs.direct = scm.NewEnsemble([]scm.DAG{joined}, cause, outcome, 1)
			}
		}
	}
	return graphs, nil
}

func withoutEffectsOf(knowledge *graph.Knowledge, names []string, outcome int) *graph.Knowledge {
	var more graph.Knowledge
	if knowledge != nil {
		more = *knowledge
	}
	more.Forbidden = slices.Clone(more.Forbidden)
	for _, name := range names {
		if name != names[outcome] {
			more.Forbidden = append(more.Forbidden, graph.Link{From: names[outcome], To: name})
		}
	}
	return &more
}

// edgeProbabilities drops the many faint pairs, each of which would cost a fit of its own and move
// the answer little. If the outcome comes last, its links stay and all point into it.
func edgeProbabilities(p [][]float64, constraints *graph.Constraints, outcome int, outcomeLast bool) [][]float64 {
	const faint = 0.05
	kept := make([][]float64, len(p))
	for i := range p {
		kept[i] = make([]float64, len(p))
		for j := range p {
			switch linked := p[i][j] + p[j][i]; {
			case linked < faint || constraints.Forbidden(i, j):
			case outcomeLast && j == outcome:
				kept[i][j] = min(1, linked)
			default:
				kept[i][j] = p[i][j]
			}
		}
	}
	return kept
}

// effectWarnings tells of what the intervals do not cover.
func (m *Model) effectWarnings(cause, outcome int, where []Filter, graphs possibleGraphs) ([]table.Warning, error) {
	involved, used := []int{cause, outcome}, make([]*scm.Mechanism, len(m.data.Variables))
	if typical, found := graphs.likely.Typical(cause, outcome); found {
		path := typical.Between(cause, outcome)
		involved = append([]int{cause}, path...)
		for _, variable := range path {
			var err error
			if used[variable], err = m.effectFitter.Mechanism(variable, typical.Parents[variable]); err != nil {
				return nil, err
			}
		}
	}
	warnings := m.mechanismWarnings(used)

	for _, hidden := range m.Graph().HiddenCauses() {
		if slices.Contains(involved, hidden.A) && slices.Contains(involved, hidden.B) {
			pair := m.names([]int{hidden.A, hidden.B})
			warnings = append(warnings, table.Warning{Code: "hidden-common-cause", Columns: pair, Message: fmt.Sprintf(
				"%q and %q may share a cause that is not in the table (probability %.2f); the estimate would then be biased, and its interval does not allow for that",
				pair[0], pair[1], hidden.Probability)})
		}
	}
	var affected []string
	for variable, reached := range m.dag.Downstream(cause) {
		name := m.data.Variables[variable].Name
		if reached && variable != cause && slices.ContainsFunc(where, func(f Filter) bool { return f.Column == name }) {
			affected = append(affected, name)
		}
	}
	return append(warnings, warnOf("subgroup-after-cause", affected,
		"the cause itself changes %s; the subgroup is the rows that meet the condition as they were observed")...), nil
}
