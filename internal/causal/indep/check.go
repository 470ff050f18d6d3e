// Package indep tests the conditional independences that a causal graph implies against a table.
package indep

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/worth"
	"github.com/etio/etio/table"
)

const (
	// Level is the chance, over all tests together, of accusing a true graph.
	Level = 0.05
	// MaxRows is the size of the sample taken from a longer table.
	MaxRows = 10000
	// maxTests is how many pairs get the residual test. Of more, the rough test picks the most suspect.
	maxTests = 3000
	// confirmations is how many failures must stand with the costly regressions before the rest are believed.
	confirmations = 10
)

// Dependence is the result of testing whether A and B are independent given some other variables.
type Dependence struct {
	A, B  int
	Given []int
	// Correlation is the size of the strongest link between what the given variables leave of the two.
	Correlation float64
	// Nonlinear is true if that link is a bend or a change of spread rather than a trend.
	Nonlinear bool
	// P is the p-value; in a Result it is corrected for the number of tests.
	P    float64
	Rows int

	z float64 // orders failures whose p-values have all underflowed
}

// Result is what Check found.
type Result struct {
	// Tests counts the independences tested, and Untested those with a constant column or too few rows.
	Tests, Untested int
	// Failures are the independences that the data rejects, worst first.
	Failures []Dependence
	// Shuffles counts the relabelled graphs compared, and AsGood those that fit as well.
	Shuffles, AsGood int
	// Turned is the graph as tested if it passes only with other colliders at its undecided edges.
	Turned *graph.Graph
	// Rows counts those on which the tests were made.
	Rows int
}

// data is a table made ready for testing.
type data struct {
	rows      int
	variables []variable // the columns, then the batch if there is one
	batch     []int
	// cluster numbers the groups within which rows may depend on each other. It is nil if none do.
	cluster []int
	gram    *gram
}

// withBatch adds the batch, which may shift any variable, to the given ones.
func (d *data) withBatch(given []int) []int { return slices.Concat(given, d.batch) }

func newData(ctx context.Context, t *table.Table, seed uint64) (*data, error) {
	rows := worth.Draw(t, seed)
	if rows == nil {
		rows = linalg.Sequence(t.Rows())
	}
	if len(rows) > MaxRows {
		rows = linalg.Pick(rows, rand.New(rand.NewPCG(seed, 0)).Perm(len(rows))[:MaxRows])
	}
	d := &data{rows: len(rows), cluster: clustersOf(t.Design, rows)}
	for c := range t.Columns {
		d.variables = append(d.variables, newVariable(&t.Columns[c], rows))
	}
	if t.Condition != nil {
		batch := table.Column{Kind: table.Categorical}
		for _, condition := range t.Condition {
			batch.Values = append(batch.Values, float64(condition))
		}
		d.batch, d.variables = []int{len(d.variables)}, append(d.variables, newVariable(&batch, rows))
	}
	if err := checkGramFits(d); err != nil {
		return nil, err
	}
	d.gram = newGram(d)
	if worth.Clusters(t.Design) == nil {
		return d, nil
	}
	var err error
	d.gram.rows, err = worth.EffectiveRows(ctx, t.Select(rows))
	return d, err
}

// Check tests a valid graph whose variables are the table's columns, in order. It allows for the table's
// clusters and weights; frequencies must have been expanded.
func Check(ctx context.Context, t *table.Table, g *graph.Graph, seed uint64) (*Result, error) {
	d, err := newData(ctx, t, seed)
	if err != nil {
		return nil, err
	}
	result, err := d.test(ctx, g)
	if err != nil {
		return nil, err
	}
	if len(result.Failures) > 0 {
		if turned := d.bestOrientation(ctx, g); turned != nil {
			second, err := d.test(ctx, turned)
			if err != nil {
				return nil, err
			}
			if len(second.Failures) == 0 {
				result, g, second.Turned = second, turned, turned
			}
		}
	}
	result.Rows = d.rows
	result.Shuffles, result.AsGood, err = d.compareWithShuffles(ctx, g, seed)
	return result, err
}

