package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/causal/modelfile"
	"github.com/etio/etio/internal/learn/condfip"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/table"
)

// modelFlags are the flags of every command that fits a model, or reads a saved one in the table's place.
type modelFlags struct {
	table      tableFlags
	knowledge  knowledgeFlags
	method     methodFlags
	graph      graphFlag
	mechanisms string
	// settled names the flags whose values a saved model has already taken in.
	settled []string
}

func (f *modelFlags) register(cmd *cobra.Command) {
	own := &cobra.Command{}
	f.graph.register(own)
	own.Flags().Func("mechanisms", "`name`: auto (default), condfip, condfip-plain or kernel",
		oneOf(&f.mechanisms, "mechanisms", etio.MechanismNames()...))
	f.method.register(own)
	f.knowledge.register(own)
	f.table.register(own)
	own.Flags().VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"seed", "missing", "not-missing"}, flag.Name) {
			f.settled = append(f.settled, flag.Name)
		}
	})
	cmd.Flags().AddFlagSet(own.Flags())
}

func (f *modelFlags) seed() uint64 { return f.method.options.Seed }

// fitOptions hands --weights to discovery or to the mechanisms, by the architecture that they name.
func (f *modelFlags) fitOptions() etio.FitOptions {
	options := etio.FitOptions{Discover: f.method.options, Mechanisms: f.mechanisms, OnDemand: true}
	if name := options.Discover.Weights; name == condfip.Architecture || architectureOf(name) == condfip.Architecture {
		options.Weights, options.Discover.Weights = name, ""
	}
	return options
}

// architectureOf returns "" for anything but a sound weight file. The library will name the fault.
func architectureOf(path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	weights, err := nn.ReadWeights(content)
	if err != nil {
		return ""
	}
	return weights.Metadata[train.ArchitectureKey]
}

// load returns the model of a table, fitted as questions need it, or the saved model at path.
func (f *modelFlags) load(cmd *cobra.Command, path string) (*etio.Model, error) {
	if err := f.method.check(); err != nil {
		return nil, err
	}
	if isSavedModel(cmd, path) {
		return f.loadSaved(cmd, path)
	}
	options := f.fitOptions()
	var err error
	if options.Graph, err = f.graph.load(); err != nil {
		return nil, err
	}
	if options.Graph != nil {
		// With nothing to discover, weights can only be meant for the mechanisms.
		options.Weights = f.method.options.Weights
	}
	var named []string
	if options.Graph != nil {
		named = options.Graph.Variables
	}
	t, err := f.table.read(cmd, path, named...)
	if err != nil {
		return nil, err
	}
	if options.Discover.Knowledge, err = f.knowledge.load(t.Names(), f.table.leftOut(t)...); err != nil {
		return nil, err
	}
	if err := t.CheckUsable(); err != nil {
		return nil, inFile(path, err)
	}
	progress := newProgress(cmd)
	defer progress.finish()
	options.Discover.Progress = progress.update
	return etio.Fit(cmd.Context(), t, options)
}

// isSavedModel goes by the extension or the first bytes, and leaves those to be read again.
func isSavedModel(cmd *cobra.Command, path string) bool {
	if path == "-" {
		input := bufio.NewReader(cmd.InOrStdin())
		cmd.SetIn(input)
		start, _ := input.Peek(len(modelfile.Signature))
		return string(start) == modelfile.Signature
	}
	if strings.EqualFold(filepath.Ext(path), ".etio") {
		return true
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // a pipe can be read only once
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(modelfile.Signature))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == modelfile.Signature
}

func (f *modelFlags) loadSaved(cmd *cobra.Command, path string) (*etio.Model, error) {
	if at := slices.IndexFunc(f.settled, cmd.Flags().Changed); at >= 0 {
		return nil, wrongCall(fmt.Errorf("--%s cannot change a saved model; give it to `etio fit`, or name the table here", f.settled[at]))
	}
	input := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		input = file
	}
	model, err := etio.Load(input)
	if err != nil {
		return nil, inFile(path, err)
	}
	return model, nil
}

// readRows reads a file of further rows with the given columns, or returns nil if path is "".
func (f *modelFlags) readRows(cmd *cobra.Command, path string, columns []table.Column) (*table.Table, error) {
	switch {
	case path == "":
		return nil, nil
	case path == "-" && cmd.Flags().Arg(0) == "-":
		return nil, wrongCall(errors.New("standard input cannot hold both the table and the further rows"))
	}
	return f.table.readLike(cmd, path, columns)
}

// doFlag is --do.
type doFlag struct{ texts []string }

func (f *doFlag) register(cmd *cobra.Command) {
	cmd.Flags().Func("do", "an `intervention`: x=2.5 sets, x+=1 shifts, x*=1.1 scales, kind=red sets a category; repeats", func(text string) error {
		if !strings.Contains(text, "=") {
			return errors.New("want NAME=VALUE, NAME+=SHIFT or NAME*=FACTOR")
		}
		f.texts = append(f.texts, text)
		return nil
	})
}

func (f *doFlag) parse(model *etio.Model) ([]etio.Intervention, error) {
	return parseEach("--do", f.texts, model.ParseIntervention)
}

func parseEach[T etio.Intervention | etio.Filter](flag string, texts []string, parse func(string) (T, error)) ([]T, error) {
	parsed := make([]T, len(texts))
	for i, text := range texts {
		var err error
		if parsed[i], err = parse(text); err != nil {
			return nil, fmt.Errorf("%s %s: %w", flag, printable(text), err)
		}
	}
	return parsed, nil
}
