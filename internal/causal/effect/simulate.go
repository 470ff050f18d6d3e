package effect

import (
	"context"
	"slices"

	"github.com/etio/etio/internal/base/parallel"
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
func Simulate(ctx context.Context, model Model, q Question, graphs Graphs) (*Answer, error) {
	question, err := model.pose(ctx, q)
	if err != nil {
		return nil, err
	}
	answer := &Answer{PathProbability: graphs.Likely.Linked().Weight()}
	likely, err := model.contrast(ctx, answer, question, graphs)
	if err != nil {
		return nil, err
	}
	largest := answer.largest()
	answer.Pivots = likely.pivots(q.Cause, q.Target.Variable, largest, mostPivots)
	question.Steps = q.Steps[largest:][:1]
	answer.Paths, err = model.paths(ctx, question, likely)
	if err != nil {
		return nil, err
	}
	answer.Curve, err = model.curve(ctx, question, likely)
	return answer, err
}

func (m Model) pose(ctx context.Context, q Question) (scm.Question, error) {
	complete, err := m.Complete(ctx)
	if err != nil {
		return scm.Question{}, err
	}
	return scm.Question{Cause: q.Cause, Targets: []scm.Target{q.Target}, Steps: q.Steps, Population: q.Subgroup.Pick(complete), Seed: q.Seed}, nil
}

// contrast fills in the answer's contrasts, and returns the likely graphs with their estimates.
func (m Model) contrast(ctx context.Context, answer *Answer, question scm.Question, graphs Graphs) (ensemble, error) {
	const leastRows = 400
	question.Rows, question.Draws, question.DrawRows = max(1000, 20000/len(question.Steps)), 240, 64
	likely, err := m.ask(ctx, graphs.Likely, question, leastRows)
	if err != nil {
		return nil, err
	}
	question.Rows, question.Draws = question.Rows/2, question.Draws/3
	causeFirst, err := m.ask(ctx, graphs.causeFirst, question, leastRows)
	if err != nil {
		return nil, err
	}
	direct, err := m.ask(ctx, graphs.direct, question, leastRows)
	if err != nil {
		return nil, err
	}
	if len(direct) > 0 {
		likely = likely.withDoubt(direct[0].Estimates)
	}
	for step := range question.Steps {
		contrast := Contrast{Interval: likely.interval(step)}
		if answer.PathProbability > 0 && answer.PathProbability < 1 {
			contrast.IfPath = new(likely.Linked().interval(step))
		}
		if len(causeFirst) > 0 {
			contrast.IfCauseFirst = new(causeFirst.interval(step))
		}
		answer.Contrasts = append(answer.Contrasts, contrast)
	}
	return likely, nil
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

func (m Model) curve(ctx context.Context, question scm.Question, graphs ensemble) ([]Point, error) {
	question.Steps = curveSteps(&m.Fitter.Variables[question.Cause])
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
