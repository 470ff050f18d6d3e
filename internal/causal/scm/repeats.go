package scm

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
)

// Repeat says that rows with the very same values of some parents tend to share the variable's value
// too, as the children of one family share their mother's height. Among n such rows, a value that k
// of them have comes back in a fresh row with probability (k − Discount)/(n + Strength); otherwise the
// mechanism draws one (Pitman and Yor, 1997).
//
// Such rows share a noise, which says nothing of what the parents do. So a repeat has no part in
// counterfactuals, or where an intervention moves its parents.
type Repeat struct {
	Parents            []int
	Strength, Discount float64

	cells map[string][]repeated
}

// repeated is a row's value, with the number of rows of its cell that have it.
type repeated struct {
	value float64
	count int
}

func (r *Repeat) valid(parents []int) bool {
	stranger := func(parent int) bool { return !slices.Contains(parents, parent) }
	return r.Strength > 0 && r.Strength < 1e9 && !slices.ContainsFunc(r.Parents, stranger)
}

// appendKey appends what tells a row's cell from the others.
func (r *Repeat) appendKey(key []byte, frame Frame, row int) []byte {
	for _, parent := range r.Parents {
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(frame[parent][row]+0))
	}
	return key
}

// remember sorts the examples into cells.
func (r *Repeat) remember(frame Frame, values []float64) {
	r.cells = map[string][]repeated{}
	var key []byte
	for _, row := range evenly(linalg.Sequence(len(values)), values, len(values)) {
		key = r.appendKey(key[:0], frame, row)
		r.cells[string(key)] = append(r.cells[string(key)], repeated{value: values[row]})
	}
	for _, cell := range r.cells {
		for first := 0; first < len(cell); {
			last := first
			for last < len(cell) && cell[last].value == cell[first].value {
				last++
			}
			for i := first; i < last; i++ {
				cell[i].count = last - first
			}
			first = last
		}
	}
}

// draw returns a value of the row's cell, or false to leave it to the mechanism.
func (r *Repeat) draw(frame Frame, row int, rng *rand.Rand) (value float64, repeats bool) {
	cell := r.cells[string(r.appendKey(nil, frame, row))]
	at, kept := int(rng.Float64()*(float64(len(cell))+r.Strength)), rng.Float64()
	if at >= len(cell) {
		return 0, false
	}
	return cell[at].value, kept*float64(cell[at].count) >= r.Discount
}

// company describes the other rows of a row's cell.
type company struct{ rows, values, alike float64 }

// chance returns the probability of a row's value, given the other rows and its probability without them.
func (r *Repeat) chance(c company, without float64) float64 {
	return (max(0, c.alike-r.Discount) + (r.Strength+r.Discount*c.values)*without) / (c.rows + r.Strength)
}

// repeatSearch looks for repeats among examples whose parents and values are coded as small numbers.
type repeatSearch struct {
	parents map[int][]int
	values  []int
	chances []float64 // of each row's value, so far
}

// fitRepeats gives a fitted mechanism the repeats that its examples show.
func (m *Mechanism) fitRepeats(frame Frame, values []float64) {
	const mostRows = 2000
	rows := regress.Subsample(linalg.Pick(frame, m.Parents), values, mostRows)
	some, own := frame.Pick(rows), linalg.Pick(values, rows)
	if slices.Max(codes(own)) == len(own)-1 {
		return
	}
	var probability func(row int, value float64) float64
	if m.Choice != nil {
		probability = m.Choice.given(m.variable, m.setting(some, len(rows))).probability
	} else {
		probability = m.Numeric.shaped(m.variable, m.setting(some, len(rows))).probability
	}
	chances := make([]float64, len(rows))
	for row, value := range own {
		chances[row] = probability(row, value)
	}
	m.Repeats = findRepeats(some, m.Parents, own, chances)
	m.remember(frame, values)
}

func (m *Mechanism) remember(frame Frame, values []float64) {
	for i := range m.Repeats {
		m.Repeats[i].remember(frame, values)
	}
}

