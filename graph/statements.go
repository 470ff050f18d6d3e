package graph

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// statements parses the grammar that DOT and dagitty share: nodes, chains of edges, groups in
// braces, and attributes in brackets.
type statements struct {
	*lexer
	// isDOT turns on keywords, ports and default attributes; in dagitty, node is a name like any other.
	isDOT bool
	ids   []string // in order of first mention
	nodes map[string]attributes
	edges []edgeStatement
}

type edgeStatement struct {
	left, arrow, right string
	about              attributes
	line               int
}

// Groups multiply edges and nest, so a short file could otherwise ask for any amount of memory.
const (
	maxEdges      = 1 << 20
	maxNesting    = 50
	maxAttributes = 200
)

func newStatements(text string, isDOT bool) *statements {
	return &statements{lexer: newLexer(text), isDOT: isDOT, nodes: map[string]attributes{}}
}

// body parses an optional name, the statements in braces, and the end of the text.
func (s *statements) body() error {
	if s.peek().isValue() {
		s.take()
	}
	if t := s.take(); !t.is("{") {
		return t.unexpected("{")
	}
	if _, err := s.block(nil, 1); err != nil {
		return err
	}
	s.skip(";")
	if t := s.take(); t.kind != endOfText {
		return t.unexpected("the end of the file")
	}
	return nil
}

// block parses statements up to a closing brace, or at depth 0 to the end, and returns the nodes in them.
func (s *statements) block(edgeDefaults attributes, depth int) ([]string, error) {
	if depth > maxNesting {
		return nil, atLine(s.line, fmt.Errorf("braces nest more than %d deep", maxNesting))
	}
	mentioned := map[string]bool{}
	var ids []string
	for {
		ahead := *s.lexer
		first := ahead.take()
		var err error
		switch {
		case first.is(";", ","):
			s.take()
		case first.is("}") && depth > 0, first.kind == endOfText && depth == 0:
			s.take()
			return ids, nil
		case first.kind == endOfText:
			return nil, first.unexpected("}")
		case s.isDOT && first.is("edge"):
			s.take()
			edgeDefaults, err = s.attributes(edgeDefaults)
		case s.isDOT && first.is("node", "graph"):
			s.take()
			_, err = s.attributes(nil)
		case first.isValue() && ahead.skip("="):
			*s.lexer = ahead
			_, err = s.value()
		default:
			var found []string
			found, err = s.chain(edgeDefaults, depth)
			for _, id := range found {
				if !mentioned[id] {
					mentioned[id], ids = true, append(ids, id)
				}
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

// chain parses a node or group, any edges that follow it, and their attributes.
func (s *statements) chain(edgeDefaults attributes, depth int) ([]string, error) {
	left, err := s.operand(edgeDefaults, depth)
	if err != nil {
		return nil, err
	}
	all := slices.Clone(left)
	var own []int // indexes of this chain's edges, as opposed to those within its groups
	isChain := s.peek().kind == arrow
	for s.peek().kind == arrow {
		link := s.take()
		right, err := s.operand(edgeDefaults, depth)
		if err != nil {
			return nil, err
		}
		if len(s.edges)+len(left)*len(right) > maxEdges {
			return nil, atLine(link.line, fmt.Errorf("the graph has more than %d edges", maxEdges))
		}
		for _, from := range left {
			for _, to := range right {
				own = append(own, len(s.edges))
				s.edges = append(s.edges, edgeStatement{left: from, arrow: link.text, right: to, line: link.line})
			}
		}
		left, all = right, append(all, right...)
	}
	if !isChain {
		about, err := s.attributes(nil)
		for _, id := range all {
			maps.Copy(s.nodes[id], about)
		}
		return all, err
	}
	about, err := s.attributes(edgeDefaults)
	for _, e := range own {
		s.edges[e].about = about
	}
	return all, err
}

// operand parses a group, or a node; in DOT also several nodes with commas between them.
func (s *statements) operand(edgeDefaults attributes, depth int) ([]string, error) {
	if s.isDOT && s.skip("subgraph") && s.peek().isValue() {
		s.take()
	}
	if s.skip("{") {
		return s.block(edgeDefaults, depth+1)
	}
	var ids []string
	for {
		id, err := s.value()
		if err != nil {
			return nil, err
		}
		for s.isDOT && s.skip(":") { // a port
			if _, err := s.value(); err != nil {
				return nil, err
			}
		}
		if s.nodes[id] == nil {
			if len(s.ids) == maxVariables {
				return nil, errTooManyVariables
			}
			s.nodes[id], s.ids = attributes{}, append(s.ids, id)
		}
		if ids = append(ids, id); !s.isDOT || !s.skip(",") || !s.peek().isValue() {
			return ids, nil
		}
	}
}

func (s *statements) value() (string, error) {
	t := s.take()
	if !t.isValue() {
		return "", t.unexpected("a name")
	}
	parts := []string{t.text}
	for t.kind == quoted && s.skip("+") {
		if t = s.take(); t.kind != quoted {
			return "", t.unexpected("a quoted text")
		}
		parts = append(parts, t.text)
	}
	return strings.Join(parts, ""), nil
}

// attributes parses any lists in brackets, and returns them laid over the defaults.
func (s *statements) attributes(defaults attributes) (attributes, error) {
	if !s.peek().is("[") {
		return defaults, nil
	}
	about := attributes{}
	maps.Copy(about, defaults)
	for s.skip("[") {
		for !s.skip("]") {
			if s.skip(",", ";") {
				continue
			}
			key, value := s.take(), "true"
			if !key.isValue() {
				return nil, key.unexpected("an attribute or ]")
			}
			if s.skip("=") {
				var err error
				if value, err = s.value(); err != nil {
					return nil, err
				}
			}
			if about[strings.ToLower(key.text)] = value; len(about) > maxAttributes {
				return nil, atLine(key.line, errors.New("too many attributes"))
			}
		}
	}
	return about, nil
}

// build hands what was parsed to b. heads tells which ends of an edge have an arrowhead.
func (s *statements) build(b *builder, name func(id string) string, heads func(edgeStatement) (left, right bool)) error {
	names := make(map[string]string, len(s.ids))
	for _, id := range s.ids {
		names[id] = name(id)
		about := s.nodes[id]
		if err := b.declare(names[id], about["latent"] == "true" || about["unobserved"] == "true" || about["observed"] == "no"); err != nil {
			return err
		}
	}
	for _, edge := range s.edges {
		left, right := heads(edge)
		if strings.Contains(edge.arrow, "@") || edge.about["arrowtail"] == "odot" || edge.about["arrowhead"] == "odot" {
			edge.about = edge.about.with("doubt", string(Circle))
		}
		if err := b.linkByHeads(names[edge.left], names[edge.right], left, right, edge.about); err != nil {
			return atLine(edge.line, err)
		}
	}
	return nil
}

func arrowHeads(arrow string) (left, right bool) {
	return strings.HasPrefix(arrow, "<"), strings.HasSuffix(arrow, ">")
}

// quotedNames maps what cannot stand between the quotes of DOT and dagitty, where a backslash has
// no escape of its own.
var quotedNames nameCode = func(_ int, r rune) bool { return r == '\\' || unicode.IsControl(r) }

func quote(name string) string {
	return `"` + strings.ReplaceAll(quotedNames.encode(name), `"`, `\"`) + `"`
}
