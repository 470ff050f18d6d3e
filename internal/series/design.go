package series

import (
	"fmt"
	"slices"

	"github.com/etio/etio/table"
)

// CheckDesign refuses what an analysis of series cannot honour.
func CheckDesign(t *table.Table) error {
	design := t.Design
	for _, setting := range []struct {
		name  string
		given bool
	}{
		{"cluster", design.Cluster != nil}, {"row_weights", design.Weights != nil}, {"frequency", design.Frequency != nil},
		{"intervened", slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.Intervened != nil })}, {"condition", t.Condition != nil},
	} {
		if setting.given {
			return fmt.Errorf("an analysis of series cannot honour `%s`; leave out that or `time`, and name separate series with `unit`", setting.name)
		}
	}
	return nil
}
