package etio

import (
	"context"
	"fmt"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/causal/rootcause"
	"github.com/etio/etio/internal/discover/diagnose"
	"github.com/etio/etio/table"
)

// CompareOptions are the settings of [Compare]. The zero value ranks all columns, with no graph given.
type CompareOptions struct {
	// Outcome, if it names a column, asks what changed its mean.
	Outcome Outcome
	// Graph is the causal graph. Nil has it discovered from both windows, if each has 20 rows
	// that are fairly independent.
	Graph *graph.Graph
	// Discover is used if Graph is nil. Its Knowledge holds for a supplied graph too, and its Seed
	// serves the shares.
	Discover DiscoverOptions
}

// Change is what became of one column between two windows.
type Change struct {
	Variable string `json:"variable"`
	// Score orders the columns. It is how far the column's mechanism moved, in its own standard
	// deviations, times its bearing on the outcome if there is one. It is no probability.
	Score float64 `json:"score"`
	// Share is its part of the change in the outcome's mean, and Low and High bound that with 95%
	// confidence. They are nil where it cannot be estimated. A negative share pushed the other way.
	Share *float64 `json:"share"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
	// Before and After are its means or, for a column of labels, the frequencies of Level.
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	Level  *Value  `json:"level,omitempty"`
	// Changed says that it moved beyond the usual, and beyond what its parents explain.
	Changed bool `json:"changed"`
	// Reaches is false if it cannot have moved the outcome, and then Score is 0.
	Reaches bool `json:"reaches"`
}

// Comparison is the answer of [Compare].
type Comparison struct {
	// Changed is false if nothing moved beyond what the first window makes usual. With an outcome,
	// only it and the columns that can have moved it count.
	Changed bool
	// Causes holds the columns that both windows have, likeliest first. The outcome is not among them.
	Causes []Change
	// Outcome is the outcome's own change, or nil if none was named. Its share and those of Causes sum to 1.
	Outcome *Change
	// Graph is the one that was used, or nil if each column was judged alone.
	Graph      *graph.Graph
	Discovered bool
	Warnings   []table.Warning
}

// Compare tells what changed between two windows of rows, and where that began. A column that moved
// only as its parents did is not blamed. Columns are matched by name and levels by label. Each window's
// rows are taken to be in order of time, unless it has a time column. The first needs five rows.
func Compare(ctx context.Context, before, after *table.Table, options CompareOptions) (*Comparison, error) {
	windows, err := rootcause.Stack(before, after)
	if err != nil {
		return nil, err
	}
	question := rootcause.Question{Windows: windows, Seed: options.Discover.Seed}
	question.Outcome, err = outcomeOfWindows(windows.Table, options.Outcome)
	if err != nil {
		return nil, err
	}
	answer := &Comparison{Warnings: windows.Table.Warnings}
	if err := answer.findGraph(ctx, windows, options); err != nil {
		return nil, err
	}
	question.Graph, question.Discovered = answer.Graph, answer.Discovered
	found, err := rootcause.Compare(ctx, question)
	if err != nil {
		return nil, err
	}
	answer.Changed, answer.Causes = found.Changed, make([]Change, len(found.Causes))
	for i, finding := range found.Causes {
		answer.Causes[i] = changeOf(windows.Table, finding)
	}
	if found.Outcome != nil {
		answer.Outcome = new(changeOf(windows.Table, *found.Outcome))
		if options.Outcome.Level != nil {
			answer.Outcome.Level = options.Outcome.Level
		}
	}
	return answer, nil
}

func outcomeOfWindows(t *table.Table, outcome Outcome) (*rootcause.Outcome, error) {
	if outcome.Column == "" {
		return nil, nil
	}
	index, err := t.Index(outcome.Column)
	if err != nil || outcome.Level == nil {
		return &rootcause.Outcome{Column: index}, err
	}
	column := &t.Columns[index]
	value, err := parseValue(column, outcome.Level.String())
	if err != nil {
		return nil, err
	}
	level := value.Number
	if column.Levels != nil {
		level = float64(slices.Index(column.Levels, value.Label))
	}
	if !slices.Contains(column.Values, level) {
		return nil, fmt.Errorf("column %q is never %s in either window", column.Name, value)
	}
	return &rootcause.Outcome{Column: index, Level: &level}, nil
}

func (c *Comparison) findGraph(ctx context.Context, windows rootcause.Windows, options CompareOptions) (err error) {
	t := windows.Table
	if options.Graph != nil {
		c.Warnings = append(c.Warnings, warnOf("not-in-graph", unnamedColumns(options.Graph, t), "the graph does not name %s, which the comparison takes to be unrelated to the rest")...)
		c.Graph, err = conformed(options.Graph, t, options.Discover.Knowledge)
		return err
	}
	if windows.AllowDiscovery() {
		report, err := diagnose.Table(ctx, t)
		if err != nil {
			return err
		}
		c.Discovered = len(report.Keep) >= 2
	}
	if !c.Discovered {
		c.Warnings = append(c.Warnings, table.Warning{Code: "no-graph", Message: "a graph cannot be discovered from windows under 20 rows, " +
			"or whose rows follow their neighbours closely; so each column is judged alone, and a symptom may rank above its cause; give one with `graph`"})
		return nil
	}
	options.Discover.Sparse = false
	found, err := Discover(ctx, t, options.Discover)
	if err != nil {
		return err
	}
	c.Graph = found.Graph
	c.Warnings = append(c.Warnings, table.Warning{Code: "discovered-graph", Message: "the graph was discovered from both windows, so it may be wrong, " +
		"which no interval allows for; if you know it, give it with `graph`"})
	for _, warning := range found.Warnings {
		if warning.Code == "settled-by-names" { // the others are about finding edges, which is not the question here
			c.Warnings = append(c.Warnings, warning)
		}
	}
	return nil
}

func changeOf(t *table.Table, f rootcause.Finding) Change {
	column := t.Columns[f.Column]
	change := Change{Variable: column.Name, Score: f.Score, Before: f.Before, After: f.After, Changed: f.Changed, Reaches: f.Reaches}
	if f.Level != rootcause.NoLevel {
		change.Level = &Value{Label: column.Levels[f.Level]}
	}
	if f.Share != nil {
		change.Share, change.Low, change.High = &f.Share.Estimate, &f.Share.Low, &f.Share.High
	}
	return change
}
