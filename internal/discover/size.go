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
func checkSize(t *table.Table, method string) error {
	const bytesPerPair = 4 * 8 // the matrices of the answer, which cover constant columns too
	columns := len(t.Columns)
	needed := bytesPerPair * float64(columns) * float64(columns)
	if method == pairnet.Architecture {
		varying := 0
		for _, column := range t.Columns {
			if varies(column.Values) {
				varying++
			}
		}
		needed = max(needed, evidence.BytesNeeded(t.Rows(), varying))
	}
	job := fmt.Sprintf("discovery on %d columns and %d rows", columns, t.Rows())
	return usage.CheckMemory(job, needed, "choose fewer columns with `columns` or `exclude`")
}

func varies(values []float64) bool {
	first := slices.IndexFunc(values, func(x float64) bool { return !math.IsNaN(x) })
	return first >= 0 && slices.ContainsFunc(values[first:], func(x float64) bool { return x != values[first] && !math.IsNaN(x) })
}
