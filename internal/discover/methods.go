package discover

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/discover/baseline"
	"github.com/etio/etio/internal/discover/csiva"
	"github.com/etio/etio/internal/discover/pairnet"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/table"
)

// estimate is what a method says of a table. It has either probability, and perhaps confounded, or else pairs.
type estimate struct {
	probability, confounded [][]float64
	pairs                   []graph.Pair
	rowsUsed                int
	warnings                []table.Warning
}

// estimator is a method, ready to run on a table without constant or copied columns.
type estimator func(ctx context.Context, t *table.Table, constraints *graph.Constraints) (estimate, error)

var (
	networkMethods = []string{pairnet.Architecture, csiva.Architecture}
	efforts        = []string{"normal", "high"}
)

// MethodNames returns the choices of [Options].Method.
func MethodNames() []string { return slices.Concat(networkMethods, baseline.Names()) }

func chooseMethod(options Options) (string, estimator, error) {
	if options.Effort != "" && !slices.Contains(efforts, options.Effort) {
		return "", nil, suggest.Unknown("effort", options.Effort, efforts)
	}
	if options.Method != "" && !slices.Contains(networkMethods, options.Method) {
		method, err := baseline.Named(options.Method)
		if err != nil {
			return "", nil, suggest.Unknown("method", options.Method, MethodNames())
		}
		if options.Weights != "" {
			return "", nil, fmt.Errorf("the method %s has no weights", options.Method)
		}
		return options.Method, classicalEstimator(method, options), nil
	}

	name := cmp.Or(options.Weights, options.Method, pairnet.Architecture)
	content, err := options.OpenWeights(name)
	if err != nil {
		return "", nil, err
	}
	method, run, err := loadNetwork(content, options)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", name, err)
	}
	return method, run, nil
}

// network is a weight file, made ready.
type network struct {
	content      []byte
	architecture string
	estimator    func(Options) estimator
}

// lastNetwork spares a server, or a batch of tables, the loading of the same weights for every call.
var lastNetwork atomic.Pointer[network]

func loadNetwork(content []byte, options Options) (string, estimator, error) {
	loaded := lastNetwork.Load()
	if loaded == nil || !bytes.Equal(loaded.content, content) {
		var err error
		if loaded, err = parseNetwork(content); err != nil {
			return "", nil, err
		}
		lastNetwork.Store(loaded)
	}
	switch {
	case options.Method != "" && options.Method != loaded.architecture:
		return "", nil, fmt.Errorf("the weights are for %s, not %s", loaded.architecture, options.Method)
	case loaded.estimator == nil:
		return "", nil, fmt.Errorf("the weights are for %s, which does not discover graphs", loaded.architecture)
	}
	return loaded.architecture, loaded.estimator(options), nil
}

func parseNetwork(content []byte) (*network, error) {
	weights, err := nn.ReadWeights(content)
	if err != nil {
		return nil, err
	}
	parsed := &network{content: content, architecture: weights.Metadata[train.ArchitectureKey]}
	switch parsed.architecture {
	case pairnet.Architecture:
		own, err := pairnet.Load(weights)
		parsed.estimator = func(options Options) estimator { return pairnetEstimator(own, options) }
		return parsed, err
	case csiva.Architecture:
		own, err := csiva.Load(content)
		parsed.estimator = func(Options) estimator { return csivaEstimator(own) }
		return parsed, err
	}
	return parsed, nil
}

// limitWarnings tells what a method that knows only numbers from one population leaves aside.
func limitWarnings(method string, t *table.Table) []table.Warning {
	var warnings []table.Warning
	var discrete []string
	experiments := t.Condition != nil
	for _, c := range t.Columns {
		if c.Kind != table.Continuous && c.Kind != table.Count {
			discrete = append(discrete, c.Name)
		}
		experiments = experiments || c.Intervened != nil
	}
	if discrete != nil {
		warnings = append(warnings, table.Warning{Code: "discrete-as-continuous", Columns: discrete,
			Message: fmt.Sprintf("%s assumes continuous columns, and takes the levels of %q for measurements; the default method does not", method, discrete)})
	}
	if experiments {
		warnings = append(warnings, table.Warning{Code: "experiments-ignored",
			Message: method + " pools the rows of all conditions and ignores their targets; the default method uses them"})
	}
	return warnings
}
