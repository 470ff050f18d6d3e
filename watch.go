package etio

import (
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// watch follows generated rows for what their reader should be told.
type watch struct {
	*Model
	changes   []scm.Change
	low, high []float64 // of each variable
}

func (m *Model) newWatch(changes []scm.Change) *watch {
	count := len(m.data.Variables)
	return &watch{m, changes, slices.Repeat([]float64{math.Inf(1)}, count), slices.Repeat([]float64{math.Inf(-1)}, count)}
}

func (w *watch) see(frame scm.Frame) {
	for variable, values := range frame {
		w.low[variable], w.high[variable] = min(w.low[variable], slices.Min(values)), max(w.high[variable], slices.Max(values))
	}
}

func (w *watch) warnings(system *scm.System) []table.Warning {
	warnings := slices.Concat(w.Warnings(), w.mechanismWarnings(system.Mechanisms))
	var changed []int
	for _, change := range w.changes {
		changed = append(changed, change.Variable)
		warnings = append(warnings, rangeWarning(&w.data.Variables[change.Variable], w.low[change.Variable], w.high[change.Variable])...)
	}
	var floored []string
	for variable, v := range w.data.Variables {
		if v.Low > 0 && w.low[variable] == 0 && !slices.Contains(changed, variable) {
			floored = append(floored, v.Name)
		}
	}
	return slices.Concat(w.interventionWarnings(changed), warnings, w.undecidedWarning(w.dag.Downstream(changed...)),
		warnOf("held-at-zero", floored, "some values of %s would have been negative, which none in the table is, and were held at 0"))
}
