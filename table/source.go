package table

import (
	"errors"
	"io"

	"github.com/etio/etio/table/internal/cell"
)

// source yields the records of a text file or a sheet, each valid until the next, and then io.EOF.
type source interface {
	Next() (cells [][]byte, line int, err error)
}

// typedSource is a source whose cells have types. Their text serves only to find the table.
type typedSource interface {
	// storeRow adds the record of that line to the columns. The lines come in order.
	storeRow(line int, columns []*rawColumn, options *Options)
	// spread gives the texts of that line with each merged value in all the columns of its range.
	spread(line int) []string
}

// record is a line of text or a row of a sheet.
type record struct {
	cells []string
	line  int
}

func newRecord(cells [][]byte, line int) record {
	texts := make([]string, len(cells))
	for j, text := range cells {
		texts[j] = string(text)
	}
	return record{cells: texts, line: line}
}

func (r record) bytes() [][]byte {
	cells := make([][]byte, len(r.cells))
	for j, text := range r.cells {
		cells[j] = []byte(text)
	}
	return cells
}

func isBlank(cells [][]byte) bool {
	for _, text := range cells {
		if len(text) > 0 && (text[0] > ' ' && text[0] < 0x7f || cell.Clean(string(text)) != "") {
			return false
		}
	}
	return true
}

func sampleRecords(in source) ([]record, error) {
	const enoughRecords, enoughCells, fewestRecords = 200, 20_000, 25
	var sample []record
	for filled, cellCount, blanks := 0, 0, 0; filled < enoughRecords && (cellCount < enoughCells || filled < fewestRecords); {
		cells, line, err := in.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if !isBlank(cells) {
			filled, cellCount = filled+1, cellCount+len(cells)
		} else if blanks++; blanks > enoughRecords {
			continue
		}
		sample = append(sample, newRecord(cells, line))
	}
	return sample, nil
}

// footless withholds a source's last records that are not blank.
type footless struct {
	in    source
	count int
	queue []record
}

func (f *footless) Next() ([][]byte, int, error) {
	for len(f.queue) <= f.count {
		cells, line, err := f.in.Next()
		if err != nil {
			return nil, line, err
		}
		if !isBlank(cells) {
			f.queue = append(f.queue, newRecord(cells, line))
		}
	}
	first := f.queue[0]
	f.queue = f.queue[1:]
	return first.bytes(), first.line, nil
}
