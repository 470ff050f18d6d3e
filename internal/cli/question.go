package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/table"
)

// newClient returns the command line as a client of the api package, without progress.
func newClient(cmd *cobra.Command) *api.Client {
	return &api.Client{Spell: speller(cmd), Input: cmd.InOrStdin()}
}

// ask puts a request to a method of the client, and shows its progress meanwhile.
func ask[Request, Answer any](cmd *cobra.Command, method func(*api.Client, context.Context, Request) (Answer, error), request Request) (Answer, error) {
	progress := newProgress(cmd)
	defer progress.finish()
	client := newClient(cmd)
	client.Progress = progress.update
	return method(client, cmd.Context(), request)
}

// question is what the commands that ask something of a model have in common.
type question struct {
	modelFlags
	output outputFlags
	format string
}

// attach makes cmd call run with the model that its one argument and its flags describe.
func (q *question) attach(cmd *cobra.Command, formats []string, run func(api.ModelSource) error) *cobra.Command {
	q.output.register(cmd, formats...)
	q.register(cmd)
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		q.format, err = q.output.chosenFormat()
		if err != nil {
			return err
		}
		source, err := q.source(cmd, args[0])
		if err != nil {
			return err
		}
		return run(source)
	}
	return cmd
}

var rowFormats = []string{"csv", "json", "binary"}

// askForRows is ask for an answer that is rows, which it writes.
func askForRows[Request any](cmd *cobra.Command, q *question, method func(*api.Client, context.Context, Request) (*api.Rows, error), request Request) error {
	rows, err := ask(cmd, method, request)
	if err != nil {
		return err
	}
	write := map[string]func(io.Writer) ([]table.Warning, error){"csv": rows.WriteCSV, "json": rows.WriteJSON, "binary": rows.WriteBinary}[q.format]
	return q.output.write(cmd, func(w io.Writer) error {
		warnings, err := write(w)
		printWarnings(cmd, warnings)
		return err
	})
}

func requireFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		_ = cmd.MarkFlagRequired(name) // fails only for a flag that does not exist
	}
}
