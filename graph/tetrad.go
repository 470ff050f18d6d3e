package graph

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/etio/etio/internal/base/suggest"
)

const (
	tetradNodes      = "Graph Nodes:"
	tetradEdges      = "Graph Edges:"
	tetradAttributes = "Graph Attributes:"
	// tetradNoEdge is the mark of a pair that a bootstrap linked too seldom.
	tetradNoEdge = "..."
)

// tetradNames maps what Tetrad's text, which has no quotes, takes for a separator, a heading or
// the mark of a latent variable.
var tetradNames nameCode = func(offset int, r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(";,:[]", r) || offset == 0 && r == '('
}

func writeTetrad(out *strings.Builder, g *Graph) error {
	names := make([]string, len(g.Variables))
	for v, name := range g.Variables {
		names[v] = tetradNames.encode(name)
	}
	var lines []string
	for _, edge := range g.Edges {
		link := edge.symbol()
		link = strings.Repeat("-", 3-len(link)) + link
		line := fmt.Sprintf("%s %s %s [%[1]s --> %[3]s]:%.4[4]f;[%[1]s <-- %[3]s]:%.4[5]f;[no edge]:%.4f;[edge]:%.4f",
			names[edge.From], link, names[edge.To], edge.Probability, edge.Reverse, 1-edge.Adjacent(), edge.Adjacent())
		if edge.Doubt == MayBeConfounded {
			line += " pl"
		}
		lines = append(lines, line)
	}
	nodes := slices.Clone(names)
	for _, edge := range g.namedLagged() {
		past := fmt.Sprintf("%s:%d", tetradNames.encode(edge.From), edge.Lag)
		if !slices.Contains(nodes, past) {
			nodes = append(nodes, past)
		}
		lines = append(lines, fmt.Sprintf("%s --> %s [%[1]s --> %[2]s]:%.4[3]f;[no edge]:%.4f;[edge]:%.4[3]f",
			past, tetradNames.encode(edge.To), edge.Probability, 1-edge.Probability))
	}
	for _, latent := range g.latentNodes(true) {
		nodes = append(nodes, "("+tetradNames.encode(latent.Name)+")")
		for _, v := range latent.Effects {
			lines = append(lines, tetradNames.encode(latent.Name)+" --> "+names[v])
		}
	}
	fmt.Fprintf(out, "%s\n%s\n\n%s\n", tetradNodes, strings.Join(nodes, ";"), tetradEdges)
	for i, line := range lines {
		fmt.Fprintf(out, "%d. %s\n", i+1, line)
	}
	marker := g.marker()
	if marker != "" || len(g.Lagged) > 0 {
		fmt.Fprintf(out, "\n%s\n", tetradAttributes)
	}
	if len(g.Lagged) > 0 {
		fmt.Fprintf(out, "%s: %d\n", tetradLags, g.LongestLag())
	}
	if marker != "" {
		fmt.Fprintf(out, "%s: %s\n", discoveredKey, marker)
		for v, notes := range g.nodeNotes() {
			for _, note := range notes {
				fmt.Fprintf(out, "%s.%s: %s\n", note.key, names[v], note.value)
			}
		}
	}
	return nil
}

func readTetrad(text string, b *builder) error {
	section, seen := "", map[string]bool{}
	b.unrolled = strings.Contains(text, "\n"+tetradLags+": ")
	for i, line := range strings.Split(text, "\n") {
		b.line, line = i+1, strings.TrimSpace(line)
		var err error
		switch {
		case line == "":
		case line == tetradNodes && seen[line]:
			err = errors.New("a second graph starts here, and a file holds one")
		case !isTetradEdge(line) && (strings.HasSuffix(line, ":") && strings.Contains(line, " ") || strings.HasPrefix(line, "Ambiguous triples")):
			section, seen[line] = line, true
		case section == tetradEdges:
			err = readTetradEdge(line, b)
		case isTetradEdge(line):
			err = fmt.Errorf("the line %q must come before the edges, with no other heading between", tetradEdges)
		case section == tetradNodes:
			err = readTetradNodes(line, b)
		case section == tetradAttributes:
			readTetradNote(line, b)
		}
		if err != nil {
			return atLine(b.line, err)
		}
	}
	if !seen[tetradNodes] || !seen[tetradEdges] {
		return fmt.Errorf("a Tetrad graph needs the lines %q and %q", tetradNodes, tetradEdges)
	}
	return nil
}

