package sim_test

import (
	"fmt"
	"log"

	"github.com/etio/etio/sim"
)

func ExamplePrior_Draw() {
	prior, err := sim.Parse([]byte("{format: 1, graphs: chain, mechanisms: gp}"))
	if err != nil {
		log.Fatal(err)
	}
	c, err := prior.Draw(1, sim.Size{Variables: 5, Rows: 200})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Table.Rows(), "rows,", len(c.Truth.Edges), "edges")
	// Output: 200 rows, 4 edges
}
