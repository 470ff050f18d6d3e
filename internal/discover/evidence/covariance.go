package evidence

import (
	"slices"

	"github.com/etio/etio/internal/num/kernel"
)

// covariance holds the covariances of some columns' search functions.
type covariance struct {
	kernel.Matrix
	samples float64
	// columns lists the columns covered, in the matrix's order. Nil means all.
	columns []int
}

// index returns the row of a column's function.
func (c *covariance) index(column, function int) int {
	if c.columns != nil {
		column = slices.Index(c.columns, column)
	}
	return column*searchFunctions + function
}

func (s *sample) covariance(work workforce) (*covariance, error) {
	const band = 256
	size := s.searchBasis.Rows
	c := &covariance{Matrix: kernel.Dense(size, size, make([]float32, size*size)), samples: float64(s.rows)}
	err := work.each("correlating columns", (size+band-1)/band, func(_, i int) error {
		first := i * band
		count := min(band, size-first)
		kernel.MatMulTB(c.Block(first, 0, count, first+count),
			s.searchBasis.Block(first, 0, count, s.rows), s.searchBasis.Block(0, 0, first+count, s.rows), kernel.Overwrite)
		return nil
	})
	c.finish()
	return c, err
}

// finish turns the sums in the lower triangle into an exactly symmetric matrix of means.
func (c *covariance) finish() {
	scale := float32(1 / max(1, c.samples))
	for i := range c.Rows {
		row := c.Row(i)
		for j := range i + 1 {
			row[j] *= scale
			c.Data[j*c.Stride+i] = row[j]
		}
	}
}

// covarianceWithin covers the given columns over the rows of a mask.
func (s *sample) covarianceWithin(rows mask, columns []int) *covariance {
	size, count := len(columns)*searchFunctions, rows.count(s.rows)
	centred := kernel.Dense(size, s.rows, make([]float32, size*s.rows))
	for i := range size {
		function, out := s.columns[columns[i/searchFunctions]].basis[i%searchFunctions], centred.Row(i)
		kernel.ScaleShift(out, 1, function, float32(-rows.sum(function)/max(1, count)))
		rows.applied(out, out)
	}
	c := &covariance{kernel.Dense(size, size, make([]float32, size*size)), count, columns}
	kernel.MatMulTB(c.Matrix, centred, centred, kernel.Overwrite)
	c.finish()
	return c
}
