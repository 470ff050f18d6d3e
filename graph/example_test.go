package graph_test

import (
	"fmt"
	"log"
	"slices"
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

func ExampleGraph_Identify() {
	g, err := graph.Read(strings.NewReader("dag { genes [latent]; genes -> {smoking cancer}; smoking -> tar -> cancer }"), graph.Dagitty)
	if err != nil {
		log.Fatal(err)
	}
	index := func(name string) int { return slices.Index(g.Variables, name) }
	found, err := g.Identify(graph.Query{Cause: index("smoking"), Outcome: index("cancer")})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found.Strategy, g.Variables[found.Mediators[0]])
	fmt.Println(found.Obstacle.Reason)
	fmt.Println(found.Obstacle.Remedy)
	// Output:
	// front-door tar
	// no observed variable blocks the back-door path smoking <- genes -> cancer
	// measure "genes"
}
