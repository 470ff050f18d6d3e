package etio

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/causal/indep"
	"github.com/etio/etio/internal/causal/timeline"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/internal/worth"
	"github.com/etio/etio/table"
)

// CheckOptions are the settings of [Check].
type CheckOptions struct {
	// Knowledge directs undecided edges. A graph that goes against it is an error.
	Knowledge *graph.Knowledge
	// Seed picks the shuffled graphs, and the rows of a table too long to use whole.
	Seed uint64
}

// Verdict is what a table says about a graph.
type Verdict string

// The verdicts.
const (
	// Consistent means that no implied independence fails, while most shuffled graphs fit worse.
	// It is no proof: other graphs imply the same independences.
	Consistent Verdict = "consistent"
	// Contradicted means that at least one implied independence fails.
	Contradicted Verdict = "contradicted"
	// Uninformative means that none fails, but there was none to test or shuffled graphs fit as well.
	Uninformative Verdict = "uninformative"
)

// CheckResult is the answer of [Check].
type CheckResult struct {
	Verdict Verdict `json:"verdict"`
	// Tests counts the implied independences that were tested, one for each pair without an edge.
	Tests int `json:"tests"`
	// Findings are those that failed, worst first.
	Findings []Finding `json:"findings"`
	// Shuffles counts the graphs made by moving the names around this one, leaving out those that
	// imply the same independences. ShufflesAsGood of them fit the data as well or better.
	Shuffles       int             `json:"shuffles"`
	ShufflesAsGood int             `json:"shuffles_as_good"`
	Warnings       []table.Warning `json:"-"`
}

// Finding is an independence that the graph implies and the data rejects.
type Finding struct {
	Variables [2]string `json:"variables"`
	Given     []string  `json:"given"`
	// Correlation, from 0 to 1, is how closely the two still go together once Given is allowed for.
	Correlation float64 `json:"correlation"`
	// PValue is corrected for the number of tests.
	PValue  float64 `json:"p_value"`
	Message string  `json:"message"`
}

// uninformativeShare is the part of the shuffled graphs that may fit as well as a consistent one.
const uninformativeShare = 0.25

// Check tests the conditional independences that g implies, with a test that sees nonlinear
// dependence, at 5% for all of them together. It also compares g with shuffled copies of itself.
// A column that g does not name is taken to have no edges, with a warning. The table's clusters,
// weights and frequencies are allowed for. In a table that has a time, it also tests that no column's
// past says more of another than the graph's lagged edges allow.
func Check(ctx context.Context, t *table.Table, g *graph.Graph, options CheckOptions) (*CheckResult, error) {
	if t == nil || g == nil {
		return nil, errors.New("a check needs a table and a graph")
	}
	if err := t.CheckUsable(); err != nil {
		return nil, err
	}
	aligned, err := conformed(g, t, options.Knowledge)
	if err != nil {
		return nil, err
	}
	dependence, names := series.DependentRows(t), aligned.Variables
	var found *indep.Result
	if t.Design.Time != nil {
		found, names, err = timeline.Check(ctx, t, aligned, options.Seed)
	} else {
		t, err = worth.Observations(t)
		if err != nil {
			return nil, err
		}
		found, err = indep.Check(ctx, t, aligned, options.Seed)
	}
	if err != nil {
		return nil, err
	}

	result := &CheckResult{
		Verdict: Consistent, Tests: found.Tests, Findings: make([]Finding, len(found.Failures)),
		Shuffles: found.Shuffles, ShufflesAsGood: found.AsGood, Warnings: slices.Concat(t.Warnings, dependence, checkWarnings(t, g, found)),
	}
	for i, failure := range found.Failures {
		result.Findings[i] = newFinding(failure, names)
	}
	if len(found.Failures) > 0 {
		result.Verdict = Contradicted
	} else if found.Tests == 0 || float64(found.AsGood) > uninformativeShare*float64(found.Shuffles) {
		result.Verdict = Uninformative
	}
	return result, nil
}

func newFinding(failure indep.Dependence, names []string) Finding {
	finding := Finding{Variables: [2]string{names[failure.A], names[failure.B]}, Given: []string{}, Correlation: failure.Correlation, PValue: failure.P}
	for _, v := range failure.Given {
		finding.Given = append(finding.Given, names[v])
	}
	how, condition := "go together", ""
	if failure.Nonlinear {
		how = "are related, in a curve or in spread"
	}
	if len(finding.Given) > 0 {
		condition = " at equal " + inWords(finding.Given)
	}
	finding.Message = fmt.Sprintf("%s should be unrelated%s, but they %s.", inWords(finding.Variables[:]), condition, how)
	return finding
}

// inWords lists names as: a, b and c.
func inWords(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

func checkWarnings(t *table.Table, supplied *graph.Graph, found *indep.Result) []table.Warning {
	var warnings []table.Warning
	warn := func(code string, columns []string, format string, args ...any) {
		warnings = append(warnings, table.Warning{Code: code, Columns: columns, Message: fmt.Sprintf(format, args...)})
	}
	if unnamed := unnamedColumns(supplied, t); len(unnamed) > 0 {
		warn("not-in-graph", unnamed, "the graph does not name %s, which it is taken to leave unlinked; exclude any column that it is not meant to cover", inWords(unnamed))
	}
	var gappy []string
	for _, column := range t.Columns {
		if slices.ContainsFunc(column.Values, math.IsNaN) {
			gappy = append(gappy, column.Name)
		}
	}
	if gappy != nil {
		warn("missing-values", gappy, "cells are missing in %s; each test uses the rows that have all its variables", inWords(gappy))
	}
	if found.Rows < t.Rows() && t.Design.Weights != nil {
		warnings = append(warnings, worth.DrawWarning(t, "the tests", found.Rows))
	} else if found.Rows < t.Rows() {
		warn("rows-sampled", nil, "the tests use %d of the %d rows, drawn at random", found.Rows, t.Rows())
	}
	if found.Untested > 0 {
		warn("untested", nil, "%d of the %d implied independences could not be tested: a column is constant, or too few rows have all the variables", found.Untested, found.Tests+found.Untested)
	}
	if found.Turned != nil {
		var edges, columns []string
		for _, edge := range found.Turned.Edges {
			if from, to := t.Columns[edge.From].Name, t.Columns[edge.To].Name; !edge.Decided {
				edges, columns = append(edges, from+" → "+to), append(columns, from, to)
			}
		}
		warn("undecided-turned", slices.Compact(slices.Sorted(slices.Values(columns))),
			"the graph passes only with its undecided edges pointed in certain ways, such as %s", inWords(edges))
	}
	return warnings
}
