package discover

import (
	"strings"
	"testing"

	"github.com/etio/etio/internal/discover/pairnet"
	"github.com/etio/etio/table"
)

func TestAdviceOnAnUnfamiliarColumnFitsIt(t *testing.T) {
	for _, c := range []struct {
		column table.Column
		split  bool
		advice string
	}{
		{table.Column{Values: []float64{3, -999, 5, 4, -999}}, true, "`missing=-999`"},
		{table.Column{Values: []float64{3, 99, 5, 4, 99}}, false, "`missing=99`"},
		{table.Column{Values: []float64{3, 4000, 5, 4, 5000}}, true, "mixed units"},
		{table.Column{Values: []float64{3, 99, 5, 4, 4}}, false, ""},
		{table.Column{Kind: table.Categorical, Levels: []string{"a", "b", "c", "d", "e"}, Values: []float64{0, 0, 3, 4}}, false, ""},
	} {
		warnings := unfamiliarWarnings(&table.Table{Columns: []table.Column{c.column}}, &pairnet.Prediction{Unfamiliar: []int{0}, Split: []bool{c.split}})
		if len(warnings) != 1 {
			t.Fatalf("%v: warnings %v", c.column.Values, warnings)
		}
		_, advice, _ := strings.Cut(warnings[0].Message, ";")
		if !strings.Contains(advice, c.advice) || (advice == "") != (c.advice == "") {
			t.Errorf("%v: %s", c.column.Values, warnings[0].Message)
		}
	}
}
