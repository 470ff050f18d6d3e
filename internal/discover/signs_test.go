package discover

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

func TestSignsHoldTheOtherParentsFixed(t *testing.T) {
	// Across groups y rises with x, and within each it falls. In u it is a parabola, and in v it rises.
	data := &table.Table{Columns: []table.Column{
		{Name: "group", Kind: table.Categorical, Levels: []string{"a", "b", "c"}}, {Name: "x"}, {Name: "u"}, {Name: "v"}, {Name: "y"},
	}}
	random := rand.New(rand.NewPCG(1, 1))
	for row := range 3000 {
		level, u, v := []float64{4, 0, 8}[row/1000], 2*random.Float64()-1, random.NormFloat64()
		x := level + random.NormFloat64()
		y := 3*level - x + u*u + v + random.NormFloat64()
		if row%10 == 0 {
			v = math.NaN()
		}
		for i, value := range []float64{float64(row / 1000), x, u, v, y} {
			data.Columns[i].Values = append(data.Columns[i].Values, value)
		}
	}
	g := &graph.Graph{Edges: []graph.Edge{{From: 0, To: 4}, {From: 1, To: 4}, {From: 2, To: 4}, {From: 3, To: 4}}}
	if got, want := signs(data, g), []int{0, -1, 0, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
