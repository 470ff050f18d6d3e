package graph

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// lexer splits DOT, dagitty and GML into tokens.
type lexer struct {
	rest string
	line int
	// plainStrings turns off \" within quotes, which GML does not have.
	plainStrings bool
}

type tokenKind uint8

const (
	endOfText tokenKind = iota
	word
	quoted
	arrow
	symbol
	unclosed // a quote or comment that never ends
)

type token struct {
	kind tokenKind
	text string
	line int
}

// is reports whether the token is one of these symbols or, in any case, one of these bare words.
func (t token) is(texts ...string) bool {
	return (t.kind == word || t.kind == symbol) && slices.ContainsFunc(texts, func(text string) bool { return strings.EqualFold(t.text, text) })
}

func (t token) isValue() bool { return t.kind == word || t.kind == quoted }

func (t token) unexpected(wanted string) error {
	switch t.kind {
	case endOfText:
		return atLine(t.line, fmt.Errorf("the file ends where %s should follow", wanted))
	case unclosed:
		return atLine(t.line, fmt.Errorf("this %s is never closed", t.text))
	}
	return atLine(t.line, fmt.Errorf("found %.40q where %s should be", t.text, wanted))
}

func newLexer(text string) *lexer { return &lexer{rest: text, line: 1} }

func (l *lexer) peek() token {
	ahead := *l
	return ahead.take()
}

// skip takes the next token if it is one of these.
func (l *lexer) skip(texts ...string) bool {
	if !l.peek().is(texts...) {
		return false
	}
	l.take()
	return true
}

func (l *lexer) advance(n int) string {
	passed := l.rest[:n]
	l.rest, l.line = l.rest[n:], l.line+strings.Count(passed, "\n")
	return passed
}

// arrowLength measures the arrow that starts a text, or returns 0.
func arrowLength(text string) int {
	if text == "" || !strings.Contains("<-@=\xe2", text[:1]) { // the last starts every arrow beyond ASCII
		return 0
	}
	for n := min(len(text), len("<—>")); n > 0; n-- {
		if _, found := arrows[text[:n]]; found {
			return n
		}
	}
	return 0
}

func hasArrow(text string) bool {
	for i := range text {
		if arrowLength(text[i:]) > 0 {
			return true
		}
	}
	return false
}

func (l *lexer) take() token {
	for {
		l.advance(len(l.rest) - len(strings.TrimLeftFunc(l.rest, unicode.IsSpace)))
		if strings.HasPrefix(l.rest, "#") || strings.HasPrefix(l.rest, "//") {
			comment, _, _ := strings.Cut(l.rest, "\n")
			l.advance(len(comment))
		} else if !strings.HasPrefix(l.rest, "/*") {
			break
		} else if end := strings.Index(l.rest[2:], "*/"); end >= 0 {
			l.advance(end + 4)
		} else {
			return token{unclosed, "comment", l.line}
		}
	}
	line := l.line
	if l.rest == "" {
		return token{endOfText, "", line}
	}
	if n := arrowLength(l.rest); n > 0 {
		return token{arrow, l.advance(n), line}
	}
	if name, closed := cutCurlyQuotes(l.rest); closed {
		l.advance(len("“") + len(name) + len("”"))
		return token{quoted, name, line}
	}
	switch l.rest[0] {
	case '"':
		return l.takeQuoted()
	case '<':
		return l.takeHTML()
	}
	if n := wordLength(l.rest); n > 0 {
		return token{word, l.advance(n), line}
	}
	return token{symbol, l.advance(1), line}
}

// cutCurlyQuotes returns the name in the quotes of a word processor that start a text.
func cutCurlyQuotes(text string) (string, bool) {
	rest, opened := strings.CutPrefix(text, "“")
	if !opened {
		return "", false
	}
	end := strings.IndexAny(rest, "”“\n")
	return rest[:max(end, 0)], end >= 0 && strings.HasPrefix(rest[end:], "”")
}

// wordLength measures a bare word. It takes in a sign or hyphen that starts no arrow, so that
// neither 1e-05 nor x-ray falls apart, and a # within it, so that dose#2 starts no comment.
func wordLength(text string) int {
	for i, r := range text {
		switch {
		case unicode.IsSpace(r), arrowLength(text[i:]) > 0:
			return i
		case r == '-' || r == '+' || r == '#':
			if i+1 == len(text) || !isWordRune(rune(text[i+1])) {
				return i
			}
		case !isWordRune(r):
			return i
		}
	}
	return len(text)
}

func isWordRune(r rune) bool {
	return r >= utf8.RuneSelf || r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

func (l *lexer) takeQuoted() token {
	line := l.line
	var text strings.Builder
	for i := 1; i < len(l.rest); i++ {
		switch c := l.rest[i]; {
		case c == '"':
			l.advance(i + 1)
			return token{quoted, text.String(), line}
		case c != '\\' || l.plainStrings || i+1 == len(l.rest):
			text.WriteByte(c)
		default:
			if i++; l.rest[i] == '"' {
				text.WriteByte('"')
			} else if l.rest[i] != '\n' {
				text.WriteString(l.rest[i-1 : i+1])
			}
		}
	}
	return token{unclosed, "quote", line}
}

// takeHTML takes one of DOT's <…> strings.
func (l *lexer) takeHTML() token {
	line, depth := l.line, 0
	for i := range len(l.rest) {
		switch l.rest[i] {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return token{quoted, l.advance(i + 1)[1:i], line}
			}
		}
	}
	return token{unclosed, "<", line}
}
