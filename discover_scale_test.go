package etio_test

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/sim"
)

func TestASparseAnswerHasTheEdgesOfTheFullOne(t *testing.T) {
	knowledge := &graph.Knowledge{}
	for seed := range uint64(3) {
		data := drawnCase(t, builtinPrior(t, "measurements"), seed, sim.Size{Variables: 15, Rows: 200}).Table
		names := data.Names()
		knowledge.Required, knowledge.Forbidden = []graph.Link{{From: names[0], To: names[1]}}, []graph.Link{{From: "*", To: names[2]}}
		full := discovered(t, data, etio.DiscoverOptions{Knowledge: knowledge})
		sparse := discovered(t, data, etio.DiscoverOptions{Knowledge: knowledge, Sparse: true})
		if sparse.Probability != nil || !reflect.DeepEqual(sparse.Edges, full.Edges) || !reflect.DeepEqual(sparse.HiddenCauses(), full.HiddenCauses()) {
			t.Fatalf("seed %d: %+v, want %+v", seed, sparse.Edges, full.Edges)
		}

		var file bytes.Buffer
		if err := sparse.Write(&file, graph.JSON); err != nil {
			t.Fatal(err)
		}
		read, err := graph.Read(&file, graph.JSON)
		if err != nil {
			t.Fatal(err)
		}
		for i, row := range full.Probability {
			for j, want := range row {
				if got := read.Probability[i][j]; got != want && (got != 0 || want > 0.001) {
					t.Errorf("seed %d: %d → %d reads back as %v, want %v", seed, i, j, got, want)
				}
			}
		}
	}
}

// Beyond 1,500 columns the evidence comes from shortlists.
func TestAVeryWideTableIsDiscovered(t *testing.T) {
	prior, err := sim.Parse([]byte("{format: 1, base: linear-nongauss, graphs: {kind: erdos-renyi, edges: 0.5}}"))
	if err != nil {
		t.Fatal(err)
	}
	c := drawnCase(t, prior, 1, sim.Size{Variables: 1600, Rows: 300})
	truth, right := map[[2]int]bool{}, 0
	for _, edge := range c.Truth.Edges {
		truth[[2]int{edge.From, edge.To}] = true
	}
	found := discovered(t, c.Table, etio.DiscoverOptions{Sparse: true})
	for _, edge := range found.Edges {
		if truth[[2]int{edge.From, edge.To}] {
			right++
		}
	}
	if f1 := 2 * float64(right) / float64(len(truth)+len(found.Edges)); f1 < 0.8 || len(found.Pairs) > 20*1600 {
		t.Errorf("directed F1 %.2f, from %d pairs", f1, len(found.Pairs))
	}
}
