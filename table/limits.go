package table

import (
	"fmt"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/table/internal/delimited"
)

// Past these limits, which docs/tables.md lists, a file is refused before it exhausts memory.
const (
	maxColumns    = delimited.MaxCells
	maxCells      = 500_000_000
	maxCategories = 1000
	maxLabelBytes = 1000
	// maxHeldBytes bounds an unpacked workbook, and a workbook or Parquet file that arrives as a stream.
	maxHeldBytes     = 1 << 30
	maxUnpackedBytes = 16 << 30
	// Real tables pack about 3 to 30 times. Beyond packingGrace bytes, a file may not unpack to more
	// than maxPackingRatio times its size.
	maxPackingRatio = 200
	packingGrace    = 128 << 20
)

// pastLimit takes 0 for needed where that is not known.
func pastLimit(unit string, limit, needed float64, message string) error {
	return &fault.LimitError{Unit: unit, Limit: limit, Needed: needed, Message: message}
}

func tooManyCells(needed float64) error {
	return pastLimit("cells", maxCells, needed, "the table has more than the limit of 500 million cells; pick fewer columns with `columns`")
}

// checkMemory refuses a table whose cells, taken overhead times, would not fit.
func checkMemory(rows, columns int, overhead float64) error {
	const surelyFits = 32 << 20
	bytes := overhead * 8 * float64(rows) * float64(columns)
	if bytes < surelyFits {
		return nil
	}
	return usage.CheckMemory(fmt.Sprintf("a table of about %d rows and %s", rows, plural(columns, "column")), bytes, "pick fewer columns with `columns`")
}

func checkUnpackedSize(packed, unpacked, limit int64) error {
	if unpacked > limit {
		return pastLimit("bytes", float64(limit), 0, fmt.Sprintf("the file unpacks to more than the limit of %d GiB", limit>>30))
	}
	if unpacked > packingGrace && unpacked/maxPackingRatio > packed {
		return pastLimit("bytes", float64(max(packingGrace, maxPackingRatio*packed)), 0, fmt.Sprintf("the file unpacks to more than the limit of %d times its size", maxPackingRatio))
	}
	return nil
}
