package series

import (
	"math"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

// A domain lists the slots in which a column has a value, and where each lies in time.
type domain struct {
	slots, unit, step []int
	units, steps      int
}

func (g *Grid) domain(values []float64) domain {
	d := domain{units: g.Units, steps: slices.Max(g.Step) + 1}
	for i, slot := range g.Slots {
		if !math.IsNaN(values[slot]) {
			d.slots, d.unit, d.step = append(d.slots, slot), append(d.unit, g.Unit[i]), append(d.step, g.Step[i])
		}
	}
	return d
}

// A basis is a set of functions of time, to be fitted by least squares in each of some groups of slots.
// Few of them differ from zero in any one slot, so a fit is linear in the slots however many they are.
type basis struct {
	slots, group []int
	// Slot i has the functions index[i*width:][:width], with those values.
	width int
	index []int
	value []float64
	// factors holds the Cholesky factor of each group's Gram matrix, or nil for a group without slots.
	factors []*linalg.Matrix
	// size is the number of coefficients in all.
	size int
}

// newBasis calls at for each slot of the domain, which fills in its functions and returns its group.
func newBasis(d domain, groups, functions, width int, at func(i int, index []int, value []float64) int) *basis {
	count := len(d.slots)
	b := &basis{slots: d.slots, group: make([]int, count), width: width, index: make([]int, count*width), value: make([]float64, count*width),
		factors: make([]*linalg.Matrix, groups)}
	for i := range count {
		index, value := b.index[i*width:][:width], b.value[i*width:][:width]
		b.group[i] = at(i, index, value)
		if b.factors[b.group[i]] == nil {
			b.factors[b.group[i]] = linalg.New(functions, functions)
			b.size += functions
		}
		for j, function := range index {
			row := b.factors[b.group[i]].Row(function)
			for k := j; k < width; k++ {
				row[index[k]] += value[j] * value[k]
			}
		}
	}
	for _, gram := range b.factors {
		if gram != nil {
			factorise(gram)
		}
	}
	return b
}

// factorise replaces a Gram matrix by its Cholesky factor, with a ridge that only redundant columns feel.
func factorise(gram *linalg.Matrix) {
	for j := range gram.Rows {
		gram.Row(j)[j] += 1e-9 * (1 + gram.Row(j)[j])
	}
	gram.Cholesky()
}

// fit returns the least-squares fit to the values, by slot, and 0 outside the domain.
func (b *basis) fit(values []float64) []float64 {
	coefficients := make([][]float64, len(b.factors))
	for group, factor := range b.factors {
		if factor != nil {
			coefficients[group] = make([]float64, factor.Rows)
		}
	}
	for i, slot := range b.slots {
		sums := coefficients[b.group[i]]
		for j := i * b.width; j < (i+1)*b.width; j++ {
			sums[b.index[j]] += b.value[j] * values[slot]
		}
	}
	for group, factor := range b.factors {
		if factor != nil {
			coefficients[group] = factor.Solve(coefficients[group])
		}
	}
	fitted := make([]float64, len(values))
	for i, slot := range b.slots {
		own := coefficients[b.group[i]]
		for j := i * b.width; j < (i+1)*b.width; j++ {
			fitted[slot] += b.value[j] * own[b.index[j]]
		}
	}
	return fitted
}

// means has a constant for each group.
func (d domain) means(groups int, of func(i int) int) *basis {
	return newBasis(d, groups, 1, 1, func(i int, _ []int, value []float64) int {
		value[0] = 1
		return of(i)
	})
}

// A trend is a function of time that has no period.
type trend struct {
	// pieces is the number of cubic pieces, or else flat or straight.
	pieces int
	// shifts holds the steps at which the level jumps.
	shifts []int
	// perUnit fits each unit's own.
	perUnit bool
}

const flat, straight = -1, 0

func (t trend) functions() int {
	if t.pieces <= straight {
		return t.pieces + 2 + len(t.shifts)
	}
	return t.pieces + 3 + len(t.shifts)
}

// at gives the uniform cubic B-splines (de Boor 1978) and the shifts at a step out of so many.
func (t trend) at(step, steps int, index []int, value []float64) {
	position := (float64(step) + 0.5) / float64(steps)
	smooth := len(index) - len(t.shifts)
	piece := int(position * float64(max(t.pieces, 0)))
	if t.pieces <= straight {
		copy(value[:smooth], []float64{1, position - 0.5})
	} else {
		u := position*float64(t.pieces) - float64(piece)
		v := 1 - u
		copy(value, []float64{v * v * v / 6, (3*u*u*u - 6*u*u + 4) / 6, (3*v*v*v - 6*v*v + 4) / 6, u * u * u / 6})
	}
	for j := range smooth {
		index[j] = piece + j
	}
	for j, shift := range t.shifts {
		index[smooth+j], value[smooth+j] = t.functions()-len(t.shifts)+j, 0
		if step >= shift {
			value[smooth+j] = 1
		}
	}
}

func (t trend) basis(d domain) *basis {
	width := min(4, t.functions()-len(t.shifts)) + len(t.shifts)
	return newBasis(d, d.units, t.functions(), width, func(i int, index []int, value []float64) int {
		t.at(d.step[i], d.steps, index, value)
		if t.perUnit {
			return d.unit[i]
		}
		return 0
	})
}

// A season is a function of time that repeats.
type season struct {
	period float64
	// harmonics is the number of sine waves. Without any, each step of a whole period has its own mean.
	harmonics int
	// growing lets the size of the season change in proportion to time, and perUnit fits each unit's own.
	growing, perUnit bool
}

func (s season) basis(d domain) *basis {
	phases, waves := 1, 2*s.harmonics
	if s.harmonics == 0 {
		phases, waves = int(s.period), 1
	}
	width, groups := waves, phases
	if s.growing {
		width *= 2
	}
	if s.perUnit {
		groups *= d.units
	}
	return newBasis(d, groups, width, width, func(i int, index []int, value []float64) int {
		value[0] = 1
		s.waves(d.step[i], value)
		for j := range index {
			index[j] = j
			if j >= waves {
				value[j] = value[j-waves] * (float64(d.step[i])/float64(d.steps) - 0.5)
			}
		}
		return (d.unit[i]*phases + d.step[i]%phases) % groups
	})
}

// waves fills in the cosine and sine of each harmonic at a step.
func (s season) waves(step int, value []float64) {
	if s.harmonics == 0 {
		return
	}
	sin, cos := math.Sincos(2 * math.Pi * float64(step) / s.period)
	wave := complex(1, 0)
	for h := range s.harmonics {
		wave *= complex(cos, sin)
		value[2*h], value[2*h+1] = real(wave), imag(wave)
	}
}
