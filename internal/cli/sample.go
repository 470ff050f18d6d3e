package cli

import (
	"errors"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/app/api"
)

func sampleCommand() *cobra.Command {
	var (
		q       question
		request api.SampleRequest
	)
	cmd := &cobra.Command{
		Use:   "sample TABLE",
		Short: "Draw new rows, as observed or under an intervention",
		Long:  "Draw new rows from the fitted model, as observed or under an intervention. TABLE may be a saved model.",
		Example: `  etio sample table.csv -n 10000 -o synthetic.csv
  etio sample model.etio --do 'price*=1.1' --do region=north
  etio sample model.etio --noise noise.csv --do dose=0`,
	}
	cmd.Flags().FuncP("count", "n", "the `number` of rows (default: as many as the table has)", func(text string) error {
		count, err := strconv.ParseFloat(text, 64)
		if err != nil || !(count >= 1 && count <= math.MaxInt32) || count != math.Round(count) {
			return errors.New("want a whole number from 1 to two billion")
		}
		request.Count = int(count)
		return nil
	})
	cmd.Flags().StringVar(&request.NoisePath, "noise", "", "use the noise in this `file`, as etio noise writes it")
	registerDo(cmd, &request.Do)
	return q.attach(cmd, rowFormats, func(source api.ModelSource) error {
		request.ModelSource = source
		return askForRows(cmd, &q, (*api.Client).Sample, request)
	})
}
