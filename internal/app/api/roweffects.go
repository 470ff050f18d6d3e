package api

import (
	"io"
	"math"

	"github.com/etio/etio/table"
)

// WriteRowEffects writes row,effect,low,high for each row of the table's file. The cells of a row that was
// left out are empty.
func (e *Effect) WriteRowEffects(w io.Writer) error {
	writer := table.NewWriter(w, []table.Column{{Name: "row"}, {Name: "effect"}, {Name: "low"}, {Name: "high"}})
	effects, first := e.RowEffects, 1
	for row := range e.table.Rows() {
		// A model has a row for each observation of a frequency table.
		count := 1
		if e.expanded {
			count = int(e.table.Design.Frequency.Values[row])
		}
		cells := []float64{float64(row + 1), math.NaN(), math.NaN(), math.NaN()}
		for len(effects) > 0 && effects[0].Row < first+count {
			cells[1], cells[2], cells[3] = effects[0].Estimate, effects[0].Low, effects[0].High
			effects = effects[1:]
		}
		first += count
		if err := writer.Write(cells); err != nil {
			return err
		}
	}
	return writer.Flush()
}
