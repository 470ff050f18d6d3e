package graph

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// CycleError is a directed cycle among edges that must have none.
type CycleError struct {
	// Cycle names the variables along the edges, and ends with the one that it starts with.
	Cycle []string
}

func (e *CycleError) Error() string { return "the edges form a cycle: " + spellNames(e.Cycle) }

// ParseError is a fault in a graph or knowledge file.
type ParseError struct {
	// Line counts from 1. It is 0 if the fault is of the file as a whole.
	Line int
	Err  error
}

func (e *ParseError) Error() string {
	if e.Line == 0 {
		return e.Err.Error()
	}
	return fmt.Sprintf("line %d: %v", e.Line, e.Err)
}

// Unwrap returns the cause, which may be a [CycleError] or an error of package fault.
func (e *ParseError) Unwrap() error { return e.Err }

// atLine says where in a file an error arose, unless the error says so already.
func atLine(line int, err error) error {
	if _, located := errors.AsType[*ParseError](err); located || err == nil {
		return err
	}
	return &ParseError{Line: line, Err: err}
}

func (g *Graph) cycle(path ...int) error { return &CycleError{Cycle: g.names(path)} }

// spell writes a path as "a" -> "b" -> "c".
func (g *Graph) spell(path []int) string { return spellNames(g.names(path)) }

func (g *Graph) names(variables []int) []string {
	names := make([]string, len(variables))
	for i, v := range variables {
		names[i] = g.Variables[v]
	}
	return names
}

func spellNames(path []string) string {
	quoted := make([]string, len(path))
	for i, name := range path {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, " -> ")
}
