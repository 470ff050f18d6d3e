package graph

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// sniff returns the format that the start of a text shows, or "".
func sniff(text string) Format {
	words := newLexer(text)
	first, second := words.take(), words.take()
	if first.is("{") && !opensWithGroup(text) {
		return JSON
	}
	if strings.HasPrefix(strings.TrimSpace(text), tetradNodes) {
		return Tetrad
	}
	if first.is("Creator", "Version") && second.isValue() && strings.Contains(text, "[") || first.is("graph") && second.is("[") {
		return GML
	}
	if second.kind != arrow && (second.is("{") || words.take().is("{") || first.is("strict") && words.take().is("{")) {
		switch {
		case first.is("strict", "graph", "digraph"):
			return DOT
		case first.is(dagittyTypes...):
			return Dagitty
		}
	}
	if _, _, headings := csvHeader(text); headings != nil {
		return CSV
	}
	if strings.Contains(text, "\n"+tetradNodes) {
		return Tetrad
	}
	if hasArrow(text) || strings.Contains(text, " o-o ") || first.kind == endOfText { // dagitty also takes bare lines such as a -> b
		return Dagitty
	}
	return ""
}

// opensWithGroup tells {a b} -> c from JSON.
func opensWithGroup(text string) bool {
	words := newLexer(text)
	words.take()
	next := words.take()
	for next.isValue() || next.is(",", ";") {
		next = words.take()
	}
	return next.is("}") && words.take().kind == arrow
}

var errMatrix = errors.New("this is an adjacency matrix, and tools differ on whether its row or its column is the cause; " +
	"give the edges instead, as a CSV file headed from,to or as lines such as a -> b")

// isMatrix reports whether a text is a square of numbers, with or without names above and beside it.
func isMatrix(text string) bool {
	isNumber := func(cell string) bool {
		_, err := strconv.ParseFloat(cell, 64)
		return err == nil || slices.Contains([]string{"true", "false", "na"}, strings.ToLower(cell))
	}
	var widths []int // of the numbers that end each row
	for line := range strings.Lines(text) {
		cells := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|[]"`, r) })
		width := 0
		for width < len(cells) && isNumber(cells[len(cells)-1-width]) {
			width++
		}
		if width > 0 {
			widths = append(widths, width)
		}
	}
	// The names may be numbers too, which adds a row, a column or both.
	size := len(widths)
	return size >= 2 && slices.Min(widths) >= max(2, size-1) && slices.Max(widths) <= size+1
}
