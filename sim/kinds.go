package sim

import "github.com/etio/etio/table"

// levelNames returns a, b, …, z, aa, ab and so on. The limit of 100 levels stops it short of "na".
func levelNames(levels int) []string {
	names := make([]string, levels)
	for i := range names {
		if names[i] = string(rune('a' + i%26)); i >= 26 {
			names[i] = string(rune('a'+i/26-1)) + names[i]
		}
	}
	return names
}

// settleKinds gives every column of numbers the kind that a reader of files would give it.
func settleKinds(t *table.Table) error {
	for i := range t.Columns {
		if column := &t.Columns[i]; column.Levels == nil {
			inferred, err := table.New([]string{column.Name}, [][]float64{column.Values})
			if err != nil {
				return err
			}
			column.Kind = inferred.Columns[0].Kind
		}
	}
	return nil
}
