//go:build !etio_lean

package table

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/table/internal/cell"
	"github.com/etio/etio/table/internal/xlsx"
)

func (r *reading) readWorkbook(ctx context.Context, file *io.SectionReader) error {
	if err := checkArchive(file); err != nil {
		return err
	}
	book, err := xlsx.Open(file, maxHeldBytes)
	if err != nil {
		return fmt.Errorf("the workbook is damaged: %w", err)
	}
	chosen, err := r.chooseSheet(ctx, book)
	if err != nil {
		return err
	}
	grid, err := readSheet(ctx, book, chosen, math.MaxInt)
	if err != nil {
		return err
	}
	grid.Rows = slices.DeleteFunc(grid.Rows, func(row xlsx.Row) bool { return row.Line <= r.options.Skip })
	if len(grid.Rows) == 0 {
		return fmt.Errorf("sheet %q is empty", chosen.Name)
	}
	r.places.noun = "row"
	return r.readRecords(ctx, &sheet{Grid: grid, cells: make([][]byte, grid.Right-grid.Left)}, len(grid.Rows))
}

// checkArchive holds a workbook to the limits before any of it is unpacked.
func checkArchive(file *io.SectionReader) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return fmt.Errorf("the workbook is damaged or cut short: %w", err)
	}
	var unpacked int64
	isWorkbook := false
	for _, part := range archive.File {
		unpacked += int64(min(part.UncompressedSize64, maxHeldBytes+1))
		isWorkbook = isWorkbook || strings.HasSuffix(strings.ToLower(part.Name), "workbook.xml")
	}
	if !isWorkbook {
		return errors.New("the file is a zip archive but not an .xlsx workbook; unpack it, or save the table as CSV, .xlsx or Parquet")
	}
	if err := checkUnpackedSize(file.Size(), unpacked, maxHeldBytes); err != nil {
		return err
	}
	const perByte = 4 // of XML: itself, its cells, and room for the garbage collector
	return usage.CheckMemory("the workbook", perByte*float64(unpacked), "save it as CSV")
}

func readSheet(ctx context.Context, book *xlsx.Book, sheet xlsx.Sheet, limit int) (*xlsx.Grid, error) {
	grid, err := book.Read(ctx, sheet, limit)
	switch {
	case err == nil:
		return grid, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.As(err, new(*fault.LimitError)):
		return nil, fmt.Errorf("sheet %q: %w", sheet.Name, err)
	}
	return nil, fmt.Errorf("sheet %q is damaged: %w", sheet.Name, err)
}

// chooseSheet takes the user's sheet, or else the first visible one with the most rows of data, counting no further than minRows.
func (r *reading) chooseSheet(ctx context.Context, book *xlsx.Book) (xlsx.Sheet, error) {
	if r.options.Sheet != "" {
		return findSheet(book.Sheets, r.options.Sheet)
	}
	var chosen xlsx.Sheet
	var tables []string
	best := -1
	for _, sheet := range book.Sheets {
		if !sheet.Visible {
			continue
		}
		grid, err := readSheet(ctx, book, sheet, 5*minRows)
		if err != nil {
			return chosen, err
		}
		wide, numeric := 0, 0
		for _, row := range grid.Rows {
			filled := slices.DeleteFunc(row.Cells, func(c xlsx.Cell) bool { return c.Text == "" || c.Spanned })
			if len(filled) < 2 {
				continue
			}
			wide++
			if slices.ContainsFunc(filled, func(c xlsx.Cell) bool { return cell.IsNumber(c.Text) }) {
				numeric++
			}
		}
		if wide > 2 {
			tables = append(tables, sheet.Name)
		}
		score := 2*(min(wide, minRows)+min(numeric, minRows/2)) + min(len(grid.Rows), 1)
		if score > best {
			chosen, best = sheet, score
		}
	}
	if best < 0 {
		return chosen, errors.New("the workbook has no visible sheet; name one with `sheet`")
	}
	others := slices.DeleteFunc(tables, func(name string) bool { return name == chosen.Name })
	if len(others) > 0 {
		r.warn("other-sheets", nil, "read sheet %q; `sheet` picks another: %s", chosen.Name, quoteAll(others))
	}
	return chosen, nil
}

func findSheet(sheets []xlsx.Sheet, wanted string) (xlsx.Sheet, error) {
	var names []string
	for _, sheet := range sheets {
		if strings.EqualFold(sheet.Name, wanted) {
			return sheet, nil
		}
		names = append(names, sheet.Name)
	}
	number, err := strconv.Atoi(wanted)
	if err != nil || number < 1 || number > len(sheets) {
		return xlsx.Sheet{}, fmt.Errorf("`sheet`: %w", suggest.Unknown("sheet", wanted, names))
	}
	return sheets[number-1], nil
}

// sheet is a typedSource of the rows that are not empty, each padded to the same width.
type sheet struct {
	*xlsx.Grid
	next, stored int // indices into Rows
	cells        [][]byte
}

// Next shows a merged cell in its first column only, so that a title stays one piece of text.
func (s *sheet) Next() ([][]byte, int, error) {
	if s.next == len(s.Rows) {
		return nil, 0, io.EOF
	}
	row := s.Rows[s.next]
	s.next++
	for j := range s.cells {
		s.cells[j] = s.cells[j][:0]
		if s.Left+j < len(row.Cells) && !row.Cells[s.Left+j].Spanned {
			s.cells[j] = append(s.cells[j], row.Cells[s.Left+j].Text...)
		}
	}
	return s.cells, row.Line, nil
}

func (s *sheet) storeRow(line int, columns []*rawColumn, options *Options) {
	for s.Rows[s.stored].Line < line {
		s.Rows[s.stored].Cells = nil
		s.stored++
	}
	cells := s.Rows[s.stored].Cells
	for j, c := range columns {
		switch {
		case c.ignored:
		case s.Left+j < len(cells):
			c.addSheetCell(cells[s.Left+j], options)
		default:
			c.add(nil, options)
		}
	}
}

func (s *sheet) spread(line int) []string {
	texts := make([]string, s.Right)
	for j, value := range s.Rows[slices.IndexFunc(s.Rows, func(row xlsx.Row) bool { return row.Line == line })].Cells {
		if j < s.Right {
			texts[j] = value.Text
		}
	}
	return texts[s.Left:]
}

func (c *rawColumn) addSheetCell(value xlsx.Cell, options *Options) {
	switch value.Kind {
	case xlsx.Text:
	case xlsx.Unsaved:
		c.unsaved.note(len(c.cells), 1, nil)
	case xlsx.Seconds, xlsx.Number:
		number, err := strconv.ParseFloat(strings.TrimSpace(value.Text), 64)
		if err != nil {
			break
		}
		if value.Kind == xlsx.Seconds {
			c.times++
		}
		c.addNumber(number, options)
		return
	}
	c.add([]byte(value.Text), options)
}
