package xlsx

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// fillMerged copies the first cell of each merged range to the others, in the rows that have values.
func (s *sheetReader) fillMerged() error {
	filled := 0
	for _, merged := range s.merged {
		first, last, _ := strings.Cut(merged, ":")
		left, top, err := excelize.CellNameToCoordinates(first)
		if err != nil {
			return err
		}
		right, bottom, err := excelize.CellNameToCoordinates(cmp.Or(last, first))
		if err != nil {
			return err
		}
		at, found := slices.BinarySearchFunc(s.Rows, top, func(row Row, line int) int { return cmp.Compare(row.Line, line) })
		if !found || left > len(s.Rows[at].Cells) || left <= s.Left {
			continue
		}
		right = max(left, min(right, s.Right))
		if left == s.Left+1 && right == s.Right {
			right = left // across the whole table it is a heading, not a value of each column
		}
		value := s.Rows[at].Cells[left-1]
		for ; at < len(s.Rows) && s.Rows[at].Line <= bottom; at++ {
			for column := left; column <= right; column++ {
				value.Spanned = column > left
				s.Rows[at].set(column-1, value)
			}
			filled += right - left + 1
		}
		if filled > len(s.Rows)*s.Right {
			return errors.New("its merged ranges overlap")
		}
	}
	return nil
}
