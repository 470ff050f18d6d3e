package sim

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/table"
)

var selectionKnob = knob{"selection", []parameter{
	amount("kept", uniform(0.5, 0.9), 0.1, 1),
	count("criteria", uniform(1, 2), 1, maxVariables),
	amount("noise", logUniform(0.05, 1), 1e-6, 1000),
}}

// selectRows keeps, in their order, the rows that score highest on a noisy sum of a few columns.
func selectRows(a args, t *table.Table, rows int) {
	merit := normals(a.Rand, t.Rows())
	floats.Scale(a.get("noise"), merit)
	for _, c := range a.Perm(len(t.Columns))[:min(a.count("criteria"), len(t.Columns))] {
		floats.AddScaled(merit, a.eitherSign(), scores(t.Columns[c].Values))
	}
	sorted := slices.Clone(merit)
	slices.Sort(sorted)
	bar, kept := sorted[len(sorted)-rows], make([]int, 0, rows)
	for i, m := range merit {
		if m >= bar && len(kept) < rows {
			kept = append(kept, i)
		}
	}
	for c := range t.Columns {
		column := &t.Columns[c]
		column.Values, column.Intervened = gather(column.Values, kept), gather(column.Intervened, kept)
	}
	t.Condition = gather(t.Condition, kept)
}

// gather moves the elements at the rising indexes to the front, and drops the rest.
func gather[T any](values []T, indexes []int) []T {
	if values == nil {
		return nil
	}
	for to, from := range indexes {
		values[to] = values[from]
	}
	return values[:len(indexes)]
}