// findRepeats returns the repeats that make the examples clearly likelier, each row judged by the
// others. Each stands on those before it, so that a fresh row tries the last first.
func findRepeats(frame Frame, parents []int, values, chances []float64) []Repeat {
	const leastGain, mostRepeats = 6, 3
	s := repeatSearch{parents: map[int][]int{}, values: codes(values), chances: mapped(chances, func(p float64) float64 { return max(p, 1e-12) })}
	parents = slices.DeleteFunc(slices.Clone(parents), func(parent int) bool {
		s.parents[parent] = codes(frame[parent])
		return slices.Max(s.parents[parent]) == len(values)-1
	})
	var repeats []Repeat
	for len(repeats) < mostRepeats {
		best, companies, gain := s.best(parents)
		if gain < leastGain {
			break
		}
		for row, c := range companies {
			s.chances[row] = best.chance(c, s.chances[row])
		}
		repeats = append(repeats, best)
	}
	return repeats
}

// best tries all the parents together, and then adds one at a time for as long as that helps.
func (s *repeatSearch) best(parents []int) (best Repeat, companies []company, gain float64) {
	try := func(chosen []int) float64 {
		own := s.companies(chosen)
		repeat, ownGain := s.tune(chosen, own)
		if ownGain > gain {
			best, companies, gain = repeat, own, ownGain
		}
		return ownGain
	}
	if len(parents) > 1 {
		try(parents)
	}
	var chosen []int
	for reached := 0.0; len(chosen) < max(1, len(parents)-1); {
		var next []int
		for _, parent := range parents {
			if slices.Contains(chosen, parent) {
				continue
			}
			more := append(slices.Clip(chosen), parent)
			ownGain := try(more)
			if ownGain > reached+1 {
				next, reached = more, ownGain
			}
		}
		if next == nil {
			break
		}
		chosen = next
	}
	return best, companies, gain
}

func (s *repeatSearch) companies(parents []int) []company {
	cells := s.parents[parents[0]]
	for _, parent := range parents[1:] {
		cells = pairCodes(cells, s.parents[parent])
	}
	pairs := pairCodes(cells, s.values)
	rows, values, alike := make([]float64, len(cells)), make([]float64, len(cells)), make([]float64, len(cells))
	for row, cell := range cells {
		rows[cell]++
		values[cell] += indicator(alike[pairs[row]] == 0)
		alike[pairs[row]]++
	}
	companies := make([]company, len(cells))
	for row, cell := range cells {
		companies[row] = company{rows[cell] - 1, values[cell] - indicator(alike[pairs[row]] == 1), alike[pairs[row]] - 1}
	}
	return companies
}

// tune returns the best of a grid of repeats, and the log-likelihood that it gains.
func (s *repeatSearch) tune(parents []int, companies []company) (best Repeat, gain float64) {
	for _, strength := range []float64{0.003, 0.03, 0.3, 1.5, 8, 40} {
		for _, discount := range []float64{0, 0.3, 0.6, 0.9} {
			r, own, product := Repeat{Parents: parents, Strength: strength, Discount: discount}, 0.0, 1.0
			for row, c := range companies {
				product *= r.chance(c, s.chances[row]) / s.chances[row]
				if row%16 == 15 { // a logarithm costs more than all the rest
					own, product = own+math.Log(product), 1
				}
			}
			own += math.Log(product)
			if own > gain {
				best, gain = r, own
			}
		}
	}
	return best, gain
}

// codes numbers the distinct keys from 0, as they first appear.
func codes[Key comparable](keys []Key) []int {
	known, coded := make(map[Key]int, len(keys)), make([]int, len(keys))
	for row, key := range keys {
		code, found := known[key]
		if !found {
			code = len(known)
			known[key] = code
		}
		coded[row] = code
	}
	return coded
}

func pairCodes(a, b []int) []int {
	pairs := make([]int, len(a))
	for row := range pairs {
		pairs[row] = a[row]*len(a) + b[row]
	}
	return codes(pairs)
}
