package graph

import (
	"errors"
	"fmt"
	"maps"
	"strings"
)

// dialect is one of the languages that share the grammar of statements.
type dialect uint8

const (
	dotDialect     dialect = iota // has keywords, ports and default attributes
	dagittyDialect                // in which node is a name like any other
	typedDialect                  // dagitty without its braces, as people type it: see typed.go
)

// statements parses nodes, chains of edges, groups in braces, and attributes in brackets.
type statements struct {
	*lexer
	dialect dialect
	// strict makes a repeated edge the same edge, and unordered makes a -- b the same as b -- a.
	strict, unordered bool

	about  attributes // of the graph
	ids    []string   // in order of first mention
	nodes  map[string]nodeStatement
	edges  []edgeStatement
	edgeAt map[[3]string]int // by ends and key, for the edges that can be named again
}

type nodeStatement struct {
	about attributes
	line  int // where it was last given attributes, or else first named
}

type edgeStatement struct {
	left, arrow, right string
	about              attributes
	line               int
}

// group is the graph, or a part of it in braces. One with a name can be opened again.
type group struct {
	parent  *group
	depth   int
	members []string
	has     map[string]bool
	// defaults are by keyword: node or edge.
	defaults map[string]attributes
	named    map[string]*group
}

// Groups multiply edges and nest, so a short file could otherwise ask for any amount of memory.
const (
	maxEdges      = 1 << 20
	maxNesting    = 50
	maxAttributes = 200
)

func newStatements(text string, d dialect) *statements {
	return &statements{lexer: newLexer(text), dialect: d, about: attributes{}, nodes: map[string]nodeStatement{}, edgeAt: map[[3]string]int{}}
}

func newGroup(parent *group) *group {
	g := &group{parent: parent, has: map[string]bool{}, defaults: map[string]attributes{}, named: map[string]*group{}}
	if parent != nil {
		g.depth = parent.depth + 1
	}
	return g
}

// inherited returns the defaults in force for a new node or edge.
func (g *group) inherited(keyword string) attributes {
	if g == nil {
		return nil
	}
	return g.parent.inherited(keyword).under(g.defaults[keyword])
}

// body parses an optional name, the statements in braces, and the end of the text.
func (s *statements) body() error {
	if s.peek().isValue() {
		s.take()
	}
	if t := s.take(); !t.is("{") {
		return t.unexpected("{")
	}
	if err := s.block(newGroup(nil)); err != nil {
		return err
	}
	s.skip(";")
	if t := s.take(); t.kind != endOfText {
		return t.unexpected("the end of the file")
	}
	return nil
}

// block parses statements up to a closing brace or, where none was opened, to the end.
func (s *statements) block(in *group) error {
	if in.depth > maxNesting {
		return atLine(s.line, fmt.Errorf("braces nest more than %d deep", maxNesting))
	}
	braced := s.dialect != typedDialect
	for {
		ahead := *s.lexer
		first := ahead.take()
		var err error
		switch {
		case first.is(";", ","):
			s.take()
		case first.is("}") && braced, first.kind == endOfText && !braced:
			s.take()
			return nil
		case first.kind == endOfText:
			return first.unexpected("}")
		case first.is("node", "edge", "graph") && s.dialect == dotDialect, first.is("graph") && ahead.peek().is("["):
			err = s.defaults(in)
		case first.isValue() && ahead.skip("="):
			*s.lexer = ahead
			err = s.setting(first)
		default:
			err = s.chain(in)
		}
		if err != nil {
			return err
		}
	}
}

// defaults parses node […], edge […] or graph […].
func (s *statements) defaults(in *group) (err error) {
	keyword := strings.ToLower(s.take().text)
	if next := s.peek(); !next.is("[") {
		return next.unexpected(fmt.Sprintf("[ (a variable named %s needs quotes)", keyword))
	}
	if keyword == "graph" {
		s.about, err = s.attributes(s.about)
	} else {
		in.defaults[keyword], err = s.attributes(in.defaults[keyword])
	}
	return err
}

// setting parses the value of key = value.
func (s *statements) setting(key token) (err error) {
	if s.dialect == typedDialect && !key.is("bb", discoveredKey) {
		return atLine(key.line, fmt.Errorf("%.40s = … is not an edge; write cause -> effect", key.text))
	}
	if len(s.about) > maxAttributes {
		return atLine(key.line, errTooManyAttributes)
	}
	s.about[strings.ToLower(key.text)], err = s.value()
	return err
}

// chain parses a node or group, any edges that follow it, and their attributes.
func (s *statements) chain(in *group) error {
	first, err := s.operand(in, false)
	if err != nil {
		return err
	}
	operands := []operand{first}
	var links []token
	for link, found := s.link(); found; link, found = s.link() {
		next, err := s.operand(in, true)
		if err != nil {
			return err
		}
		operands, links = append(operands, next), append(links, link)
	}
	line := s.line
	own, err := s.attributes(nil)
	if err != nil {
		return err
	}
	if len(links) == 0 && len(own) > 0 && (first.group == nil || s.dialect != dotDialect) {
		for _, id := range first.members() {
			s.nodes[id] = nodeStatement{s.nodes[id].about.under(own), line}
			if len(s.nodes[id].about) > maxAttributes {
				return atLine(line, errTooManyAttributes)
			}
		}
	}
	for i, link := range links {
		if err := s.join(operands[i].members(), link, operands[i+1].members(), in.inherited("edge").under(own), own); err != nil {
			return atLine(link.line, err)
		}
	}
	return nil
}

