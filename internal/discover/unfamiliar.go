package discover

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/internal/discover/pairnet"
	"github.com/etio/etio/table"
)

// unfamiliarWarnings names the columns that the network doubts, and gives advice only where the
// column shows what is wrong with it.
func unfamiliarWarnings(t *table.Table, prediction *pairnet.Prediction) []table.Warning {
	var coded, codes, split, others []string
	for _, i := range prediction.Unfamiliar {
		column := &t.Columns[i]
		code, isCoded := farRepeatedValue(column)
		switch {
		case isCoded:
			coded, codes = append(coded, column.Name), append(codes, strconv.FormatFloat(code, 'f', -1, 64))
		case prediction.Split[i]:
			split = append(split, column.Name)
		default:
			others = append(others, column.Name)
		}
	}
	var warnings []table.Warning
	warn := func(columns []string, finding, advice string) {
		if columns != nil {
			message := fmt.Sprintf("in %s, %s, so links there are less sure and some may be missed%s", words.Quoted(columns), finding, advice)
			warnings = append(warnings, table.Warning{Code: "unfamiliar-columns", Columns: columns, Message: message})
		}
	}
	if codes != nil {
		warn(coded, "one value that recurs lies far from all others", fmt.Sprintf("; if it is a code for a gap, say so, as in `missing=%s`", codes[0]))
	}
	warn(split, "the values fall into groups very far apart",
		"; look for mixed units, and if the groups are batches or sites, add a column that says which and name it with `condition`")
	warn(others, "the values are distributed unlike any that the network was trained on", "")
	return warnings
}

// farRepeatedValue finds a least or greatest number that recurs, and is further from the next than all
// the rest are from each other.
func farRepeatedValue(c *table.Column) (value float64, found bool) {
	if c.Levels != nil {
		return 0, false
	}
	sorted := slices.DeleteFunc(slices.Clone(c.Values), math.IsNaN)
	slices.Sort(sorted)
	distinct := slices.Compact(slices.Clone(sorted))
	last := len(distinct) - 1
	switch {
	case last < 2:
		return 0, false
	case sorted[1] == sorted[0] && distinct[1]-distinct[0] > distinct[last]-distinct[1]:
		return distinct[0], true
	case sorted[len(sorted)-2] == distinct[last] && distinct[last]-distinct[last-1] > distinct[last-1]-distinct[0]:
		return distinct[last], true
	}
	return 0, false
}
