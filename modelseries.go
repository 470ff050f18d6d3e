package etio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/internal/causal/timeline"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// unrolled is the model of a table that has a time: an ordinary model of each step beside its past.
type unrolled struct {
	*Model
	plan     *timeline.Plan
	timeline *timeline.Timeline
}

// checkTime refuses at once what a model of series cannot honour. One that is fitted on demand may only be asked for
// a panel's effect, which can honour more.
func checkTime(t *table.Table, options FitOptions) error {
	if options.Discover.Lags != 0 && options.Graph != nil {
		return errors.New("`lags` steers discovery, and a supplied `graph` has lags of its own")
	}
	if t.Design.Time == nil || options.OnDemand && t.Design.Unit != nil && t.Design.Frequency == nil {
		return nil
	}
	return series.CheckDesign(t)
}

func (m *Model) hasTime() bool { return m.Table().Design.Time != nil }

// refuseTime returns an error if the model has a time, which the question cannot honour.
func (m *Model) refuseTime(question string) error {
	if !m.hasTime() {
		return nil
	}
	return fmt.Errorf("%s cannot honour `time`; of a series, ask for an effect, a sample or a counterfactual", question)
}

// unroll is left until a question needs it, which an effect does not.
func (m *Model) unroll(ctx context.Context) (*unrolled, error) {
	if u := m.unrolled.Load(); u != nil {
		return u, nil
	}
	err := series.CheckDesign(m.Table())
	if err != nil {
		return nil, err
	}
	u := &unrolled{plan: m.contents.Plan}
	if u.plan == nil {
		u.plan, err = timeline.NewPlan(ctx, m.Table(), m.Graph())
		if err != nil {
			return nil, err
		}
	}
	u.timeline, err = u.plan.Lay(m.Table(), 0)
	if err != nil {
		return nil, err
	}
	u.Model, err = newModel(contents{
		Table: u.timeline.Table, Graph: u.timeline.Graph(m.Graph()), Method: m.contents.Method, Weights: m.contents.Weights,
		unrolled: true,
		Warnings: appendNew(m.Warnings(), u.timeline.Axis.Warnings()),
	})
	if err != nil {
		return nil, err
	}
	m.unrolled.CompareAndSwap(nil, u)
	return m.unrolled.Load(), nil
}

// fitted returns the model that holds the mechanisms, and its plan if that is not m itself.
func (m *Model) fitted(ctx context.Context) (*Model, *timeline.Plan, error) {
	if !m.hasTime() {
		return m, nil, nil
	}
	u, err := m.unroll(ctx)
	if err != nil {
		return nil, nil, err
	}
	return u.Model, u.plan, nil
}

func (m *Model) summaryInTime(ctx context.Context) (*Summary, error) {
	u, err := m.unroll(ctx)
	if err != nil {
		return nil, err
	}
	summary, err := u.Summary(ctx)
	if err != nil {
		return nil, err
	}
	summary.Nodes = summary.Nodes[:len(m.Table().Columns)]
	for j := range summary.Nodes {
		summary.Nodes[j].Kind = m.Table().Columns[j].Kind
	}
	return summary, nil
}

func (m *Model) sampleInTime(ctx context.Context, options SampleOptions) (*table.Table, error) {
	if options.Noise != nil {
		return nil, errors.New("a sample that runs forward in `time` cannot take `noise`")
	}
	rows := cmp.Or(options.Rows, m.Table().Rows())
	const bytesPerCell, bytesPerTime = 6 * 8, 48
	bytes := float64(rows) * (bytesPerCell*float64(len(m.Table().Columns)) + bytesPerTime)
	if err := usage.CheckMemory(fmt.Sprintf("a series of %d rows", rows), bytes, "ask for fewer with `count`"); err != nil {
		return nil, err
	}
	return m.runInTime(ctx, options.Do, func(l *timeline.Timeline, system *scm.System, changes []scm.Change) (*table.Table, error) {
		return l.Sample(ctx, system, changes, rows, options.Seed)
	})
}

func (m *Model) counterfactualInTime(ctx context.Context, options CounterfactualOptions) (*table.Table, error) {
	if options.Rows != nil {
		return nil, errors.New("a counterfactual that runs forward in `time` is of the model's own table, and cannot take `rows`")
	}
	answer, err := m.runInTime(ctx, options.Do, func(l *timeline.Timeline, system *scm.System, changes []scm.Change) (*table.Table, error) {
		return l.Counterfactual(ctx, system, changes, options.Seed)
	})
	if err != nil {
		return nil, err
	}
	var gappy, drawn []string
	for j, column := range m.Table().Columns {
		if slices.ContainsFunc(column.Values, math.IsNaN) {
			gappy = append(gappy, column.Name)
		}
		isSet := slices.ContainsFunc(options.Do, func(do Intervention) bool { return do.Column == column.Name })
		same := slices.EqualFunc(column.Values, answer.Columns[j].Values, func(was, is float64) bool { return was == is || math.IsNaN(was) })
		if m.data.Variables[j].Discrete() && !isSet && !same {
			drawn = append(drawn, column.Name)
		}
	}
	answer.Warnings = slices.Concat(answer.Warnings, warnOf("filled-cells", gappy, "missing cells of %s went on from the last value before them"), gumbelWarning(drawn))
	return answer, nil
}

func (m *Model) runInTime(ctx context.Context, do []Intervention, run func(*timeline.Timeline, *scm.System, []scm.Change) (*table.Table, error)) (*table.Table, error) {
	changes, err := m.changes(do)
	if err != nil {
		return nil, err
	}
	u, err := m.unroll(ctx)
	if err != nil {
		return nil, err
	}
	system, err := u.system(ctx)
	if err != nil {
		return nil, err
	}
	answer, err := run(u.timeline, system, changes)
	if err != nil {
		return nil, err
	}
	var changed []int
	answer.Warnings = slices.Concat(u.Warnings(), u.mechanismWarnings(system.Mechanisms[:len(answer.Columns)]))
	for _, change := range changes {
		values := answer.Columns[change.Variable].Values
		changed = append(changed, change.Variable)
		answer.Warnings = append(answer.Warnings, rangeWarning(&m.data.Variables[change.Variable], slices.Min(values), slices.Max(values))...)
	}
	answer.Warnings = append(answer.Warnings, m.undecidedWarning(m.reachedInTime(changed))...)
	return answer, nil
}

// reachedInTime marks the columns, and all that they cause at any lag.
func (m *Model) reachedInTime(columns []int) []bool {
	for {
		reached := m.dag.Downstream(columns...)
		next := slices.IndexFunc(m.Graph().Lagged, func(edge graph.LaggedEdge) bool { return reached[edge.From] && !reached[edge.To] })
		if next < 0 {
			return reached
		}
		columns = append(columns, m.Graph().Lagged[next].To)
	}
}
