package graph

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/etio/etio/internal/base/suggest"
)

const (
	tetradNodes = "Graph Nodes:"
	tetradEdges = "Graph Edges:"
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
	fmt.Fprintf(out, "%s\n%s\n\n%s\n", tetradNodes, strings.Join(names, ";"), tetradEdges)
	for e, edge := range g.Edges {
		from, link, to := names[edge.From], "---", names[edge.To]
		if edge.Decided {
			link = "-->"
		}
		fmt.Fprintf(out, "%d. %s %s %s [%[2]s --> %[4]s]:%.4[5]f;[%[2]s <-- %[4]s]:%.4[6]f;[no edge]:%.4f;[edge]:%.4f\n",
			e+1, from, link, to, edge.Probability, edge.Reverse, 1-edge.Adjacent(), edge.Adjacent())
	}
	return nil
}

func readTetrad(text string, b *builder) error {
	section, seen := "", map[string]bool{}
	for i, line := range strings.Split(text, "\n") {
		var err error
		switch line = strings.TrimSpace(line); {
		case line == "":
		case strings.HasSuffix(line, ":") && strings.Contains(line, " "), strings.HasPrefix(line, "Ambiguous triples"):
			section, seen[line] = line, true
		case section == tetradNodes:
			err = readTetradNodes(line, b)
		case section == tetradEdges:
			err = readTetradEdge(line, b)
		}
		if err != nil {
			return atLine(i+1, err)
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
		if strings.Contains(name, " --") || strings.Contains(name, "-> ") {
			return fmt.Errorf("the line %q must come before the edges", tetradEdges)
		}
		latent := strings.HasPrefix(name, "(") && strings.HasSuffix(name, ")")
		if latent || strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]") {
			name = name[1 : len(name)-1]
		}
		if err := b.declare(tetradNames.decode(name), latent); err != nil {
			return err
		}
	}
	return nil
}

// tetradHeads reads a mark such as --> or o-o.
func tetradHeads(link string) (left, right, ok bool) {
	left, right = arrowHeads(link)
	return left, right, len(link) == 3 && strings.Contains("<o-", link[:1]) && link[1] == '-' && strings.Contains(">o-", link[2:])
}

func readTetradEdge(line string, b *builder) error {
	fields := strings.Fields(line)
	if len(fields) > 3 && strings.HasSuffix(fields[0], ".") && strings.Trim(fields[0], "0123456789") == "." {
		fields = fields[1:]
	}
	errShape := errors.New("an edge looks like 1. a --> b, with no space in a name")
	if len(fields) < 3 {
		return errShape
	}
	leftHead, rightHead, ok := tetradHeads(fields[1])
	if !ok {
		return errShape
	}
	left, right := fields[0], fields[2]
	if leftHead && !rightHead {
		left, right, leftHead, rightHead = right, left, false, true
	}
	for _, name := range []string{left, right} {
		if _, declared := b.index[tetradNames.decode(name)]; !declared {
			return suggest.Unknown("node", tetradNames.decode(name), b.graph.Variables)
		}
	}
	about, err := tetradProbabilities(strings.Join(fields[3:], " "), left, leftHead)
	if err != nil {
		return err
	}
	if strings.Contains(fields[1], "o") {
		about = about.with("doubt", string(Circle))
	}
	return b.linkByHeads(tetradNames.decode(left), tetradNames.decode(right), leftHead, rightHead, about)
}

// tetradProbabilities sums a list such as [a --> b]:0.6;[a --- b]:0.2;[no edge]:0.2 by direction.
// An entry without a direction counts half for each. For a bidirected edge it sums the bidirected entries.
func tetradProbabilities(list, from string, bidirected bool) (attributes, error) {
	var forward, reverse float64
	listed := false
	for item := range strings.SplitSeq(list, ";") {
		_, item, _ = strings.Cut(item, "[")
		label, number, found := strings.Cut(item, "]:")
		words := strings.Fields(label)
		if !found || len(words) < 3 {
			continue
		}
		number, _, _ = strings.Cut(strings.TrimSpace(number), " ")
		p, err := attributes{"probability": number}.probability("probability")
		if err != nil {
			return nil, err
		}
		backward, onward, ok := tetradHeads(words[1])
		listed = listed || ok
		if words[0] != from {
			backward, onward = onward, backward
		}
		switch {
		case !ok || !isProbability(p) || bidirected != (backward && onward):
		case onward:
			forward += p
		case backward:
			reverse += p
		default:
			forward, reverse = forward+p/2, reverse+p/2
		}
	}
	if !listed {
		return nil, nil
	}
	return attributes{"probability": decimal(min(forward, 1)), "reverse": decimal(min(reverse, 1))}, nil
}
