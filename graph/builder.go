package graph

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

// maxVariables bounds what a file can make a reader allocate, which grows with its square.
const maxVariables = 10000

var errTooManyVariables = fmt.Errorf("the graph has more than %d variables", maxVariables)

// leastListed is the probability below which a listed pair is only a faint chance, unless the file says
// whether it is decided, as Etio's own do for every edge.
const leastListed = 0.05

// builder gathers what a reader finds, in any format, and makes a valid Graph of it.
type builder struct {
	graph      Graph
	index      map[string]int
	edgeAt     map[[2]int]int // by ascending ends
	confounded map[[2]int]float64
	latent     map[int]bool

	// line is where the reader is, and lines where each edge was.
	line  int
	lines []int
	// ancestral is set for a MAG or PAG, whose arrows do not all rule out a hidden cause.
	ancestral bool
	// unrolled is set for a Tetrad file whose nodes include earlier values.
	unrolled bool

	// faint holds the probabilities of the pairs without an edge, by cause and effect.
	faint map[[2]int]float64
	// unweighed is set once an edge has no probability.
	unweighed bool
	marker    string
	notes     []note
}

func newBuilder() *builder {
	return &builder{
		index: map[string]int{}, edgeAt: map[[2]int]int{}, confounded: map[[2]int]float64{},
		latent: map[int]bool{}, faint: map[[2]int]float64{},
	}
}

// variable returns the index of a name, adding it if it is new.
func (b *builder) variable(name string) (int, error) {
	if v, found := b.index[name]; found {
		return v, nil
	}
	if name == "" {
		return 0, errors.New("a variable has no name")
	}
	if len(b.index) == maxVariables {
		return 0, errTooManyVariables
	}
	b.index[name] = len(b.graph.Variables)
	b.graph.Variables = append(b.graph.Variables, name)
	return b.index[name], nil
}

// declare adds a variable that must be new.
func (b *builder) declare(name string, latent bool) error {
	if _, taken := b.index[name]; taken {
		return fmt.Errorf("two variables are named %q", name)
	}
	v, err := b.variable(name)
	if err == nil && latent {
		b.latent[v] = true
	}
	return err
}

func errSelected(name string) error {
	return fmt.Errorf("%q is marked as selecting the rows, which Etio cannot allow for; take the mark off and, if it is a column, select by it with `where`", name)
}

func (b *builder) pair(left, right string) (from, to int, err error) {
	if from, err = b.variable(left); err == nil {
		to, err = b.variable(right)
	}
	return from, to, err
}

// link records one line of a file, as its attributes refine it.
func (b *builder) link(left, right string, drawn ends, about attributes) error {
	from, to, err := b.pair(left, right)
	if err != nil {
		return err
	}
	if drawn.leftHead && !drawn.rightHead {
		from, to = to, from
	}
	edge, weighed, err := about.edge(drawn)
	if err != nil {
		return err
	}
	edge.From, edge.To = from, to
	lag, err := about.lag()
	if err != nil {
		return err
	}
	if lag > 0 {
		return b.addLagged(edge, drawn, lag)
	}
	b.unweighed = b.unweighed || !weighed && drawn != bidirected && !b.latent[from]
	switch {
	case edge.Adjacent() == 0, edge.Probability == 0 && edge.Decided:
	case from == to:
		return b.graph.cycle(from, to)
	case drawn == bidirected:
		b.confounded[ascending(from, to)] = edge.Probability
	case edge.Adjacent() < leastListed && about["decided"]+about["reverse"] == "":
		b.addFaint(edge)
	default:
		return b.add(edge)
	}
	return nil
}

func (b *builder) addFaint(edge Edge) {
	if edge.From == edge.To {
		return
	}
	b.faint[[2]int{edge.From, edge.To}] = edge.Probability
	if edge.Reverse > 0 {
		b.faint[[2]int{edge.To, edge.From}] = edge.Reverse
	}
}

func (b *builder) add(edge Edge) error {
	ends := ascending(edge.From, edge.To)
	e, repeated := b.edgeAt[ends]
	if !repeated {
		b.edgeAt[ends] = len(b.graph.Edges)
		b.graph.Edges, b.lines = append(b.graph.Edges, edge), append(b.lines, b.line)
		return nil
	}
	switch first := b.graph.Edges[e]; {
	case first.Decided != edge.Decided:
		return fmt.Errorf("%s is given both with a direction and as undecided", b.graph.spell([]int{edge.From, edge.To}))
	case first.Decided && first.From != edge.From:
		return fmt.Errorf("%w; if the direction is open, give the edge once, as undecided", b.graph.cycle(edge.To, edge.From, edge.To))
	case edge != first && edge != first.turned():
		return fmt.Errorf("%s is given twice, with different probabilities or marks", b.graph.spell([]int{edge.From, edge.To}))
	}
	return nil
}

func ascending(a, b int) [2]int { return [2]int{min(a, b), max(a, b)} }

func (b *builder) finish() (*Graph, error) {
	g := &b.graph
	if err := g.validateParts(); err != nil {
		return nil, err
	}
	if err := b.readNotes(); err != nil {
		return nil, err
	}
	if err := g.settle(); err != nil {
		return nil, atLine(b.lineClosing(err), err)
	}
	b.addHiddenCauses()
	if b.ancestral {
		g.doubtInvisibleEdges()
	}
	if len(b.latent) > 0 {
		g = g.withoutLatent(b.latent)
		if err := b.keepLagged(g); err != nil {
			return nil, err
		}
	}
	b.restoreDoubt(g)
	return g, nil
}

// lineClosing returns the last line that holds an edge of the cycle in err.
func (b *builder) lineClosing(err error) int {
	line := 0
	if found, ok := errors.AsType[*CycleError](err); ok {
		for i, name := range found.Cycle[1:] {
			line = max(line, b.lines[b.edgeAt[ascending(b.index[found.Cycle[i]], b.index[name])]])
		}
	}
	return line
}

// addHiddenCauses makes the graph's Confounded and Latent tell the same.
func (b *builder) addHiddenCauses() {
	g := &b.graph
	if len(b.confounded)+len(g.Latent) == 0 {
		return
	}
	if g.Confounded == nil {
		g.Confounded = linalg.Square(len(g.Variables))
	}
	for _, ends := range slices.SortedFunc(maps.Keys(b.confounded), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		p := b.confounded[ends]
		if p == 1 && !b.latent[ends[0]] && !b.latent[ends[1]] {
			g.Latent = append(g.Latent, Latent{Effects: ends[:]})
		}
		g.Confounded[ends[0]][ends[1]], g.Confounded[ends[1]][ends[0]] = p, p
	}
	for v, sharing := range g.sharingLatent() {
		sharing.remove(v)
		for other := range sharing.members() {
			g.Confounded[v][other] = 1
		}
	}
}
