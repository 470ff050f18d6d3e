package graph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/etio/etio/internal/num/linalg"
)

var abcd = []string{"a", "b", "c", "d"}

// matrix takes entries such as "ab" for the probability of a → b.
func matrix(entries map[string]float64) [][]float64 {
	p := linalg.Square(len(abcd))
	for ends, value := range entries {
		p[ends[0]-'a'][ends[1]-'a'] = value
	}
	return p
}

func TestFromProbabilities(t *testing.T) {
	cycle := map[string]float64{"ab": 0.99, "bc": 0.95, "ca": 0.9}
	for _, c := range []struct {
		name              string
		p                 map[string]float64
		knowledge         Knowledge
		want, placeholder string
	}{
		{"both directions add up", map[string]float64{"ab": 0.3, "ba": 0.25, "cd": 0.5}, Knowledge{}, "a-b", "a>b"},
		{"four fifths decide", map[string]float64{"ab": 0.48, "ba": 0.12, "dc": 0.79, "cd": 0.21}, Knowledge{}, "a>b c-d", "a>b d>c"},
		{"the weakest edge of a cycle turns", cycle, Knowledge{}, "a-c a>b b>c", "a>b a>c b>c"},
		{"unless it may not", cycle, Knowledge{Forbidden: []Link{{"a", "c"}}}, "a>b b-c c>a", "a>b c>a c>b"},
		{"or goes if none may", cycle, Knowledge{Forbidden: []Link{{"a", "c"}, {"b", "a"}, {"c", "b"}}}, "a>b b>c", "a>b b>c"},
		{"no new collider", map[string]float64{"ab": 0.55, "ba": 0.45, "cb": 0.58, "bc": 0.42}, Knowledge{}, "a-b b-c", "b>a c>b"},
		{"nor with a decided edge", map[string]float64{"ab": 1, "cb": 0.55, "bc": 0.45}, Knowledge{}, "a>b b-c", "a>b b>c"},
		{"unless it clearly leans", map[string]float64{"ab": 1, "cb": 0.6, "bc": 0.4}, Knowledge{}, "a>b b-c", "a>b c>b"},
		{"knowledge overrules", map[string]float64{"ab": 1, "cd": 1}, Knowledge{Required: []Link{{"b", "a"}}, Forbidden: []Link{{"c", "d"}}}, "b>a", "b>a"},
	} {
		constraints, err := c.knowledge.Resolve(abcd)
		if err != nil {
			t.Fatal(err)
		}
		g := reportedGraph(abcd, matrix(c.p), 0.5, constraints)
		if summary(g) != c.want || placeholders(g) != c.placeholder {
			t.Errorf("%s: got %s (%s), want %s (%s)", c.name, summary(g), placeholders(g), c.want, c.placeholder)
		}
	}
}

func randomKnowledge(random *rand.Rand, names []string) *Knowledge {
	var k Knowledge
	order := random.Perm(len(names))
	for i, from := range order {
		for j, to := range order {
			if u := random.Float64(); i < j && u < 0.05 {
				k.Required = append(k.Required, Link{names[from], names[to]})
			} else if u > 0.8 {
				k.Forbidden = append(k.Forbidden, Link{names[from], names[to]})
			}
		}
	}
	return &k
}

func TestFromProbabilitiesRefusesAFaultyMatrix(t *testing.T) {
	for want, p := range map[string][][]float64{"no probability": nil, "1 rows": {{0, 1}}, "outside 0 to 1": {{0, 2}, {0, 0}}} {
		_, err := FromProbabilities([]string{"a", "b"}, p, 0.5, nil)
		wantError(t, err, want)
	}
}

func TestReportedAndDrawnGraphsAreAcyclicAndObeyKnowledge(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		names := numbered(2 + random.IntN(10))
		constraints, err := randomKnowledge(random, names).Resolve(names)
		if err != nil {
			t.Fatal(err)
		}
		reported := reportedGraph(names, randomProbabilities(random, len(names), random.Float64()), random.Float64()*1.1, constraints)
		drawn, drawErr := reported.Draw(seed, constraints)
		oriented, orientErr := reported.Orient(seed, constraints)
		if drawErr != nil || orientErr != nil {
			t.Fatal(seed, drawErr, orientErr)
		}
		for _, g := range []*Graph{reported, drawn, oriented} {
			if _, err := g.Constrain(constraints); err != nil {
				t.Fatal(seed, err)
			}
			for _, edge := range g.Edges {
				if constraints.Forbidden(edge.From, edge.To) || g != reported && !edge.Decided {
					t.Fatalf("seed %d: %+v", seed, edge)
				}
			}
		}
	}
}

