package graph

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// maxVariables bounds what a file can make a reader allocate, which grows with its square.
const maxVariables = 10000

var errTooManyVariables = fmt.Errorf("the graph has more than %d variables", maxVariables)

// mark is the sort of line that a file draws from one variable to another.
type mark uint8

const (
	directed   mark = iota // a → b
	undirected             // a — b: undecided
	bidirected             // a ↔ b: a hidden common cause
)

// builder gathers what a reader finds, in any format, and makes a valid Graph of it.
type builder struct {
	graph      Graph
	index      map[string]int
	edgeAt     map[[2]int]int // by ascending ends
	confounded map[[2]int]float64
	latent     map[int]bool
}

func newBuilder() *builder {
	return &builder{index: map[string]int{}, edgeAt: map[[2]int]int{}, confounded: map[[2]int]float64{}, latent: map[int]bool{}}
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

// attributes are what a file says about one edge, by lower-case key.
type attributes map[string]string

// probability returns the value of a key, or NaN if it has none.
func (a attributes) probability(key string) (float64, error) {
	text := strings.TrimSpace(a[key])
	if text == "" || text == "NA" {
		return math.NaN(), nil
	}
	number, percent := strings.CutSuffix(text, "%")
	p, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(number), ",", ".", 1), 64)
	if percent {
		p /= 100
	}
	if err != nil || !isProbability(p) {
		return 0, fmt.Errorf("%s is %q, not a number from 0 to 1", key, text)
	}
	return p, nil
}

func parseTruth(key, text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "t", "yes", "y", "1":
		return true, nil
	case "false", "f", "no", "n", "0":
		return false, nil
	}
	return false, fmt.Errorf("%s is %q, not true or false", key, text)
}

// link records one line of a file. The attributes probability, reverse and decided refine it.
func (b *builder) link(fromName, toName string, line mark, about attributes) error {
	from, err := b.variable(fromName)
	if err != nil {
		return err
	}
	to, err := b.variable(toName)
	if err != nil {
		return err
	}
	if from == to {
		return b.graph.cycle(from, to)
	}
	edge := Edge{From: from, To: to, Decided: line == directed, Doubt: Doubt(about["doubt"])}
	if text := about["decided"]; strings.TrimSpace(text) != "" {
		if edge.Decided, err = parseTruth("decided", text); err != nil {
			return err
		}
	}
	if edge.Probability, err = about.probability("probability"); err != nil {
		return err
	}
	if edge.Reverse, err = about.probability("reverse"); err != nil {
		return err
	}
	given := !math.IsNaN(edge.Probability)
	if !given {
		edge.Probability = 1
	}
	if line == bidirected {
		b.confounded[ascending(from, to)] = edge.Probability
		return nil
	}
	if !edge.Decided && (!given || math.IsNaN(edge.Reverse)) {
		edge.Probability /= 2 // a lone figure on an undecided edge is for both directions together
		edge.Reverse = edge.Probability
	} else if math.IsNaN(edge.Reverse) {
		edge.Reverse = 0
	}
	return b.add(edge)
}

// with returns a copy of a in which a key has a value.
func (a attributes) with(key, value string) attributes {
	more := attributes{}
	maps.Copy(more, a)
	more[key] = value
	return more
}

// linkByHeads is link for a line with or without an arrowhead at either end.
func (b *builder) linkByHeads(left, right string, leftHead, rightHead bool, about attributes) error {
	switch {
	case leftHead && rightHead:
		return b.link(left, right, bidirected, about)
	case leftHead:
		return b.link(right, left, directed, about)
	case rightHead:
		return b.link(left, right, directed, about)
	}
	return b.link(left, right, undirected, about)
}

func (b *builder) add(edge Edge) error {
	ends := ascending(edge.From, edge.To)
	e, repeated := b.edgeAt[ends]
	if !repeated {
		b.edgeAt[ends] = len(b.graph.Edges)
		b.graph.Edges = append(b.graph.Edges, edge)
		return nil
	}
	switch first := b.graph.Edges[e]; {
	case first.Decided != edge.Decided:
		return fmt.Errorf("%s is given both with a direction and as undecided", b.graph.spell([]int{edge.From, edge.To}))
	case first.Decided && first.From != edge.From:
		return fmt.Errorf("%w; if the direction is open, give the edge once, as undecided", b.graph.cycle(edge.To, edge.From, edge.To))
	case edge != first && edge != first.turned():
		return fmt.Errorf("%s is given twice, with different probabilities", b.graph.spell([]int{edge.From, edge.To}))
	}
	return nil
}

func ascending(a, b int) [2]int { return [2]int{min(a, b), max(a, b)} }

func (b *builder) finish() (*Graph, error) {
	g := &b.graph
	if err := g.validateParts(); err != nil {
		return nil, err
	}
	if err := g.settle(); err != nil {
		return nil, err
	}
	if len(b.confounded)+len(g.Latent) > 0 && g.Confounded == nil {
		g.Confounded = squareMatrix(len(g.Variables))
	}
	for a, sharing := range g.sharingLatent() {
		for b := range sharing.members() {
			if a != b {
				g.Confounded[a][b] = 1
			}
		}
	}
	for _, ends := range slices.SortedFunc(maps.Keys(b.confounded), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		p := b.confounded[ends]
		if p == 1 && !b.latent[ends[0]] && !b.latent[ends[1]] {
			g.Latent = append(g.Latent, Latent{Effects: ends[:]})
		}
		g.Confounded[ends[0]][ends[1]], g.Confounded[ends[1]][ends[0]] = p, p
	}
	if len(b.latent) == 0 {
		return g, nil
	}
	return g.withoutLatent(b.latent), nil
}
