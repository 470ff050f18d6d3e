package estimate

import (
	"context"
	"math"
	"slices"

	"github.com/etio/etio/table"
)

// model gives the outcome's mean at any value of the cause.
type model interface {
	meanAt(ctx context.Context, value float64, who scope) (*linearEstimate, error)
	// support describes the overlap for a step, whose estimate is given.
	support(ctx context.Context, who scope, contrast *linearEstimate) (Support, error)
	balance(ctx context.Context, who scope) ([]Balance, error)
	// unadjusted is the plain comparison of an outcome, in the rows of some mass.
	unadjusted(step Step, outcome, mass []float64) float64
	name() string
	fit() *workingFit
	withFit(*workingFit) model
	// predictByAll returns every fold's prediction of every row's outcome at a value of the cause.
	predictByAll(ctx context.Context, value float64) ([][]float64, error)
	// information is how much one observation of each row tells of its effect, for noise of unit variance.
	information(ctx context.Context, step Step) ([]float64, error)
	// sides returns the cause as one number, and the mass of the rows that bear on a step.
	sides(step Step) (dose, mass []float64)
}

// scope says which rows a mean is over.
type scope struct {
	group int
	on    Population
	step  Step
}

// Effect estimates the effect by adjusting for the covariates. It is right if they hold every
// confounder, every row could have had either value of a step, and an outcome's being missing depends
// only on the cause and the covariates.
func Effect(ctx context.Context, question Question) (*Answer, error) {
	st, err := newStudy(question, nil, nil)
	if err != nil {
		return nil, err
	}
	m, err := st.fitModel(ctx)
	if err != nil {
		return nil, err
	}
	return st.answer(ctx, m, m.fit().variance)
}

// values returns the values of the cause that the question names.
func (q Question) values() []float64 {
	values := slices.Clone(q.Doses)
	for _, step := range q.Steps {
		values = append(values, step.From, step.To)
	}
	return values
}

func (st *study) fitModel(ctx context.Context) (model, error) {
	if err := st.weighForGaps(ctx); err != nil {
		return nil, err
	}
	if st.hasArms() {
		return st.fitArms(ctx)
	}
	return st.fitDose(ctx)
}

// hasArms reports whether each value of the cause gets a mean of its own: if they are labels or two, or
// if they are few and the rows at one of them are asked about.
func (st *study) hasArms() bool {
	const mostValues = 20
	q, values := st.question, distinctValues(st.cause)
	seen := !slices.ContainsFunc(q.values(), func(value float64) bool {
		_, found := slices.BinarySearch(values, value)
		return !found
	})
	few := len(values) == 2 || len(values) <= mostValues && (q.On == Treated || q.On == Untreated)
	return q.Cause.Levels != nil || q.Cause.Kind == table.Categorical || q.Cause.Kind == table.Binary || few && seen
}

// answer puts the question to a model.
func (st *study) answer(ctx context.Context, m model, varianceOf func(*linearEstimate) variance) (*Answer, error) {
	q := st.question
	a := &Answer{Contrasts: make([]Contrast, len(q.Steps)), Curve: make([]Interval, len(q.Doses)), DoseModel: m.name(), Gaps: m.fit().study.gaps, model: m}
	supports := make([]Support, len(q.Steps))
	base, err := m.meanAt(ctx, q.Steps[0].From, scope{anyGroup, q.On, q.Steps[0]})
	if err != nil {
		return nil, err
	}
	err = st.forEach(ctx, len(q.Steps), func(i int) error {
		who, from := scope{anyGroup, q.On, q.Steps[i]}, base
		to, err := m.meanAt(ctx, who.step.To, who)
		// Steps mostly start from one value, and over all the rows they share its mean.
		if err == nil && i > 0 && (who.step.From != q.Steps[0].From || q.On != All) {
			from, err = m.meanAt(ctx, who.step.From, who)
		}
		if err != nil {
			return err
		}
		change := combine(1, to, -1, from)
		a.Contrasts[i] = st.contrast(m, who, from, to, varianceOf)
		if i == 0 {
			a.Influence = st.restore(each(st.rows(), func(row int) float64 {
				return (change.shares[row]*m.fit().residuals[row] + change.population[row]) / st.count[row]
			}))
		}
		supports[i], err = m.support(ctx, who, change)
		return err
	})
	if err != nil {
		return nil, err
	}
	a.Support = slices.MaxFunc(supports, compareWant)
	a.Balance, err = m.balance(ctx, scope{anyGroup, q.On, a.Support.Step})
	if err != nil {
		return nil, err
	}

	// Steps whose populations differ have no curve in common, and then it is that of all the rows.
	who := scope{anyGroup, q.On, q.Steps[0]}
	if len(q.Steps) > 1 {
		who.on = All
	}
	err = st.forEach(ctx, len(q.Doses), func(i int) error {
		mean, err := m.meanAt(ctx, q.Doses[i], who)
		if err == nil {
			a.Curve[i] = st.bounded(st.withRareEvents(varianceOf(mean), mean).around(mean.value), 0)
		}
		return err
	})
	a.Residuals = st.restore(withGaps(m.fit().residuals, m.fit().weight))
	st.countRows(a)
	return a, err
}

func meansOver(ctx context.Context, m model, who scope) (from, to *linearEstimate, err error) {
	from, err = m.meanAt(ctx, who.step.From, who)
	if err != nil {
		return nil, nil, err
	}
	to, err = m.meanAt(ctx, who.step.To, who)
	return from, to, err
}

func (st *study) countRows(a *Answer) {
	q := st.question
	var rows, missingOutcome, missingCause float64
	for row, cause := range q.Cause.Values {
		if q.Where != nil && !q.Where[row] || q.Sampling.weight(row) == 0 {
			continue
		}
		count := q.Sampling.frequency(row)
		averaged := q.On != Treated && q.On != Untreated || slices.ContainsFunc(q.Steps, func(step Step) bool {
			return q.On == Treated && cause == step.To || q.On == Untreated && cause == step.From
		})
		switch {
		case math.IsNaN(cause):
			missingCause += count
		case averaged:
			rows += count
			missingOutcome += count * oneIf(math.IsNaN(q.Outcome[row]))
		}
	}
	a.Rows, a.MissingOutcome, a.MissingCause = int(math.Round(rows)), int(math.Round(missingOutcome)), int(math.Round(missingCause))
}
