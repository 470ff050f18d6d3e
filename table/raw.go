package table

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/etio/etio/table/internal/cell"
)

// What a cell means is known only once its whole column is: "1,234" depends on the other numbers,
// "none" on whether there are any. So that the column can still be read in one pass and eight bytes
// a cell, whatever is not a plain number waits in the payload of a quiet NaN, under one of these tags.
const (
	tagText     = 0x7ffc // an index into rawColumn.texts
	tagPoint    = 0x7ffd // the digits of a doubtful number with a point
	tagComma    = 0x7ffe // the same with a comma
	tagOverflow = 0x7fff // text for which rawColumn.texts had no room
)

func box(tag uint64, payload int32) float64 {
	return math.Float64frombits(tag<<48 | uint64(uint32(payload)))
}

func unbox(value float64) (tag uint64, payload int32) {
	bits := math.Float64bits(value)
	return bits >> 48, int32(uint32(bits))
}

// maxTexts bounds the memory that a column of free text takes. It leaves room for several spellings of each category.
const maxTexts = 4 * maxCategories

// rawColumn is a column as the file has it.
type rawColumn struct {
	name     string
	unnamed  bool
	headless bool // the header had no cell for it

	// What the options say of it.
	ignored   bool     // its cells are not stored
	verbatim  bool     // even numbers are stored as text
	levels    []string // lowest first
	missing   []string // further spellings of a missing cell
	roles     []string // the parts of the Design that it fills
	unbounded bool     // it may have any number of labels

	// What a typed format says of it.
	literal              bool           // its texts are labels as they stand, "NA" and "12" too
	single               bool           // its numbers are stored in single precision
	categorical, ordered bool           // it is declared so
	ranks                map[string]int // of its declared categories
	times                int            // cells that are durations or times of day, in seconds
	unsaved              sighting       // of formulas without a result
	unwanted             string         // a reason to set it aside unless it is asked for

	aside string // the reason for which it is set aside
	why   string // that reason in words, where describeAside would not do

	cells   []float64
	dropped droppedCells
	texts   []rawText
	index   map[string]int32
	excess  sighting // of text beyond maxTexts or maxLabelBytes
	legacy  bool     // some text was not UTF-8

	// The numbers by what they show: each decimal mark for certain or in doubt, and each unit.
	point, comma                 sighting
	doubtfulPoint, doubtfulComma sighting
	units                        map[string]*sighting
}

// sighting counts cells of some sort and remembers the first.
type sighting struct {
	count, row int
	text       string
}

func (s *sighting) note(row, count int, text []byte) {
	if s.count == 0 || row < s.row {
		s.row, s.text = row, string(text[:min(len(text), maxLabelBytes)])
	}
	s.count += count
}

// rawText is one spelling, with its text cleaned.
type rawText = sighting

func (c *rawColumn) rowsSeen() int { return len(c.cells) + c.dropped.rows }

func (c *rawColumn) add(text []byte, options *Options) {
	if !c.verbatim && !c.literal {
		if number, ok := cell.Plain(text); ok {
			c.cells = append(c.cells, c.noteNumber(number, c.rowsSeen(), 1, text))
			return
		}
	}
	c.cells = append(c.cells, c.storeText(text, options))
}

// addNumber adds a number that the format stores as one, and that so has no decimal mark.
func (c *rawColumn) addNumber(number float64, options *Options) {
	switch {
	case math.IsNaN(number):
		number = math.NaN() // any other payload would pass for a tag
	case c.verbatim:
		number = c.storeText(appendNumber(nil, number), options)
	}
	c.cells = append(c.cells, number)
}

// listLabel notes the next of the categories that the format declares.
func (c *rawColumn) listLabel(label string) {
	if c.ranks == nil {
		c.ranks = map[string]int{}
	}
	label = cell.Clean(label)
	_, listed := c.ranks[label]
	if !listed {
		c.ranks[label] = len(c.ranks)
	}
}

