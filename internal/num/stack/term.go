package stack

import (
	"cmp"
	"slices"
)

// shape is what a factor does to its feature.
type shape uint8

const (
	absent shape = iota
	line
	hingeAbove
	hingeBelow
	stepAbove
	stepBelow
)

type factor struct {
	shape   shape
	feature int
	knot    float64
}

// term is a product of factors, in a fixed order with the absent ones last. The zero term is the constant 1.
type term [4]factor

func (t term) degree() int {
	for i, f := range t {
		if f.shape == absent {
			return i
		}
	}
	return len(t)
}

func (t term) times(f factor) term {
	degree := t.degree()
	t[degree] = f
	slices.SortFunc(t[:degree+1], func(a, b factor) int {
		return cmp.Or(cmp.Compare(a.feature, b.feature), cmp.Compare(a.shape, b.shape), cmp.Compare(a.knot, b.knot))
	})
	return t
}

func (t term) without(i int) term {
	copy(t[i:], t[i+1:])
	t[len(t)-1] = factor{}
	return t
}

// evaluate sets out to the term's value at each row of x.
func (t term) evaluate(out []float64, x [][]float64) {
	for row := range out {
		out[row] = 1
	}
	for _, f := range t[:t.degree()] {
		values := x[f.feature][:len(out)]
		switch f.shape {
		case line:
			for row, value := range values {
				out[row] *= value
			}
		case hingeAbove:
			for row, value := range values {
				out[row] *= max(value-f.knot, 0)
			}
		case hingeBelow:
			for row, value := range values {
				out[row] *= max(f.knot-value, 0)
			}
		default:
			keeps := [2]float64{1, 0}
			if f.shape == stepAbove {
				keeps = [2]float64{0, 1}
			}
			for row, value := range values {
				side := 0
				if value > f.knot {
					side = 1
				}
				out[row] *= keeps[side]
			}
		}
	}
}
