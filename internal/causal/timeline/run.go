package timeline

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/table"
)

// A run takes one unit through its steps under some interventions, which hold at every step.
type run struct {
	*Timeline
	system  *scm.System
	changes []scm.Change
	// floored marks the columns that are never negative, and whole those that hold whole numbers only.
	floored, whole []bool
	// actual holds each column's rest by step, and natural that before its own intervention. A column's own
	// past is the natural one: else x+=1 would pile up from step to step.
	actual, natural [][]float64
}

func (l *Timeline) newRuns(system *scm.System, changes []scm.Change) func(history [][]float64) *run {
	floored, whole := make([]bool, len(l.source.Columns)), make([]bool, len(l.source.Columns))
	for j, column := range l.source.Columns {
		floored[j] = !slices.ContainsFunc(column.Values, func(value float64) bool { return value < 0 })
		whole[j] = !slices.ContainsFunc(column.Values, func(value float64) bool { return value > math.Floor(value) })
	}
	return func(history [][]float64) *run {
		r := &run{Timeline: l, system: system, changes: changes, floored: floored, whole: whole}
		for _, rest := range history {
			r.actual, r.natural = append(r.actual, slices.Clone(rest)), append(r.natural, slices.Clone(rest))
		}
		return r
	}
}

// order lists the table's columns, causes within a step first.
func (r *run) order() []int {
	return slices.DeleteFunc(slices.Clone(r.system.Order()), func(variable int) bool { return variable >= len(r.actual) })
}

// inputs returns a frame of one row with a column and its parents at a step.
func (r *run) inputs(column, step int) scm.Frame {
	frame := make(scm.Frame, len(r.Table.Columns))
	for _, variable := range append(slices.Clip(r.system.Mechanisms[column].Parents), column) {
		p := Past{Column: variable}
		if variable >= len(r.actual) {
			p = r.pasts[variable-len(r.actual)]
		}
		rest := r.actual[p.Column]
		if p.Column == column {
			rest = r.natural[column]
		}
		frame[variable] = []float64{r.value(rest, p, step)}
	}
	return frame
}

// settle takes a column's natural rest at a step, and returns its value in the table's units.
func (r *run) settle(column, step int, rest, baseline float64) (float64, error) {
	source, adjusted := &r.source.Columns[column], r.plan.Baselines[column].Trend != nil
	r.natural[column][step], r.actual[column][step] = rest, rest
	value := rest + baseline
	switch {
	case adjusted && source.Log:
		value = math.Exp(value)
	case adjusted && r.floored[column]:
		value = max(value, 0)
	}
	at := slices.IndexFunc(r.changes, func(change scm.Change) bool { return change.Variable == column })
	if at >= 0 {
		value = r.changes[at].Factor*value + r.changes[at].Shift
		r.actual[column][step] = value
	}
	if at >= 0 && adjusted {
		r.actual[column][step] = analysed(source, value) - baseline
	}
	switch {
	case source.Log && value <= 0:
		return 0, fmt.Errorf("column %q is analysed as a logarithm, so it cannot be zero or negative", source.Name)
	case math.IsNaN(value) || math.IsInf(value, 0):
		return 0, fmt.Errorf("column %q grows too large for a number; take fewer steps, or stay nearer to the observed values", source.Name)
	case source.Kind == table.Count, r.whole[column] && adjusted && at < 0 && !source.Log:
		return math.Round(value), nil
	}
	return value, nil
}

func (r *run) intervenes(column int) bool {
	return slices.ContainsFunc(r.changes, func(change scm.Change) bool { return change.Variable == column })
}

// history returns each column's filled rest in a unit's span.
func (l *Timeline) history(span [2]int) [][]float64 {
	history := make([][]float64, len(l.rest))
	for j, rest := range l.rest {
		history[j] = l.filled(rest, span)
	}
	return history
}

// Counterfactual returns what the table's rows would have been had the interventions held from each unit's
// first step on. Each step keeps its own noise, and a cell that they do not reach keeps its bits.
func (l *Timeline) Counterfactual(ctx context.Context, system *scm.System, changes []scm.Change, seed uint64) (*table.Table, error) {
	answer := l.blank(l.source.Rows())
	answer.Design = table.Design{Time: l.source.Design.Time, Unit: l.source.Design.Unit}
	baselines := make([][]float64, len(l.rest))
	for j, b := range l.plan.Baselines {
		baselines[j] = make([]float64, len(l.grid.Row))
		if b.Trend != nil {
			floats.AddTo(baselines[j], l.grid.Spread(b.Trend), l.grid.Spread(b.Season))
		}
	}
	spans, newRun := l.unitSlots(), l.newRuns(system, changes)
	return answer, parallel.For(ctx, len(spans), func(unit int) error {
		span, history := spans[unit], l.history(spans[unit])
		fact, r := newRun(history), newRun(history)
		own := make([][]float64, len(baselines))
		for j := range own {
			own[j] = l.filled(baselines[j], span)
		}
		order := r.order()
		for slot := span[0]; slot < span[1] && ctx.Err() == nil; slot++ {
			step, row := slot-span[0]+l.grid.Reach, l.grid.Row[slot]
			for _, column := range order {
				was := fact.inputs(column, step)
				moved := system.ReplayOne(column, was, r.inputs(column, step), seeds.Stream(seed, unit, step, column)) - was[column][0]
				if l.plan.Baselines[column].Walk {
					moved += r.natural[column][step-1] - history[column][step-1]
				}
				value, err := r.settle(column, step, history[column][step]+moved, own[column][step])
				if err != nil {
					return err
				}
				if row < 0 {
					continue
				}
				if seen := l.source.Columns[column].Values[row]; moved == 0 && !r.intervenes(column) && !math.IsNaN(seen) {
					value = seen
				}
				answer.Columns[column].Values[row] = value
			}
		}
		return ctx.Err()
	})
}

// Sample returns rows that go on from the table's last time, a step after another, with a row for each unit at each.
func (l *Timeline) Sample(ctx context.Context, system *scm.System, changes []scm.Change, rows int, seed uint64) (*table.Table, error) {
	answer := l.blank(rows)
	spans, newRun := l.unitSlots(), l.newRuns(system, changes)
	answer.Design = l.designAhead(rows)
	return answer, parallel.For(ctx, min(len(spans), rows), func(unit int) error {
		steps := (rows - unit + len(spans) - 1) / len(spans)
		history := l.history(spans[unit])
		baselines := make([][]float64, len(history))
		for j := range history {
			history[j] = append(history[j][len(history[j])-l.grid.Reach:], make([]float64, steps)...)
			baselines[j] = l.baselineAhead(j, spans[unit], steps)
		}
		r := newRun(history)
		order := r.order()
		for ahead := 0; ahead < steps && ctx.Err() == nil; ahead++ {
			step := l.grid.Reach + ahead
			for _, column := range order {
				rest := system.DrawOne(column, r.inputs(column, step), len(changes) > 0, seeds.Stream(seed, unit, ahead, column))
				if l.plan.Baselines[column].Walk {
					rest += r.natural[column][step-1]
				}
				value, err := r.settle(column, step, rest, baselines[column][ahead])
				if err != nil {
					return err
				}
				answer.Columns[column].Values[ahead*len(spans)+unit] = value
			}
		}
		return ctx.Err()
	})
}
