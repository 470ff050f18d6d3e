package graph

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func indexes(g *Graph, names string) []int {
	var found []int
	for name := range strings.FieldsSeq(names) {
		found = append(found, slices.Index(g.Variables, name))
	}
	return found
}

func spelled(g *Graph, variables []int) string {
	return strings.Join(slices.Sorted(slices.Values(g.names(variables))), "")
}

func mustIdentify(t *testing.T, g *Graph, q Query) Identification {
	t.Helper()
	found, err := g.Identify(q)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// otherSubsets returns every set of variables without the cause and the outcome.
func otherSubsets(g *Graph, q Query) [][]int {
	sets := [][]int{nil}
	for v := range g.Variables {
		for _, set := range sets {
			if v != q.Cause && v != q.Outcome {
				sets = append(sets, append(slices.Clone(set), v))
			}
		}
	}
	return sets
}

func TestTextbookIdentification(t *testing.T) {
	const pag = "Graph Nodes:\nx;y;a;b;c\nGraph Edges:\n"
	for _, c := range []struct{ graph, given, unobserved, want string }{
		{graph: "dag { c -> x -> y c -> y p -> y z -> x }", want: "adjustment cp needs c"},
		{graph: "dag { x -> m -> y p -> m m -> d }", want: "adjustment p needs "},
		{graph: "dag { c [latent] c -> b -> x -> y c -> y }", want: "adjustment b needs b"},
		{graph: "dag { x -> y x <-> z z <-> y }", want: "adjustment  needs "},
		{graph: "dag { x -> y y <-> z p -> z }", want: "adjustment pz needs "},
		{graph: "dag { x -> y a -> x a -> z b -> z b -> y }", given: "z", want: "adjustment bz needs bz"},
		{graph: "dag { c -> x c -> y }", want: "no-causal-path c needs c"},
		{graph: "dag { x -> y z -> y x <-> z z <-> y }", want: `none z: adjusting for "z" opens the path x <-> z <-> y, and no other choice blocks every back door; measure the common cause of "x" and "z"`},
		{graph: "dag { u [latent] u -> x -> y u -> y }", want: `none : no observed variable blocks the back-door path x <- u -> y; measure "u"`},
		{graph: "dag { u -> x -> y u -> y }", unobserved: "u", want: `none : no observed variable blocks the back-door path x <- u -> y; measure "u"`},
		{graph: "dag { x -> m -> y }", given: "m", want: `none m: "m" may lie on or below a path to "y", so selecting rows by it distorts the effect; select rows only by what comes before "x"`},
		{graph: "dag { x <-> y x -> m -> n -> y }", want: "front-door  needs  through m"},
		{graph: "dag { x <-> y x -> m -> y c -> m c -> y p -> y }", want: "front-door c needs c through m"},
		{graph: "dag { x <-> y x <-> m x -> m -> n -> y x -> k -> y }", want: `none : no observed variable blocks the back-door path x <-> y; measure the common cause of "x" and "y" and the common cause of "x" and "m"`},
		{graph: "dag { x <-> y w -> z -> x -> y v -> x }", want: "instrument  needs  by vz"},
		{graph: "dag { x <-> y z -> x -> y c -> z c -> y p -> y }", want: "instrument cp needs c by z"},
		{graph: pag + "x o-> y\na o-> y", want: `none a: the graph leaves open what lies behind x o-> y, so x <-> y may be a back-door path; settle x o-> y by knowledge or an experiment`},
		{graph: "pag { x @-@ y }", want: `none : the graph leaves open what lies behind x o-o y, so x <- y may be a back-door path; settle x o-o y by knowledge or an experiment`},
		{graph: pag + "a o-> x\nb o-> x\nx --> y\nc o-> y", want: "adjustment c needs "},
		{graph: pag + "c o-> x\na o-> x\na o-o b\nb o-> y\nx --> y", want: "adjustment b needs b"},
		{graph: "pag { y @-> x }", want: "no-causal-path  needs "},
	} {
		g := mustRead(t, c.graph)
		ends := indexes(g, "x y")
		found := mustIdentify(t, g, Query{Cause: ends[0], Outcome: ends[1], Given: indexes(g, c.given), Unobserved: indexes(g, c.unobserved)})
		got := fmt.Sprintf("%s %s needs %s", found.Strategy, spelled(g, found.Adjust), spelled(g, found.Needed))
		switch found.Strategy {
		case NotIdentified:
			got = fmt.Sprintf("none %s: %s; %s", spelled(g, found.Adjust), found.Obstacle.Reason, found.Obstacle.Remedy)
		case FrontDoor:
			got += " through " + spelled(g, found.Mediators)
		case Instrument:
			got += " by " + spelled(g, found.Instruments)
		}
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.graph, got, c.want)
		}
	}
}

