package graph

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// LaggedEdge is a direct causal link from a variable to another's value, or its own, Lag steps later.
// Lagged edges may form loops.
type LaggedEdge struct {
	From, To    int
	Lag         int
	Probability float64
}

// MaxLag is the longest lag of a graph.
const MaxLag = 500

// DocumentLaggedEdge is a LaggedEdge with its ends given by name.
type DocumentLaggedEdge struct {
	From        string  `json:"from"`
	To          string  `json:"to"`
	Lag         int     `json:"lag"`
	Probability float64 `json:"probability"`
}

// LongestLag returns the greater of Lags and the lagged edges' lags. It is 0 unless g is the graph of a series.
func (g *Graph) LongestLag() int {
	longest := g.Lags
	for _, edge := range g.Lagged {
		longest = max(longest, edge.Lag)
	}
	return longest
}

func (g *Graph) validateLagged() error {
	if g.Lags < 0 || g.Lags > MaxLag {
		return fmt.Errorf("lags is %d, not a number from 0 to %d", g.Lags, MaxLag)
	}
	seen := map[[3]int]bool{}
	for _, edge := range g.Lagged {
		if min(edge.From, edge.To) < 0 || max(edge.From, edge.To) >= len(g.Variables) {
			return fmt.Errorf("a lagged edge joins variables %d and %d of a graph that has %d", edge.From, edge.To, len(g.Variables))
		}
		key, name := [3]int{edge.From, edge.To, edge.Lag}, g.spell([]int{edge.From, edge.To})
		switch {
		case edge.Lag < 1 || edge.Lag > MaxLag:
			return fmt.Errorf("the lagged edge %s has lag %d, not one from 1 to %d", name, edge.Lag, MaxLag)
		case seen[key]:
			return fmt.Errorf("the edge %s is given twice with lag %d", name, edge.Lag)
		case !isProbability(edge.Probability):
			return fmt.Errorf("the edge %s with lag %d has a probability outside 0 to 1", name, edge.Lag)
		}
		seen[key] = true
	}
	return validateMatrix("summary", g.Summary, len(g.Variables))
}

// namedLagged returns the lagged edges for a file, in which 0 would mean no edge. It is nil unless g is the graph of a series.
func (g *Graph) namedLagged() []DocumentLaggedEdge {
	if g.LongestLag() == 0 {
		return nil
	}
	named := make([]DocumentLaggedEdge, len(g.Lagged))
	for e, edge := range g.Lagged {
		named[e] = DocumentLaggedEdge{g.Variables[edge.From], g.Variables[edge.To], edge.Lag, cmp.Or(edge.Probability, 1)}
	}
	return named
}

func (g *Graph) movedLagged(position []int) []LaggedEdge {
	moved := slices.Clone(g.Lagged)
	for e, edge := range moved {
		moved[e].From, moved[e].To = position[edge.From], position[edge.To]
	}
	return moved
}

// lag returns an edge's lag, or 0 if it has none.
func (a attributes) lag() (int, error) {
	text := strings.TrimSpace(a["lag"])
	if text == "" || text == "NA" {
		return 0, nil
	}
	lag, err := strconv.ParseFloat(text, 64)
	if err != nil || lag != math.Trunc(lag) || lag < 0 || lag > MaxLag {
		return 0, fmt.Errorf("lag is %.40q, not a whole number of steps from 0 to %d", text, MaxLag)
	}
	return int(lag), nil
}

// addLagged records an edge with a lag. Time has settled its direction.
func (b *builder) addLagged(edge Edge, drawn ends, lag int) error {
	if drawn.leftHead == drawn.rightHead {
		return fmt.Errorf("%s has a lag, so it must be an arrow from the earlier to the later", b.graph.spell([]int{edge.From, edge.To}))
	}
	if edge.Probability > 0 {
		b.graph.Lagged = append(b.graph.Lagged, LaggedEdge{edge.From, edge.To, lag, edge.Probability})
	}
	return nil
}

// keepLagged gives g, the builder's graph without its latent nodes, what that says of time.
func (b *builder) keepLagged(g *Graph) error {
	observed, position := indexNames(g.Variables), make([]int, len(b.graph.Variables))
	for v, name := range b.graph.Variables {
		position[v] = observed[name]
	}
	for _, edge := range b.graph.Lagged {
		if b.latent[edge.From] || b.latent[edge.To] {
			return fmt.Errorf("%s has a lag and a latent end; draw a hidden cause without a lag", b.graph.spell([]int{edge.From, edge.To}))
		}
	}
	g.Lagged, g.Lags = b.graph.movedLagged(position), b.graph.Lags
	return nil
}

// Dagitty and Tetrad hold no loops, so each earlier value is a node of its own there.

func dagittyPast(name string, lag int) string { return fmt.Sprintf("%s (t-%d)", name, lag) }

// foldPast moves each lagged edge from a node of the past to that of the variable itself.
func (s *statements) foldPast() {
	past := map[string]bool{}
	for e, edge := range s.edges {
		lag, err := edge.about.lag()
		present, isPast := strings.CutSuffix(dagittyName(edge.left), dagittyPast("", lag))
		if err != nil || lag == 0 || !isPast {
			continue
		}
		at := slices.IndexFunc(s.ids, func(id string) bool { return dagittyName(id) == present })
		if at >= 0 {
			past[edge.left], s.edges[e].left = true, s.ids[at]
		}
	}
	for _, edge := range s.edges {
		delete(past, edge.left)
		delete(past, edge.right)
	}
	s.ids = slices.DeleteFunc(s.ids, func(id string) bool { return past[id] })
}

// tetradLags is the attribute by which a file says that its names such as x:2 are earlier values.
const tetradLags = "lags"

// tetradPast splits a node's name into its variable's and its lag, which is "" for the present.
func (b *builder) tetradPast(node string) (name, lag string) {
	if !b.unrolled {
		return node, ""
	}
	name, lag, _ = strings.Cut(node, ":")
	return name, lag
}
