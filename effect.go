package etio

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/causal/effect"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/discover/diagnose"
	"github.com/etio/etio/internal/worth"
	"github.com/etio/etio/table"
)

// EffectOptions are the question put to [EstimateEffect] or [Model.Effect].
type EffectOptions struct {
	Cause   string
	Outcome Outcome
	// From and To, both or neither, are the values of the cause to contrast. The default is its
	// quartiles, or each of its labels against the commonest.
	From, To *Value
	// Where limits the average to the rows that meet every filter.
	Where []Filter
	// OutcomeLast states that the outcome causes nothing in the table.
	OutcomeLast bool
	Seed        uint64

	// Adjust names columns that come before the cause and hold its confounders. AdjustAll says so of all
	// other columns. With either, no graph is needed.
	Adjust    []string
	AdjustAll bool
	// Randomized states that the cause was assigned at random. Adjust then only sharpens the estimate.
	Randomized bool
	// Instrument names a column, or several, that moves the cause, and the outcome only through it, given
	// Adjust. The contrast's bounds are infinite if it is too weak to give any.
	Instrument []string
	// On says whose effect is wanted: "all" (the default), "treated", "untreated", or "overlap" for each row
	// as far as its cause could have been otherwise. An instrument or a panel leaves no choice.
	On string
	// Estimator is "robust" (doubly robust and cross-fitted), "linear" (least squares), "model" (a simulation
	// through the fitted mechanisms), or "auto", the default: robust, unless only the model can answer.
	Estimator string
	// By names a column that comes before the cause, to get the effect in each of its groups or quartile bands.
	By string
	// RowEffects asks for each row's expected effect too.
	RowEffects bool
	// Horizon is the last step of the response in a table that has a time. Zero means 10, or fewer in a short
	// series, and leaves a table with units to a panel design.
	Horizon int
}

const autoEstimator, robustEstimator, linearEstimator, modelEstimator = "auto", "robust", "linear", "model"

var (
	estimators  = []string{autoEstimator, robustEstimator, linearEstimator, modelEstimator}
	populations = []string{estimate.All: "all", estimate.Treated: "treated", estimate.Untreated: "untreated", estimate.Overlap: "overlap"}
)

// NeedsGraph reports whether neither the options nor the table's design say what identifies the effect.
func (o EffectOptions) NeedsGraph(t *table.Table) bool {
	if o.unfolds(t) {
		return o.seriesNeedsGraph(t)
	}
	return len(o.Adjust) == 0 && !o.AdjustAll && !o.Randomized && len(o.Instrument) == 0 && t.Design.Time == nil
}

// EstimateEffect estimates how far setting the cause moves the outcome's mean, from a table alone. If the
// options do not say what identifies the effect, it discovers the graph and calls [Model.Effect]. A table
// with a unit and a time is a panel, and gets fixed effects or difference-in-differences, unless a horizon
// is given. Any other table with a time gets the response over the following steps.
func EstimateEffect(ctx context.Context, t *table.Table, options EffectOptions) (*Effect, error) {
	if err := t.CheckUsable(); err != nil {
		return nil, err
	}
	switch {
	case options.NeedsGraph(t):
	case options.unfolds(t):
		return seriesEffect(ctx, t, nil, options)
	default:
		return statedEffect(ctx, t, nil, options)
	}
	m, err := Fit(ctx, t, FitOptions{OnDemand: true, Discover: DiscoverOptions{Seed: options.Seed}})
	if err != nil {
		return nil, err
	}
	return m.Effect(ctx, options)
}

// Effect estimates how far setting the cause moves the outcome's mean, in the way that the graph says it
// can be. Its intervals hold the doubt about the graph too: it averages over DAGs drawn from a discovered
// graph's probabilities, or over the undecided edges of a supplied one. An effect that the graph does not
// identify still gets its number, with the strategy "none" and the warning "not-identified".
func (m *Model) Effect(ctx context.Context, options EffectOptions) (*Effect, error) {
	if options.unfolds(m.Table()) {
		return seriesEffect(ctx, m.Table(), m, options)
	}
	if !options.NeedsGraph(m.Table()) {
		if m.Discovered() {
			return statedEffect(ctx, m.Table(), nil, options)
		}
		return statedEffect(ctx, m.Table(), m.Graph(), options)
	}
	whole, err := m.wholeProfile()
	if err != nil {
		return nil, err
	}
	question, warnings, err := whole.question(options)
	if err != nil {
		return nil, err
	}
	obstacle := question.NeedsModel(m.dag)
	auto := cmp.Or(options.Estimator, autoEstimator) == autoEstimator && options.By == "" && !options.RowEffects
	plain := m.Table().Design == table.Design{}
	if options.Estimator == modelEstimator || auto && (obstacle != nil || m.contents.format1 || plain && question.Subgroup.SetsValues()) {
		return m.simulatedEffect(ctx, options)
	}
	if obstacle != nil {
		return nil, obstacle
	}

	// The draws take no seed, so that the doubt about the graph counts the same in every run.
	graphs, err := m.belief(options).Draw(ctx, question.Cause, question.Target.Variable, 0)
	if err != nil {
		return nil, err
	}
	found, err := effect.Identified(ctx, m.mechanisms(), question, graphs)
	if err != nil {
		return nil, err
	}
	standing := slices.DeleteFunc(m.Warnings(), worth.AboutMechanisms)
	return whole.answer(ctx, options, question, found, slices.Concat(standing, warnings, m.suspectWarning(graphs.Suspects(found))))
}

