package table

import (
	"slices"
	"strings"

	"github.com/etio/etio/table/internal/cell"
)

// content is what a cell holds, as far as finding the table goes.
type content uint8

const (
	holdsNothing content = iota
	holdsMissing
	holdsNumber
	holdsText
)

func (o *Options) contentOf(raw string) content {
	if _, ok := cell.Plain([]byte(raw)); ok {
		return holdsNumber
	}
	switch text := cell.Clean(raw); {
	case text == "":
		return holdsNothing
	case o.isMissingNumber(text):
		return holdsMissing
	case cell.IsNumber(text):
		return holdsNumber
	}
	return holdsText
}

// layout is where the table lies among the first records of a file. Those before the header (or
// without one, before firstData) are titles, and those between it and firstData give units.
type layout struct {
	header    int // -1 if there is none
	firstData int
	// doubtful is set where the header holds numbers, and so could be data.
	doubtful bool
	width    int    // of most records
	numeric  []bool // for each column, whether it holds mostly numbers
}

// survey is the evidence for a layout.
type survey struct {
	layout
	records  []record
	contents [][]content
}

// findLayout takes the first records that are not blank, at least one.
func findLayout(records []record, options *Options) layout {
	s := &survey{records: records}
	widths := map[int]int{}
	for _, record := range records {
		contents := make([]content, len(record.cells))
		for j, text := range record.cells {
			contents[j] = options.contentOf(text)
		}
		s.contents = append(s.contents, contents)
		width := len(contents)
		if width > 1 && !isComment(record.cells[0]) {
			widths[width] += 2 // a few rows of a table outweigh a few more lines of notes
		} else {
			widths[width]++
		}
		if widths[width] > widths[s.width] {
			s.width = width
		}
	}
	s.findNumericColumns()
	switch known := s.findKnownNames(options.Like); {
	case options.Header == HeaderAbsent:
		s.header = -1
		for s.firstData < len(records)-1 && s.isTitle(s.firstData) {
			s.firstData++
		}
		return s.layout
	case known >= 0:
		s.header = known
		s.trustKnownKinds(options.Like)
	case options.Header == HeaderPresent && s.fits(0) && !s.isTitle(0):
		s.header = 0
	case slices.Contains(s.numeric, true):
		s.findHeaderAboveNumbers(options.Header == HeaderPresent)
	default:
		s.findHeaderAboveLabels(options.Header == HeaderPresent)
	}
	if s.header >= 0 {
		const maxUnitRows = 2 // Qualtrics writes two
		s.firstData = s.header + 1
		for s.firstData < min(len(records)-1, s.header+1+maxUnitRows) && s.isUnits(s.firstData) {
			s.firstData++
		}
	}
	return s.layout
}

func isComment(firstCell string) bool {
	return firstCell == "#" || strings.HasPrefix(firstCell, "# ") || strings.HasPrefix(firstCell, "##")
}

// findNumericColumns leaves out the first regular record, which is most likely the header.
func (s *survey) findNumericColumns() {
	balance, numbers, first := make([]int, s.width), make([]bool, s.width), true
	for _, contents := range s.contents {
		if len(contents) != s.width {
			continue
		}
		if first && len(s.contents) > 1 && slices.Contains(contents, holdsText) {
			first = false
			continue
		}
		first = false
		for j, content := range contents {
			switch content {
			case holdsNumber:
				balance[j]++
				numbers[j] = true
			case holdsText:
				balance[j]--
			default:
			}
		}
	}
	s.numeric = make([]bool, s.width)
	for j := range balance {
		s.numeric[j] = numbers[j] && balance[j] >= 0
	}
}

// count gives how many of a record's cells hold the content: in numeric columns, and in all.
func (s *survey) count(i int, wanted content) (inNumeric, all int) {
	shift := 0
	if len(s.contents[i]) == s.width-1 && s.contents[i][0] == holdsText {
		shift = 1 // a header over R's row names
	}
	for j, content := range s.contents[i] {
		if content == wanted {
			if all++; j+shift < s.width && s.numeric[j+shift] {
				inNumeric++
			}
		}
	}
	return inNumeric, all
}

func (s *survey) filled(i int) int {
	_, empty := s.count(i, holdsNothing)
	return len(s.contents[i]) - empty
}

// fits reports whether a record has the width of a header.
func (s *survey) fits(i int) bool {
	width := len(s.contents[i])
	if width > s.width && s.records[i].cells[0] == "#" { // numpy.savetxt
		width--
	}
	for width > s.width && s.contents[i][width-1] == holdsNothing {
		width--
	}
	return width == s.width || width == s.width-1 && width > 1
}

// isTitle reports whether a record is a comment or one piece of text where a row cannot be just that.
func (s *survey) isTitle(i int) bool {
	inNumeric, texts := s.count(i, holdsText)
	return isComment(s.records[i].cells[0]) && !s.fits(i) ||
		texts == 1 && s.filled(i) == 1 && s.width > 1 && (inNumeric == 1 && s.width > 2 || len(s.contents[i]) == 1)
}

// isUnits reports whether a record under the header has no number, and text or rules where numbers belong.
func (s *survey) isUnits(i int) bool {
	if _, numbers := s.count(i, holdsNumber); numbers > 0 || !s.fits(i) {
		return false
	}
	if texts, _ := s.count(i, holdsText); texts > 0 {
		return true
	}
	dashes, _ := s.count(i, holdsMissing)
	return (dashes > 0 || slices.Contains(s.records[i].cells, "---")) &&
		!slices.ContainsFunc(s.records[i].cells, func(text string) bool { return strings.Trim(text, "-=: ") != "" })
}
