package cli

import (
	"github.com/spf13/cobra"

	"github.com/etio/etio"
)

func counterfactualCommand() *cobra.Command {
	var (
		q        question
		do       doFlag
		rowsPath string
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
	cmd.Flags().StringVar(&rowsPath, "rows", "", rowsUsage)
	do.register(cmd)
	requireFlags(cmd, "do")
	return q.attach(cmd, rowFormats, func(model *etio.Model) (err error) {
		options := etio.CounterfactualOptions{Seed: q.seed()}
		if options.Do, err = do.parse(model); err != nil {
			return err
		}
		if options.Rows, err = q.readRows(cmd, rowsPath, model.Table().Columns); err != nil {
			return err
		}
		rows, err := model.Counterfactual(cmd.Context(), options)
		if err != nil {
			return err
		}
		return q.writeTable(cmd, rows)
	})
}
