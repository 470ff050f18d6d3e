package discover

import (
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/discover/pairnet"
	"github.com/etio/etio/table"
)

// checkSize refuses a table that cannot fit in memory. It comes before all work on pairs of columns.
func checkSize(t *table.Table, method string, sparse bool) error {
	const bytesPerPair = 4 * 8 // the matrices of the answer, which cover constant columns too
	columns, advice := len(t.Columns), "choose fewer columns with `columns` or `exclude`"
	needed := bytesPerPair * float64(columns) * float64(columns)
	if method == pairnet.Architecture {
		varying := 0
		for _, column := range t.Columns {
			if varies(column.Values) {
				varying++
			}
		}
		work := evidence.BytesNeeded(t.Rows(), varying)
		if sparse {
			needed = 0
		} else if needed > work/2 {
			advice += ", or let `discover` leave out its matrices with `sparse`"
		}
		needed += work
	}
	job := fmt.Sprintf("discovery on %d columns and %d rows", columns, t.Rows())
	return usage.CheckMemory(job, needed, advice)
}

func varies(values []float64) bool {
	first := slices.IndexFunc(values, func(x float64) bool { return !math.IsNaN(x) })
	return first >= 0 && slices.ContainsFunc(values[first:], func(x float64) bool { return x != values[first] && !math.IsNaN(x) })
}
