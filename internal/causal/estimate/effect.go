package estimate

import (
	"context"
	"math"
	"slices"

	"github.com/etio/etio/internal/base/parallel"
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
	err := parallel.For(ctx, len(q.Steps), func(i int) error {
		who := scope{anyGroup, q.On, q.Steps[i]}
		from, to, err := meansOver(ctx, m, who)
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
	if a.Balance, err = m.balance(ctx, scope{anyGroup, q.On, a.Support.Step}); err != nil {
		return nil, err
	}

	// Steps whose populations differ have no curve in common, and then it is that of all the rows.
	who := scope{anyGroup, q.On, q.Steps[0]}
	if len(q.Steps) > 1 {
		who.on = All
	}
	err = parallel.For(ctx, len(q.Doses), func(i int) error {
		mean, err := m.meanAt(ctx, q.Doses[i], who)
		if err == nil {
			a.Curve[i] = st.bounded(st.withRareEvents(varianceOf(mean), mean).around(mean.value), 0)
		}
		return err
	})
	a.Residuals = st.restore(each(st.rows(), func(row int) float64 { return m.fit().residuals[row] + 0*st.outcome[row] }))
	st.countRows(a)
	return a, err
}

func meansOver(ctx context.Context, m model, who scope) (from, to *linearEstimate, err error) {
	if from, err = m.meanAt(ctx, who.step.From, who); err != nil {
		return nil, nil, err
	}
	to, err = m.meanAt(ctx, who.step.To, who)
	return from, to, err
}

func (st *study) contrast(m model, who scope, from, to *linearEstimate, varianceOf func(*linearEstimate) variance) Contrast {
	change := combine(1, to, -1, from)
	outcome := st.pick(st.question.Outcome)
	c := Contrast{
		Interval:   st.bounded(st.withRareEvents(varianceOf(change), from, to).around(change.value), -1),
		Unadjusted: m.unadjusted(who.step, outcome, where(st.askedMass(who.group), outcome)),
	}
	if st.yesNo && st.hasEvents(from) && st.hasEvents(to) {
		// The delta method, on the logarithm (Katz et al. 1978).
		ratio := varianceOf(combine(1/to.value, to, -1/from.value, from)).around(math.Log(to.value / from.value))
		if math.Abs(ratio.Low) < 100 && math.Abs(ratio.High) < 100 {
			ratio.Estimate, ratio.Low, ratio.High = math.Exp(ratio.Estimate), math.Exp(ratio.Low), math.Exp(ratio.High)
			c.Ratio = &ratio
		}
	}
	return c
}

// oneEvent is about how much one more event would add to an estimated risk.
func (st *study) oneEvent(risk *linearEstimate) float64 { return st.sumOfSquares(risk.shares, nil) }

func (st *study) hasEvents(risk *linearEstimate) bool { return risk.value > st.oneEvent(risk)/4 }

// withRareEvents adds the variance of one event for each risk that is within one of 0 or 1, as
// Agresti and Caffo (2000) do: the residuals of rows without any event would show no doubt at all.
func (st *study) withRareEvents(v variance, risks ...*linearEstimate) variance {
	if !st.yesNo || st.question.Linear {
		return v
	}
	for _, risk := range risks {
		event := min(st.oneEvent(risk), 0.5)
		if min(risk.value, 1-risk.value) < event {
			v = v.plus(variance{event * event, 3})
		}
	}
	return v
}

// bounded holds the interval of a risk, or of a difference of risks, to what is possible.
func (st *study) bounded(interval Interval, least float64) Interval {
	if st.yesNo && !st.question.Linear {
		for _, value := range []*float64{&interval.Estimate, &interval.Low, &interval.High} {
			*value = min(max(*value, least), 1)
		}
	}
	return interval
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