func TestASuspectedHiddenCauseCountsOnlyWhenAskedFor(t *testing.T) {
	g := mustRead(t, "dag { x -> y x <-> y [p=0.9] }")
	if mustIdentify(t, g, Query{Outcome: 1}).Strategy != Adjustment || mustIdentify(t, g, Query{Outcome: 1, Suspected: true}).Strategy != NotIdentified {
		t.Error("a probability was taken for a statement, or not heeded")
	}
	for _, q := range []Query{{}, {Outcome: 2}, {Outcome: 1, Unobserved: []int{0}}} {
		if _, err := g.Identify(q); err == nil {
			t.Errorf("%+v was answered", q)
		}
	}
}

// The answers come from testdata/dagitty.R.
func TestIdentificationAgreesWithDagitty(t *testing.T) {
	content, err := os.ReadFile("testdata/dagitty.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		var want struct {
			Graph, Cause, Outcome          string
			Valid, Separating, Instruments []string
		}
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		g := mustRead(t, want.Graph)
		q := Query{Cause: slices.Index(g.Variables, want.Cause), Outcome: slices.Index(g.Variables, want.Outcome)}
		for _, set := range otherSubsets(g, q) {
			if got := g.IsAdjustmentSet(q, set); got != slices.Contains(want.Valid, spelled(g, set)) {
				t.Errorf("%q is valid: %t, in %s", spelled(g, set), got, line)
			}
			if got := g.Separated(q.Cause, q.Outcome, set...); want.Separating != nil && got != slices.Contains(want.Separating, spelled(g, set)) {
				t.Errorf("%q separates: %t, in %s", spelled(g, set), got, line)
			}
		}
		found := mustIdentify(t, g, q)
		switch {
		case len(want.Valid) > 0:
			if !slices.Contains(want.Valid, spelled(g, found.Adjust)) || !slices.Contains(want.Valid, spelled(g, found.Needed)) || found.Strategy != Adjustment {
				t.Errorf("got %+v for %s", found, line)
			}
		case found.Strategy == Adjustment, found.Strategy == NotIdentified && len(want.Instruments) > 0:
			t.Errorf("got %+v for %s", found, line)
		case found.Strategy == Instrument && want.Instruments != nil && !slices.Contains(want.Instruments, g.Variables[found.Instruments[0]]):
			t.Errorf("got %+v for %s", found, line)
		}
	}
}

// linearModel is a random linear Gaussian model, in which regressions show what is identified.
type linearModel struct {
	// total[i][j] is the effect of j on i. The latent nodes come after the variables.
	total, covariance mat.Dense
}

func randomHiddenGraph(random *rand.Rand, d int, edges, hidden float64) *Graph {
	g := &Graph{Variables: numbered(d)}
	for to := range d {
		for from := range to {
			if random.Float64() < edges {
				g.Edges = append(g.Edges, Edge{From: from, To: to, Probability: 1, Decided: true})
			}
			if random.Float64() < hidden {
				g.Latent = append(g.Latent, Latent{fmt.Sprint("u", len(g.Latent)), []int{from, to}})
			}
		}
	}
	return g
}

func newLinearModel(t *testing.T, random *rand.Rand, g *Graph) *linearModel {
	t.Helper()
	size := len(g.Variables) + len(g.Latent)
	system := mat.NewDense(size, size, nil) // the identity less the weights
	for v := range size {
		system.Set(v, v, 1)
	}
	for _, edge := range g.Edges {
		system.Set(edge.To, edge.From, 0.5+random.Float64())
	}
	for u, latent := range g.Latent {
		for _, v := range latent.Effects {
			system.Set(v, len(g.Variables)+u, 0.5+random.Float64())
		}
	}
	var m linearModel
	if err := m.total.Inverse(system); err != nil {
		t.Fatal(err)
	}
	m.covariance.Mul(&m.total, m.total.T())
	return &m
}

// partial returns the covariance of a and b given some nodes.
func (m *linearModel) partial(a, b int, given []int) float64 {
	if len(given) == 0 {
		return m.covariance.At(a, b)
	}
	v, rest := given[0], given[1:]
	return m.partial(a, b, rest) - m.partial(a, v, rest)*m.partial(b, v, rest)/m.partial(v, v, rest)
}

