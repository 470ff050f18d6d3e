package diagnose

import (
	"math"
	"strings"
	"testing"

	"github.com/etio/etio/table"
)

func duplicateWarning(t *testing.T, data *table.Table) string {
	t.Helper()
	report, err := Table(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	for _, warning := range report.Warnings {
		if warning.Code == "duplicate-rows" {
			return warning.Message
		}
	}
	return ""
}

func TestRowsOfDifferentCasesDoNotRepeat(t *testing.T) {
	data := independent(3, 200, 1)
	for _, column := range data.Columns {
		copy(column.Values[:3], column.Values[100:])
	}
	data.SetAside = []table.SetAside{{Name: "row", Reason: "counter"}}
	if got := duplicateWarning(t, data); !strings.Contains(got, `repeat an earlier row, apart from "row";`) {
		t.Errorf("numbered rows: got %q", got)
	}
	data.SetAside = []table.SetAside{{Name: "patient", Reason: "identifier"}}
	if got := duplicateWarning(t, data); got != "" {
		t.Errorf("different patients: got %q", got)
	}
	data.Aside = []table.Column{{Name: "patient", Values: make([]float64, 200)}}
	if got := duplicateWarning(t, data); !strings.HasPrefix(got, "3 of the 200 rows") {
		t.Errorf("the same patient: got %q", got)
	}
}

func TestCoarseColumnsThatAgreeAreNoRepeats(t *testing.T) {
	data := independent(9, 200, 2)
	common := data.Columns[8].Values
	data.Columns = data.Columns[:8]
	for _, column := range data.Columns {
		for row, value := range column.Values {
			column.Values[row] = math.Round(1.5*common[row] + 0.25*value)
		}
	}
	if got := duplicateWarning(t, data); got != "" {
		t.Errorf("got %q", got)
	}
}
