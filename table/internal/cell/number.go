// Package cell says what the text of a single cell means: a number, a missing value, a date or a label.
package cell

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/width"
)

// Number is a cell read as a number.
type Number struct {
	Value float64
	// Mark is the decimal mark, '.' or ',', that the spelling implies, or 0 if it shows none.
	Mark byte
	// Doubtful is set for the likes of 1,234, whose Mark may as well part thousands. Value is then
	// the digits without the mark.
	Doubtful bool
}

// With returns the value that the number has where mark is the decimal mark.
func (n Number) With(mark byte) float64 {
	if n.Doubtful && n.Mark == mark {
		return n.Value / 1000
	}
	return n.Value
}

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// Plain reads a finite number as programs write it: sign, digits, one decimal mark, exponent. It
// rounds as strconv.ParseFloat does. It leaves whole numbers with leading zeros, which may be codes, to Parse.
func Plain(text []byte) (Number, bool) {
	if len(text) == 0 {
		return Number{}, false
	}
	// Signs are as unpredictable as coins, so they are handled without a branch.
	var sign uint64
	if text[0] == '-' {
		sign = 1
	}
	at := int(sign)
	if text[0] == '+' {
		at = 1
	}
	start := at
	var mantissa uint64
	for ; at < len(text) && text[at]-'0' < 10; at++ {
		mantissa = mantissa*10 + uint64(text[at]-'0')
	}
	whole, decimals := at-start, 0
	var number Number
	if at < len(text) && (text[at] == '.' || text[at] == ',') {
		number.Mark = text[at]
		for at++; at < len(text) && text[at]-'0' < 10; at++ {
			mantissa = mantissa*10 + uint64(text[at]-'0')
		}
		decimals = at - start - whole - 1
		if decimals == 0 && number.Mark == ',' {
			return Number{}, false
		}
	}
	if whole+decimals == 0 {
		return Number{}, false
	}
	exponent := -decimals
	switch {
	case at < len(text):
		written, ok := parseExponent(text[at:])
		if !ok {
			return Number{}, false
		}
		exponent += written
	case decimals == 3 && whole >= 1 && whole <= 3 && text[start] != '0':
		number.Doubtful, exponent = true, 0
	case number.Mark == 0 && whole > 1 && text[start] == '0':
		return Number{}, false
	}
	// One division or product of two exact doubles is rounded correctly (Clinger 1990).
	switch {
	case whole+decimals > 19 || mantissa > 1<<53 || exponent < -22 || exponent > 22:
		digits := unsafe.String(&text[0], len(text)) // spares a copy of every long number
		if number.Mark == ',' {
			digits = strings.Replace(digits, ",", ".", 1)
		}
		var err error
		number.Value, err = strconv.ParseFloat(digits, 64)
		return number, err == nil
	case exponent < 0:
		number.Value = float64(int64(mantissa)) / powersOfTen[-exponent]
	default:
		number.Value = float64(int64(mantissa)) * powersOfTen[exponent]
	}
	number.Value = math.Float64frombits(math.Float64bits(number.Value) | sign<<63)
	return number, true
}

func parseExponent(text []byte) (exponent int, ok bool) {
	if len(text) < 2 || text[0]|0x20 != 'e' {
		return 0, false
	}
	digits := text[1:]
	if digits[0] == '-' || digits[0] == '+' {
		digits = digits[1:]
	}
	if len(digits) == 0 || len(digits) > 4 {
		return 0, false
	}
	for _, digit := range digits {
		if digit-'0' >= 10 {
			return 0, false
		}
		exponent = exponent*10 + int(digit-'0')
	}
	if text[1] == '-' {
		return -exponent, true
	}
	return exponent, true
}

// Parse reads a number as people write it: also with grouped thousands, an accountant's brackets,
// dash or trailing minus, and a currency sign, percent sign or unit, which it returns. The value may be infinite.
func Parse(text string) (number Number, unit string, ok bool) {
	if number, ok := Plain([]byte(text)); ok {
		return number, "", true
	}
	const longest = 64
	if len(text) > longest {
		return Number{}, "", false
	}
	text = strings.Map(plainRune, width.Fold.String(text))
	sign := strings.Trim(text, "- ")
	if strings.Count(text, "-") == 1 && len(sign) <= 4 && IsCurrency(sign) && !strings.ContainsAny(sign, "-0123456789") {
		return Number{}, sign, true // an accountant's zero
	}
	text, negative, unit := cutAffixes(strings.TrimPrefix(text, "'"))
	if number, ok = parseDigits(text); negative {
		number.Value = -number.Value
	}
	return number, unit, ok
}

// IsNumber reports whether text is a number with at most a currency or percent sign.
func IsNumber(text string) bool {
	_, unit, ok := Parse(text)
	return ok && !IsWord(unit)
}

// HasTrailingMinus reports whether text ends as 229.56- does.
func HasTrailingMinus(text string) bool {
	last := len(text) - 1
	return last > 0 && text[last] == '-' && text[last-1]-'0' < 10
}

