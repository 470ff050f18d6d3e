package cli

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/sim"
)

const maxSimulatedTables = 10_000_000

type simulateFlags struct {
	folder string
	tables int
	size   sim.Size
	seed   uint64
	force  bool
}

func simulateCommand() *cobra.Command {
	var flags simulateFlags
	cmd := &cobra.Command{
		Use:   "simulate PRIOR -o FOLDER",
		Short: "Draw tables with known causal graphs from a prior",
		Long: "Simulate writes cases: folders that hold a table (data.csv) and its true graph (truth.csv).\n" +
			"One table goes into FOLDER itself, several into numbered folders inside it.\n" +
			"PRIOR is a YAML file or one of the built-in priors that `etio list` shows.",
		Example: "  etio simulate measurements -o cases --tables 100\n  etio simulate my-prior.yaml -o case --variables 8 -n 500",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	cmd.Flags().StringVarP(&flags.folder, "output", "o", "", "write into this `folder`")
	cmd.Flags().IntVar(&flags.tables, "tables", 1, "how many tables")
	cmd.Flags().IntVar(&flags.size.Variables, "variables", 0, "columns in each table (default: as the prior says)")
	cmd.Flags().IntVarP(&flags.size.Rows, "rows", "n", 0, "rows in each table (default: as the prior says)")
	cmd.Flags().Uint64Var(&flags.seed, "seed", 0, "the same seed gives the same tables")
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace tables that are already in the folder")
	return cmd
}

func (f *simulateFlags) check(cmd *cobra.Command) error {
	switch {
	case f.folder == "" || f.folder == "-":
		return errors.New("name the folder to write into with -o")
	case f.tables < 1 || f.tables > maxSimulatedTables:
		return fmt.Errorf("--tables must be from 1 to %d", maxSimulatedTables)
	case cmd.Flags().Changed("variables") && f.size.Variables < 1:
		return errors.New("--variables must be at least 1")
	case cmd.Flags().Changed("rows") && f.size.Rows < 2:
		return errors.New("--rows must be at least 2")
	}
	return nil
}

func (f *simulateFlags) caseFolder(index int) string {
	if f.tables == 1 {
		return f.folder
	}
	digits := max(4, len(strconv.Itoa(f.tables)))
	return filepath.Join(f.folder, fmt.Sprintf("case%0*d", digits, index+1))
}

func (f *simulateFlags) run(cmd *cobra.Command, priorName string) error {
	if err := f.check(cmd); err != nil {
		return wrongCall(err)
	}
	prior, err := sim.Load(priorName)
	if err != nil {
		return err
	}
	for i := 0; i < f.tables && !f.force; i++ {
		// A data.csv may hold measurements that cannot be made again.
		path := filepath.Join(f.caseFolder(i), "data.csv")
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s exists; choose another folder, or give --force to replace it", path)
		}
	}

	bar := newProgress(cmd)
	var done atomic.Int64
	err = parallel.For(cmd.Context(), f.tables, func(i int) error {
		c, err := prior.Draw(rand.NewPCG(f.seed, uint64(i)).Uint64(), f.size)
		if err != nil {
			return err
		}
		if err := c.Write(f.caseFolder(i)); err != nil {
			return err
		}
		bar.update("simulating", int(done.Add(1)), f.tables)
		return nil
	})
	bar.finish()
	if err != nil {
		return err
	}
	what := "1 case"
	if f.tables > 1 {
		what = fmt.Sprintf("%d cases", f.tables)
	}
	_, err = fmt.Fprintf(cmd.ErrOrStderr(), "wrote %s to %s\n", what, f.folder)
	return err
}
