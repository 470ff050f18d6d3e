package etio

import (
	"context"
	"fmt"
	"slices"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/causal/rootcause"
	"github.com/etio/etio/table"
)

// ExplainOptions are the question put to [Model.Explain].
type ExplainOptions struct {
	Outcome Outcome
	// Rows has the model's columns, found by name, and may hold values that its table never did. Nil means the model's own table.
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
	// Deviations is the distance between them in standard deviations of the outcome, or 0 if it never varied.
	Deviations float64 `json:"deviations"`
	// Causes holds the outcome and all its ancestors, largest share first.
	Causes []Cause `json:"causes"`
	// Unseen names those of them whose value is new: another label, or a departure from a constant.
	Unseen []string `json:"unseen,omitempty"`
}

// ExplainedRows sums up the accounts of several rows.
type ExplainedRows struct {
	RowCount int `json:"row_count"`
	// Observed is their mean outcome, and Usual the model's.
	Observed float64 `json:"observed"`
	Usual    float64 `json:"usual"`
	// Causes divides the rows' mean distance from Usual, on whichever side each lies.
	Causes []Cause `json:"causes"`
}

// Explanation is the answer of [Model.Explain].
type Explanation struct {
	Outcome      string `json:"outcome"`
	OutcomeLevel *Value `json:"outcome_level,omitempty"`
	// Summary is nil for a single row.
	Summary  *ExplainedRows  `json:"summary,omitempty"`
	Rows     []ExplainedRow  `json:"rows"`
	Warnings []table.Warning `json:"-"`
}

// Explain tells what made rows unusual: the share of the outcome's distance from its mean that is
// owed to each upstream variable's own noise, by Shapley values. A variable that is odd only because
// its parents are gets no share, nor does one that cannot reach the outcome.
func (m *Model) Explain(ctx context.Context, options ExplainOptions) (*Explanation, error) {
	if err := m.refuseTime("an explanation"); err != nil {
		return nil, err
	}
	target, err := m.target(options.Outcome)
	if err != nil {
		return nil, err
	}
	outcome := &m.data.Variables[target.Variable]
	constant := outcome.Low == outcome.High
	if constant && options.Rows == nil {
		return nil, fmt.Errorf("column %q never varies in the table, so none of its rows is unusual; give others with `rows`", outcome.Name)
	}
	given, err := m.readIncident(options.Rows)
	if err != nil {
		return nil, err
	}
	mean, deviation := m.data.Moments(target)
	outcomes := given.outcomes(target)
	rows, err := rowsToExplain(options, outcomes, mean)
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
	attributor, accounts := system.Attributor(target), make([]rootcause.Account, len(rows))
	err = parallel.For(ctx, len(rows), func(i int) error {
		attribution, err := attributor.Attribute(options.Seed, given.frame.Pick([]int{i}))
		if err != nil {
			return err
		}
		isUnseen := func(variable int) bool { return given.isUnseen(variable, rows[i]) }
		account := rootcause.Account{Attribution: attribution, Observed: outcomes[rows[i]]}
		// An unseen outcome lies this far from the value that stood in for it.
		account.Contributions[slices.Index(account.Variables, target.Variable)].Value += account.Observed - target.Of(given.frame[target.Variable][i])
		account.BlameUnseen(m.dag.Parents, isUnseen)
		accounts[i] = account
		answer.Rows[i] = ExplainedRow{Row: rows[i] + 1, Observed: account.Observed, Usual: account.Usual, Causes: m.causes(account, deviation)}
		answer.Rows[i].Unseen = m.names(slices.DeleteFunc(slices.Clone(account.Variables), func(variable int) bool { return !isUnseen(variable) }))
		if !constant {
			answer.Rows[i].Deviations = (account.Observed - account.Usual) / deviation
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(rows) > 1 {
		sum := rootcause.Sum(accounts)
		answer.Summary = &ExplainedRows{RowCount: len(rows), Observed: sum.Observed, Usual: sum.Usual, Causes: m.causes(sum, deviation)}
	}

	answer.Warnings = slices.Concat(m.Warnings(), m.mechanismWarnings(system.Mechanisms), given.warnings, m.undecidedWarning(upstream), unseenWarning(answer.Rows))
	if options.Rows != nil && len(options.Pick) == 0 && len(rows) < len(outcomes) {
		answer.Warnings = append(answer.Warnings, table.Warning{Code: "skipped-rows", Columns: []string{outcome.Name}, Message: fmt.Sprintf(
			"%d of the %d rows have no value in column %q, and are not explained", len(outcomes)-len(rows), len(outcomes), outcome.Name)})
	}
	if len(m.dag.Parents[target.Variable]) == 0 {
		answer.Warnings = append(answer.Warnings, warnOf("no-causes", []string{outcome.Name}, "the graph gives %s no cause, so all is put down to its own noise")...)
	}
	return answer, nil
}

func (m *Model) causes(account rootcause.Account, deviation float64) []Cause {
	var causes []Cause
	for _, cause := range account.Rank(m.names(account.Variables), deviation) {
		causes = append(causes, Cause(cause))
	}
	return causes
}

func unseenWarning(rows []ExplainedRow) []table.Warning {
	var columns []string
	for _, row := range rows {
		columns = append(columns, row.Unseen...)
	}
	slices.Sort(columns)
	return warnOf("unseen-values", slices.Compact(columns), "the table never had these values of %s, so the model cannot know their effects, "+
		"and blames them for whatever is odd in their children; `etio compare` learns from both sets of rows")
}
