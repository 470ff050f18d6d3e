package discover

import (
	"cmp"
	"context"
	"fmt"
	"slices"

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

func loadNetwork(content []byte, options Options) (string, estimator, error) {
	weights, err := nn.ReadWeights(content)
	if err != nil {
		return "", nil, err
	}
	architecture := weights.Metadata[train.ArchitectureKey]
	if options.Method != "" && options.Method != architecture {
		return "", nil, fmt.Errorf("the weights are for %s, not %s", architecture, options.Method)
	}
	switch architecture {
	case pairnet.Architecture:
		network, err := pairnet.FromWeights(weights)
		return architecture, pairnetEstimator(network, options), err
	case csiva.Architecture:
		network, err := csiva.Load(content)
		return architecture, csivaEstimator(network), err
	default:
		return "", nil, fmt.Errorf("the weights are for %s, which does not discover graphs", architecture)
	}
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
