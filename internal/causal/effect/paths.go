package effect

import (
	"cmp"
	"context"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// split divides the largest contrast among the paths of the most typical graph. A lone path carries it
// all. Several need the mechanisms, so they are left out where those would mislead.
func (m Model) split(ctx context.Context, q Question, graphs *Graphs, answer *Answer) ([]Path, error) {
	likely, outcome := graphs.likely(), q.Target.Variable
	typical, found := likely.Typical(q.Cause, outcome)
	if !found || answer.Strategy == graph.NotIdentified {
		return nil, nil
	}
	largest := answer.Largest()
	chain := append([]int{q.Cause}, typical.Between(q.Cause, outcome)...)
	if isLonePath(typical, chain) {
		contrast := answer.Contrasts[largest]
		return []Path{{chain, cmp.Or(contrast.IfPath, &contrast.Interval).Estimate, likely.edgeShare(chain...)}}, nil
	}
	if q.Table.Design != (table.Design{}) || q.On == estimate.Overlap || len(Confounded(graphs.Graph, typical, chain, false)) > 0 {
		return nil, nil
	}
	q.Steps = q.Steps[largest:][:1]
	question, err := m.pose(ctx, q)
	if err != nil {
		return nil, err
	}
	return m.paths(ctx, question, likely)
}

// isLonePath reports whether no edge skips a step of the chain, which is in causal order.
func isLonePath(dag scm.DAG, chain []int) bool {
	for i := 2; i < len(chain); i++ {
		if slices.ContainsFunc(dag.Parents[chain[i]], func(parent int) bool { return slices.Contains(chain[:i-1], parent) }) {
			return false
		}
	}
	return true
}

func (m Model) paths(ctx context.Context, question scm.Question, likely ensemble) ([]Path, error) {
	typical, found := likely.Typical(question.Cause, question.Targets[0].Variable)
	if !found {
		return nil, nil
	}
	question.Rows = 400
	strongest, err := m.Fitter.Paths(ctx, typical, question, mostPaths)
	var paths []Path
	for _, path := range strongest {
		paths = append(paths, Path{path.Variables, path.Effect, likely.edgeShare(path.Variables...)})
	}
	return paths, err
}
