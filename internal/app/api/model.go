package api

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/internal/causal/law"
	"github.com/etio/etio/internal/causal/modelfile"
	"github.com/etio/etio/internal/learn/condfip"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/table"
)

// ModelSource is a table to fit a model to, or a saved model at the source's path.
type ModelSource struct {
	Source
	GraphSource
	// Discover finds the graph if none is supplied. Its Seed serves the question too, and its Weights
	// may be for the mechanisms.
	Discover   etio.DiscoverOptions
	Mechanisms string
	// Stated names the settings that the user gave and that a saved model has already taken in.
	Stated []string
	// Model, if the front end has it already, is used in place of all the above but the seed.
	Model *etio.Model
	// Accept, if set, may refuse the table before [Client.Model] spends time on it.
	Accept func(*table.Table) error
}

// FitOptions hands the weights to discovery or to the mechanisms, by the architecture that they name.
func (s ModelSource) FitOptions() etio.FitOptions {
	options := etio.FitOptions{Discover: s.Discover, Mechanisms: s.Mechanisms, OnDemand: true}
	name := s.Discover.Weights
	ofMechanisms := []string{condfip.Architecture, law.Architecture}
	if slices.Contains(ofMechanisms, name) || slices.Contains(ofMechanisms, architectureOf(name)) {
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

// Model returns the saved model, or that of the table, fitted as questions need it.
func (c *Client) Model(ctx context.Context, s ModelSource) (*etio.Model, error) {
	found, err := c.prepare(ctx, s)
	if err == nil && s.Accept != nil {
		err = s.Accept(found.table)
	}
	if err != nil {
		return nil, err
	}
	return found.fitted(ctx)
}

// prepared is a model, or else all that is needed to fit one.
type prepared struct {
	model   *etio.Model
	table   *table.Table
	options etio.FitOptions
}

func (p prepared) fitted(ctx context.Context) (*etio.Model, error) {
	if p.model != nil {
		return p.model, nil
	}
	return etio.Fit(ctx, p.table, p.options)
}

// prepare reads the source's files. It keeps the columns named in keep even if they would be set aside.
func (c *Client) prepare(ctx context.Context, s ModelSource, keep ...string) (prepared, error) {
	var err error
	if s.Model == nil && c.isSavedModel(s.Source) {
		s.Model, err = c.savedModel(s)
		if err != nil {
			return prepared{}, err
		}
	}
	if s.Model != nil {
		return prepared{model: s.Model, table: s.Model.Table()}, nil
	}
	p := prepared{options: s.FitOptions()}
	p.options.Graph, err = s.load()
	if err != nil {
		return p, err
	}
	if p.options.Graph != nil {
		keep = slices.Concat(keep, p.options.Graph.Variables)
		p.options.Weights = s.Discover.Weights // with nothing to discover, they can only be meant for the mechanisms
	}
	p.options.Discover.Progress = c.Progress
	p.table, p.options.Discover.Knowledge, err = c.open(ctx, s.Source, keep...)
	return p, err
}

// isSavedModel goes by the extension or the first bytes, and leaves those to be read again.
func (c *Client) isSavedModel(s Source) bool {
	switch {
	case s.Table != nil, s.Path == inputPath && c.Input == nil:
		return false
	case s.Path == inputPath:
		input := bufio.NewReader(c.Input)
		c.Input = input
		start, _ := input.Peek(len(modelfile.Signature))
		return string(start) == modelfile.Signature
	case strings.EqualFold(filepath.Ext(s.Path), ".etio"):
		return true
	}
	info, err := os.Stat(s.Path)
	if err != nil || !info.Mode().IsRegular() {
		return false // a pipe can be read only once
	}
	file, err := os.Open(s.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(modelfile.Signature))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == modelfile.Signature
}

func (c *Client) savedModel(s ModelSource) (*etio.Model, error) {
	if len(s.Stated) > 0 {
		return nil, &RequestError{fmt.Errorf("`%s` cannot change a saved model; give it to `etio fit`, or name the table here", s.Stated[0])}
	}
	input := c.Input
	if s.Path != inputPath {
		file, err := os.Open(s.Path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		input = file
	}
	model, err := etio.Load(input)
	if err != nil {
		return nil, inFile(s.Path, err)
	}
	return model, nil
}

// parseEach reads the repeated values of a setting.
func parseEach[T etio.Intervention | etio.Filter](name string, texts []string, parse func(string) (T, error)) ([]T, error) {
	parsed := make([]T, len(texts))
	for i, text := range texts {
		var err error
		parsed[i], err = parse(text)
		if err != nil {
			return nil, fmt.Errorf("`%s` %s: %w", name, words.Printable(text), err)
		}
	}
	return parsed, nil
}
