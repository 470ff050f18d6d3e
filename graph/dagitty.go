package graph

import (
	"fmt"
	"slices"
	"strings"
)

var dagittyTypes = []string{"dag", "pdag", "mag", "pag"}

func writeDagitty(out *strings.Builder, g *Graph) error {
	if slices.ContainsFunc(g.Edges, isUndecided) {
		out.WriteString("p")
	}
	out.WriteString("dag {\n")
	for _, name := range g.Variables {
		out.WriteString(quote(name) + "\n")
	}
	for _, edge := range g.Edges {
		link := "--"
		if edge.Decided {
			link = "->"
		}
		fmt.Fprintf(out, "%s %s %s [p=\"%s\",reverse=\"%s\"]\n",
			quote(g.Variables[edge.From]), link, quote(g.Variables[edge.To]), decimal(edge.Probability), decimal(edge.Reverse))
	}
	for _, pair := range g.HiddenCauses() {
		fmt.Fprintf(out, "%s <-> %s [p=\"%s\"]\n", quote(g.Variables[pair.A]), quote(g.Variables[pair.B]), decimal(pair.Probability))
	}
	out.WriteString("}\n")
	return nil
}

func readDagitty(text string, b *builder) error {
	s := newStatements(text, false)
	var err error
	if ahead := *s.lexer; ahead.take().is(dagittyTypes...) && ahead.take().kind != arrow {
		s.take()
		err = s.body()
	} else {
		_, err = s.block(nil, 0)
	}
	if err != nil {
		return err
	}
	for _, edge := range s.edges {
		if p, given := edge.about["p"]; given {
			edge.about["probability"] = p
		}
	}
	return s.build(b, quotedNames.decode, func(edge edgeStatement) (bool, bool) { return arrowHeads(edge.arrow) })
}