func (d *data) test(ctx context.Context, g *graph.Graph) (*Result, error) {
	return d.testClaims(ctx, claimsOf(g))
}

func (d *data) testClaims(ctx context.Context, claims []claim) (*Result, error) {
	implied := countPairs(claims)
	claims = d.testable(claims)
	screened := countPairs(claims)
	if screened > maxTests {
		claims = d.mostSuspect(claims)
	}
	found := make([][]Dependence, len(claims))
	err := parallel.For(ctx, len(claims), func(i int) error {
		c := claims[i]
		test := d.newResidualTest(ctx, c)
		if test == nil {
			return nil
		}
		for _, w := range c.others {
			if dependence, ok := test.against(&d.variables[w], test.smoothed); ok {
				dependence.A, dependence.B, dependence.Given = w, c.variable, c.given
				found[i] = append(found[i], dependence)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	tested := slices.Concat(found...)
	passedScreening := screened - countPairs(claims)
	result := &Result{Tests: passedScreening + len(tested)}
	result.Untested = implied - result.Tests
	result.Failures, err = d.confirm(ctx, tested, float64(result.Tests))
	return result, err
}

// testable drops the pairs of which no test can tell, lest they count as having passed the rough one.
func (d *data) testable(claims []claim) []claim {
	constant := func(v int) bool { return len(d.variables[v].features) == 0 }
	for i := range claims {
		claims[i].others = slices.DeleteFunc(claims[i].others, constant)
	}
	return slices.DeleteFunc(claims, func(c claim) bool { return d.rows < minRows || constant(c.variable) || len(c.others) == 0 })
}

// confirm returns the failures among the tests, by Bonferroni's correction. It first repeats the
// worst with regressions fitted to each side, and keeps the milder of the two results.
func (d *data) confirm(ctx context.Context, tested []Dependence, tests float64) ([]Dependence, error) {
	const batchSize = 4
	holds := func(t Dependence) bool { return t.P*tests > Level }
	worstFirst := func(a, b Dependence) int { return cmp.Or(cmp.Compare(a.P, b.P), cmp.Compare(b.z, a.z)) }
	suspects := slices.DeleteFunc(tested, holds)
	slices.SortStableFunc(suspects, worstFirst)
	var failures []Dependence
	for len(suspects) > 0 && len(failures) < confirmations {
		batch := suspects[:min(len(suspects), batchSize)]
		suspects = suspects[len(batch):]
		err := parallel.For(ctx, len(batch), func(i int) error {
			first := batch[i]
			test := d.newResidualTest(ctx, claim{variable: first.B, given: first.Given})
			second, _ := test.against(&d.variables[first.A], func(y []float64) []float64 { return test.fitted(ctx, y) })
			if second.z < first.z {
				second.A, second.B, second.Given = first.A, first.B, first.Given
				batch[i] = second
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		failures = append(failures, slices.DeleteFunc(batch, holds)...)
	}
	slices.SortStableFunc(failures, worstFirst)
	failures = append(failures, suspects...)
	for i := range failures {
		failures[i].P *= tests
	}
	return failures, nil
}

// mostSuspect cuts the claims down to the maxTests pairs that fare worst in the rough test.
func (d *data) mostSuspect(claims []claim) []claim {
	scores := make([][]float64, len(claims))
	for i, c := range claims {
		scores[i] = d.gram.scores(c.variable, d.withBatch(c.given), c.others)
	}
	all := slices.Concat(scores...)
	slices.Sort(all)
	cut := all[len(all)-maxTests]
	var kept []claim
	for i, c := range claims {
		suspect := claim{variable: c.variable, given: c.given}
		for k, w := range c.others {
			if scores[i][k] >= cut {
				suspect.others = append(suspect.others, w)
			}
		}
		if suspect.others != nil {
			kept = append(kept, suspect)
		}
	}
	return kept
}
