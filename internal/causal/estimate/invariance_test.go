package estimate_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/estimate/estimatetest"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/table"
)

func withRows(q estimate.Question, rows []int) estimate.Question {
	pick := func(column *table.Column) *table.Column {
		picked := *column
		picked.Values = linalg.Pick(column.Values, rows)
		return &picked
	}
	q.Cause, q.Outcome, q.Covariates = pick(q.Cause), linalg.Pick(q.Outcome, rows), slices.Clone(q.Covariates)
	for j, column := range q.Covariates {
		q.Covariates[j] = pick(column)
	}
	return q
}

func TestOrderThreadsAndUnitsChangeNothing(t *testing.T) {
	for _, yesNo := range []bool{true, false} {
		rng := seeds.Stream(40)
		q := estimatetest.Curved(rng, yesNo).Question
		want, order := answer(t, q), rng.Perm(len(q.Outcome))

		shuffled := withRows(q, order)
		slices.Reverse(shuffled.Covariates)
		threads := runtime.GOMAXPROCS(3)
		got := answer(t, shuffled)
		runtime.GOMAXPROCS(threads)
		if !reflect.DeepEqual(got.Contrasts, want.Contrasts) || !slices.Equal(got.Residuals, linalg.Pick(want.Residuals, order)) {
			t.Errorf("shuffled: %+v, want %+v", got.Contrasts, want.Contrasts)
		}

		for row := range order {
			shuffled.Outcome[row] *= 1e-9
			shuffled.Covariates[0].Values[row] = 1e9*shuffled.Covariates[0].Values[row] + 1e10
		}
		wantClose(t, "the estimate in other units", 1e9*answer(t, shuffled).Contrasts[0].Estimate, want.Contrasts[0].Estimate, want.Contrasts[0].SE/20)

		q.Seed = 1
		reseeded := answer(t, q).Contrasts[0]
		wantClose(t, "the estimate with another seed", reseeded.Estimate, want.Contrasts[0].Estimate, want.Contrasts[0].SE/2)
		wantClose(t, "its standard error", reseeded.SE, want.Contrasts[0].SE, want.Contrasts[0].SE/10)
	}
}

func TestFrequencyTableAnswersAsItsRows(t *testing.T) {
	for _, yesNo := range []bool{true, false} {
		rng := seeds.Stream(41)
		q := withRows(estimatetest.Curved(rng, yesNo).Question, linalg.Sequence(60))
		var rows []int
		frequencies := each(60, func(row int) float64 {
			count := rng.IntN(12)
			rows = append(rows, slices.Repeat([]int{row}, count)...)
			return float64(count)
		})
		want := answer(t, withRows(q, rows))
		q.Sampling.Frequencies = frequencies
		got := answer(t, q)
		if !reflect.DeepEqual(got.Contrasts, want.Contrasts) || !reflect.DeepEqual(got.Support, want.Support) || got.Rows != len(rows) {
			t.Errorf("%+v of %d rows, want %+v of %d", got.Contrasts, got.Rows, want.Contrasts, len(rows))
		}
	}
}

// The risk rises by 0.2 in one half of two billion rows, and not at all in the other.
func TestHugeFrequencies(t *testing.T) {
	q := ask([]float64{0, 0, 1, 1, 0, 0, 1, 1}, []float64{0, 1, 0, 1, 0, 1, 0, 1}, []float64{0, 0, 0, 0, 1, 1, 1, 1})
	q.Sampling.Frequencies = []float64{7.2e8, 0.8e8, 1.4e8, 0.6e8, 1e8, 1e8, 4e8, 4e8}
	wantClose(t, "the estimate", answer(t, q).Contrasts[0].Estimate, 0.1, 1e-6)
}

