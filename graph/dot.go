package graph

import (
	"fmt"
	"strings"
	"unicode"
)

// writeDOT writes an unnamed digraph without comments, which is all that DoWhy recognises.
func writeDOT(out *strings.Builder, g *Graph) error {
	out.WriteString("digraph {\n")
	for _, name := range g.Variables {
		out.WriteString("  " + quote(name))
		// Graphviz would show the code, take & for an entity, or take a leading % for an unnamed node.
		if quotedNames.encode(name) != name || name[0] == '%' || strings.Contains(name, "&") {
			fmt.Fprintf(out, ` [label="%s"]`, dotLabel(name))
		}
		out.WriteString(";\n")
	}
	for _, edge := range g.Edges {
		fmt.Fprintf(out, "  %s -> %s [probability=%s, reverse=%s, decided=%t",
			quote(g.Variables[edge.From]), quote(g.Variables[edge.To]), decimal(edge.Probability), decimal(edge.Reverse), edge.Decided)
		if !edge.Decided {
			out.WriteString(", dir=none, style=dashed")
		}
		out.WriteString("];\n")
	}
	out.WriteString("}\n")
	return nil
}

func dotLabel(name string) string {
	shown := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, name)
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(shown)
}

func readDOT(text string, b *builder) error {
	s := newStatements(text, true)
	s.skip("strict")
	if t := s.take(); !t.is("digraph", "graph") {
		return t.unexpected("digraph")
	}
	if err := s.body(); err != nil {
		return err
	}
	name := func(id string) string {
		// causal-learn and others number the nodes, and put the names in labels.
		if label := s.nodes[id]["label"]; label != "" && label != `\N` && strings.Trim(id, "0123456789") == "" {
			return label
		}
		return quotedNames.decode(id)
	}
	return s.build(b, name, dotHeads)
}

// dotHeads reads the arrowheads as Graphviz would draw them. A circle is not a head.
func dotHeads(edge edgeStatement) (left, right bool) {
	left, right = arrowHeads(edge.arrow)
	switch edge.about["dir"] {
	case "forward":
		left, right = false, true
	case "back":
		left, right = true, false
	case "both":
		left, right = true, true
	case "none":
		left, right = false, false
	}
	isHead := func(shape string) bool { return shape != "none" && shape != "odot" }
	return left && isHead(edge.about["arrowtail"]), right && isHead(edge.about["arrowhead"])
}
