package cli

import (
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/cli/browser"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/etio/etio/internal/app/web"
)

type serveFlags struct {
	input    sourceFlags
	method   methodFlags
	workPath string
	port     int
	noOpen   bool
}

func serveCommand() *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve [TABLE]",
		Short: "Build the graph together with the data, on a page that answers as you edit",
		Long: `Open the workbench: a page on which you correct the graph, see at once what follows, and ask for effects.
It listens on this machine only, and prints its address with a token. Without TABLE, drop one on the page.
Ctrl-C stops it.`,
		Example: `  etio serve table.csv
  etio serve table.csv --work table.work.json --port 8080 --no-open`,
		Args: cobra.MaximumNArgs(1),
		RunE: flags.serve,
	}
	flags.method.register(cmd)
	flags.input.register(cmd)
	var saved []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "weights" && flag.Name != "name-weights" {
			saved = append(saved, flag.Name)
		}
	})
	cmd.Flags().StringVar(&flags.workPath, "work", "", "go on with the work saved in this `file`, which holds the table's flags and the knowledge")
	cmd.Flags().IntVar(&flags.port, "port", 0, "listen on this `port` (default: a free one)")
	cmd.Flags().BoolVar(&flags.noOpen, "no-open", false, "print the address, and open no browser")
	for _, name := range saved {
		cmd.MarkFlagsMutuallyExclusive("work", name)
	}
	return cmd
}

func (f *serveFlags) serve(cmd *cobra.Command, args []string) error {
	if err := f.method.check(); err != nil {
		return err
	}
	if f.port < 0 || f.port > math.MaxUint16 {
		return wrongCall(errors.New("--port must lie between 0 and 65535"))
	}
	work, err := f.work()
	if err != nil {
		return err
	}
	options := web.Options{Port: f.port, Work: work, Discover: f.method.options, Version: version()}
	if len(args) > 0 {
		options.Path = args[0]
	}
	server, err := web.Listen(cmd.Context(), newClient(cmd), options)
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), server.Address())
	fmt.Fprintln(cmd.ErrOrStderr(), "The workbench is at that address until you press Ctrl-C. Save your work from the page first.")
	if !f.noOpen {
		go openBrowser(cmd, server.Address()) // some browsers return only when they are closed
	}
	return server.Serve(cmd.Context())
}

func (f *serveFlags) work() (web.Work, error) {
	if f.workPath == "" {
		return web.NewWork(f.input.source(""), f.method.options)
	}
	content, err := os.ReadFile(f.workPath)
	if err != nil {
		return web.Work{}, err
	}
	work, err := web.ParseWork(content)
	if err != nil {
		return work, fmt.Errorf("%s: %w", f.workPath, err)
	}
	return work, nil
}

func openBrowser(cmd *cobra.Command, address string) {
	browser.Stdout, browser.Stderr = nil, nil
	if err := browser.OpenURL(address); err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "No browser could be started; open the address in one.")
	}
}
