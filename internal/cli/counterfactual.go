package cli

import (
	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/app/api"
)

func counterfactualCommand() *cobra.Command {
	var (
		q       question
		request api.CounterfactualRequest
	)
	cmd := &cobra.Command{
		Use:   "counterfactual TABLE --do …",
		Short: "Tell what these very rows would have been",
		Long: `Tell what these very rows would have been under an intervention. Each row keeps its own noise,
and columns that the intervention cannot reach come back unchanged. A discrete column's new value is
a draw under the Gumbel-max assumption. TABLE may be a saved model.`,
		Example: `  etio counterfactual table.csv --graph graph.dot --do dose=0
  etio counterfactual model.etio --rows patients.csv --do 'weight-=5'`,
	}
	cmd.Flags().StringVar(&request.RowsPath, "rows", "", rowsUsage)
	registerDo(cmd, &request.Do)
	requireFlags(cmd, "do")
	return q.attach(cmd, rowFormats, func(source api.ModelSource) error {
		request.ModelSource = source
		return askForRows(cmd, &q, (*api.Client).Counterfactual, request)
	})
}
