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
	for v, name := range g.Variables {
		fmt.Fprintf(out, "  node [ id %d label \"%s\" ]\n", v, escapeGML(name))
	}
	for _, edge := range g.Edges {
		decided := 0
		if edge.Decided {
			decided = 1
		}
		fmt.Fprintf(out, "  edge [ source %d target %d probability %s reverse %s decided %d ]\n",
			edge.From, edge.To, decimal(edge.Probability), decimal(edge.Reverse), decided)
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
		switch value := words.take(); {
		case value.isValue():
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
		if err := b.declare(names[id], node.values["observed"] == "no"); err != nil {
			return atLine(node.line, err)
		}
	}
	line := undirected
	if graphs[0].values["directed"] == "1" {
		line = directed
	}
	for _, edge := range graphs[0].all("edge") {
		for _, end := range []string{"source", "target"} {
			if names[edge.values[end]] == "" {
				return atLine(edge.line, fmt.Errorf("the edge's %s, %q, is not a node's id", end, edge.values[end]))
			}
		}
		if err := b.link(names[edge.values["source"]], names[edge.values["target"]], line, edge.values); err != nil {
			return atLine(edge.line, err)
		}
	}
	return nil
}