// IsMeasure reports whether a unit is a common one of measurement. Letters that as often end a
// label, as in 4G, 1970s or 12A, are not among them.
func IsMeasure(unit string) bool {
	const measures = "mg g kg t lb lbs oz µg μg ug mcg mm cm m km ft in mi µm μm nm ml mL l L dl cl cc ms sec min h hr hrs hours days weeks months " +
		"yr yrs years ° °C °F Hz kHz MHz GHz W kW kWh V mV kcal kJ Pa kPa bar psi mmHg ppm bpm rpm mph kB KB MB GB TB ha m² m³ ‰"
	return strings.Contains(unit, "/") || slices.Contains(strings.Fields(measures), unit)
}

// IsWord reports whether a unit is something like kg, which could also be the tail of a label.
func IsWord(unit string) bool {
	return unit != "" && unit != "%" && !IsCurrency(unit)
}

// IsCurrency reports whether a unit is a currency sign.
func IsCurrency(unit string) bool {
	last, _ := utf8.DecodeLastRuneInString(unit)
	return unicode.Is(unicode.Sc, last) || len(unit) == 3 && strings.Contains("USD EUR GBP CHF JPY CNY INR CAD AUD SEK NOK DKK PLN BRL", unit) && !strings.Contains(unit, " ")
}

func plainRune(r rune) rune {
	switch {
	case r == '−' || r == '–':
		return '-'
	case r == '’':
		return '\''
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}

// cutAffixes takes one sign and one unit off the two ends, in any order.
func cutAffixes(text string) (digits string, negative bool, unit string) {
	signed := false
	cutSign := func() {
		text = strings.TrimSpace(text)
		switch last := len(text) - 1; {
		case signed || last < 1:
		case text[0] == '(' && text[last] == ')':
			text, signed, negative = strings.TrimSpace(text[1:last]), true, true
		case text[0] == '-' || text[0] == '+':
			text, signed, negative = strings.TrimSpace(text[1:]), true, text[0] == '-'
		case HasTrailingMinus(text):
			text, signed, negative = text[:last], true, true
		}
	}
	cutSign()
	first := strings.IndexAny(text, "0123456789.,-( ")
	last := strings.LastIndexAny(text, "0123456789)")
	if last >= 0 && strings.HasPrefix(text[last+1:], "-") {
		last++
	}
	if first > 0 && len(text[:first]) <= 5 && IsCurrency(text[:first]) {
		unit, text = text[:first], text[first:]
	} else if tail := strings.TrimSpace(text[last+1:]); last >= 0 && isUnit(tail) {
		unit, text = tail, text[:last+1]
	}
	cutSign()
	return text, negative, unit
}

func isUnit(text string) bool {
	const longest = 12
	return text != "" && len(text) <= longest && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.Sc, unicode.So, unicode.No) && !strings.ContainsRune("%‰/", r)
	})
}

// parseDigits reads a number without sign or unit.
func parseDigits(text string) (Number, bool) {
	if text == "" || text[0] == '-' || text[0] == '+' {
		return Number{}, false
	}
	if lower := strings.ToLower(text); lower == "inf" || lower == "infinity" || lower == "∞" {
		return Number{Value: math.Inf(1)}, true
	}
	if strings.Contains(text, ".") { // Fortran's exponent
		text = strings.NewReplacer("D+", "e+", "D-", "e-").Replace(text)
	}
	if number, ok := Plain([]byte(text)); ok {
		return number, true
	}
	if strings.Trim(text, "0123456789.eE+-") == "" { // leading zeros, or out of range
		if value, err := strconv.ParseFloat(text, 64); err == nil || math.IsInf(value, 0) && strings.ContainsAny(text, ".+") {
			return Number{Value: value}, true
		}
	}
	return parseGrouped(text)
}

// parseGrouped reads 1,234,567.8, 1.234.567,8, 1 234,5, 1'234.5 and the Indian 12,34,567.
func parseGrouped(text string) (Number, bool) {
	at := strings.IndexAny(text, ".,' ")
	if at < 1 || at > 3 || text[0] == '0' {
		return Number{}, false
	}
	separator, decimals := text[at], ""
	var mark byte
	if last := strings.LastIndexAny(text, ".,"); last > at && text[last] != separator {
		mark, text, decimals = text[last], text[:last], text[last+1:]
	}
	groups := strings.Split(text, string(separator))
	for i, group := range groups[1:] {
		if indian := separator == ',' && len(group) == 2 && i < len(groups)-2 && at <= 2; len(group) != 3 && !indian {
			return Number{}, false
		}
	}
	whole := strings.Join(groups, "")
	if strings.Trim(whole+decimals, "0123456789") != "" {
		return Number{}, false
	}
	switch separator {
	case '.':
		mark = ','
	case ',':
		mark = '.'
	}
	value, err := strconv.ParseFloat(whole+"."+decimals, 64)
	return Number{Value: value, Mark: mark}, err == nil
}
