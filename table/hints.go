package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// warnOfCodes names numbers that look like a survey's codes for a missing answer.
func (r *reading) warnOfCodes(d *draft, drafts []*draft) {
	var spelled, advice []string
	for _, code := range d.codes {
		scope := ""
		if slices.ContainsFunc(drafts, func(other *draft) bool {
			return other.settled && !slices.Contains(other.codes, code) && slices.Contains(other.cells, code)
		}) {
			scope = d.name + "=" // elsewhere it is a true value
		}
		setting := fmt.Sprint(scope, code)
		if strings.ContainsAny(setting, " \"'`") {
			setting = fmt.Sprintf("%q", setting)
		}
		spelled, advice = append(spelled, fmt.Sprint(code)), append(advice, "`missing="+setting+"`")
	}
	r.warn("possible-missing-code", []string{d.name}, "column %q has %s, far from its other values; if that means missing, say %s",
		d.name, strings.Join(spelled, " and "), strings.Join(advice, " "))
}

func isUsualCode(value float64) bool {
	switch math.Abs(value) {
	case 1, 7, 8:
		return value < 0
	case 9, 77, 88, 97, 98, 99, 99.9, 99.99, 777, 888, 997, 998, 999, 999.9, 999.25, 7777, 8888, 9998, 9999, 9999.9, 99999, 999999:
		return true
	}
	return false
}

// extremes passes over NaN.
func extremes(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, value := range values {
		if value < low {
			low = value
		}
		if value > high {
			high = value
		}
	}
	return low, high
}

// suspectCodes returns the usual codes, such as -9 or 99, that stand far outside the other values.
func suspectCodes(values []float64) []float64 {
	lowest, highest := extremes(values)
	if !isUsualCode(lowest) && !isUsualCode(highest) {
		return nil
	}
	counts := map[float64]int{}
	low, high, whole := math.Inf(1), math.Inf(-1), true
	for _, value := range values {
		switch {
		case math.IsNaN(value):
		case isUsualCode(value):
			counts[value]++
		default:
			low, high, whole = min(low, value), max(high, value), whole && value == math.Trunc(value)
		}
	}
	var codes []float64
	for code, count := range counts {
		var far bool
		switch {
		case low > high:
		case code <= -99:
			far = low > code/2
		case code == -1:
			far = whole && low >= 1 && low < high
		case code < 0:
			far = whole && low >= 0 && low < high
		case code == 9:
			far = whole && low >= 0 && low < high && high <= 5 && 50*count >= len(values)
		default:
			far = high < code/2 && low < high
		}
		if far && (count > 1 || math.Abs(code) >= 10*max(high, -low)) {
			codes = append(codes, code)
		}
	}
	slices.Sort(codes)
	return codes
}

const possibleFrequency = "possible-frequency"

// warnOfFrequencies recognises a table of counts: a column named as one, beside a few coarse columns
// whose combinations do not repeat.
func (r *reading) warnOfFrequencies(t *Table) {
	at := slices.IndexFunc(t.Columns, func(column Column) bool { return column.Levels == nil && namesCount(column.Name) })
	if at < 0 || len(t.Columns) < 3 || t.Design != (Design{}) || r.options.Like != nil {
		return
	}
	w, whole := describeWhole(t.Columns[at].Values)
	if !whole || w.low < 0 || w.observed < t.Rows() || w.distinct < 2 {
		return
	}
	combinations, possible := make([]int, t.Rows()), 1
	for j, column := range t.Columns {
		if j == at {
			continue
		}
		const mostValues, sparsest = 30, 20
		distinct := distinctUpTo(column.Values, mostValues)
		possible *= len(distinct)
		if len(distinct) > mostValues || possible > sparsest*t.Rows() || possible == 0 {
			return
		}
		for row, value := range column.Values {
			combinations[row] = combinations[row]*(len(distinct)+1) + slices.Index(distinct, value) + 1
		}
	}
	slices.Sort(combinations)
	if len(slices.Compact(combinations)) == t.Rows() {
		r.warn(possibleFrequency, []string{t.Columns[at].Name},
			"the rows look like counts: each has its own combination of the other columns; if %q says how often that occurs, say `frequency=%[1]q`", t.Columns[at].Name)
	}
}

func namesCount(name string) bool {
	words := splitWords(name)
	return len(words) > 0 && len(words) <= 3 && (hasWord("freq frequency n num number count counts", words[0]) ||
		hasWord("freq frequency count counts cases total weight wt anzahl", words[len(words)-1]))
}
