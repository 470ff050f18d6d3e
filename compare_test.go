package etio_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

func ExampleCompare() {
	random := rand.New(rand.NewPCG(1, 1))
	window := func(delay float64) *table.Table {
		var database, backend, latency []float64
		for row := range 500 {
			database = append(database, 10+delay+random.NormFloat64())
			backend = append(backend, 3*database[row]+random.NormFloat64())
			latency = append(latency, 20+backend[row]+random.NormFloat64())
		}
		return succeeded(table.New([]string{"database", "backend", "latency"}, [][]float64{database, backend, latency}))
	}
	found := succeeded(etio.Compare(context.Background(), window(0), window(2), etio.CompareOptions{
		Graph:   succeeded(graph.Read(strings.NewReader("digraph { database -> backend -> latency }"), "")),
		Outcome: etio.Outcome{Column: "latency"},
	}))
	for _, cause := range found.Causes {
		fmt.Printf("%s went from %.0f to %.0f; its mechanism changed: %t\n", cause.Variable, cause.Before, cause.After, cause.Changed)
	}
	fmt.Printf("the first has %.1f of the change\n", *found.Causes[0].Share)
	// Output:
	// database went from 10 to 12; its mechanism changed: true
	// backend went from 30 to 36; its mechanism changed: false
	// the first has 1.0 of the change
}