func (m *linearModel) slope(y, x int, given []int) float64 {
	return m.partial(x, y, given) / m.partial(x, x, given)
}

// estimate returns what a strategy gives on endless rows.
func (m *linearModel) estimate(q Query, found Identification) float64 {
	switch found.Strategy {
	case FrontDoor:
		sum := 0.0
		for i, v := range found.Mediators {
			others := slices.Concat(found.Mediators[:i], found.Mediators[i+1:], found.Adjust, []int{q.Cause})
			sum += m.slope(v, q.Cause, found.Adjust) * m.slope(q.Outcome, v, others)
		}
		return sum
	case Instrument:
		z := found.Instruments[len(found.Instruments)-1]
		return m.partial(z, q.Outcome, found.Needed) / m.partial(z, q.Cause, found.Needed)
	}
	return m.slope(q.Outcome, q.Cause, found.Adjust)
}

func TestIdentificationAgreesWithLinearModels(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 0))
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }
	seen := map[Strategy]int{}
	for trial := range 1500 {
		g := randomHiddenGraph(random, 6, 0.4, 0.12*float64(trial%3))
		m, q := newLinearModel(t, random, g), Query{Cause: 1 + random.IntN(3), Outcome: 4 + random.IntN(2)}
		if trial%5 == 0 {
			q.Given = []int{0}
		}
		truth, found := m.total.At(q.Outcome, q.Cause), mustIdentify(t, g, q)
		seen[found.Strategy]++
		variance := func(set []int) float64 {
			return m.partial(q.Outcome, q.Outcome, append([]int{q.Cause}, set...)) / m.partial(q.Cause, q.Cause, set)
		}
		for _, set := range otherSubsets(g, q) {
			if g.Separated(q.Cause, q.Outcome, set...) != near(m.partial(q.Cause, q.Outcome, set), 0) {
				t.Fatalf("separation of %+v given %v is wrong in %+v", q, set, g)
			}
			if len(q.Given) > 0 && !slices.Contains(set, 0) {
				continue
			}
			unbiased := near(m.slope(q.Outcome, q.Cause, set), truth)
			switch {
			case g.IsAdjustmentSet(q, set) != unbiased:
				t.Fatalf("%v for %+v is misjudged in %+v", set, q, g)
			case !unbiased || found.Strategy == NoCausalPath:
			case found.Strategy != Adjustment:
				t.Fatalf("%v for %+v was missed in %+v", set, q, g)
			case len(g.Latent) == 0 && variance(set) < variance(found.Adjust)-1e-9:
				t.Fatalf("%v beats %v for %+v in %+v", set, found.Adjust, q, g)
			case len(set) < len(found.Needed) && len(slices.Compact(slices.Sorted(slices.Values(append(set, found.Needed...))))) == len(found.Needed):
				t.Fatalf("%v is less than %v for %+v in %+v", set, found.Needed, q, g)
			}
		}
		estimate := m.estimate(q, found)
		switch found.Strategy {
		case NoCausalPath:
			estimate = 0
		case NotIdentified:
			completed := newProblem(g, q).canonicalSet().list()
			for _, latent := range found.Obstacle.Measure {
				completed = append(completed, 6+slices.IndexFunc(g.Latent, func(l Latent) bool { return l.Name == latent.Name }))
			}
			estimate = m.slope(q.Outcome, q.Cause, completed)
		}
		if !near(estimate, truth) {
			t.Fatalf("%+v gives %v, not %v, for %+v in %+v", found, estimate, truth, q, g)
		}
	}
	if min(seen[Adjustment], seen[FrontDoor], seen[Instrument], seen[NotIdentified], seen[NoCausalPath]) < 10 {
		t.Errorf("too few of some strategy: %v", seen)
	}
}

func BenchmarkIdentify(b *testing.B) {
	for _, hidden := range []float64{0, 0.001} {
		g := randomHiddenGraph(rand.New(rand.NewPCG(1, 1)), 1000, 0.008, hidden)
		cause := g.Parents()[999][0]
		if hidden > 0 {
			g.Latent = append(g.Latent, Latent{"u", []int{cause, 999}})
		}
		b.Run(fmt.Sprint(len(g.Latent), " latent"), func(b *testing.B) {
			for b.Loop() {
				if _, err := g.Identify(Query{Cause: cause, Outcome: 999}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
