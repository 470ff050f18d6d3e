package graph_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/etio/etio/graph"
)

func ExampleRead() {
	g, err := graph.Read(strings.NewReader("dag { smoking -> tar -> cancer ; smoking -- drinking }"), graph.Dagitty)
	if err != nil {
		log.Fatal(err)
	}
	for _, edge := range g.Edges {
		fmt.Println(g.Variables[edge.From], g.Variables[edge.To], edge.Decided)
	}
	// Unordered output:
	// smoking tar true
	// tar cancer true
	// smoking drinking false
}
