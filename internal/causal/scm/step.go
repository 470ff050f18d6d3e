package scm

import (
	"math/rand/v2"
	"slices"
)

// A series is run one row and one variable at a time, since each row is made from the last.

// Order lists the system's variables, causes first. Do not change it.
func (s *System) Order() []int { return s.order }

// DrawOne returns a fresh value of a variable, given its parents in a frame of one row. Moved tells that an
// intervention may have taken them beyond the table's range.
func (s *System) DrawOne(variable int, row Frame, moved bool, rng *rand.Rand) float64 {
	m := s.Mechanisms[variable]
	return m.drawWithin(m.given(row, 1), 0, moved, rng)
}

// ReplayOne returns what a variable of a row would have been, had its parents been as in another.
func (s *System) ReplayOne(variable int, actual, otherwise Frame, rng *rand.Rand) float64 {
	m := s.Mechanisms[variable]
	if !slices.ContainsFunc(m.Parents, func(parent int) bool { return actual[parent][0] != otherwise[parent][0] }) {
		return actual[variable][0]
	}
	return m.apply(otherwise, m.abduct(actual, actual[variable], rng))[0]
}
