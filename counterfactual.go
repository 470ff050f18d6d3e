package etio

import (
	"context"
	"slices"

	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// CounterfactualOptions are the settings of [Model.Counterfactual].
type CounterfactualOptions struct {
	// Rows has the model's columns, found by name. Nil means the model's own table.
	Rows *table.Table
	Do   []Intervention
	// Seed picks among the noises that fit a discrete value.
	Seed uint64
}

// Counterfactual returns what the rows would have been under the interventions: each keeps its own
// noise. A cell whose parents do not change comes back bit for bit, and so does one that an
// experiment had set. A missing cell first takes its likeliest value. In a series the interventions
// hold from the first step on, and their effects run forward in time.
//
// Data cannot tell how a discrete value would have changed. The answer is one draw under the
// Gumbel-max assumption: a level gives way only to one whose odds against it have risen.
func (m *Model) Counterfactual(ctx context.Context, options CounterfactualOptions) (*table.Table, error) {
	if m.hasTime() {
		return m.counterfactualInTime(ctx, options)
	}
	changes, err := m.changes(options.Do)
	if err != nil {
		return nil, err
	}
	given, err := m.readRows(options.Rows)
	if err != nil {
		return nil, err
	}
	system, err := m.system(ctx)
	if err != nil {
		return nil, err
	}
	if err := given.complete(ctx, system); err != nil {
		return nil, err
	}

	answer, watch := m.tableOf(nil), m.newWatch(changes)
	err = inBatches(ctx, given.count, func(batch, rows int) (scm.Frame, error) {
		held := func(variable, row int) bool {
			return given.intervened[variable] != nil && given.intervened[variable][batch*scm.BatchRows+row]
		}
		return system.Counterfactual(options.Seed, batch, given.batch(batch, rows), held, changes)
	}, func(frame scm.Frame) error {
		watch.see(frame)
		for i, values := range frame {
			answer.Columns[i].Values = append(answer.Columns[i].Values, values...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	answer.Warnings = slices.Concat(watch.warnings(system), given.warnings, m.assumptionWarning(changes))
	return answer, nil
}

func (m *Model) assumptionWarning(changes []scm.Change) []table.Warning {
	var changed, set []int
	for _, change := range changes {
		if changed = append(changed, change.Variable); change.Factor == 0 {
			set = append(set, change.Variable)
		}
	}
	var discrete []string
	for variable, reached := range m.dag.Downstream(changed...) {
		if v := &m.data.Variables[variable]; reached && v.Discrete() && !slices.Contains(set, variable) && len(m.dag.Parents[variable]) > 0 {
			discrete = append(discrete, v.Name)
		}
	}
	return gumbelWarning(discrete)
}

func gumbelWarning(discrete []string) []table.Warning {
	return warnOf("gumbel-max", discrete, "the values of %s are random draws under the Gumbel-max assumption, "+
		"which data cannot check: a row changes level only if the change favours the new one")
}