// isMissing reports whether clean text stands for a missing cell in a column of labels.
func (c *rawColumn) isMissing(text string, options *Options) bool {
	if c.literal {
		return text == "" || slices.Contains(c.missing, text)
	}
	return options.isMissing(text) || slices.Contains(c.missing, text)
}

// isMissingNumber is isMissing for a column of numbers.
func (c *rawColumn) isMissingNumber(text string, options *Options) bool {
	return options.isMissingNumber(text) || slices.Contains(c.missing, text)
}

// noteNumber records what a number shows of the decimal mark, and returns its cell.
func (c *rawColumn) noteNumber(number cell.Number, row, count int, text []byte) float64 {
	switch {
	case number.Mark == 0:
	case !number.Doubtful && number.Mark == '.':
		c.point.note(row, count, text)
	case !number.Doubtful:
		c.comma.note(row, count, text)
	case number.Mark == '.':
		c.doubtfulPoint.note(row, count, text)
		return box(tagPoint, int32(number.Value))
	default:
		c.doubtfulComma.note(row, count, text)
		return box(tagComma, int32(number.Value))
	}
	return number.Value
}

// maxUnits is more units than a column of measurements has.
const maxUnits = 8

func (c *rawColumn) noteUnit(unit string, row, count int, text string) {
	if unit == "" {
		return
	}
	if c.units[unit] == nil {
		if len(c.units) > maxUnits {
			return
		}
		if c.units == nil {
			c.units = map[string]*sighting{}
		}
		c.units[unit] = &sighting{}
	}
	c.units[unit].note(row, count, []byte(text))
}

func (c *rawColumn) storeText(raw []byte, options *Options) float64 {
	if len(raw) == 0 {
		return math.NaN()
	}
	if at, seen := c.index[string(raw)]; seen {
		c.texts[at].count++
		return box(tagText, at)
	}
	row, spelling := c.rowsSeen(), string(raw)
	text := cell.Clean(spelling)
	c.legacy = c.legacy || !utf8.Valid(raw)
	if (len(c.texts) < maxTexts || c.unbounded) && len(raw) <= maxLabelBytes {
		if c.index == nil {
			c.index = map[string]int32{}
		}
		c.index[spelling] = int32(len(c.texts))
		c.texts = append(c.texts, rawText{count: 1, row: row, text: text})
		return box(tagText, int32(len(c.texts)-1))
	}
	// No categorical column has this many labels, so only numbers are still of interest.
	if !c.verbatim && c.excess.count < row/4+1 {
		if c.isMissingNumber(text, options) {
			return math.NaN()
		}
		if number, unit, ok := cell.Parse(text); ok {
			c.noteUnit(unit, row, 1, text)
			return c.noteNumber(number, row, 1, []byte(text))
		}
	}
	c.excess.note(row, 1, []byte(text))
	return box(tagOverflow, 0)
}

// observed reports whether any cell is other than empty.
func (c *rawColumn) observed() bool {
	for _, value := range c.cells {
		if tag, _ := unbox(value); !math.IsNaN(value) || tag >= tagText {
			return true
		}
	}
	return c.dropped.numbers+len(c.texts) > 0
}

// spelling returns the text of a cell that is not overflow; for a plain number, its shortest form.
func (c *rawColumn) spelling(value float64) string {
	switch tag, payload := unbox(value); {
	case tag == tagText:
		return c.texts[payload].text
	case tag == tagPoint:
		return strconv.FormatFloat(float64(payload)/1000, 'f', 3, 64)
	case tag == tagComma:
		return strings.Replace(strconv.FormatFloat(float64(payload)/1000, 'f', 3, 64), ".", ",", 1)
	case math.IsNaN(value):
		return ""
	}
	text := string(appendNumber(nil, value))
	if c.comma.count > 0 && c.point.count == 0 {
		return strings.Replace(text, ".", ",", 1)
	}
	return text
}