// statedEffect takes the user's word for what identifies the effect. A graph, if there is one, may gainsay it.
func statedEffect(ctx context.Context, t *table.Table, supplied *graph.Graph, options EffectOptions) (*Effect, error) {
	if options.Estimator == modelEstimator {
		return nil, errors.New("`estimator=model` answers from a graph alone; leave it out, or give the graph in place of what to adjust for")
	}
	p, err := newProfile(t)
	if err != nil {
		return nil, err
	}
	question, warnings, err := p.question(options)
	if err != nil {
		return nil, err
	}
	stated, err := p.statedPlan(question, options)
	if err != nil {
		return nil, err
	}
	var found *effect.Answer
	if len(stated.Instruments) > 0 || effect.IsPanel(t) {
		found, err = effect.Designed(ctx, &question, stated, supplied)
	} else {
		found, err = effect.Stated(ctx, question, stated, supplied)
	}
	if err != nil {
		return nil, err
	}
	used := &table.Table{}
	for _, variable := range slices.Concat(found.Plans[0].Adjust, []int{question.Cause, question.Target.Variable}) {
		used.Columns = append(used.Columns, t.Columns[variable])
	}
	faults, err := diagnose.Columns(ctx, used)
	if err != nil {
		return nil, err
	}
	return p.answer(ctx, options, question, found, slices.Concat(t.Warnings, faults, warnings))
}

// simulatedEffect answers through the mechanisms.
func (m *Model) simulatedEffect(ctx context.Context, options EffectOptions) (*Effect, error) {
	if worth.Clusters(m.Table().Design) != nil {
		return nil, errors.New("this question needs the model, whose intervals cannot allow for `cluster` or `unit`; ask it with `estimator=robust`, of a subgroup that comes before the cause")
	}
	question, warnings, err := m.question(options)
	if err != nil {
		return nil, err
	}
	graphs, err := m.belief(options).Draw(ctx, question.Cause, question.Target.Variable, options.Seed)
	if err != nil {
		return nil, err
	}
	found, err := effect.Simulate(ctx, m.mechanisms(), question, graphs)
	if err != nil {
		return nil, err
	}
	uncovered, err := m.simulationWarnings(ctx, question, graphs, found)
	if err != nil {
		return nil, err
	}
	return m.answer(ctx, options, question, found, slices.Concat(m.Warnings(), warnings, uncovered))
}

// answer completes what an estimator found, with the warnings that are known so far.
func (p profile) answer(ctx context.Context, options EffectOptions, q effect.Question, found *effect.Answer, warnings []table.Warning) (*Effect, error) {
	dependent, err := effect.DependentRows(ctx, q, found)
	if err != nil {
		return nil, err
	}
	answer := p.effectOf(q, found)
	answer.Warnings = slices.Concat(answer.Identification.warning(answer), warnings, p.estimateWarnings(q, found), dependent)
	if len(found.Plans) > 0 && found.Plans[0].Design != nil {
		err = p.addDesign(answer, q, found.Plans[0])
	} else {
		err = addSensitivity(ctx, answer, found)
	}
	if err == nil && options.By != "" {
		err = p.addGroups(ctx, answer, q, found, options.By)
	}
	if err == nil && options.RowEffects {
		err = addRowEffects(ctx, answer, q, found)
	}
	if err != nil {
		return nil, err
	}
	return answer, nil
}

func (m *Model) belief(options EffectOptions) effect.Belief {
	return effect.Belief{Graph: m.Graph(), Discovered: m.Discovered(), Knowledge: m.Knowledge(), OutcomeLast: options.OutcomeLast}
}

func (m *Model) mechanisms() effect.Model {
	return effect.Model{Fitter: m.effectFitter, Complete: m.completeTable}
}

// wholeProfile is that of all the table's rows, where the mechanisms may see only some drawn by weight.
func (m *Model) wholeProfile() (profile, error) {
	if m.table == m.Table() {
		return m.profile, nil
	}
	return newProfile(m.Table())
}
