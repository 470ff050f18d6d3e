package graph

import (
	"fmt"
	"hash/crc32"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/etio/etio/internal/num/linalg"
)

// The formats without a matrix carry a discovered graph's doubt in attributes that other tools pass by.
const (
	// discoveredKey is the graph's: its threshold, and a checksum by which edited edges show.
	discoveredKey = "discovered"
	// faintKey is a node's: what it may cause without an edge, as in "wet:0.31 slip:0.02".
	faintKey = "faint"
	// suspectedKey is a node's: what it is likely to share a hidden cause with, in the same form.
	suspectedKey = "suspected"

	leastNoted = 0.01
)

// marker returns the value of discoveredKey, or "" if g is not discovered.
func (g *Graph) marker() string {
	if !g.Discovered() {
		return ""
	}
	return decimal(g.Threshold) + " " + g.checksum()
}

// checksum stands for the edges in any order, without their probabilities or placeholders.
func (g *Graph) checksum() string {
	lines := make([]string, len(g.Edges))
	for e, edge := range g.Edges {
		from, to := g.Variables[edge.From], g.Variables[edge.To]
		if !edge.Decided && to < from {
			from, to = to, from
		}
		lines[e] = url.QueryEscape(from) + edge.symbol() + url.QueryEscape(to)
	}
	slices.Sort(lines)
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(strings.Join(lines, " "))))
}

// pair is an attribute to write.
type pair struct{ key, value string }

// nodeNotes returns each variable's faintKey and suspectedKey, where it has them.
func (g *Graph) nodeNotes() [][]pair {
	faint, suspected := make([][]string, len(g.Variables)), make([][]string, len(g.Variables))
	entry := func(v int, p float64) string {
		return url.QueryEscape(g.Variables[v]) + ":" + strconv.FormatFloat(p, 'f', 4, 64)
	}
	if g.Discovered() {
		linked := g.skeleton()
		for from, row := range g.Probability {
			for to, p := range row {
				if p >= leastNoted && !linked[from].has(to) {
					faint[from] = append(faint[from], entry(to, p))
				}
			}
		}
	}
	for _, hidden := range g.HiddenCauses() {
		if !hidden.Stated() {
			suspected[hidden.A] = append(suspected[hidden.A], entry(hidden.B, min(hidden.Probability, 0.9999)))
		}
	}
	notes := make([][]pair, len(g.Variables))
	for v := range notes {
		if faint[v] != nil {
			notes[v] = append(notes[v], pair{faintKey, strings.Join(faint[v], " ")})
		}
		if suspected[v] != nil {
			notes[v] = append(notes[v], pair{suspectedKey, strings.Join(suspected[v], " ")})
		}
	}
	return notes
}

// note is what a file says about a node.
type note struct {
	name  string
	about attributes
	line  int
}

// readNotes takes in the nodes' faintKey and suspectedKey. A variable that has since been taken out
// of the file has no pairs.
func (b *builder) readNotes() error {
	for _, n := range b.notes {
		for _, key := range []string{faintKey, suspectedKey} {
			for entry := range strings.FieldsSeq(n.about[key]) {
				escaped, number, _ := strings.Cut(entry, ":")
				name, nameErr := url.QueryUnescape(escaped)
				p, numberErr := strconv.ParseFloat(number, 64)
				if nameErr != nil || numberErr != nil || !isProbability(p) {
					return atLine(n.line, fmt.Errorf("%s holds %.40q, not a name and a probability as in rain:0.2", key, entry))
				}
				v := b.index[n.name]
				other, present := b.index[name]
				switch {
				case !present || other == v:
				case key == faintKey:
					b.faint[[2]int{v, other}] = p
				default:
					b.confounded[ascending(v, other)] = max(p, b.confounded[ascending(v, other)])
				}
			}
		}
	}
	return nil
}

// restoreDoubt gives g the matrix that the file's probabilities make, if that leaves it discovered. A file
// without a marker counts if it has a probability on every edge, and not all of them certain.
func (b *builder) restoreDoubt(g *Graph) {
	threshold, checksum, marked := strings.Cut(b.marker, " ")
	uncertain := len(b.faint) > 0 || slices.ContainsFunc(g.Edges, func(e Edge) bool { return e.Adjacent() < 1 || e.Probability != e.Reverse && e.Reverse > 0 })
	if g.Probability != nil || b.unweighed || marked && checksum != g.checksum() || !marked && !uncertain {
		return
	}
	g.Probability = linalg.Square(len(g.Variables))
	observed := indexNames(g.Variables)
	for at, p := range b.faint {
		if !b.latent[at[0]] && !b.latent[at[1]] {
			g.Probability[observed[b.graph.Variables[at[0]]]][observed[b.graph.Variables[at[1]]]] = p
		}
	}
	for _, edge := range g.Edges {
		g.Probability[edge.From][edge.To], g.Probability[edge.To][edge.From] = edge.Probability, edge.Reverse
	}
	if given, err := strconv.ParseFloat(threshold, 64); err == nil && isProbability(given) {
		g.Threshold = given
	}
	if !g.Discovered() {
		g.Probability, g.Threshold = nil, 0
	}
}
