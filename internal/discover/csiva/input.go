package csiva

import (
	"math"
	"slices"

	"github.com/etio/etio/internal/learn/nn"
)

// input is a standardised table, row by row.
type input struct {
	cells   []float32
	scores  []float32 // the cells' normal scores, which only the moment encoder reads
	columns int
}

func (in input) rows() int { return len(in.cells) / in.columns }

// newInput lays the columns out in the given order.
func (n *Network) newInput(columns [][]float64, order []int) input {
	in := input{cells: make([]float32, len(columns[0])*len(order)), columns: len(order)}
	interleave(in.cells, columns, order)
	if n.moments == nil {
		return in
	}
	scores := make([][]float64, len(columns))
	for i, values := range columns {
		scores[i] = normalScores(values)
	}
	in.scores = make([]float32, len(in.cells))
	interleave(in.scores, scores, order)
	return in
}

// normalScores returns Φ⁻¹((rank − ½)/n), standardised. Values that are equal in float32 share their mean rank.
func normalScores(values []float64) []float64 {
	// A key holds the value above the row, so that a plain sort of integers orders both.
	keys := make([]int64, len(values))
	for row, value := range values {
		size := int64(math.Float32bits(float32(math.Abs(value))))
		if value < 0 {
			size = -size
		}
		keys[row] = size<<32 | int64(row)
	}
	slices.Sort(keys)
	scores := make([]float64, len(values))
	for start, end := 0, 0; start < len(keys); start = end {
		for end < len(keys) && keys[end]>>32 == keys[start]>>32 {
			end++
		}
		score := math.Erfinv(float64(start+end)/float64(len(keys)) - 1)
		for _, key := range keys[start:end] {
			scores[uint32(key)] = score
		}
	}
	standardise(scores)
	return scores
}

// mapped returns a copy on the tape in which each row of the cells and of the scores is changed.
func (in input) mapped(t *nn.Tape, change func(row []float32)) input {
	for _, part := range []*[]float32{&in.cells, &in.scores} {
		*part = append(t.Floats(len(*part))[:0], *part...)
		for row := range slices.Chunk(*part, in.columns) {
			change(row)
		}
	}
	return in
}

// flipped negates column i if bit i mod 64 of signs is set.
func (in input) flipped(t *nn.Tape, signs uint64) input {
	return in.mapped(t, func(row []float32) {
		for i := range row {
			if signs>>(i%64)&1 == 1 {
				row[i] = -row[i]
			}
		}
	})
}
