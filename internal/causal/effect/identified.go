package effect

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/causal/scm"
)

// tailShare is the probability that can move an end of a 95% interval.
const tailShare = 0.025

// NeedsModel returns why only the model can answer the question under a graph, or nil if an estimator can.
func (q Question) NeedsModel(dag scm.DAG) error {
	affected := dag.Downstream(q.Cause)
	switch {
	case slices.ContainsFunc(q.Subgroup.Variables, func(v int) bool { return affected[v] || v == q.Target.Variable }):
		return errSubgroupAfterCause
	case q.Subgroup.manipulated:
		return errors.New("experiments set other columns than the cause in nearly every row; use `estimator=model`")
	}
	return nil
}

// Identified estimates the effect as each likely graph says that it can be, and averages. A graph without
// a path counts as 0, except a discovered one that keeps the two apart: that may have missed a faint edge,
// so it counts with what a direct edge is estimated to do.
func Identified(ctx context.Context, model Model, q Question, graphs *Graphs) (*Answer, error) {
	worlds, err := graphs.worlds(ctx, q.Subgroup.Variables)
	if err != nil {
		return nil, err
	}
	plans, err := cover(ctx, worlds, planLimit(q.Data))
	if err != nil {
		return nil, err
	}
	if len(plans) == 0 {
		return withoutPath(q)
	}
	for _, plan := range plans {
		plan.Adjust = union(plan.Adjust, q.Subgroup.Variables)
		if err := plan.run(ctx, q); err != nil {
			return nil, err
		}
	}
	likely, causeFirst := ensemblesOf(worlds)
	for _, m := range likely {
		if m.plan != nil {
			m.plan.Probability = min(1, m.plan.Probability+m.Weight)
		}
	}
	slices.SortStableFunc(plans, func(a, b *Plan) int { return cmp.Compare(b.Probability, a.Probability) })
	if !graphs.Discovered {
		causeFirst = nil
	}

	answer := &Answer{Plans: plans, Strategy: strategyOf(plans), Rows: plans[0].Found.Rows}
	answer.average(likely, causeFirst, graphs.causeStatedFirst())
	answer.Pivots = likely.pivots(q.Cause, q.Target.Variable, answer.Largest(), mostPivots)
	answer.Curve, err = averagedCurve(q, likely)
	if err != nil {
		return nil, err
	}
	answer.Paths, err = model.split(ctx, q, graphs, answer)
	return answer, err
}

// planLimit bounds the estimates behind one answer: fewer, the longer each takes.
func planLimit(data *scm.Data) int {
	const cellsToSpend, fewest, most = 3_000_000, 2, 6
	return max(fewest, min(most, cellsToSpend/(data.Rows*len(data.Variables))))
}

func strategyOf(plans []*Plan) graph.Strategy {
	var unidentified float64
	for _, plan := range plans {
		if plan.Strategy == graph.NotIdentified {
			unidentified += plan.Probability
		}
	}
	if unidentified >= tailShare {
		return graph.NotIdentified
	}
	return plans[0].Strategy
}

// withoutPath is the answer where no graph lets the cause reach the outcome.
func withoutPath(q Question) (*Answer, error) {
	curve, err := averagedCurve(q, ensemble{{Weight: 1}})
	return &Answer{Contrasts: make([]Contrast, len(q.Steps)), Curve: curve, Strategy: ThroughModel, Rows: len(q.Subgroup.Rows)}, err
}
