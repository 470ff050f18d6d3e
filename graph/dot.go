package graph

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// writeDOT writes an unnamed digraph without comments, which is all that DoWhy recognises.
func writeDOT(out *strings.Builder, g *Graph) error {
	out.WriteString("digraph {\n")
	if marker := g.marker(); marker != "" {
		fmt.Fprintf(out, "  %s=%q;\n", discoveredKey, marker)
	}
	for v, notes := range g.nodeNotes() {
		writeDOTNode(out, g.Variables[v], notes)
	}
	for _, edge := range g.Edges {
		fmt.Fprintf(out, "  %s -> %s [probability=%s, reverse=%s, decided=%t",
			quote(g.Variables[edge.From]), quote(g.Variables[edge.To]), decimal(edge.Probability), decimal(edge.Reverse), edge.Decided)
		if !edge.Decided {
			out.WriteString(", dir=none, style=dashed")
		}
		if edge.Doubt != NoDoubt {
			fmt.Fprintf(out, ", doubt=%q", edge.Doubt)
		}
		out.WriteString("];\n")
	}
	for _, edge := range g.namedLagged() {
		fmt.Fprintf(out, "  %s -> %s [probability=%s, lag=%d, label=\"lag %[4]d\"];\n", quote(edge.From), quote(edge.To), decimal(edge.Probability), edge.Lag)
	}
	for _, latent := range g.latentNodes(true) {
		writeDOTNode(out, latent.Name, []pair{{"observed", "no"}})
		for _, v := range latent.Effects {
			fmt.Fprintf(out, "  %s -> %s;\n", quote(latent.Name), quote(g.Variables[v]))
		}
	}
	out.WriteString("}\n")
	return nil
}

func writeDOTNode(out *strings.Builder, name string, notes []pair) {
	var list []string
	// Graphviz would show the code, take & for an entity, or take a leading % for an unnamed node.
	if quotedNames.encode(name) != name || name[0] == '%' || strings.Contains(name, "&") {
		list = append(list, `label="`+dotLabel(name)+`"`)
	}
	for _, note := range notes {
		list = append(list, fmt.Sprintf("%s=%q", note.key, note.value))
	}
	out.WriteString("  " + quote(name))
	if list != nil {
		out.WriteString(" [" + strings.Join(list, ", ") + "]")
	}
	out.WriteString(";\n")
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
	s := newStatements(text, dotDialect)
	s.strict = s.skip("strict")
	kind := s.take()
	if !kind.is("digraph", "graph") {
		return kind.unexpected("digraph")
	}
	s.unordered = kind.is("graph")
	if err := s.body(); err != nil {
		return err
	}
	s.dropInvisible()
	return s.build(b, dotNode, dotEnds)
}

// dropInvisible takes out what only steers the layout: invisible edges, and invisible nodes without a visible edge.
func (s *statements) dropInvisible() {
	isInvisible := func(about attributes) bool { return strings.Contains(about["style"], "invis") }
	s.edges = slices.DeleteFunc(s.edges, func(edge edgeStatement) bool { return isInvisible(edge.about) })
	linked := map[string]bool{}
	for _, edge := range s.edges {
		linked[edge.left], linked[edge.right] = true, true
	}
	s.ids = slices.DeleteFunc(s.ids, func(id string) bool { return isInvisible(s.nodes[id].about) && !linked[id] })
}

func dotNode(id string, about attributes) (name string, latent bool, err error) {
	name = quotedNames.decode(id)
	// causal-learn and others number the nodes, and put the names in labels.
	if label := about["label"]; label != "" && label != `\N` && strings.Trim(id, "0123456789") == "" {
		name = label
	}
	latent, err = about.isLatent()
	return name, latent, err
}

// dotEnds reads the arrowheads as Graphviz would draw them.
func dotEnds(edge edgeStatement) (ends, error) {
	drawn := arrows[edge.arrow]
	switch dir := edge.about["dir"]; strings.ToLower(dir) {
	case "":
	case "forward":
		drawn = forward
	case "back":
		drawn = backward
	case "both":
		drawn = bidirected
	case "none":
		drawn = undirected
	default:
		return drawn, fmt.Errorf("dir is %.40q, not forward, back, both or none", dir)
	}
	tail, head := edge.about["arrowtail"], edge.about["arrowhead"]
	isHead := func(shape string) bool { return shape != "none" && shape != "odot" }
	return ends{
		leftHead: drawn.leftHead && isHead(tail), rightHead: drawn.rightHead && isHead(head),
		circle: drawn.circle || drawn.leftHead && tail == "odot" || drawn.rightHead && head == "odot",
	}, nil
}
