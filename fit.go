package etio

import (
	"cmp"
	"context"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/internal/discover/diagnose"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/internal/worth"
	"github.com/etio/etio/table"
)

// FitOptions are the settings of [Fit]. The zero value discovers the graph and suits most tables.
type FitOptions struct {
	// Graph is the causal graph. A column that it does not name has no edges. Nil has it discovered.
	Graph *graph.Graph
	// Discover is used if Graph is nil. Its Knowledge holds for a supplied graph too.
	Discover DiscoverOptions
	// Mechanisms is one of [MechanismNames], and says what predicts a numeric column from its parents:
	// "auto" (the default) weighs Cond-FiP against kernel regressions, "condfip" is the network with
	// its solved last layer, "condfip-plain" its own prediction, and "kernel" the regressions alone.
	Mechanisms string
	// Weights names a file of Cond-FiP weights, for the mean or for the law, to use in place of the built-in ones.
	Weights string
	// OnDemand leaves each mechanism unfitted until a question needs it. The answers are the same.
	OnDemand bool
}

// MechanismNames returns the choices of [FitOptions].Mechanisms.
func MechanismNames() []string {
	return []string{scm.Auto: "auto", scm.Kernel: "kernel", scm.Network: "condfip", scm.PlainNetwork: "condfip-plain"}
}

// Fit fits a causal model. The model keeps the table, which must not change afterwards. A frequency table
// is expanded first, and of a weighted one the mechanisms see rows drawn in proportion to the weights.
// In a table that has a time, each column depends on its own past and on its lagged causes too.
func Fit(ctx context.Context, t *table.Table, options FitOptions) (*Model, error) {
	method := slices.Index(MechanismNames(), cmp.Or(options.Mechanisms, "auto"))
	if method < 0 {
		return nil, suggest.Unknown("mechanisms", options.Mechanisms, MechanismNames())
	}
	if err := t.CheckUsable(); err != nil {
		return nil, err
	}
	if err := checkTime(t, options); err != nil {
		return nil, err
	}
	t, err := worth.Observations(t)
	if err != nil {
		return nil, err
	}
	c := contents{Table: t, Knowledge: options.Discover.Knowledge, Method: scm.Method(method)}
	c.Settings = &ModelSettings{Seed: options.Discover.Seed, Mechanisms: MechanismNames()[method]}
	if err := c.useWeights(options.Weights); err != nil {
		return nil, err
	}
	if options.Graph == nil {
		err = c.discover(ctx, options.Discover)
	} else {
		err = c.adopt(ctx, options.Graph)
	}
	if err != nil {
		return nil, err
	}
	c.Drawn = worth.DrawWithEveryLevel(t, options.Discover.Seed)
	c.Warnings = append(c.Warnings, worth.ModelWarnings(t, c.Drawn)...)
	m, err := newModel(c)
	if err == nil && !options.OnDemand {
		_, err = m.Summary(ctx)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (c *contents) discover(ctx context.Context, options DiscoverOptions) error {
	options.Sparse = false
	found, err := Discover(ctx, c.Table, options)
	if err != nil {
		return err
	}
	c.Graph, c.Discovered = found.Graph, true
	c.Settings.Method, c.Settings.Threshold = found.Method, found.Graph.Threshold
	c.Settings.Effort, c.Settings.UseNames = options.Effort, options.UseNames
	c.Warnings = append(slices.Clip(found.Warnings), table.Warning{
		Code:    "discovered-graph",
		Message: "the graph was discovered from the table, so it may be wrong; if you know it, give it with `graph`",
	})
	return c.tieCopies(found.Warnings)
}

// tieCopies makes each column that discovery left out as a copy a child of its original, so that
// the two stay alike in every answer. The warning about copies lists their original last.
func (c *contents) tieCopies(warnings []table.Warning) error {
	names := c.Table.Names()
	constraints, err := bindingRows(c.Knowledge, c.Table).Resolve(names)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		if warning.Code != "copied-column" {
			continue
		}
		original := slices.Index(names, warning.Columns[len(warning.Columns)-1])
		for _, name := range warning.Columns[:len(warning.Columns)-1] {
			copied := slices.Index(names, name)
			if constraints.Forbidden(original, copied) || constraints.Required(original, copied) || c.Graph.Descendants(copied)[original] {
				continue
			}
			c.Graph.Edges = append(c.Graph.Edges, graph.Edge{From: original, To: copied, Probability: 1, Decided: true})
			c.Graph.Probability[original][copied] = 1
		}
	}
	return nil
}

func (c *contents) adopt(ctx context.Context, supplied *graph.Graph) error {
	findings, err := diagnose.Columns(ctx, c.Table)
	if err != nil {
		return err
	}
	c.Warnings = slices.Concat(c.Table.Warnings, findings, series.DependentRows(c.Table), warnOf("not-in-graph", unnamedColumns(supplied, c.Table),
		"the graph does not name %s, which the model takes to be unrelated to the rest"))
	c.Graph, err = conformed(supplied, c.Table, c.Knowledge)
	if err != nil {
		return err
	}
	c.Discovered = c.Graph.Discovered()
	if c.Discovered {
		c.Warnings = append(c.Warnings, table.Warning{
			Code:    "discovered-graph",
			Message: "the graph is as discovery wrote it, so it may be wrong, and keeps its doubt; once you edit an edge it counts as yours",
		})
	}
	return nil
}