func TestBadQuestionsSayWhy(t *testing.T) {
	x, y := []float64{0, 1, 0, 1, 0, 1}, []float64{1, 2, 3, 5, 2, 4}
	for want, change := range map[string]func(*estimate.Question){
		"too few":                     func(q *estimate.Question) { *q = ask(x[:3], y[:3]) },
		`"x" never varies`:            func(q *estimate.Question) { q.Cause = number("x", make([]float64, 6)) },
		"outcome never varies":        func(q *estimate.Question) { q.Outcome = make([]float64, 6) },
		"all rows are in one cluster": func(q *estimate.Question) { q.Sampling.Clusters = make([]int, 6) },
		"at 0 are in one cluster":     func(q *estimate.Question) { q.Sampling.Clusters = []int{0, 1, 0, 2, 0, 2} },
		"negative":                    func(q *estimate.Question) { q.Sampling.Weights = []float64{1, 1, 1, 1, 1, -1} },
		"no row of the subgroup":      func(q *estimate.Question) { q.Where = make([]bool, 6) },
		"fit every row exactly": func(q *estimate.Question) {
			q.Covariates, q.Linear = []*table.Column{labels("g", []float64{0, 0, 1, 2, 3, 4}, 5)}, true
		},
		`has "x" at x2`: func(q *estimate.Question) { q.Cause, q.Doses = labels("x", x, 3), []float64{2} },
		"no rows are the treated": func(q *estimate.Question) {
			q.Cause, q.On = number("x", y), estimate.Treated
		},
	} {
		q := ask(x, y)
		change(&q)
		_, err := estimate.Effect(t.Context(), q)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := estimate.Effect(ctx, estimatetest.Curved(seeds.Stream(42), true).Question)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// awkwardColumn is constant, nearly so, wild, a copy of another, or full of gaps.
func awkwardColumn(rng *rand.Rand, name string, rows int, other []float64) *table.Column {
	count := []int{2, 3, 12, 30}[rng.IntN(4)]
	shapes := []func(row int) float64{
		func(int) float64 { return float64(rng.IntN(count)) },
		func(int) float64 { return rng.NormFloat64() },
		func(int) float64 { return flip(rng, 0) },
		func(int) float64 { return flip(rng, -2) },
		func(int) float64 { return flip(rng, -1) * math.Exp(4*rng.NormFloat64()) },
		func(row int) float64 { return other[row] },
		func(int) float64 { return 0.1 },
	}
	shape := rng.IntN(len(shapes))
	column := number(name, each(rows, shapes[shape]))
	if shape == 0 && rng.IntN(2) == 0 {
		column = labels(name, column.Values, count)
	}
	if rng.IntN(4) == 0 {
		for range rng.IntN(rows) {
			column.Values[rng.IntN(rows)] = math.NaN()
		}
	}
	return column
}

func awkwardQuestion(rng *rand.Rand) estimate.Question {
	rows := 4 + rng.IntN([]int{8, 40, 120}[rng.IntN(3)])
	cause := awkwardColumn(rng, "x", rows, normals(rng, 1, rows)[0])
	q := estimate.Question{
		Cause: cause, Outcome: awkwardColumn(rng, "y", rows, cause.Values).Values, Steps: []estimate.Step{zeroToOne}, Doses: []float64{0},
		On: estimate.Population(max(rng.IntN(10)-6, 0)), Linear: rng.IntN(4) == 0, Randomized: rng.IntN(4) == 0,
	}
	for j := range rng.IntN(5) {
		q.Covariates = append(q.Covariates, awkwardColumn(rng, fmt.Sprint("z", j), rows, [][]float64{cause.Values, q.Outcome}[j%2]))
	}
	for range rows {
		q.Where = append(q.Where, rng.IntN(3) > 0)
		q.Sampling.Clusters = append(q.Sampling.Clusters, rng.IntN(5))
		q.Sampling.Weights = append(q.Sampling.Weights, flip(rng, 2)*math.Exp(2*rng.NormFloat64()))
		q.Sampling.Frequencies = append(q.Sampling.Frequencies, float64(rng.IntN(4)))
	}
	keep := func() int { return rows * int(oneIf(rng.IntN(4) == 0)) }
	q.Where = append([]bool(nil), q.Where[:keep()]...)
	q.Sampling = estimate.Sampling{
		Clusters:    append([]int(nil), q.Sampling.Clusters[:keep()]...),
		Weights:     append([]float64(nil), q.Sampling.Weights[:keep()]...),
		Frequencies: append([]float64(nil), q.Sampling.Frequencies[:keep()]...),
	}
	return q
}

// everyAnswer returns all the numbers that must be finite, of every kind of question that has an answer.
func everyAnswer(ctx context.Context, rng *rand.Rand, q estimate.Question) (parts []any, failures []error) {
	add := func(a *estimate.Answer, err error) bool {
		failures = append(failures, err)
		if err == nil {
			parts = append(parts, a.Contrasts[0].Interval, a.Contrasts[0].Ratio, a.Curve, a.Support, a.Balance)
		}
		return err == nil
	}
	a, err := estimate.Effect(ctx, q)
	if !add(a, err) {
		return parts, failures
	}
	sensitivity, err := a.Sensitivity(ctx, zeroToOne)
	parts, failures = append(parts, sensitivity), append(failures, err)
	switch rng.IntN(3) {
	case 0:
		add(estimate.FrontDoor(ctx, q, []*table.Column{awkwardColumn(rng, "m", len(q.Outcome), q.Cause.Values)}))
	case 1:
		groups := make([]int, len(q.Outcome))
		for row := range groups {
			groups[row] = rng.IntN(4) - 1
		}
		byGroup, err := estimate.Groups(ctx, q, zeroToOne, groups)
		failures = append(failures, err)
		for g := 0; err == nil && g < len(byGroup.Groups); g++ {
			parts = append(parts, byGroup.Groups[g].Interval)
		}
	default:
		byRow, err := estimate.RowEffects(ctx, q, zeroToOne)
		failures = append(failures, err)
		for row := 0; err == nil && row < len(q.Outcome); row++ {
			if !math.IsNaN(a.Influence[row]) {
				parts = append(parts, byRow.Rows[row], byRow.Check)
			}
		}
	}
	return parts, failures
}

func TestAwkwardTablesGiveNumbersOrAnError(t *testing.T) {
	const tables = 300
	answered := 0
	for i := range tables {
		rng := seeds.Stream(43, i)
		var parts []any
		var failures []error
		err := parallel.Guard(func() error {
			parts, failures = everyAnswer(t.Context(), rng, awkwardQuestion(rng))
			return nil
		})
		var crash *parallel.PanicError
		if errors.As(errors.Join(append(failures, err)...), &crash) {
			t.Errorf("table %d: %v\n%s", i, crash, crash.Stack)
		}
		answered += min(len(parts), 1)
		for _, part := range parts {
			text := fmt.Sprintf("%T %+[1]v", part)
			if strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
				t.Errorf("table %d: %s", i, text)
				break
			}
		}
	}
	if answered < tables/3 {
		t.Errorf("only %d of %d tables have an answer", answered, tables)
	}
}