func TestOrderOfColumnsDoesNotMatter(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 2))
		d := 2 + random.IntN(10)
		g := reportedGraph(numbered(d), randomProbabilities(random, d, 0.6), 0.5, nil)
		names := numbered(d)
		random.Shuffle(d, func(i, j int) { names[i], names[j] = names[j], names[i] })
		moved, _ := g.Align(names)
		if again := reportedGraph(names, moved.Probability, 0.5, nil); summary(again) != summary(g) || placeholders(again) != placeholders(g) {
			t.Fatalf("seed %d: %s became %s", seed, placeholders(g), placeholders(again))
		}
	}
}

// Any DAG is a witness that its skeleton and colliders have an extension.
func TestExtensionFindsAnEquivalentDAG(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 3))
		g := &Graph{Variables: numbered(8)}
		for i := range 8 {
			for j := range i {
				if random.Float64() < 0.4 {
					g.Edges = append(g.Edges, Edge{From: j, To: i, Probability: 0.5, Reverse: 0.5})
				}
			}
		}
		want, linked, parents := g.colliders(), g.skeleton(), g.Parents()
		for e, edge := range g.Edges {
			for _, other := range parents[edge.To] {
				g.Edges[e].Decided = g.Edges[e].Decided || other != edge.From && !linked[other].has(edge.From)
			}
			if !g.Edges[e].Decided && random.IntN(2) == 0 {
				g.Edges[e] = edge.turned()
			}
		}
		if err := g.settle(); err != nil || g.colliders() != want {
			t.Fatalf("seed %d: %d colliders, want %d (%v)", seed, g.colliders(), want, err)
		}
		if oriented, err := g.Orient(seed, nil); err != nil || oriented.colliders() != want || oriented.Validate() != nil {
			t.Fatalf("seed %d: Orient left the class (%v)", seed, err)
		}
	}
}

func TestDrawnGraphsComeAsOftenAsTheyShould(t *testing.T) {
	from := func(p map[string]float64) *Graph { return reportedGraph(abcd, matrix(p), 0.5, nil) }
	const third, sixth = 1. / 3, 1. / 6
	for name, c := range map[string]struct {
		g    *Graph
		want map[string]float64
	}{
		"undecided pair": {from(map[string]float64{"ab": 0.6, "ba": 0.3}), map[string]float64{"a>b": 0.6, "b>a": 0.3, "": 0.1}},
		"decided pair":   {from(map[string]float64{"ab": 0.7, "ba": 0.1}), map[string]float64{"a>b": 0.7, "b>a": 0.1, "": 0.2}},
		"chain":          {from(map[string]float64{"ab": 0.5, "ba": 0.5, "bc": 0.5, "cb": 0.5}), map[string]float64{"a>b b>c": third, "b>a b>c": third, "b>a c>b": third}},
		"supplied chain": {mustRead(t, "a -- b -- c -- d"), map[string]float64{"a>b b>c c>d": .25, "b>a b>c c>d": .25, "b>a c>b c>d": .25, "b>a c>b d>c": .25}},
		"forced":         {mustRead(t, "a -> b -- c"), map[string]float64{"a>b b>c": 1}},
		"triangle":       {mustRead(t, "a -- b -- c -- a"), map[string]float64{"a>b a>c b>c": sixth, "b>a c>a c>b": sixth, "a>b c>a c>b": sixth}},
	} {
		const draws = 2000
		share := map[string]float64{}
		for seed := range uint64(draws) {
			drawn, err := c.g.Draw(seed, nil)
			if err != nil {
				t.Fatal(err)
			}
			share[summary(drawn)] += 1.0 / draws
		}
		for edges, want := range c.want {
			if math.Abs(share[edges]-want) > 0.035 {
				t.Errorf("%s: %q in %.3f of the draws, want %.3f", name, edges, share[edges], want)
			}
		}
	}
}

func BenchmarkFromProbabilities(b *testing.B) {
	for _, density := range []float64{0.004, 1} {
		p := randomProbabilities(rand.New(rand.NewPCG(1, 1)), 1000, density)
		b.Run(fmt.Sprint("d=1000/density=", density), func(b *testing.B) {
			for b.Loop() {
				reportedGraph(numbered(1000), p, 0.5, nil)
			}
		})
	}
}

func BenchmarkDraw(b *testing.B) {
	g := reportedGraph(numbered(1000), randomProbabilities(rand.New(rand.NewPCG(1, 1)), 1000, 0.004), 0.5, nil)
	for b.Loop() {
		if _, err := g.Draw(1, nil); err != nil {
			b.Fatal(err)
		}
	}
}
