package series

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/table"
)

const (
	day   = 24 * 60 * 60.0
	year  = 365.2425 * day
	month = year / 12
)

// A reading gives each row's time as a number.
type reading struct {
	at []float64
	// calendar tells that the numbers are seconds since 1970.
	calendar bool
	// otherwise holds the times with day and month exchanged, if the column can be read that way too.
	otherwise []float64
}

func timeError(column *table.Column, reason, format string, args ...any) error {
	message := fmt.Sprintf("time column %q: ", column.Name) + fmt.Sprintf(format, args...)
	return &fault.TimeError{Column: column.Name, Reason: reason, Message: message}
}

// written returns a row's time as the table has it.
func written(column *table.Column, row int) string {
	if column.Levels != nil {
		return column.Levels[int(column.Values[row])]
	}
	return strconv.FormatFloat(column.Values[row], 'f', -1, 64)
}

func read(column *table.Column) (reading, error) {
	row := slices.IndexFunc(column.Values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	if row >= 0 {
		return reading{}, timeError(column, "unreadable", "row %d has no time", row+1)
	}
	if len(column.Values) == 0 {
		return reading{}, timeError(column, "short", "there are no rows")
	}
	if column.Levels == nil {
		return readNumbers(column.Values), nil
	}
	levels, err := readLabels(column)
	if err != nil {
		return reading{}, err
	}
	byRow := func(byLevel []float64) []float64 {
		if byLevel == nil {
			return nil
		}
		at := make([]float64, len(column.Values))
		for row, level := range column.Values {
			at[row] = byLevel[int(level)]
		}
		return at
	}
	return reading{at: byRow(levels.at), calendar: levels.calendar, otherwise: byRow(levels.otherwise)}, nil
}

// readLabels reads a column's levels, all in one dialect.
func readLabels(column *table.Column) (reading, error) {
	labels := column.Levels
	if numbers, ok := counted(labels); ok {
		return readNumbers(numbers), nil
	}
	var found [][]float64
	furthest := 0
	for _, d := range []dialect{dayFirst, monthFirst, yearFirst} {
		at := parseDates(labels, d)
		furthest = max(furthest, len(at))
		switch {
		case len(at) < len(labels):
		case d == yearFirst && len(found) > 0:
			// 20-01-31 is a date with the day first too, but a run of such days would then span decades.
			if span(at) < span(found[0]) && span(at) < span(found[len(found)-1]) {
				found = [][]float64{at}
			}
		default:
			found = append(found, at)
		}
	}
	if len(found) == 0 {
		return reading{}, unreadable(column, furthest)
	}
	r := reading{at: found[0], calendar: true}
	// Where dates are written with dots, the day comes first.
	if len(found) > 1 && !slices.Equal(found[0], found[1]) && !dottedPattern.MatchString(labels[0]) {
		r.otherwise = found[1]
	}
	return r, nil
}

func unreadable(column *table.Column, level int) error {
	label := column.Levels[level]
	for _, d := range []dialect{dayFirst, monthFirst} {
		if _, ok := parseDate(label, d); ok {
			return timeError(column, "ambiguous", "%q has its day and month in another order than the dates before it; write all as year-month-day", label)
		}
	}
	// Among numbers, the one that is no number is at fault.
	isText := func(label string) bool {
		_, err := strconv.ParseFloat(label, 64)
		return err != nil
	}
	if text := slices.IndexFunc(column.Levels, isText); text >= 0 && !isText(label) {
		level = text
	}
	row := slices.Index(column.Values, float64(level))
	return timeError(column, "unreadable", "cannot read %q in row %d as a time; write a number, or a date such as 2020-03-31, 2020-03-31 14:30, 2020-03 or 2020Q1",
		column.Levels[level], row+1)
}

// parseDates reads labels as seconds since 1970, and stops at the first that it cannot read.
func parseDates(labels []string, d dialect) []float64 {
	at := make([]float64, 0, len(labels))
	shortYears := true
	for _, label := range labels {
		parsed, ok := parseDate(label, d)
		if !ok {
			return at
		}
		shortYears = shortYears && parsed.shortYear
		at = append(at, seconds(parsed.time))
	}
	if shortYears {
		joinCenturies(at)
	}
	return at
}

// joinCenturies moves back the dates that package time put a century late, since it reads 68 as 2068 and 69 as 1969.
func joinCenturies(at []float64) {
	sorted := slices.Sorted(slices.Values(at))
	widest, late := 100*year-span(at), math.Inf(1)
	for i := 1; i < len(sorted); i++ {
		if gap := sorted[i] - sorted[i-1]; gap > widest {
			widest, late = gap, sorted[i]
		}
	}
	for i, t := range at {
		if t >= late {
			at[i] = seconds(instant(t).AddDate(-100, 0, 0))
		}
	}
}

var countedPattern = regexp.MustCompile(`^([a-z_ #]*?)[ _]*(-?\d+(?:\.\d+)?)([a-z ]*)$`)

// counted reads labels that differ only in a number, such as "wave 3", or that say before and after.
func counted(labels []string) ([]float64, bool) {
	numbers := make([]float64, len(labels))
	var words string
	for i, label := range labels {
		label = strings.ToLower(strings.TrimSpace(label))
		if phase := slices.Index([]string{"before", "after", "pre", "post"}, label); phase >= 0 && len(labels) == 2 {
			label = "phase " + strconv.Itoa(phase%2)
		}
		parts := countedPattern.FindStringSubmatch(label)
		if parts == nil || i > 0 && words != parts[1]+parts[3] {
			return nil, false
		}
		words = parts[1] + parts[3]
		number, err := strconv.ParseFloat(parts[2], 64)
		if err != nil {
			return nil, false
		}
		numbers[i] = number
	}
	return numbers, true
}

// readNumbers recognises dates that are packed into digits, such as 20200331, 202003 and 2020.1.
// All other numbers, years and Unix times among them, are evenly spaced as they stand.
func readNumbers(values []float64) reading {
	packings := []func(float64) (time.Time, bool){
		packedDate("20060102"), packedDate("2006010215"), packedDate("200601021504"), packedDate("20060102150405"),
		packedPeriod(1, 10, "q"), packedPeriod(1, 100, "m"), packedPeriod(1, 100, "w"), packedPeriod(10, 10, "q"), packedPeriod(100, 100, "m"),
	}
	for _, unpack := range packings {
		var at []float64
		for _, value := range values {
			t, ok := unpack(value)
			if !ok || t.Year() < 1700 || t.Year() > 2200 {
				break
			}
			at = append(at, seconds(t))
		}
		if len(at) == len(values) {
			return reading{at: at, calendar: true}
		}
	}
	return reading{at: values}
}

func packedDate(layout string) func(float64) (time.Time, bool) {
	return func(value float64) (time.Time, bool) {
		digits := strconv.FormatFloat(value, 'f', -1, 64)
		t, err := time.Parse(layout, digits)
		return t, err == nil && len(digits) == len(layout)
	}
}

// packedPeriod reads value·scale as year·base + the number of a period.
func packedPeriod(scale float64, base int, period string) func(float64) (time.Time, bool) {
	return func(value float64) (time.Time, bool) {
		whole := math.Round(value * scale)
		if math.Abs(value*scale-whole) > 1e-6 || whole < 0 || whole > 1e6 {
			return time.Time{}, false
		}
		parsed, ok := parseDay(fmt.Sprintf("%04d %s %d", int(whole)/base, period, int(whole)%base), yearFirst)
		return parsed.time, ok
	}
}

func seconds(t time.Time) float64 { return float64(t.Unix()) + float64(t.Nanosecond())/1e9 }

func instant(seconds float64) time.Time {
	return time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC()
}

func span(values []float64) float64 { return slices.Max(values) - slices.Min(values) }
