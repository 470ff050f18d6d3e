package graph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/internal/num/linalg"
)

func mustRead(t *testing.T, text string) *Graph {
	t.Helper()
	g, err := Read(strings.NewReader(text), "")
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return g
}

// summary lists the edges in a fixed order: a>b if decided, a-b if not, and a~b for confounding.
func summary(g *Graph) string {
	var parts []string
	for _, edge := range g.Edges {
		from, to := g.Variables[edge.From], g.Variables[edge.To]
		if edge.Decided {
			parts = append(parts, from+">"+to)
		} else {
			parts = append(parts, min(from, to)+"-"+max(from, to))
		}
	}
	for i, row := range g.Confounded {
		for j, p := range row {
			if p > 0.5 && g.Variables[i] < g.Variables[j] {
				parts = append(parts, g.Variables[i]+"~"+g.Variables[j])
			}
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

// placeholders is summary with every edge shown in its stored direction.
func placeholders(g *Graph) string {
	shown := Graph{Variables: g.Variables, Edges: slices.Clone(g.Edges)}
	for e := range shown.Edges {
		shown.Edges[e].Decided = true
	}
	return summary(&shown)
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got error %v, want one line with %q", err, part)
		}
	}
}

func numbered(d int) []string {
	names := make([]string, d)
	for v := range names {
		names[v] = fmt.Sprintf("x%d", v)
	}
	return names
}

// randomProbabilities links each pair with the given chance; ties are common.
func randomProbabilities(random *rand.Rand, d int, density float64) [][]float64 {
	p := linalg.Square(d)
	for i := range d {
		for j := range i {
			if random.Float64() < density {
				adjacent, share := float64(3+random.IntN(8))/10, float64(random.IntN(11))/10
				p[i][j], p[j][i] = adjacent*share, adjacent*(1-share)
			}
		}
	}
	return p
}

func reportedGraph(names []string, p [][]float64, threshold float64, constraints *Constraints) *Graph {
	g, err := FromProbabilities(names, p, threshold, constraints)
	if err != nil {
		panic(err)
	}
	return g
}
