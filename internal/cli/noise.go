package cli

import (
	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/app/api"
)

const rowsUsage = "answer for the rows in this `file`, which has the table's columns (default: the table's own)"

func noiseCommand() *cobra.Command {
	var (
		q        question
		rowsPath string
	)
	cmd := &cobra.Command{
		Use:   "noise TABLE",
		Short: "Recover each row's own noise terms",
		Long: `Recover each row's own noise terms: the part of each cell that its parents do not explain.
A categorical column gets one for each level. "etio sample --noise" turns them back into the rows.
TABLE may be a saved model.`,
		Example: `  etio noise table.csv --graph graph.dot -o noise.csv
  etio noise model.etio --rows new.csv`,
	}
	cmd.Flags().StringVar(&rowsPath, "rows", "", rowsUsage)
	return q.attach(cmd, rowFormats, func(source api.ModelSource) error {
		return askForRows(cmd, &q, (*api.Client).Noise, api.NoiseRequest{ModelSource: source, RowsPath: rowsPath})
	})
}
