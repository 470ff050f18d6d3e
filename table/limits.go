package table

import (
	"errors"
	"fmt"

	"github.com/etio/etio/table/internal/delimited"
)

// Past these limits, which docs/tables.md lists, a file is refused before it exhausts memory.
const (
	maxColumns    = delimited.MaxCells
	maxCells      = 500_000_000
	maxSheetCells = 50_000_000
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

var errTooManyCells = errors.New("the table has more than the limit of 500 million cells; pick fewer columns with `columns`")

func checkUnpackedSize(packed, unpacked, limit int64) error {
	if unpacked > limit {
		return fmt.Errorf("the file unpacks to more than the limit of %d GiB", limit>>30)
	}
	if unpacked > packingGrace && unpacked/maxPackingRatio > packed {
		return fmt.Errorf("the file unpacks to more than the limit of %d times its size", maxPackingRatio)
	}
	return nil
}
