package table

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/etio/etio/table/internal/cell"
)

// markEvidence is which columns of numbers prove each decimal mark.
type markEvidence struct{ point, comma []string }

// toNumbers turns a column's cells into their values, in place.
func (r *reading) toNumbers(c *rawColumn, s *census, file markEvidence) error {
	if s.others.count > 0 {
		more, advice := "", fmt.Sprintf("`missing=%s` reads it as missing", excerpt(s.others.text))
		if s.others.count > 1 {
			more = fmt.Sprintf(" (nor are %d more cells)", s.others.count-1)
		}
		_, typed := r.options.Types[c.name]
		if !typed && r.options.Like == nil {
			advice += ", `type` makes the column categorical"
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
			return r.fault(c, r.fileRow(row), "%s is infinite; `missing=%s` reads it as missing", text, text)
		}
		if len(c.units) > 0 && bare.count == 0 && value != 0 && !math.IsNaN(value) && c.withUnit() < s.numbers {
			if _, unit, _ := cell.Parse(c.spelling(stored)); unit == "" && (len(c.texts) < maxTexts || r.fileRow(row) < c.texts[maxTexts-1].row) {
				bare.note(r.fileRow(row), 1, []byte(c.spelling(stored)))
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
	for _, text := range c.missing {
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
	return r.fault(c, odd.row, "%s is not in the unit of %s on %s; write the column in one unit",
		excerpt(odd.text), excerpt(usual.text), r.places.of(usual.row))
}

// decimalMark goes by the user's word, then the column's own numbers, then the file's.
func (r *reading) decimalMark(c *rawColumn, file markEvidence) (byte, error) {
	given := byte(r.options.Decimal)
	typed := r.separator == 0 // only the text cells of a sheet or Parquet file have a mark
	switch {
	case c.point.count > 0 && c.comma.count > 0:
		usual, odd := c.point, c.comma
		if odd.count > usual.count {
			usual, odd = odd, usual
		}
		return 0, r.fault(c, odd.row, "%s has another decimal mark than %s on %s; write them alike, or see `type`",
			excerpt(odd.text), excerpt(usual.text), r.places.of(usual.row))
	case given == '.' && c.comma.count > 0:
		return 0, r.fault(c, c.comma.row, "%s is not a number with `decimal=point`", excerpt(c.comma.text))
	case given == ',' && c.point.count > 0 && !typed:
		return 0, r.fault(c, c.point.row, "%s is not a number with `decimal=comma`", excerpt(c.point.text))
	case c.comma.count > 0:
		return ',', nil
	case c.point.count > 0, c.doubtfulComma.count+c.doubtfulPoint.count == 0:
		return '.', nil
	case given != 0:
		return given, nil
	case len(file.point) > 0 && len(file.comma) == 0:
		return '.', nil
	case len(file.comma) > 0 && len(file.point) == 0 && (r.separator != ',' || c.doubtfulPoint.count == 0):
		return ',', nil
	}
	return r.guessMark(c, file)
}

// errAmbiguousMark stops the reading, where another bad cell would only set its column aside: one
// setting settles it for the whole file.
var errAmbiguousMark = errors.New("may part decimals or thousands; say which with `decimal=point` or `decimal=comma`")

// guessMark decides for numbers such as 1,234 where no other spelling does.
func (r *reading) guessMark(c *rawColumn, file markEvidence) (byte, error) {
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
	if r.separator == 0 && c.doubtfulPoint.count == 0 && onlySmallFractions(c.cells) {
		r.warn("decimal-mark", []string{c.name}, "in column %q, the comma of %s was read as a decimal comma, to match the size of the stored numbers; `decimal=point` reads it as parting thousands", c.name, excerpt(doubt.text))
		return ',', nil
	}
	return 0, r.fault(c, doubt.row, "the mark in %s %w", excerpt(doubt.text), errAmbiguousMark)
}

// onlySmallFractions reports whether the numbers stay far below a thousand, and are not all whole.
func onlySmallFractions(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return math.Abs(value) >= 100 }) &&
		slices.ContainsFunc(values, func(value float64) bool { return math.Abs(value-math.Trunc(value)) > 0 })
}
