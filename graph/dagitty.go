package graph

import (
	"fmt"
	"slices"
	"strings"
)

var dagittyTypes = []string{"dag", "pdag", "mag", "pag"}

// dagittyRefuses are its keywords, and the properties that every object has in JavaScript, its language.
var dagittyRefuses = strings.Fields(`node graph constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString
	toString valueOf __proto__ __defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__`)

func withCodedInitial(name string) string { return fmt.Sprintf("%%%02X%s", name[0], name[1:]) }

func dagittyID(name string) string {
	if slices.Contains(dagittyRefuses, name) {
		return `"` + withCodedInitial(name) + `"`
	}
	return quote(name)
}

func dagittyName(id string) string {
	for _, name := range dagittyRefuses {
		if strings.HasSuffix(id, name[1:]) && id == withCodedInitial(name) {
			return name
		}
	}
	return quotedNames.decode(id)
}

func writeDagitty(out *strings.Builder, g *Graph) error {
	switch {
	case slices.ContainsFunc(g.Edges, func(edge Edge) bool { return edge.Doubt != NoDoubt }):
		out.WriteString("pag {\n")
	case slices.ContainsFunc(g.Edges, isUndecided):
		out.WriteString("pdag {\n")
	default:
		out.WriteString("dag {\n")
	}
	if marker := g.marker(); marker != "" {
		fmt.Fprintf(out, "%s=%q\n", discoveredKey, marker)
	}
	for v, notes := range g.nodeNotes() {
		out.WriteString(dagittyID(g.Variables[v]))
		if len(notes) > 0 && notes[0].key == faintKey { // what is suspected is drawn
			fmt.Fprintf(out, " [%s=%q]", faintKey, notes[0].value)
		}
		out.WriteString("\n")
	}
	for _, edge := range g.Edges {
		fmt.Fprintf(out, "%s %s %s [p=%q,reverse=%q", dagittyID(g.Variables[edge.From]), strings.ReplaceAll(edge.symbol(), "o", "@"),
			dagittyID(g.Variables[edge.To]), decimal(edge.Probability), decimal(edge.Reverse))
		if edge.Doubt == MayBeConfounded {
			fmt.Fprintf(out, ",doubt=%q", edge.Doubt)
		}
		out.WriteString("]\n")
	}
	for _, edge := range g.namedLagged() {
		fmt.Fprintf(out, "%s -> %s [p=%q,lag=\"%d\"]\n", dagittyID(dagittyPast(edge.From, edge.Lag)), dagittyID(edge.To), decimal(edge.Probability), edge.Lag)
	}
	for _, latent := range g.latentNodes(false) {
		fmt.Fprintf(out, "%s [latent]\n", dagittyID(latent.Name))
		for _, v := range latent.Effects {
			fmt.Fprintf(out, "%s -> %s\n", dagittyID(latent.Name), dagittyID(g.Variables[v]))
		}
	}
	for _, latent := range g.latents(true) {
		if latent.Name == "" {
			a, b := latent.Effects[0], latent.Effects[1]
			fmt.Fprintf(out, "%s <-> %s [p=%q]\n", dagittyID(g.Variables[a]), dagittyID(g.Variables[b]), decimal(g.confounding(a, b)))
		}
	}
	out.WriteString("}\n")
	return nil
}

func readDagitty(text string, b *builder) error {
	s := newStatements(text, typedDialect)
	ahead := *s.lexer
	kind := ahead.take()
	nameOrBrace := ahead.take()
	var err error
	if kind.is(dagittyTypes...) && (nameOrBrace.is("{") || ahead.take().is("{")) && !opensWithEdge(text) {
		s.take()
		s.dialect, b.ancestral = dagittyDialect, kind.is("mag", "pag")
		err = s.body()
	} else {
		err = s.block(newGroup(nil))
	}
	if err != nil {
		return err
	}
	for e, edge := range s.edges {
		if p, given := edge.about["p"]; given {
			s.edges[e].about = edge.about.under(attributes{"probability": p})
		}
	}
	s.foldPast()
	return s.build(b, dagittyNode, func(edge edgeStatement) (ends, error) {
		drawn, _ := endsOf(edge.arrow)
		return drawn, nil
	})
}

// opensWithEdge tells dag -> {a b}, whose first word is a variable, from dag name {a b}.
func opensWithEdge(text string) bool {
	words := newLexer(text)
	words.take()
	return words.take().kind == arrow
}

// dagittyNode reads flags as dagitty does: by their presence, whatever their value.
func dagittyNode(id string, about attributes) (name string, latent bool, err error) {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool {
			_, present := about[key]
			return present
		})
	}
	name = dagittyName(id)
	if has("selected", "s") {
		return name, false, errSelected(name)
	}
	observed, err := about.truth("observed", true)
	return name, !observed || has("latent", "l", "unobserved", "u"), err
}