// join adds an edge from each of left to each of right. One that is there already takes only its own attributes.
func (s *statements) join(left []string, link token, right []string, about, own attributes) error {
	if len(s.edges)+len(left)*len(right) > maxEdges {
		return fmt.Errorf("the graph has more than %d edges", maxEdges)
	}
	unique := s.strict || s.dialect == dotDialect && own["key"] != ""
	for _, from := range left {
		for _, to := range right {
			key := [3]string{from, to, own["key"]}
			if s.unordered {
				key[0], key[1] = min(from, to), max(from, to)
			}
			if s.strict {
				key[2] = ""
			}
			if e, repeated := s.edgeAt[key]; repeated {
				s.edges[e].about = s.edges[e].about.under(own)
				if len(s.edges[e].about) > maxAttributes {
					return errTooManyAttributes
				}
				continue
			}
			if unique {
				s.edgeAt[key] = len(s.edges)
			}
			s.edges = append(s.edges, edgeStatement{from, link.text, to, about, link.line})
		}
	}
	return nil
}

// operand is a group, or a list of nodes with commas between them.
type operand struct {
	group *group
	ids   []string
}

func (o operand) members() []string {
	if o.group != nil {
		return o.group.members
	}
	return o.ids
}

func (s *statements) operand(in *group, afterArrow bool) (operand, error) {
	if s.peek().is("{") || s.dialect == dotDialect && s.peek().is("subgraph") {
		inner, err := s.subgraph(in)
		return operand{group: inner}, err
	}
	var ids []string
	for {
		line := s.peek().line
		id, err := s.nodeName(afterArrow)
		if err != nil {
			return operand{}, err
		}
		if err := s.mention(in, id, line); err != nil {
			return operand{}, err
		}
		ids = append(ids, id)
		goesOn, err := s.listGoesOn(afterArrow, len(ids))
		if err != nil || !goesOn {
			return operand{ids: ids}, err
		}
		s.take()
	}
}

func (s *statements) subgraph(in *group) (*group, error) {
	inner := newGroup(in)
	if s.skip("subgraph") && s.peek().isValue() {
		name := s.take().text
		if in.named[name] == nil {
			in.named[name] = inner
		}
		inner = in.named[name]
	}
	if t := s.take(); !t.is("{") {
		return nil, t.unexpected("{")
	}
	if s.dialect == typedDialect {
		s.dialect = dagittyDialect
		defer func() { s.dialect = typedDialect }()
	}
	return inner, s.block(inner)
}

func (s *statements) nodeName(afterArrow bool) (string, error) {
	if s.dialect == typedDialect {
		return s.typedName(afterArrow)
	}
	id, err := s.value()
	for err == nil && s.dialect == dotDialect && s.skip(":") { // a port
		_, err = s.value()
	}
	return id, err
}

// mention makes a node a member of a group and of those around it. A new node takes the defaults in force.
func (s *statements) mention(in *group, id string, line int) error {
	if _, known := s.nodes[id]; !known {
		if len(s.ids) == maxVariables {
			return atLine(line, errTooManyVariables)
		}
		s.nodes[id], s.ids = nodeStatement{in.inherited("node"), line}, append(s.ids, id)
	}
	for ; in != nil && !in.has[id]; in = in.parent {
		in.has[id], in.members = true, append(in.members, id)
	}
	return nil
}

func (s *statements) value() (string, error) {
	t := s.take()
	if !t.isValue() {
		return "", t.unexpected("a name")
	}
	parts := []string{t.text}
	for t.kind == quoted && s.dialect == dotDialect && s.skip("+") {
		if t = s.take(); t.kind != quoted {
			return "", t.unexpected("a quoted text")
		}
		parts = append(parts, t.text)
	}
	return strings.Join(parts, ""), nil
}

var errTooManyAttributes = errors.New("too many attributes")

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
			about[strings.ToLower(key.text)] = value
			if len(about) > maxAttributes {
				return nil, atLine(key.line, errTooManyAttributes)
			}
		}
	}
	return about, nil
}

// build hands what was parsed to b. The two functions say what a node and an edge mean in the dialect.
func (s *statements) build(b *builder, node func(id string, about attributes) (name string, latent bool, err error), ends func(edgeStatement) (ends, error)) error {
	b.marker = s.about[discoveredKey]
	names := make(map[string]string, len(s.ids))
	for _, id := range s.ids {
		stated := s.nodes[id]
		name, latent, err := node(id, stated.about)
		if err == nil {
			err = b.declare(name, latent)
		}
		if err != nil {
			return atLine(stated.line, err)
		}
		names[id] = name
		b.notes = append(b.notes, note{name, stated.about, stated.line})
	}
	for _, edge := range s.edges {
		b.line = edge.line
		drawn, err := ends(edge)
		if err == nil {
			err = b.link(names[edge.left], names[edge.right], drawn, edge.about)
		}
		if err != nil {
			return atLine(edge.line, err)
		}
	}
	return nil
}
