// Package fault holds the errors that several of Etio's packages return. Find them with [errors.As].
//
// Errors and warnings that suggest a setting name it between backquotes, as in `exclude` or
// `header=no`. That is the field of the same name in the options: Exclude, or Header.
package fault

import "fmt"

// UnknownNameError is a name, such as a column's, a level's or a method's, that is not among the known ones.
type UnknownNameError struct {
	// Kind says what was to be named, such as "column".
	Kind string
	Name string
	// Nearest is the known name that is spelled most like it, or "" if none is known.
	Nearest string
}

func (e *UnknownNameError) Error() string {
	if e.Nearest == "" {
		return fmt.Sprintf("unknown %s %q", e.Kind, e.Name)
	}
	return fmt.Sprintf("unknown %s %q; did you mean %q?", e.Kind, e.Name, e.Nearest)
}

// LimitError is input or work that is refused for its size.
type LimitError struct {
	// Unit says what is counted, such as "cells" or "bytes of memory".
	Unit  string
	Limit float64
	// Needed is how many the input asks for, or 0 if it was refused before that was known.
	Needed float64
	// Message says so for people, and may change.
	Message string
}

func (e *LimitError) Error() string { return e.Message }
