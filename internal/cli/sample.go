package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

func sampleCommand() *cobra.Command {
	var (
		q         question
		do        doFlag
		options   etio.SampleOptions
		noisePath string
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
		options.Rows = int(count)
		return nil
	})
	cmd.Flags().StringVar(&noisePath, "noise", "", "use the noise in this `file`, as etio noise writes it")
	do.register(cmd)
	return q.attach(cmd, rowFormats, func(model *etio.Model) (err error) {
		if options.Do, err = do.parse(model); err != nil {
			return err
		}
		if options.Noise, err = q.readRows(cmd, noisePath, model.NoiseColumns()); err != nil {
			return fmt.Errorf("--noise: %w", err)
		}
		options.Seed = q.seed()
		return q.writeRows(cmd, func(use func(*table.Table) error) ([]table.Warning, error) {
			return model.SampleEach(cmd.Context(), options, use)
		})
	})
}
