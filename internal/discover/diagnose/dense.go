package diagnose

import (
	"fmt"

	"github.com/etio/etio/table"
)

// Density warns of a graph that links three quarters of its columns' pairs or more. Its missing
// edges are what sets direct causes apart, so such a graph says little.
func Density(edges, columns int) []table.Warning {
	const leastEdges = 6 // three columns that are all linked are no surprise
	pairs := columns * (columns - 1) / 2
	if edges < leastEdges || 4*edges < 3*pairs {
		return nil
	}
	return []table.Warning{{Code: "dense-graph", Message: fmt.Sprintf(
		"%d of the %d pairs of columns are linked, so the graph says little about what is direct, or which way it points. "+
			"The columns may measure one thing or share a cause that is not in the table, or the rows may be a series "+
			"(`time`) or come in batches (`condition`)", edges, pairs)}}
}
