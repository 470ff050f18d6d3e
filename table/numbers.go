package table

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/etio/etio/table/internal/cell"
)

// census is what a column holds, were it read as numbers.
type census struct {
	meanings   []float64 // the cell that each of the column's texts stands for
	numbers    int
	others     sighting // cells that are neither numbers nor missing
	spellings  int      // distinct texts among others
	zeroPadded bool     // it has codes such as 00123
}

func (r *reading) takeCensus(c *rawColumn) census {
	s := census{meanings: make([]float64, len(c.texts)), others: c.excess, spellings: c.excess.count}
	for i, text := range c.texts {
		s.meanings[i] = math.NaN()
		if r.options.isMissingNumber(text.text) {
			continue
		}
		number, unit, ok := cell.Parse(text.text)
		if !ok {
			s.others.note(text.row, text.count, []byte(text.text))
			s.spellings++
			continue
		}
		s.meanings[i] = c.noteNumber(number, text.row, text.count, []byte(text.text))
		c.noteUnit(unit, text.row, text.count, text.text)
		s.numbers += text.count
		s.zeroPadded = s.zeroPadded || len(text.text) >= 5 && text.text[0] == '0' && strings.Trim(text.text, "0123456789") == ""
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
	distinct := map[uint64]bool{}
	for _, value := range c.cells {
		if tag, payload := unbox(value); tag == tagText && math.Float64bits(s.meanings[payload]) == math.Float64bits(math.NaN()) || tag == tagOverflow {
			continue
		}
		if distinct[math.Float64bits(value)] = true; len(distinct) > fewValues {
			break
		}
	}
	varied, cells := len(distinct) > fewValues, s.numbers+s.others.count
	if slices.ContainsFunc(slices.Collect(maps.Keys(c.units)), cell.IsWord) {
		uniform := len(c.units) == 1 && c.withUnit() == s.numbers && s.others.count == 0
		if !uniform && (!varied || len(c.units) > 3) {
			return false // 1st, 2nd, 3rd; or seats 12A to 30F
		}
	}
	stray := s.others.count <= max(1, cells/50) && s.numbers > 4*s.others.count
	censored := varied && 4*s.numbers >= s.others.count && s.spellings <= max(3, cells/20)
	return s.others.count == 0 || stray || censored
}

func (c *rawColumn) withUnit() int {
	count := 0
	for _, unit := range c.units {
		count += unit.count
	}
	return count
}

// markEvidence is which columns of numbers prove each decimal mark.
type markEvidence struct{ point, comma []string }

// toNumbers turns a column's cells into their values, in place.
func (r *reading) toNumbers(c *rawColumn, s *census, file markEvidence) error {
	if s.others.count > 0 {
		more, advice := "", fmt.Sprintf("`missing=%s` reads it as missing, `exclude` leaves the column out", excerpt(s.others.text))
		if s.others.count > 1 {
			more = fmt.Sprintf(" (nor are %d more cells)", s.others.count-1)
		}
		if r.options.Like != nil {
			advice = fmt.Sprintf("`missing=%s` reads it as missing", excerpt(s.others.text))
		} else if _, typed := r.options.Types[c.name]; !typed {
			advice += ", `type` makes it categorical"
		}
		return r.fault(c, s.others.row, "%s is not a number%s; %s", excerpt(s.others.text), more, advice)
	}
	mark, err := r.decimalMark(c, file)
	if err != nil {
		return err
	}
	codes := r.missingCodes(c, mark)
	bare := sighting{} // numbers other than zero without a unit, among the first cells
	for row, value := range c.cells {
		stored := value
		if math.IsNaN(value) {
			if tag, payload := unbox(value); tag == tagText {
				value = s.meanings[payload]
			}
			value = settle(value, mark)
		}
		if len(codes) > 0 && slices.Contains(codes, value) {
			value = math.NaN()
		}
		if math.IsInf(value, 0) {
			text := excerpt(c.spelling(stored))
			return r.fault(c, row, "%s is infinite; `missing=%s` reads it as missing", text, text)
		}
		if len(c.units) > 0 && bare.count == 0 && value != 0 && !math.IsNaN(value) && c.withUnit() < s.numbers {
			if _, unit, _ := cell.Parse(c.spelling(stored)); unit == "" && (len(c.texts) < maxTexts || row < c.texts[maxTexts-1].row) {
				bare.note(row, 1, []byte(c.spelling(stored)))
			}
		}
		c.cells[row] = value
	}
	return r.checkUnits(c, bare, s.numbers)
}

// settle gives the value of a cell that is not text, once the decimal mark is known.
func settle(value float64, mark byte) float64 {
	switch tag, digits := unbox(value); {
	case tag == tagPoint && mark == '.', tag == tagComma && mark == ',':
		return float64(digits) / 1000
	case tag == tagPoint, tag == tagComma:
		return float64(digits)
	case math.IsNaN(value):
		return math.NaN()
	}
	return value
}

// missingCodes returns the numbers among Options.Missing, so that -999 also covers -999.0.
func (r *reading) missingCodes(c *rawColumn, mark byte) []float64 {
	var codes []float64
	for _, text := range r.options.Missing {
		if number, unit, ok := cell.Parse(text); ok && unit == "" {
			code := number.With(mark)
			if c.single {
				code = float64(float32(code))
			}
			codes = append(codes, code)
		}
	}
	return codes
}

// checkUnits refuses 5 kg beside 300 g, and 5% beside 0.05. A currency sign may be left off.
func (r *reading) checkUnits(c *rawColumn, bare sighting, numbers int) error {
	if len(c.units) == 0 {
		return nil
	}
	units := slices.SortedFunc(maps.Keys(c.units), func(a, b string) int { return cmp.Compare(c.units[a].row, c.units[b].row) })
	usual, odd := *c.units[units[0]], bare
	if len(units) > 1 {
		odd = *c.units[units[1]]
	} else if bare.count == 0 || cell.IsCurrency(units[0]) {
		return nil
	} else if 2*usual.count < numbers {
		usual, odd = odd, usual
	}
	return r.fault(c, odd.row, "%s is not in the unit of %s on %s; write the column in one unit, or leave it out with `exclude`",
		excerpt(odd.text), excerpt(usual.text), r.places.of(usual.row))
}

// decimalMark goes by the user's word, then the column's own numbers, then the file's.
func (r *reading) decimalMark(c *rawColumn, file markEvidence) (byte, error) {
	given := byte(r.options.Decimal)
	typed := r.separator == 0 // in sheets and Parquet a point is no matter of spelling
	switch {
	case c.point.count > 0 && c.comma.count > 0:
		usual, odd := c.point, c.comma
		if odd.count > usual.count {
			usual, odd = odd, usual
		}
		return 0, r.fault(c, odd.row, "%s has another decimal mark than %s on %s; write them alike, or see `type` and `exclude`",
			excerpt(odd.text), excerpt(usual.text), r.places.of(usual.row))
	case given == '.' && c.comma.count > 0:
		return 0, r.fault(c, c.comma.row, "%s is not a number with `decimal=point`", excerpt(c.comma.text))
	case given == ',' && c.point.count > 0 && !typed:
		return 0, r.fault(c, c.point.row, "%s is not a number with `decimal=comma`", excerpt(c.point.text))
	case c.comma.count > 0:
		return ',', nil
	case c.point.count > 0, c.doubtfulComma.count == 0 && (typed || c.doubtfulPoint.count == 0):
		return '.', nil
	case given != 0:
		return given, nil
	case len(file.point) > 0 && len(file.comma) == 0 && !typed:
		return '.', nil
	case len(file.comma) > 0 && len(file.point) == 0 && (r.separator != ',' || c.doubtfulPoint.count == 0):
		return ',', nil
	}
	doubt := c.doubtfulComma
	if doubt.count == 0 {
		// Points between thousands are plausible only where the smaller numbers have none.
		doubt = c.doubtfulPoint
		if r.separator == ',' || !slices.ContainsFunc(c.cells, func(value float64) bool { return math.Abs(value) >= 100 && math.Abs(value) < 1000 }) {
			if r.separator == ';' {
				r.warn("decimal-mark", []string{c.name}, "in column %q, the point of %s was read as a decimal point; `decimal=comma` reads it as parting thousands", c.name, excerpt(doubt.text))
			}
			return '.', nil
		}
	} else if r.separator == ',' && len(file.comma) == 0 {
		r.warn("decimal-mark", []string{c.name}, "in column %q, the comma of %s was read as parting thousands; `decimal=comma` reads it as a decimal comma", c.name, excerpt(doubt.text))
		return '.', nil
	}
	return 0, r.fault(c, doubt.row, "the mark in %s may part decimals or thousands; say which with `decimal=point` or `decimal=comma`", excerpt(doubt.text))
}

// suspectCode returns a value such as -999 that is repeated far below all the others.
func suspectCode(values []float64) (code float64, found bool) {
	lowest, next, count := math.Inf(1), math.Inf(1), 0
	for _, value := range values {
		switch {
		case value < lowest:
			lowest, next, count = value, lowest, 1
		case value == lowest:
			count++
		case value < next:
			next = value
		}
	}
	nines := slices.Contains([]float64{-99, -99.9, -99.99, -999, -999.9, -999.25, -9999, -99999, -999999}, lowest)
	return lowest, nines && count > 1 && next > lowest/2 && !math.IsInf(next, 1)
}
