// Package delimited splits text into records of cells, and finds out which separator it uses.
//
// It stands in for encoding/csv because it must not allocate per record, and must take lone carriage
// returns, runs of spaces and stray quotes while still refusing a quote that swallows lines.
package delimited

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"

	"github.com/etio/etio/fault"
)

// The limits of one record.
const (
	MaxRecordBytes = 16 << 20
	MaxCells       = 50_000
)

// Spaces is the separator that stands for any run of spaces and tabs.
const Spaces = ' '

// errPartial means that the record may go on beyond the buffer.
var errPartial = errors.New("partial record")

// Scanner reads records.
type Scanner struct {
	in        io.Reader
	separator byte
	ends      [256]bool // the bytes that end an unquoted cell
	buffer    []byte
	unread    []byte // the tail of buffer
	finished  bool   // in has no more
	line      int    // of the start of unread
	cells     [][]byte
	unquoted  []byte // holds the cells whose quotes had to be undoubled
}

// NewScanner reads from in, whose first line has the given number.
func NewScanner(in io.Reader, separator byte, line int) *Scanner {
	s := &Scanner{in: in, separator: separator, line: line}
	s.ends['\n'], s.ends['\r'], s.ends[separator] = true, true, true
	if separator == Spaces {
		s.ends['\t'] = true
	}
	return s
}

// Next returns a record, valid until the next call, and the line on which it starts; or io.EOF.
// An empty line is a record of one empty cell.
func (s *Scanner) Next() (cells [][]byte, line int, err error) {
	for {
		if len(s.unread) == 0 && s.finished {
			return nil, s.line, io.EOF
		}
		length, lines, err := s.split(s.unread)
		if err == nil {
			line = s.line
			s.unread, s.line = s.unread[length:], line+lines
			return s.cells, line, nil
		}
		if err == errPartial { //nolint:errorlint // never wrapped
			err = s.fill()
		}
		if err != nil {
			return nil, s.line, err
		}
	}
}

func (s *Scanner) fill() error {
	if len(s.unread) >= MaxRecordBytes {
		return &fault.LimitError{Unit: "bytes", Limit: MaxRecordBytes,
			Message: fmt.Sprintf("line %d is longer than the limit of %d MiB, or opens a quote that is never closed", s.line, MaxRecordBytes>>20)}
	}
	const firstBuffer, usualBuffer = 4 << 10, 64 << 10
	if 2*len(s.unread) >= len(s.buffer) || len(s.buffer) < usualBuffer {
		s.buffer = make([]byte, min(max(2*len(s.buffer), firstBuffer), MaxRecordBytes))
	}
	filled := copy(s.buffer, s.unread)
	for filled < len(s.buffer) && !s.finished {
		count, err := s.in.Read(s.buffer[filled:])
		filled += count
		if s.finished = errors.Is(err, io.EOF); err != nil && !s.finished {
			return err
		}
	}
	s.unread = s.buffer[:filled]
	return nil
}

// split parses the record at the start of data into s.cells.
func (s *Scanner) split(data []byte) (length, lines int, err error) {
	s.unquoted = s.unquoted[:0]
	cells, at := s.cells[:0], 0
	for {
		at = s.skipPadding(data, at)
		start, quoted := at, false
		if at < len(data) && data[at] == '"' {
			content, end, err := s.splitQuoted(data, at, s.line+lines)
			if err != nil {
				return 0, 0, err
			}
			if quoted = end > 0; quoted {
				cells, lines, at = append(cells, content), lines+countLineEnds(content), end
			}
		}
		if !quoted {
			at = s.findEnd(data, at)
			end := at
			for end > start && data[end-1] == ' ' {
				end--
			}
			if end > start || s.separator != Spaces || len(cells) == 0 {
				cells = append(cells, data[start:end])
			}
		}
		if len(cells) > MaxCells {
			return 0, 0, &fault.LimitError{Unit: "columns", Limit: MaxCells, Message: fmt.Sprintf("line %d has more than the limit of %d columns", s.line, MaxCells)}
		}
		if at == len(data) || data[at] == '\n' || data[at] == '\r' {
			break
		}
		at++
	}
	s.cells = cells
	if bytes.HasPrefix(data[at:], []byte("\r\r\n")) {
		at++ // what Python's csv module writes to a text file on Windows
	}
	if at+2 >= len(data) && !s.finished {
		return 0, 0, errPartial
	}
	if at+1 < len(data) && data[at] == '\r' && data[at+1] == '\n' {
		at++
	}
	return min(at+1, len(data)), lines + 1, nil
}

// findEnd returns the end of the unquoted cell at data[at]. It tests eight bytes at once, which
// spares a mispredicted branch for each cell.
func (s *Scanner) findEnd(data []byte, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for at+8 <= len(data) {
		word := binary.LittleEndian.Uint64(data[at:])
		other := word ^ ones*uint64(s.separator)
		// The lowest bit set marks the first byte that is the separator, or '\r' or less.
		marks := ((other-ones)&^other | (word-ones*('\r'+1))&^word) & highs
		if at += bits.TrailingZeros64(marks) / 8; marks != 0 {
			break
		}
	}
	for at < len(data) && !s.ends[data[at]] {
		at++
	}
	return at
}

func (s *Scanner) skipPadding(data []byte, at int) int {
	for at < len(data) && (data[at] == ' ' || data[at] == '\t' && s.separator == Spaces) {
		at++
	}
	return at
}

// splitQuoted parses the cell whose quote is at data[open]. It returns end 0 where the quote turns
// out to be part of an unquoted cell.
func (s *Scanner) splitQuoted(data []byte, open, line int) (content []byte, end int, err error) {
	copyStart, from := len(s.unquoted), open+1
	for at := from; ; {
		offset := bytes.IndexByte(data[at:], '"')
		if offset < 0 {
			if !s.finished {
				return nil, 0, errPartial
			}
			return nil, 0, fmt.Errorf("line %d: a quote is opened and never closed", line)
		}
		at += offset
		after := at + 1
		for s.separator != Spaces && after < len(data) && data[after] == ' ' {
			after++
		}
		switch {
		case after+1 >= len(data) && !s.finished:
			return nil, 0, errPartial
		case after == len(data) || s.ends[data[after]]:
			if from == open+1 {
				return data[from:at], after, nil
			}
			s.unquoted = append(s.unquoted, data[from:at]...)
			return s.unquoted[copyStart:], after, nil
		case data[at+1] == '"':
			s.unquoted = append(s.unquoted, data[from:at+1]...)
			at += 2
			from = at
		case data[at-1] == '\\' && at > from: // R's write.table and MySQL
			s.unquoted = append(append(s.unquoted, data[from:at-1]...), '"')
			at++
			from = at
		case bytes.ContainsAny(data[open:at], "\r\n"):
			return nil, 0, fmt.Errorf("line %d: a quote is opened and never closed", line)
		default:
			return nil, 0, nil
		}
	}
}

func countLineEnds(text []byte) int {
	count := 0
	for i, b := range text {
		if b == '\r' || b == '\n' && (i == 0 || text[i-1] != '\r') {
			count++
		}
	}
	return count
}
