package table

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/table/internal/cell"
)

func (r *reading) readWorkbook(ctx context.Context, file *io.SectionReader) error {
	if err := checkArchive(file); err != nil {
		return err
	}
	book, err := excelize.OpenReader(file, excelize.Options{UnzipSizeLimit: maxHeldBytes, UnzipXMLSizeLimit: maxHeldBytes})
	if err != nil {
		return fmt.Errorf("the workbook is damaged: %w", err)
	}
	defer book.Close()
	name, err := r.chooseSheet(ctx, book)
	if err != nil {
		return err
	}
	s, err := loadSheet(ctx, book, name, excelize.TotalRows, true)
	if err == nil {
		err = s.restoreTypes(ctx, book, name)
	}
	if err != nil {
		return err
	}
	s.records = slices.DeleteFunc(s.records, func(row record) bool { return row.line <= r.options.Skip })
	if len(s.records) == 0 {
		return fmt.Errorf("sheet %q is empty", name)
	}
	r.places.noun = "row"
	return r.readRecords(ctx, s, len(s.records))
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
	return checkUnpackedSize(file.Size(), unpacked, maxHeldBytes)
}

// chooseSheet takes the user's sheet, or else the first visible one with the most rows of data, counting no further than minRows.
func (r *reading) chooseSheet(ctx context.Context, book *excelize.File) (string, error) {
	names := book.GetSheetList()
	if wanted := r.options.Sheet; wanted != "" {
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }); at >= 0 {
			return names[at], nil
		}
		if number, err := strconv.Atoi(wanted); err == nil && number >= 1 && number <= len(names) {
			return names[number-1], nil
		}
		return "", fmt.Errorf("`sheet`: %w", suggest.Unknown("sheet", wanted, names))
	}
	chosen, best := "", -1
	var tables []string
	for _, name := range names {
		if visible, err := book.GetSheetVisible(name); err != nil || !visible {
			continue
		}
		s, err := loadSheet(ctx, book, name, 5*minRows, true)
		if err != nil {
			return "", err
		}
		wide, numeric := 0, 0
		for _, row := range s.records {
			if len(slices.DeleteFunc(row.cells, func(text string) bool { return text == "" })) > 1 {
				if wide++; slices.ContainsFunc(row.cells, cell.IsNumber) {
					numeric++
				}
			}
		}
		if wide > 2 {
			tables = append(tables, name)
		}
		if score := 2*(min(wide, minRows)+min(numeric, minRows/2)) + min(len(s.records), 1); score > best {
			chosen, best = name, score
		}
	}
	if best < 0 {
		return "", errors.New("the workbook has no visible sheet; name one with `sheet`")
	}
	if others := slices.DeleteFunc(tables, func(name string) bool { return name == chosen }); len(others) > 0 {
		r.warn("other-sheets", nil, "read sheet %q; `sheet` picks another: %s", chosen, quoteAll(others))
	}
	return chosen, nil
}

// sheet is a source of the rows that are not empty, each padded to the same width.
type sheet struct {
	records     []record
	left, right int // the columns in use
	cells       [][]byte
}

// loadSheet reads up to limit rows, as stored or as displayed.
func loadSheet(ctx context.Context, book *excelize.File, name string, limit int, stored bool) (*sheet, error) {
	damaged := func(err error) error { return fmt.Errorf("sheet %q is damaged: %w", name, err) }
	rows, err := book.Rows(name)
	if err != nil {
		return nil, damaged(err)
	}
	defer rows.Close()
	s := &sheet{left: excelize.MaxColumns}
	for line := 1; len(s.records) < limit && rows.Next(); line++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: stored})
		if err != nil {
			return nil, damaged(err)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		first := slices.IndexFunc(cells, func(text string) bool { return text != "" })
		if first < 0 {
			continue
		}
		s.records = append(s.records, record{cells: cells, line: line})
		if s.left, s.right = min(s.left, first), max(s.right, len(cells)); len(s.records)*s.right > maxSheetCells {
			return nil, fmt.Errorf("sheet %q spans more than the limit of %d million cells; save it as CSV", name, maxSheetCells/1_000_000)
		}
	}
	if err := rows.Error(); err != nil {
		return nil, damaged(err)
	}
	return s, nil
}

// restoreTypes rewrites dates and truth values, which are stored as numbers and differ only in how
// they are displayed. Formatting is slow, so the first rows speak for their columns.
func (s *sheet) restoreTypes(ctx context.Context, book *excelize.File, name string) error {
	const enoughRows = 200
	shown, err := loadSheet(ctx, book, name, enoughRows, false)
	if err != nil {
		return err
	}
	numbers, dates, truths := make([]int, s.right), make([]int, s.right), make([]int, s.right)
	for _, row := range shown.records {
		at, found := slices.BinarySearchFunc(s.records, row.line, func(r record, line int) int { return r.line - line })
		if !found {
			continue
		}
		for j, stored := range s.records[at].cells[:min(len(row.cells), len(s.records[at].cells))] {
			if _, ok := cell.Plain([]byte(stored)); !ok {
				continue
			}
			numbers[j]++
			if text := row.cells[j]; text == "TRUE" || text == "FALSE" {
				truths[j]++
			} else if cell.IsDate(text) {
				dates[j]++
			}
		}
	}
	for _, row := range s.records {
		for j, stored := range row.cells {
			switch {
			case 2*truths[j] > numbers[j] && (stored == "0" || stored == "1"):
				row.cells[j] = strings.ToUpper(strconv.FormatBool(stored == "1"))
			case 2*dates[j] > numbers[j]:
				row.cells[j] = dateText(book, stored)
			}
		}
	}
	return nil
}

func dateText(book *excelize.File, stored string) string {
	serial, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored
	}
	properties, _ := book.GetWorkbookProps()
	date, err := excelize.ExcelDateToTime(serial, properties.Date1904 != nil && *properties.Date1904)
	if err != nil {
		return stored
	}
	return isoDate(date)
}

func (s *sheet) Next() ([][]byte, int, error) {
	if len(s.records) == 0 {
		return nil, 0, io.EOF
	}
	row := s.records[0]
	s.records[0], s.records = record{}, s.records[1:]
	if s.cells == nil {
		s.cells = make([][]byte, s.right-s.left)
	}
	for j := range s.cells {
		if s.cells[j] = s.cells[j][:0]; s.left+j < len(row.cells) {
			s.cells[j] = append(s.cells[j], row.cells[s.left+j]...)
		}
	}
	return s.cells, row.line, nil
}
