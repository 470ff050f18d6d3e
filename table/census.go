package table

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/etio/etio/table/internal/cell"
)

// census is what a column holds, were it read as numbers.
type census struct {
	meanings  []float64 // the cell that each of the column's texts stands for
	numbers   int
	others    sighting // cells that are neither numbers nor missing
	spellings int      // distinct texts among others
	marked    int      // others such as 12* or <5, which are a number and a sign
	padding   int      // the width of codes such as 00123, or 0
	trailing  bool     // some number ends in a minus
}

func (r *reading) takeCensus(c *rawColumn) census {
	s := census{meanings: make([]float64, len(c.texts)), numbers: c.dropped.numbers, others: c.excess, spellings: c.excess.count}
	for i, text := range c.texts {
		s.meanings[i] = math.NaN()
		if c.isMissingNumber(text.text, &r.options) {
			continue
		}
		number, unit, ok := cell.Parse(text.text)
		if !ok {
			s.others.note(text.row, text.count, []byte(text.text))
			s.spellings++
			if cell.IsNumber(strings.Trim(text.text, "*†‡§¹²³<>≤≥~≈? ")) {
				s.marked += text.count
			}
			continue
		}
		s.meanings[i] = c.noteNumber(number, text.row, text.count, []byte(text.text))
		c.noteUnit(unit, text.row, text.count, text.text)
		s.numbers += text.count
		s.trailing = s.trailing || cell.HasTrailingMinus(text.text)
		if len(text.text) >= 3 && text.text[0] == '0' && strings.Trim(text.text, "0123456789") == "" {
			s.padding = max(s.padding, len(text.text))
		}
	}
	for _, value := range c.cells {
		if tag, _ := unbox(value); !math.IsNaN(value) || tag == tagPoint || tag == tagComma {
			s.numbers++
		}
	}
	return s
}

// fewValues is as many distinct values as could as well be labels.
const fewValues = 10

// holdsNumbers tells a column of numbers, perhaps with faults, from one of labels or codes, some of
// which may be digits.
func (c *rawColumn) holdsNumbers(s *census) bool {
	if s.numbers == 0 {
		return false
	}
	varied, hasDecimals := c.exceedsValues(s, fewValues), c.point.count+c.comma.count+c.doubtfulPoint.count+c.doubtfulComma.count > 0
	switch {
	case c.literal && (!varied || !hasDecimals):
		return false
	case !hasDecimals && (c.isPadded(s) || s.trailing && !varied): // 02139; the grades 2 and 2-
		return false
	case !c.hasPlausibleUnits(s, varied):
		return false
	}
	cells := s.numbers + s.others.count
	if 10*(s.others.count-s.marked) > cells && !c.exceedsValues(s, min(3*fewValues, s.numbers/5)) {
		return false // answers such as 0.5, 1, 2 and "some"
	}
	// Among a few numbers, a text that repeats is one more label.
	stray := s.others.count <= max(1, cells/50) && s.numbers > 4*s.others.count && (varied || s.spellings == s.others.count)
	annotated := varied && 4*s.numbers >= s.others.count && (hasDecimals || s.spellings <= max(3, cells/20) || 2*s.marked > s.others.count)
	return s.others.count == 0 || stray || annotated
}

// exceedsValues reports whether the column has more than so many different numbers.
func (c *rawColumn) exceedsValues(s *census, limit int) bool {
	distinct := map[uint64]bool{}
	for _, value := range c.cells {
		tag, payload := unbox(value)
		if tag == tagText {
			value = s.meanings[payload]
		}
		if tag != tagOverflow && math.Float64bits(value) != math.Float64bits(math.NaN()) {
			distinct[math.Float64bits(value)] = true
		}
		if len(distinct) > limit {
			return true
		}
	}
	return false
}

// isPadded reports whether leading zeros mark the column as codes: long ones, or all of one width.
func (c *rawColumn) isPadded(s *census) bool {
	const surelyCode = 5
	if s.padding == 0 || s.padding >= surelyCode {
		return s.padding > 0
	}
	narrower := math.Pow10(s.padding - 1)
	return !slices.ContainsFunc(c.cells, func(value float64) bool { return value < narrower })
}

// hasPlausibleUnits asks for evidence before letters are dropped from numbers: a known unit, or
// more values than labels would have. So 4G, 1970s, 3rd and seat 12A stay as they are.
func (c *rawColumn) hasPlausibleUnits(s *census, varied bool) bool {
	units := slices.DeleteFunc(slices.Collect(maps.Keys(c.units)), func(unit string) bool { return !cell.IsWord(unit) })
	switch {
	case len(units) == 0:
		return true
	case len(units) > 3:
		return false
	case varied:
		decades := units[0] == "s" && len(units) == 1 && !slices.ContainsFunc(s.meanings, func(value float64) bool { return math.Mod(value, 10) > 0 })
		return !decades
	}
	return len(c.units) == 1 && cell.IsMeasure(units[0]) && c.withUnit() == s.numbers && s.others.count == 0
}

func (c *rawColumn) withUnit() int {
	count := 0
	for _, unit := range c.units {
		count += unit.count
	}
	return count
}
