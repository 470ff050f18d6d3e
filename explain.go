package etio

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// ExplainOptions are the question put to [Model.Explain].
type ExplainOptions struct {
	Outcome Outcome
	// Rows has the model's columns, found by name. Nil means the model's own table.
	Rows *table.Table
	// Pick numbers the rows to explain, from 1. The default is all of Rows, or the five rows of the
	// model's table whose outcome lies farthest from its mean.
	Pick []int
	Seed uint64
}

// Cause is one variable's part in an unusual outcome.
type Cause struct {
	Variable string `json:"variable"`
	// Share is Contribution over the outcome's whole deviation. Shares sum to 1; a negative one
	// pushed the other way.
	Share float64 `json:"share"`
	// Contribution is how far the variable's own noise moved the outcome, in the outcome's units.
	Contribution float64 `json:"contribution"`
	// Rank counts from 1. Causes whose shares cannot be told apart have the same, and are Tied.
	Rank int  `json:"rank"`
	Tied bool `json:"tied"`
}

// ExplainedRow is the account of one row.
type ExplainedRow struct {
	// Row counts from 1.
	Row int `json:"row"`
	// Observed is the row's outcome, and Usual the model's mean. For a level they are 0 or 1, and its probability.
	Observed float64 `json:"observed"`
	Usual    float64 `json:"usual"`
	// Deviations is the distance between them in standard deviations of the outcome.
	Deviations float64 `json:"deviations"`
	// Causes holds the outcome and all its ancestors, largest share first.
	Causes []Cause `json:"causes"`
}

// Explanation is the answer of [Model.Explain].
type Explanation struct {
	Outcome      string          `json:"outcome"`
	OutcomeLevel *Value          `json:"outcome_level,omitempty"`
	Rows         []ExplainedRow  `json:"rows"`
	Warnings     []table.Warning `json:"-"`
}

// Explain tells what made rows unusual: the share of the outcome's distance from its mean that is
// owed to each upstream variable's own noise, by Shapley values. A variable that is odd only because
// its parents are gets no share, nor does one that cannot reach the outcome.
func (m *Model) Explain(ctx context.Context, options ExplainOptions) (*Explanation, error) {
	target, err := m.target(options.Outcome)
	if err != nil {
		return nil, err
	}
	outcome := &m.data.Variables[target.Variable]
	if outcome.Low == outcome.High {
		return nil, fmt.Errorf("column %q never varies in the table, so the model knows nothing that moves it", outcome.Name)
	}
	given, err := m.readRows(options.Rows)
	if err != nil {
		return nil, err
	}
	mean, deviation := m.data.Moments(target)
	rows, err := rowsToExplain(options, given.frame[target.Variable], func(value float64) float64 { return math.Abs(target.Of(value) - mean) })
	if err != nil {
		return nil, err
	}
	upstream := m.dag.Upstream(target.Variable)
	system, err := m.fitter.System(ctx, m.dag, upstream)
	if err != nil {
		return nil, err
	}
	given.frame = given.frame.Pick(rows)
	if err := given.complete(ctx, system); err != nil {
		return nil, err
	}

	answer := &Explanation{Outcome: outcome.Name, OutcomeLevel: m.level(target), Rows: make([]ExplainedRow, len(rows))}
	attributor := system.Attributor(target)
	err = parallel.For(ctx, len(rows), func(i int) error {
		attribution, err := attributor.Attribute(options.Seed, given.frame.Pick([]int{i}))
		observed := target.Of(given.frame[target.Variable][i])
		answer.Rows[i] = ExplainedRow{rows[i] + 1, observed, attribution.Usual, (observed - attribution.Usual) / deviation, m.causes(attribution, deviation)}
		return err
	})
	if err != nil {
		return nil, err
	}
	answer.Warnings = slices.Concat(m.Warnings(), m.mechanismWarnings(system.Mechanisms), given.warnings, m.undecidedWarning(upstream))
	if len(m.dag.Parents[target.Variable]) == 0 {
		answer.Warnings = append(answer.Warnings, warnOf("no-causes", []string{outcome.Name}, "the graph gives %s no cause, so all is put down to its own noise")...)
	}
	return answer, nil
}

func rowsToExplain(options ExplainOptions, outcomes []float64, oddness func(float64) float64) ([]int, error) {
	const oddest = 5
	var rows []int
	for _, number := range options.Pick {
		if number < 1 || number > len(outcomes) {
			return nil, fmt.Errorf("there is no row %d; the rows are numbered 1 to %d", number, len(outcomes))
		}
		rows = append(rows, number-1)
	}
	if len(options.Pick) == 0 {
		for row, value := range outcomes {
			if options.Rows != nil || !math.IsNaN(value) {
				rows = append(rows, row)
			}
		}
		if options.Rows == nil {
			slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(oddness(outcomes[b]), oddness(outcomes[a])) })
			rows = rows[:min(oddest, len(rows))]
		}
	}
	if at := slices.IndexFunc(rows, func(row int) bool { return math.IsNaN(outcomes[row]) }); at >= 0 {
		return nil, fmt.Errorf("row %d has no value in column %q, so there is nothing to explain", rows[at]+1, options.Outcome.Column)
	}
	return rows, nil
}

// causes ranks the contributions. Two are tied if their shares differ by less than the sampling
// error of the Shapley values, or by too little to survive another sample of rows.
func (m *Model) causes(attribution scm.Attribution, deviation float64) []Cause {
	const leastDifference = 0.03
	var total float64
	for _, contribution := range attribution.Contributions {
		total += contribution.Value
	}
	causes, margins := make([]Cause, len(attribution.Variables)), map[string]float64{}
	for i, name := range m.names(attribution.Variables) {
		contribution := attribution.Contributions[i]
		causes[i] = Cause{Variable: name, Contribution: contribution.Value}
		if math.Abs(total) > 1e-9*deviation && contribution.Value != 0 {
			causes[i].Share, margins[name] = contribution.Value/total, contribution.Error/math.Abs(total)
		}
	}
	slices.SortFunc(causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Variable, b.Variable))
	})
	leader := 0
	for i := range causes {
		first := &causes[leader]
		if gap := first.Share - causes[i].Share; i > 0 && gap <= max(leastDifference, 2*math.Hypot(margins[first.Variable], margins[causes[i].Variable])) {
			first.Tied, causes[i].Tied = true, true
		} else {
			leader = i
		}
		causes[i].Rank = leader + 1
	}
	return causes
}
