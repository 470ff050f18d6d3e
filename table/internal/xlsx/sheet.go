package xlsx

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/table/internal/cell"
)

// MaxCells bounds the rectangle that holds a sheet's values.
const MaxCells = 50_000_000

// Kind is the type of a cell.
type Kind uint8

// The kinds of cell.
const (
	Text    Kind = iota // also truth values, errors, and dates as in ISO 8601
	Number              // as stored, whatever is displayed
	Seconds             // a duration or a time of day
	Unsaved             // a formula without a saved result
)

// Cell is a value, which is empty if its Text is.
type Cell struct {
	Text string
	Kind Kind
	// Spanned is set in a merged range for the cells to the right of its first column.
	Spanned bool

	zeroFormula bool
}

// Row is a row that has a value. Its cells start at column A.
type Row struct {
	Line  int
	Cells []Cell
}

// Grid is the values of a sheet. They lie in the columns from Left up to Right.
type Grid struct {
	Rows        []Row
	Left, Right int
}

// sheetReader is the state of one call to Read.
type sheetReader struct {
	*Book
	Grid
	in         *xml.Decoder
	row        Row
	column     int // of the latest cell, from 1
	merged     []string
	calculated bool // some formula has a result other than zero
	buffer     []byte
}

// Read gives up to limit rows. Once it has read them all, each merged value fills its range.
func (b *Book) Read(ctx context.Context, sheet Sheet, limit int) (*Grid, error) {
	s := &sheetReader{Book: b, Grid: Grid{Left: excelize.MaxColumns}, in: b.decoder(sheet.content)}
	for depth := 0; len(s.Rows) < limit; {
		token, err := s.in.RawToken()
		if errors.Is(err, io.EOF) && depth == 0 {
			break
		}
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Local == "c" {
				err = s.readCell(token)
				break
			}
			depth++
			s.start(token)
		case xml.EndElement:
			depth--
			if token.Name.Local == "row" {
				err = errors.Join(ctx.Err(), s.endRow())
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if b.uncalculated && !s.calculated {
		s.forgetZeroResults()
	}
	return &s.Grid, s.fillMerged()
}

func attribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

func (s *sheetReader) start(element xml.StartElement) {
	switch element.Name.Local {
	case "row":
		line, _ := strconv.Atoi(attribute(element, "r")) // it may be left out
		s.row, s.column = Row{Line: max(line, s.row.Line+1)}, 0
	case "mergeCell":
		s.merged = append(s.merged, attribute(element, "ref"))
	}
}

func (s *sheetReader) endRow() error {
	for first, value := range s.row.Cells {
		if value.Text != "" {
			s.Rows = append(s.Rows, s.row)
			s.Left, s.Right = min(s.Left, first), max(s.Right, len(s.row.Cells))
			break
		}
	}
	s.row.Cells = nil
	if len(s.Rows)*s.Right > MaxCells {
		return &fault.LimitError{Unit: "cells", Limit: MaxCells, Message: fmt.Sprintf("it spans more than the limit of %d million cells; save it as CSV", MaxCells/1_000_000)}
	}
	return nil
}

// readCell reads a c element to its end (ECMA-376, part 1, section 18.3.1.4).
func (s *sheetReader) readCell(element xml.StartElement) error {
	s.column++
	place := attribute(element, "r")
	if place != "" {
		column, err := excelize.ColumnNameToNumber(strings.TrimRight(place, "0123456789"))
		if err != nil {
			return err
		}
		s.column = column
	}
	if s.column > excelize.MaxColumns {
		return excelize.ErrColumnNumber
	}
	stored, hasValue, hasFormula, err := s.readContent()
	if err != nil {
		return err
	}
	kind := attribute(element, "t")
	value, err := s.interpret(stored, kind, attribute(element, "s"))
	switch {
	case err != nil:
		return err
	case hasFormula && stored == "" && (kind != "str" || !hasValue):
		value.Kind = Unsaved
	case stored == "":
		return nil
	case hasFormula:
		value.zeroFormula = stored == "0"
		s.calculated = s.calculated || !value.zeroFormula
	}
	if s.row.Cells == nil {
		s.row.Cells = make([]Cell, 0, s.Right)
	}
	s.row.set(s.column-1, value)
	return nil
}

func (r *Row) set(column int, value Cell) {
	for len(r.Cells) <= column {
		r.Cells = append(r.Cells, Cell{})
	}
	r.Cells[column] = value
}

// readContent joins a cell's value or inline text, without the guides to pronunciation.
func (s *sheetReader) readContent() (stored string, hasValue, hasFormula bool, err error) {
	s.buffer = s.buffer[:0]
	inText, inGuide := false, false
	for {
		token, err := s.in.RawToken()
		if err != nil {
			return "", false, false, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			inText, inGuide = name == "v" || name == "t", inGuide || name == "rPh"
			hasValue, hasFormula = hasValue || inText, hasFormula || name == "f"
		case xml.CharData:
			if inText && !inGuide {
				s.buffer = append(s.buffer, token...)
			}
		case xml.EndElement:
			if token.Name.Local == "c" {
				return string(s.buffer), hasValue, hasFormula, nil
			}
			inText, inGuide = false, inGuide && token.Name.Local != "rPh"
		}
	}
}

func (s *sheetReader) interpret(stored, kind, style string) (Cell, error) {
	switch {
	case stored == "":
		return Cell{}, nil
	case kind == "s":
		index, err := strconv.Atoi(strings.TrimSpace(stored))
		if err != nil || index < 0 || index >= len(s.strings) {
			return Cell{}, fmt.Errorf("row %d refers to a text that the workbook lacks", s.row.Line)
		}
		return Cell{Text: s.strings[index]}, nil
	case kind == "b":
		return Cell{Text: strings.ToUpper(strconv.FormatBool(stored == "1" || stored == "true"))}, nil
	case kind == "inlineStr":
		return Cell{Text: strings.ReplaceAll(stored, "_x000D_", "\r")}, nil
	case kind != "" && kind != "n":
		return Cell{Text: stored}, nil
	}
	index, _ := strconv.Atoi(style) // the first style if there is none
	if index < 0 || index >= len(s.formats) || s.formats[index] == (numberFormat{}) {
		return Cell{Text: stored, Kind: Number}, nil
	}
	return s.applyFormat(stored, s.formats[index]), nil
}

func (s *sheetReader) applyFormat(stored string, format numberFormat) Cell {
	const secondsPerDay, lastDate = 86400, 2958465 // 9999-12-31
	number, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
	case format.digits > 0 && number >= 0 && number == math.Trunc(number):
		return Cell{Text: fmt.Sprintf("%0*.0f", format.digits, number)}
	case format.elapsed, format.clock && !format.calendar && number < 1000:
		// Excel keeps times to the millisecond.
		return Cell{Text: strconv.FormatFloat(math.Round(number*secondsPerDay*1000)/1000, 'f', -1, 64), Kind: Seconds}
	case format.digits == 0 && number < lastDate+1:
		if date, err := excelize.ExcelDateToTime(number, s.from1904); err == nil {
			return Cell{Text: cell.ISODate(date)}
		}
	}
	return Cell{Text: stored, Kind: Number}
}

func (s *sheetReader) forgetZeroResults() {
	for _, row := range s.Rows {
		for j := range row.Cells {
			if row.Cells[j].zeroFormula {
				row.Cells[j] = Cell{Kind: Unsaved}
			}
		}
	}
}
