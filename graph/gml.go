package graph

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"strconv"
	"strings"
	"unicode/utf8"
)

func writeGML(out *strings.Builder, g *Graph) error {
	out.WriteString("graph [\n  directed 1\n")
	if len(g.Lagged) > 0 {
		out.WriteString("  multigraph 1\n")
	}
	if marker := g.marker(); marker != "" {
		fmt.Fprintf(out, "  %s %q\n", discoveredKey, marker)
	}
	for v, notes := range g.nodeNotes() {
		fmt.Fprintf(out, "  node [ id %d label \"%s\" ", v, escapeGML(g.Variables[v]))
		for _, note := range notes {
			fmt.Fprintf(out, "%s %q ", note.key, note.value)
		}
		out.WriteString("]\n")
	}
	latents := g.latentNodes(true)
	for u, latent := range latents {
		fmt.Fprintf(out, "  node [ id %d label \"%s\" observed \"no\" ]\n", len(g.Variables)+u, escapeGML(latent.Name))
	}
	for _, edge := range g.Edges {
		decided := 0
		if edge.Decided {
			decided = 1
		}
		fmt.Fprintf(out, "  edge [ source %d target %d probability %s reverse %s decided %d ",
			edge.From, edge.To, decimal(edge.Probability), decimal(edge.Reverse), decided)
		if edge.Doubt != NoDoubt {
			fmt.Fprintf(out, "doubt %q ", edge.Doubt)
		}
		out.WriteString("]\n")
	}
	for _, edge := range g.Lagged {
		fmt.Fprintf(out, "  edge [ source %d target %d probability %s lag %d ]\n", edge.From, edge.To, decimal(cmp.Or(edge.Probability, 1)), edge.Lag)
	}
	for u, latent := range latents {
		for _, v := range latent.Effects {
			fmt.Fprintf(out, "  edge [ source %d target %d ]\n", len(g.Variables)+u, v)
		}
	}
	out.WriteString("]\n")
	return nil
}

// escapeGML keeps the file in ASCII.
func escapeGML(name string) string {
	var out strings.Builder
	for _, r := range name {
		if r < ' ' || r > '~' || r == '"' || r == '&' {
			fmt.Fprintf(&out, "&#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// unescapeGML reads decimal references itself, because HTML's rules replace control characters.
func unescapeGML(text string) string {
	parts := strings.Split(text, "&")
	for i := 1; i < len(parts); i++ {
		entity, rest, closed := strings.Cut(parts[i], ";")
		digits, numeric := strings.CutPrefix(entity, "#")
		code, err := strconv.ParseInt(digits, 10, 32)
		switch {
		case !closed:
			parts[i] = "&" + parts[i]
		case numeric && err == nil && utf8.ValidRune(rune(code)):
			parts[i] = string(rune(code)) + rest
		default:
			parts[i] = html.UnescapeString("&"+entity+";") + rest
		}
	}
	return strings.Join(parts, "")
}

// gmlList is the content of one pair of brackets.
type gmlList struct {
	key    string
	line   int
	values attributes
	lists  []gmlList
}

func (list *gmlList) parse(words *lexer, depth int) error {
	if depth > maxNesting {
		return atLine(words.line, fmt.Errorf("brackets nest more than %d deep", maxNesting))
	}
	list.values = attributes{}
	for {
		key := words.take()
		if key.is("]") && depth > 0 || key.kind == endOfText && depth == 0 {
			return nil
		}
		if key.kind != word {
			return key.unexpected("a key or ]")
		}
		value := words.take()
		_, repeated := list.values[strings.ToLower(key.text)]
		switch {
		case repeated && key.is("id", "source", "target"):
			return atLine(key.line, fmt.Errorf("%s is given twice within one pair of brackets", key.text))
		case key.is("node", "edge") && list.key != "graph":
			return atLine(key.line, fmt.Errorf("this %s is not directly within graph [ ]", key.text))
		case value.isValue() && !key.is("node", "edge"):
			list.values[strings.ToLower(key.text)] = unescapeGML(value.text)
		case value.is("["):
			inner := gmlList{key: strings.ToLower(key.text), line: key.line}
			if err := inner.parse(words, depth+1); err != nil {
				return err
			}
			list.lists = append(list.lists, inner)
		default:
			return value.unexpected("the value of " + key.text)
		}
	}
}

func (list *gmlList) all(key string) []gmlList {
	var found []gmlList
	for _, inner := range list.lists {
		if inner.key == key {
			found = append(found, inner)
		}
	}
	return found
}

func readGML(text string, b *builder) error {
	words := newLexer(text)
	words.plainStrings = true
	var file gmlList
	if err := file.parse(words, 0); err != nil {
		return err
	}
	graphs := file.all("graph")
	if len(graphs) != 1 {
		return fmt.Errorf("the file holds %d graphs, not one", len(graphs))
	}
	names := map[string]string{}
	for _, node := range graphs[0].all("node") {
		id, given := node.values["id"]
		if _, taken := names[id]; taken || !given {
			return atLine(node.line, errors.New("a node needs an id of its own"))
		}
		names[id] = cmp.Or(node.values["label"], node.values["name"], id)
		latent, err := node.values.isLatent()
		if err := cmp.Or(err, b.declare(names[id], latent)); err != nil {
			return atLine(node.line, err)
		}
		b.notes = append(b.notes, note{names[id], node.values, node.line})
	}
	b.marker = graphs[0].values[discoveredKey]
	isDirected, err := graphs[0].values.truth("directed", false)
	if err != nil {
		return atLine(graphs[0].line, err)
	}
	for _, edge := range graphs[0].all("edge") {
		b.line = edge.line
		if err := edge.addEdge(b, names, isDirected); err != nil {
			return atLine(edge.line, err)
		}
	}
	return nil
}

func (list *gmlList) addEdge(b *builder, names map[string]string, isDirected bool) error {
	for _, end := range []string{"source", "target"} {
		if names[list.values[end]] == "" {
			return fmt.Errorf("the edge's %s, %q, is not a node's id", end, list.values[end])
		}
	}
	isDirected, err := list.values.truth("directed", isDirected)
	if err != nil {
		return err
	}
	drawn := ends{rightHead: isDirected}
	for _, graphics := range list.all("graphics") { // as yEd draws an arrow at the source
		isHead := func(key string) bool { return cmp.Or(graphics.values[key], "none") != "none" }
		if isHead("sourcearrow") {
			drawn = ends{leftHead: true, rightHead: isHead("targetarrow")}
		}
	}
	return b.link(names[list.values["source"]], names[list.values["target"]], drawn, list.values)
}
