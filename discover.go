package etio

import (
	"context"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover"
	"github.com/etio/etio/table"
)

// DiscoverOptions are the settings of [Discover]. The zero value suits most tables.
type DiscoverOptions struct {
	// Method is one of [MethodNames]: "pairnet" (the default), "csiva", or the classical "lingam", "cam",
	// "nogam" and "grandag". With Weights, the default is the architecture that they name.
	Method string
	// Weights names a weight file, or built-in weights, to use in place of the method's own.
	Weights string
	// Knowledge steers the search: a forbidden edge gets probability 0, and a required one 1.
	Knowledge *graph.Knowledge
	// Threshold is the probability, of both directions together, above which a pair is an edge. Zero means 0.5.
	Threshold float64
	// Effort is "normal" (the default) or "high", which averages pairnet over many more searches.
	Effort string
	Seed   uint64
	// Progress, if set, hears of the stages of long work, perhaps from several goroutines at once.
	Progress func(stage string, done, total int)
	// UseNames counts the columns' names as evidence of each link's direction, at odds of at most 20 to 1.
	// Knowledge and clear data overrule them.
	UseNames bool
	// NameWeights names a weight file to use in place of the built-in names model.
	NameWeights string
	// Lags is the largest lag to try in a table that has a time. With zero the data chooses.
	Lags int
	// Sparse gives the graph Pairs in place of its two matrices, which take 1.6 GB for 10,000 columns. The edges are
	// the same. It applies to pairnet on rows that are not clustered, weighted or in time, and only to [Discover].
	Sparse bool
}

// Suggestion is the order that two linked columns' names suggest.
type Suggestion struct {
	Earlier string `json:"earlier"`
	Later   string `json:"later"`
	// Probability is that of this order, by the names alone.
	Probability float64 `json:"probability"`
}

// Discovery is the answer of [Discover].
type Discovery struct {
	// Graph has the table's columns as its variables, in their order. A constant column or an exact
	// copy, which a warning names, has no edges.
	Graph *graph.Graph
	// Signs has an entry for each edge of Graph: 1 if the effect rises with the cause, −1 if it falls,
	// with its other parents held fixed, and 0 if there is no clear trend or either is categorical.
	Signs  []int
	Method string
	// RowsUsed is less than the table's rows where each search took a subsample, chosen by content.
	RowsUsed int
	// Warnings includes those of the table's reader.
	Warnings []table.Warning
	// Suggested holds what the names suggest for the edges that Knowledge leaves open, surest first,
	// whether or not they were used.
	Suggested []Suggestion
	// SettledByNames has an entry for each edge of Graph: whether it is decided this way only because
	// the names were used.
	SettledByNames []bool
	// Series is nil unless the table has a time. Graph then holds the edges across steps too.
	Series *Series
}

// Discover estimates, for every pair of columns, the probability that one directly causes the other.
// The answer does not depend on the columns' units, on the order of rows or columns, or on the number
// of cores. Without UseNames, the graph does not depend on the columns' names either.
func Discover(ctx context.Context, t *table.Table, options DiscoverOptions) (*Discovery, error) {
	found, err := discover.Find(ctx, t, options.internal())
	if err != nil {
		return nil, err
	}
	answer := &Discovery{
		Graph: found.Graph, Signs: found.Signs, Method: found.Method, RowsUsed: found.RowsUsed, Warnings: found.Warnings,
		SettledByNames: found.SettledByNames, Series: newSeries(found.Series),
	}
	for _, s := range found.Suggested {
		answer.Suggested = append(answer.Suggested, Suggestion{found.Graph.Variables[s.Earlier], found.Graph.Variables[s.Later], s.Probability})
	}
	return answer, nil
}

// MethodNames returns the choices of [DiscoverOptions].Method.
func MethodNames() []string { return discover.MethodNames() }

func (o DiscoverOptions) internal() discover.Options {
	return discover.Options{
		Method: o.Method, Weights: o.Weights, Effort: o.Effort, Knowledge: o.Knowledge,
		Threshold: o.Threshold, Seed: o.Seed, Progress: o.Progress, OpenWeights: openWeights,
		UseNames: o.UseNames, NameWeights: o.NameWeights, Lags: o.Lags, Sparse: o.Sparse,
	}
}
