package etio

import (
	"fmt"
	"slices"

	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// warnOf returns one warning whose message spells the columns at %s, or none without columns.
func warnOf(code string, columns []string, message string) []table.Warning {
	if len(columns) == 0 {
		return nil
	}
	return []table.Warning{{Code: code, Columns: columns, Message: fmt.Sprintf(message, words.Quoted(columns))}}
}

// rangeWarning returns a warning if a value lies outside those that were observed.
func rangeWarning(v *scm.Variable, low, high float64) []table.Warning {
	if v.Levels != nil || low >= v.Low && high <= v.High {
		return nil
	}
	outside := high
	if v.Low-low > high-v.High {
		outside = low
	}
	return []table.Warning{{Code: "outside-range", Columns: []string{v.Name}, Message: fmt.Sprintf(
		"%q = %s lies outside the observed range, %s to %s, so the answer is an extrapolation",
		v.Name, v.Label(outside), v.Label(v.Low), v.Label(v.High))}}
}

// mechanismWarnings tells where a fit had less to go on than it seems. Entries may be nil.
func (m *Model) mechanismWarnings(mechanisms []*scm.Mechanism) []table.Warning {
	var filled, detached, crowded, sparse []string
	for variable, mechanism := range mechanisms {
		name := m.data.Variables[variable].Name
		switch {
		case mechanism == nil:
		case mechanism.Detached:
			detached = append(detached, name)
		case mechanism.Crowded:
			crowded = append(crowded, name)
		case mechanism.Filled:
			filled = append(filled, name)
		case 2*mechanism.Rows < m.data.Rows:
			sparse = append(sparse, name)
		}
	}
	return slices.Concat(
		warnOf("always-intervened", detached, "nearly every row manipulates %s, so the model cannot tell what causes it"),
		warnOf("too-many-labels", crowded, "the causes or conditions of %s have nearly as many labels as there are rows, so the model leaves them out and cannot adjust for them"),
		warnOf("few-complete-rows", filled, "the causes of %s are seldom all present; typical values stood in for them, which weakens their effects"),
		warnOf("few-rows-used", sparse, "less than half of the rows are complete and unmanipulated enough to fit %s"))
}

// undecidedWarning is for answers that rest on one DAG. It names the undecided edges that touch a
// marked variable.
func (m *Model) undecidedWarning(marked []bool) []table.Warning {
	var columns, edges []string
	for _, edge := range m.Graph().Edges {
		if edge.Decided || !marked[edge.From] && !marked[edge.To] {
			continue
		}
		from, to := m.Graph().Variables[edge.From], m.Graph().Variables[edge.To]
		edges = append(edges, fmt.Sprintf("%q -> %q", from, to))
		for _, name := range []string{from, to} {
			if !slices.Contains(columns, name) {
				columns = append(columns, name)
			}
		}
	}
	if edges == nil {
		return nil
	}
	return []table.Warning{{Code: "undecided-edge", Columns: columns, Message: fmt.Sprintf(
		"the answer assumes %s, whose direction is undecided; settle it with `require` or `forbid` (`etio effect` averages over both)", words.Some(edges))}}
}
