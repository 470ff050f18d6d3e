package graph

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// maxVariables bounds what a file can make a reader allocate, which grows with its square.
const maxVariables = 10000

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
	// bothWays makes a → b together with b → a an undecided edge, as in a list written from a CPDAG,
	// rather than a cycle.
	bothWays bool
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
		return 0, fmt.Errorf("the graph has more than %d variables", maxVariables)
	}
	b.index[name] = len(b.graph.Variables)
	b.graph.Variables = append(b.graph.Variables, name)
	return b.index[name], nil
}

// attributes are what a file says about one edge, by lower-case key.
type attributes map[string]string

// probability returns the first of the keys that has a value, or NaN.
func (a attributes) probability(keys ...string) (float64, error) {
	for _, key := range keys {
		text := strings.TrimSpace(a[key])
		if text == "" || text == "NA" {
			continue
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
	return math.NaN(), nil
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
		return fmt.Errorf("the edges form a cycle: %s", b.graph.spell([]int{from, to}))
	}
	edge := Edge{From: from, To: to, Decided: line == directed}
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

func (b *builder) add(edge Edge) error {
	ends := ascending(edge.From, edge.To)
	e, repeated := b.edgeAt[ends]
	if !repeated {
		b.edgeAt[ends] = len(b.graph.Edges)
		b.graph.Edges = append(b.graph.Edges, edge)
		return nil
	}
	switch first := &b.graph.Edges[e]; {
	case first.Decided != edge.Decided:
		return fmt.Errorf("%s is given both with a direction and as undecided", b.graph.spell([]int{edge.From, edge.To}))
	case !first.Decided || first.From == edge.From:
		return nil
	case b.bothWays:
		total := max(1, first.Probability+edge.Probability)
		first.Probability, first.Reverse, first.Decided = first.Probability/total, edge.Probability/total, false
		return nil
	}
	return fmt.Errorf("the edges form a cycle: %s", b.graph.spell([]int{edge.To, edge.From, edge.To}))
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
	if len(b.confounded) > 0 && g.Confounded == nil {
		g.Confounded = squareMatrix(len(g.Variables))
	}
	for ends, p := range b.confounded {
		g.Confounded[ends[0]][ends[1]], g.Confounded[ends[1]][ends[0]] = p, p
	}
	if len(b.latent) == 0 {
		return g, nil
	}
	return g.withoutLatent(b.latent), nil
}

// withoutLatent returns the graph that the observed variables show: a path through latent variables
// becomes an edge, and a latent common cause becomes confounding.
func (g *Graph) withoutLatent(latent map[int]bool) *Graph {
	observed := &Graph{}
	position := make([]int, len(g.Variables))
	for v, name := range g.Variables {
		if !latent[v] {
			position[v] = len(observed.Variables)
			observed.Variables = append(observed.Variables, name)
		}
	}
	observed.Confounded = squareMatrix(len(observed.Variables))

	// shown[v] holds the observed variables in which v shows first: itself, or those below it.
	shown, children := bitMatrix(len(g.Variables)), g.children()
	order, _ := g.Order() // g is settled
	for _, v := range slices.Backward(order) {
		if !latent[v] {
			shown[v].add(position[v])
			continue
		}
		for _, child := range children[v] {
			shown[v].addAll(shown[child])
		}
	}
	confound := func(a, b int, p float64) {
		for i := range shown[a].members() {
			for j := range shown[b].members() {
				if i != j {
					observed.Confounded[i][j] = max(observed.Confounded[i][j], p)
				}
			}
		}
	}
	for v := range latent {
		confound(v, v, 1)
	}
	for a, row := range g.Confounded {
		for b, p := range row {
			if p > 0 {
				confound(a, b, p)
			}
		}
	}

	linked := bitMatrix(len(observed.Variables))
	for _, throughLatent := range []bool{false, true} {
		for _, edge := range g.Edges {
			if latent[edge.From] || latent[edge.To] != throughLatent {
				continue
			}
			from := position[edge.From]
			for to := range shown[edge.To].members() {
				if !linked[from].has(to) {
					linked[from].add(to)
					observed.Edges = append(observed.Edges, Edge{from, to, edge.Probability, edge.Reverse, edge.Decided})
				}
			}
		}
	}
	return observed
}

// atLine says where in a file an error arose.
func atLine(line int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// decimal writes p in full with a point and no exponent, which GML and dagitty would misread.
func decimal(p float64) string {
	text := strconv.FormatFloat(p, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
