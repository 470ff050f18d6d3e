package effect

import (
	"context"
	"errors"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/internal/num/seeds"
)

const mostPivots, mostPaths = 5, 8

// Model is a table's mechanisms, fitted as they are needed.
type Model struct {
	// Fitter must keep posteriors.
	Fitter *scm.Fitter
	// Complete returns the table's rows with their gaps filled.
	Complete func(context.Context) (scm.Frame, error)
}

// Simulate answers through the mechanisms: each row keeps its own noise, the cause is set, and the
// variables on the paths are generated again (Pearl, Causality, §7.1). It assumes that those variables
// share no hidden cause.
func Simulate(ctx context.Context, model Model, q Question, graphs *Graphs) (*Answer, error) {
	question, err := model.pose(ctx, q)
	if err != nil {
		return nil, err
	}
	answer := &Answer{Strategy: ThroughModel, Rows: len(question.Population[q.Cause])}
	likely, err := model.contrast(ctx, answer, question, graphs)
	if err != nil {
		return nil, err
	}
	typical, linked := likely.Typical(q.Cause, q.Target.Variable)
	if linked {
		biased := Confounded(graphs.Graph, typical, append(typical.Between(q.Cause, q.Target.Variable), q.Cause), false)
		answer.Obstacle = MechanismObstacle(graphs.Graph, biased)
	}
	if answer.Obstacle != nil {
		answer.Strategy = graph.NotIdentified
	}
	largest := answer.Largest()
	answer.Pivots = likely.pivots(q.Cause, q.Target.Variable, largest, mostPivots)
	question.Steps = q.Steps[largest:][:1]
	answer.Paths, err = model.paths(ctx, question, likely)
	if err != nil {
		return nil, err
	}
	question.Steps = curveSteps(q.Doses)
	answer.Curve, err = model.curve(ctx, question, likely)
	return answer, err
}

func (m Model) pose(ctx context.Context, q Question) (scm.Question, error) {
	subgroup, err := q.modelSubgroup()
	if err != nil {
		return scm.Question{}, err
	}
	complete, err := m.Complete(ctx)
	if err != nil {
		return scm.Question{}, err
	}
	return scm.Question{Cause: q.Cause, Targets: []scm.Target{q.Target}, Steps: q.Steps, Population: subgroup.Pick(complete), Seed: q.Seed}, nil
}

// modelSubgroup narrows the subgroup to the treated or the untreated, if the question is about those.
func (q Question) modelSubgroup() (Subgroup, error) {
	subgroup := q.Subgroup
	if q.On == estimate.All {
		return subgroup, nil
	}
	if q.On == estimate.Overlap || len(q.Steps) > 1 {
		return subgroup, errors.New("the model gives the effect on all rows or, for one contrast, on the treated or the untreated; leave out `on`, or use `estimator=robust`")
	}
	value := q.Steps[0].To
	if q.On == estimate.Untreated {
		value = q.Steps[0].From
	}
	subgroup.Rows = slices.Clone(subgroup.Rows)
	err := subgroup.Narrow(q.Cause, "=", value)
	if err == nil && len(subgroup.Rows) == 0 {
		err = errors.New("no row of the subgroup has that value of the cause")
	}
	return subgroup, err
}

// contrast fills in the answer's contrasts, and returns the likely graphs with their estimates.
func (m Model) contrast(ctx context.Context, answer *Answer, question scm.Question, graphs *Graphs) (ensemble, error) {
	const leastRows = 400
	question.Rows, question.Draws, question.DrawRows = max(1000, 20000/len(question.Steps)), 240, 64
	likely, err := m.ask(ctx, graphs.likely(), question, leastRows)
	if err != nil {
		return nil, err
	}
	causeFirst, direct := graphs.turned(likely)
	question.Rows, question.Draws = question.Rows/2, question.Draws/3
	causeFirst, err = m.ask(ctx, causeFirst, question, leastRows)
	if err != nil {
		return nil, err
	}
	direct, err = m.ask(ctx, direct, question, leastRows)
	if err != nil {
		return nil, err
	}
	if len(direct) > 0 {
		likely = likely.withDoubt(direct[0].Estimates)
	}
	answer.mix(likely, causeFirst, len(question.Steps))
	return likely, nil
}

// turned returns, of a discovered graph, the draws altered so that the cause comes before the outcome;
// and a DAG that keeps the two apart, given an edge from one to the other. Either may be empty.
func (g *Graphs) turned(likely ensemble) (causeFirst, direct ensemble) {
	const mostCauseFirst = 6
	if !g.Discovered {
		return nil, nil
	}
	var turned []scm.DAG
	for _, dag := range g.dags[:len(g.dags)/4] {
		first, possible := dag.CauseFirst(g.cause, g.outcome, g.constraints)
		if possible {
			turned = append(turned, first)
		}
	}
	last := likely[len(likely)-1]
	joined, possible := last.CauseFirst(g.cause, g.outcome, g.constraints)
	if last.Apart && possible {
		direct = newEnsemble([]scm.DAG{joined}, g.cause, g.outcome, 1)
	}
	return newEnsemble(turned, g.cause, g.outcome, mostCauseFirst), direct
}

func (m Model) curve(ctx context.Context, question scm.Question, graphs ensemble) ([]Point, error) {
	question.Rows, question.Draws, question.DrawRows = 1000, 60, 16
	graphs, err := m.ask(ctx, graphs, question, 48)
	if err != nil {
		return nil, err
	}
	return curvePoints(m.Fitter.Data, question.Steps, question.Targets[0], graphs), nil
}

// ask returns the ensemble with its estimates for a question about one target. The members share
// the question's rows and draws by weight, above a floor of leastRows rows.
func (m Model) ask(ctx context.Context, e ensemble, q scm.Question, leastRows int) (ensemble, error) {
	const leastDraws = 8
	asked, linked := slices.Clone(e), e.Linked().Weight()
	return asked, parallel.For(ctx, len(e), func(i int) error {
		own, share := q, 0.0
		if e[i].Linked {
			share = e[i].Weight / linked
		}
		own.Rows, own.Draws = max(leastRows, int(share*float64(q.Rows))), max(leastDraws, int(share*float64(q.Draws)))
		own.Seed = seeds.Scramble(q.Seed) + uint64(i)
		estimates, err := m.Fitter.Respond(ctx, e[i].DAG, own)
		if err == nil {
			asked[i].Estimates = estimates[0]
		}
		return err
	})
}