func readTetradNodes(line string, b *builder) error {
	for name := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ';' || r == ',' }) {
		name = strings.TrimSpace(name)
		if strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]") {
			return errSelected(tetradNames.decode(name[1 : len(name)-1]))
		}
		if _, lag := b.tetradPast(name); lag != "" {
			continue
		}
		latent := strings.HasPrefix(name, "(") && strings.HasSuffix(name, ")")
		if latent {
			name = name[1 : len(name)-1]
		}
		if err := b.declare(tetradNames.decode(name), latent); err != nil {
			return err
		}
	}
	return nil
}

// readTetradNote picks Etio's own from among the graph's attributes, which are otherwise scores.
func readTetradNote(line string, b *builder) {
	heading, value, _ := strings.Cut(line, ": ")
	key, name, _ := strings.Cut(heading, ".")
	if key == discoveredKey {
		b.marker = value
	} else if _, declared := b.index[tetradNames.decode(name)]; declared {
		b.notes = append(b.notes, note{tetradNames.decode(name), attributes{key: value}, b.line})
	}
}

// tetradFields splits an edge's line, less its number.
func tetradFields(line string) []string {
	fields := strings.Fields(line)
	if len(fields) > 3 && strings.HasSuffix(fields[0], ".") && strings.Trim(fields[0], "0123456789") == "." {
		return fields[1:]
	}
	return fields
}

func isTetradEdge(line string) bool {
	fields := tetradFields(line)
	if len(fields) < 3 {
		return false
	}
	_, isMark := tetradMarks[fields[1]]
	return isMark || fields[1] == tetradNoEdge
}

func readTetradEdge(line string, b *builder) error {
	if !isTetradEdge(line) {
		return errors.New("an edge looks like 1. a --> b, with no space in a name")
	}
	fields := tetradFields(line)
	left, drawn, right := fields[0], tetradMarks[fields[1]], fields[2]
	if drawn.leftHead && !drawn.rightHead {
		left, right, drawn.leftHead, drawn.rightHead = right, left, false, true
	}
	about, err := tetradRemarks(strings.Join(fields[3:], " "), left, drawn == bidirected)
	if err != nil {
		return err
	}
	left, about["lag"] = b.tetradPast(left)
	left, right = tetradNames.decode(left), tetradNames.decode(right)
	for _, name := range []string{left, right} {
		if _, declared := b.index[name]; !declared {
			return suggest.Unknown("node", name, b.graph.Variables)
		}
	}
	if fields[1] != tetradNoEdge {
		return b.link(left, right, drawn, about)
	}
	edge, weighed, err := about.edge(undirected)
	if err == nil && weighed {
		edge.From, edge.To = b.index[left], b.index[right]
		b.addFaint(edge)
	}
	return err
}

var tetradEntry = regexp.MustCompile(`\[(.*?)\]:\s*([^;\s]*)`)

// tetradRemarks reads what follows an edge: properties such as pl (possibly latent), and a list such as
// [a --> b]:0.6;[a --- b]:0.2;[no edge]:0.2, which it sums by direction. An entry without a direction counts
// half for each. For a bidirected edge it sums the bidirected entries.
func tetradRemarks(text, from string, isBidirected bool) (attributes, error) {
	about := attributes{}
	for property := range strings.FieldsSeq(strings.ReplaceAll(tetradEntry.ReplaceAllString(text, " "), ";", " ")) {
		switch property {
		case "pl":
			about["doubt"] = string(MayBeConfounded)
		case "dd", "pd", "nl":
		default:
			return nil, fmt.Errorf("found %.40q after the edge, where only probabilities or dd, pd, nl and pl may follow", property)
		}
	}
	var onward, reverse float64
	for _, entry := range tetradEntry.FindAllStringSubmatch(text, -1) {
		p, err := attributes{"probability": entry[2]}.probability("probability")
		if err != nil {
			return nil, err
		}
		if entry[1] == "edge" || entry[1] == "no edge" {
			continue
		}
		if !isTetradEdge(entry[1]) || !isProbability(p) {
			return nil, fmt.Errorf("found %.40q where a probability such as [a --> b]:0.6 should be", entry[0])
		}
		words := tetradFields(entry[1])
		drawn := tetradMarks[words[1]]
		if words[0] != from {
			drawn.leftHead, drawn.rightHead = drawn.rightHead, drawn.leftHead
		}
		switch {
		case words[1] == tetradNoEdge, isBidirected != (drawn == bidirected):
		case drawn.rightHead:
			onward += p
		case drawn.leftHead:
			reverse += p
		default:
			onward, reverse = onward+p/2, reverse+p/2
		}
		about["probability"], about["reverse"] = decimal(min(onward, 1)), decimal(min(reverse, 1))
	}
	return about, nil
}
