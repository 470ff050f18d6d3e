package sim

import (
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestAFaultIsANoisyOr(t *testing.T) {
	prior := mustParse(t, `shuffle: false
types: {kind: fault, levels: 2, rate: 0.2, leak: 0.1, failure: 0.5, ordered: 1}
nodes: [{name: a}, {name: b}, {name: c, parents: [a, b]}]`)
	columns := mustDraw(t, prior, 1, Size{Rows: 40_000}).Table.Columns
	near(t, "the rate of a root", stat.Mean(columns[0].Values, nil), 0.2, 0.01)
	var byActiveParents [3][]float64
	for row, fault := range columns[2].Values {
		active := int(columns[0].Values[row] + columns[1].Values[row])
		byActiveParents[active] = append(byActiveParents[active], fault)
	}
	for active, want := range []float64{0.1, 1 - 0.9*0.5, 1 - 0.9*0.25} {
		near(t, "the rate of the effect", stat.Mean(byActiveParents[active], nil), want, 0.03)
	}
}
