package graph

import (
	"iter"
	"math/bits"
	"slices"
)

// bitset is a set of variables.
type bitset []uint64

// bitMatrix returns d empty sets with room for d variables each.
func bitMatrix(d int) []bitset {
	words := (d + 63) / 64
	backing := make(bitset, d*words)
	rows := make([]bitset, d)
	for i := range rows {
		rows[i] = backing[i*words : (i+1)*words]
	}
	return rows
}

func (s bitset) has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }
func (s bitset) add(i int)      { s[i>>6] |= 1 << (i & 63) }
func (s bitset) remove(i int)   { s[i>>6] &^= 1 << (i & 63) }

func (s bitset) addAll(other bitset) {
	for w := range s {
		s[w] |= other[w]
	}
}

func (s bitset) union(other bitset) bitset {
	return s.combined(other, func(a, b uint64) uint64 { return a | b })
}

func (s bitset) intersection(other bitset) bitset {
	return s.combined(other, func(a, b uint64) uint64 { return a & b })
}

func (s bitset) minus(other bitset) bitset {
	return s.combined(other, func(a, b uint64) uint64 { return a &^ b })
}

func (s bitset) combined(other bitset, combine func(a, b uint64) uint64) bitset {
	result := make(bitset, len(s))
	for w := range s {
		result[w] = combine(s[w], other[w])
	}
	return result
}

func (s bitset) overlaps(other bitset) bool {
	for w := range s {
		if s[w]&other[w] != 0 {
			return true
		}
	}
	return false
}

func (s bitset) list() []int { return slices.Collect(s.members()) }

// countOutside returns how many members of s are not in other.
func (s bitset) countOutside(other bitset) int {
	count := 0
	for w := range s {
		count += bits.OnesCount64(s[w] &^ other[w])
	}
	return count
}

// members yields the set in ascending order.
func (s bitset) members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(w<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// closure holds each variable's descendants while a DAG grows.
type closure []bitset

// link adds from → to and returns true, unless that would close a cycle.
func (c closure) link(from, to int) bool {
	if from == to || c[to].has(from) {
		return false
	}
	if c[from].has(to) {
		return true
	}
	for v, below := range c {
		if (v == from || below.has(from)) && !below.has(to) {
			below.add(to)
			below.addAll(c[to])
		}
	}
	return true
}
