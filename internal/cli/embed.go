package cli

import (
	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/app/api"
)

func embedCommand() *cobra.Command {
	var q question
	cmd := &cobra.Command{
		Use:   "embed TABLE",
		Short: "Print Cond-FiP's dataset embedding, a row per variable",
		Long: `Print Cond-FiP's dataset embedding, a row per variable: what the network keeps of the table and
the graph about that variable's mechanism. TABLE may be a saved model.`,
		Example: "  etio embed table.csv --graph graph.dot -o embedding.csv",
	}
	return q.attach(cmd, rowFormats, func(source api.ModelSource) error {
		return askForRows(cmd, &q, (*api.Client).Embed, source)
	})
}
