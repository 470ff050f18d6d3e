package evidence

import (
	"cmp"
	"hash/fnv"
	"math"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/table"
)

// The rows used are capped: past maxRows accuracy hardly grows, and maxCells bounds memory.
const (
	maxRows  = 20_000
	maxCells = 2_500_000
	minCap   = 1000
)

// RowsUsed returns how many rows of a table of that size Compute looks at.
func RowsUsed(rows, columns int) int {
	return min(rows, maxRows, max(minCap, maxCells/columns))
}

// BytesNeeded estimates the peak memory of a discovery, the table and the answer included.
func BytesNeeded(rows, columns int) float64 {
	const perCell, perCellUsed, perPair, perColumn, perWideColumn = 24, 200, 200, 400e3, 150e3
	n, used, d := float64(rows), float64(RowsUsed(rows, columns)), float64(columns)
	if columns > widestWhole {
		return d * (perCell*n + perCellUsed*used + perWideColumn)
	}
	return d * (perCell*n + perCellUsed*used + perPair*d + perColumn)
}

func hashLabels(labels []string) []uint32 {
	hashes := make([]uint32, len(labels))
	for i, label := range labels {
		hash := fnv.New32a()
		hash.Write([]byte(label))
		hashes[i] = hash.Sum32()
	}
	return hashes
}

// fingerprint is a column's content, free of its units and of the order of its rows.
type fingerprint struct {
	cells []uint32 // a code per row
	shape float64  // the mean of |x|, standardised: a sort key that rounding cannot upset
	hash  uint64   // breaks ties of shape by how the column relates to the others
}

func newFingerprint(c *table.Column) fingerprint {
	f := fingerprint{cells: make([]uint32, len(c.Values))}
	if c.Kind == table.Categorical && c.Levels != nil {
		labels := hashLabels(c.Levels)
		for row, value := range c.Values {
			if !math.IsNaN(value) {
				f.cells[row] = labels[int(value)]
			}
		}
	} else if order := linalg.Order(c.Values); len(order) > 0 {
		for start, end := 0, 0; start < len(order); start = end {
			end = linalg.RunEnd(c.Values, order, start)
			for _, row := range order[start:end] {
				f.cells[row] = uint32(start + end)
			}
		}
		standard := newStandardiser(c.Values, order)
		for _, row := range order {
			f.shape += math.Abs(standard.of(c.Values[row]))
		}
		f.shape = math.Round(f.shape / float64(len(order)) * 1e4)
	}
	for row, intervened := range c.Intervened {
		if intervened {
			f.cells[row] = ^f.cells[row]
		}
	}
	return f
}

// canonicalOrder returns the columns, and the rows to use, in an order that follows from the
// table's content alone. The rows are in effect shuffled.
func canonicalOrder(work workforce, t *table.Table, seed uint64) (columns, rows []int, err error) {
	prints := make([]fingerprint, len(t.Columns))
	if err := work.each("ranking columns", len(prints), func(_, i int) error {
		prints[i] = newFingerprint(&t.Columns[i])
		return nil
	}); err != nil {
		return nil, nil, err
	}

	// Sums of hashes do not depend on the order of their terms.
	rowHashes := make([]uint64, t.Rows())
	conditions := hashLabels(t.Conditions)
	for row, condition := range t.Condition {
		rowHashes[row] = uint64(conditions[condition])
	}
	for _, f := range prints {
		for row, cell := range f.cells {
			rowHashes[row] += seeds.Scramble(uint64(cell))
		}
	}
	for i := range prints {
		for row, cell := range prints[i].cells {
			prints[i].hash += seeds.Scramble(rowHashes[row] ^ uint64(cell))
		}
		columns = append(columns, i)
	}
	slices.SortStableFunc(columns, func(a, b int) int {
		return cmp.Or(cmp.Compare(prints[b].shape, prints[a].shape), cmp.Compare(prints[a].hash, prints[b].hash))
	})

	for _, i := range columns {
		for row, cell := range prints[i].cells {
			rowHashes[row] = seeds.Scramble(rowHashes[row] + uint64(cell) + seed<<32)
		}
	}
	return columns, lowestHashes(rowHashes, RowsUsed(t.Rows(), len(columns))), nil
}

// lowestHashes returns the rows with the count lowest hashes, in their order.
func lowestHashes(hashes []uint64, count int) []int {
	keys := make([]float64, len(hashes))
	for row, hash := range hashes {
		keys[row] = float64(hash >> 11)
	}
	order := linalg.Order(keys)
	if count < len(hashes) {
		// Equal rows share a hash and would be all in or all out, which distorts a discrete table,
		// so each further copy draws again.
		for start, end := 0, 0; start < len(order); start = end {
			end = linalg.RunEnd(keys, order, start)
			for copyIndex, row := range order[start+1 : end] {
				keys[row] = float64(seeds.Scramble(hashes[row]+uint64(copyIndex)) >> 11)
			}
		}
		order = linalg.Order(keys)
	}
	rows := make([]int, count)
	for i := range rows {
		rows[i] = int(order[i])
	}
	return rows
}
