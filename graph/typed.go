package graph

import (
	"errors"
	"regexp"
	"strings"
)

// This file holds what people type beyond dagitty's grammar: lists with commas and, outside braces,
// names with spaces and Tetrad's circles.

// circleMark needs a name before and after it on the line, since o may also be a variable.
var circleMark = regexp.MustCompile(`^[ \t]+(o->|o-o|<-o|o--|--o)[ \t]+\S`)

// link takes the arrow that comes next, if one does.
func (s *statements) link() (token, bool) {
	if s.dialect == typedDialect {
		if at := circleMark.FindStringSubmatchIndex(s.rest); at != nil {
			return token{arrow, s.advance(at[3])[at[2]:], s.line}, true
		}
	}
	if s.peek().kind != arrow {
		return token{}, false
	}
	return s.take(), true
}

// lookAhead returns a copy of s whose reading leaves s where it is.
func (s *statements) lookAhead() *statements {
	words := *s.lexer
	return &statements{lexer: &words, dialect: s.dialect}
}

// typedName takes the words that stand together on a line as one name. Between two arrows,
// as in a -> b b -> c, they are the end of one edge and the start of another.
func (s *statements) typedName(afterArrow bool) (string, error) {
	const mostWords = 20
	ahead := s.lookAhead()
	first := ahead.take()
	words := []string{first.text}
	for first.kind == word && len(words) < mostWords && !circleMark.MatchString(ahead.rest) {
		next := ahead.peek()
		if next.kind != word || next.line != first.line {
			break
		}
		words = append(words, ahead.take().text)
	}
	end := *ahead.lexer
	_, beforeArrow := ahead.link()
	if len(words) == 1 || afterArrow && beforeArrow {
		return s.value()
	}
	*s.lexer = end
	return strings.Join(words, " "), nil
}

var errListBetweenArrows = errors.New("a list between two arrows could belong to either; put it in braces, or each edge on a line of its own")

// listGoesOn reports whether a comma comes next and adds a name to a list of count. Outside DOT,
// a -> b, c -> d is two edges.
func (s *statements) listGoesOn(afterArrow bool, count int) (bool, error) {
	ahead := s.lookAhead()
	if !ahead.skip(",") || !ahead.peek().isValue() {
		return false, nil
	}
	if !afterArrow || s.dialect == dotDialect {
		return true, nil
	}
	startsLine := ahead.peek().line > s.line
	if _, err := ahead.nodeName(false); err != nil {
		return false, err
	}
	if _, startsEdge := ahead.link(); !startsEdge {
		return true, nil
	}
	if count > 1 && !startsLine {
		return false, atLine(s.line, errListBetweenArrows)
	}
	return false, nil
}
