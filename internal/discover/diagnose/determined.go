package diagnose

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// determinedShare is the share of its variance that others leave to a column they determine.
	determinedShare = 2e-4
	// Any columns fit one another on barely more rows than there are columns.
	spareRows = 15
	// The search is cubic in columns, and a long list of dependencies helps nobody.
	maxSearchedColumns = 2000
	maxTerms           = 100
	maxAttempts        = 40
)

// checkDetermined finds weighted sums, such as a total, and products of powers, such as a ratio.
func (e *examination) checkDetermined(ctx context.Context) error {
	columns := e.where(func(p *profile) bool { return !p.aside && !p.shadowed && p.isNumeric() })
	slices.SortFunc(columns, byPreference)
	columns, complete := completeRows(columns[:min(len(columns), maxSearchedColumns)], e.rows)
	if len(columns) < 2 {
		return nil
	}
	rows := sampleRows(columns, complete)
	found := map[*profile]bool{}
	for _, logarithm := range []bool{false, true} {
		if logarithm {
			columns = slices.DeleteFunc(columns, func(p *profile) bool { return p.low <= 0 || found[p] || len(p.Levels) > 0 })
		}
		for _, d := range findDependencies(ctx, columns, rows, logarithm) {
			if !d.holds(complete) {
				continue
			}
			involved := e.where(func(p *profile) bool { return slices.Contains(d.columns, p) })
			subject := d.columns[0]
			found[subject] = true
			others := slices.DeleteFunc(slices.Clone(involved), func(p *profile) bool { return p == subject })
			e.warn("determined-column", append([]*profile{subject}, others...),
				"%q is determined by %s, so the edges among them may show a formula rather than causes; if it was computed from %s, leave it out with `exclude`",
				subject.Name, listNames(others), pick(len(others), "that", "them"))
		}
	}
	return ctx.Err()
}

// completeRows takes as many of the columns, in order, as leave enough rows in which all are observed.
func completeRows(columns []*profile, rows int) (taken []*profile, complete []bool) {
	complete = slices.Repeat([]bool{true}, rows)
	left := rows
	for _, column := range columns {
		lost := 0
		for row := 0; column.observed < rows && row < rows; row++ {
			if complete[row] && math.IsNaN(column.Values[row]) {
				lost++
			}
		}
		if left-lost <= len(taken)+spareRows {
			continue
		}
		for row := 0; lost > 0 && row < rows; row++ {
			complete[row] = complete[row] && !math.IsNaN(column.Values[row])
		}
		taken, left = append(taken, column), left-lost
	}
	return taken, complete
}

// sampleRows picks somewhat more complete rows than there are columns. Each column's extremes are
// among them, so that rare indicators vary.
func sampleRows(columns []*profile, complete []bool) []int {
	var all, rows []int
	for row, is := range complete {
		if is {
			all = append(all, row)
		}
	}
	for _, k := range scatter(len(all), len(columns)+100) {
		rows = append(rows, all[k])
	}
	for _, column := range columns {
		if column.majority > 0 {
			rows = append(rows, column.lowRow, column.highRow)
		}
	}
	slices.Sort(rows)
	return slices.DeleteFunc(slices.Compact(rows), func(row int) bool { return !complete[row] })
}

// dependency says that Σ weights[k]·value(columns[k]) is constant. The first term varies most.
type dependency struct {
	columns   []*profile
	weights   []float64
	logarithm bool
}

func term(p *profile, row int, logarithm bool) float64 {
	if logarithm {
		return math.Log(p.Values[row] / p.high)
	}
	return p.scaled(row)
}

// holds confirms the dependency beyond the rows on which it was found.
func (d *dependency) holds(complete []bool) bool {
	const enoughRows = 50_000
	var m moments
	for row := 0; row < len(complete); row += 1 + len(complete)/enoughRows {
		if complete[row] {
			rest := 0.0
			for k, column := range d.columns[1:] {
				rest += d.weights[k+1] * term(column, row, d.logarithm)
			}
			m.add(term(d.columns[0], row, d.logarithm), rest)
		}
	}
	return m.within(determinedShare)
}

// basis is a growing Cholesky factor of the correlations of unit vectors.
type basis struct {
	vectors [][]float64
	factor  [][]float64 // lower triangular, by rows
}

// project returns the row that the vector would add to the factor, less its diagonal, and the
// share of the vector that lies outside the basis.
func (b *basis) project(vector []float64) (row []float64, outside float64) {
	row = make([]float64, len(b.vectors), len(b.vectors)+1)
	for k, other := range b.vectors {
		row[k] = (floats.Dot(vector, other) - floats.Dot(b.factor[k][:k], row[:k])) / b.factor[k][k]
	}
	return row, max(0, 1-floats.Dot(row, row))
}

func (b *basis) add(vector, row []float64, outside float64) {
	b.vectors, b.factor = append(b.vectors, vector), append(b.factor, append(row, math.Sqrt(outside)))
}

// coefficients turns a row from project into least-squares coefficients.
func (b *basis) coefficients(row []float64) []float64 {
	solution := slices.Clone(row)
	for k := len(solution) - 1; k >= 0; k-- {
		solution[k] /= b.factor[k][k]
		floats.AddScaled(solution[:k], -solution[k], b.factor[k][:k])
	}
	return solution
}

// unitVector is a column's centred terms in the sampled rows, and the norm they were divided by.
type unitVector struct {
	column *profile
	values []float64
	norm   float64
}

func newUnitVector(column *profile, rows []int, logarithm bool) (v unitVector, varies bool) {
	v = unitVector{column: column, values: make([]float64, len(rows))}
	for i, row := range rows {
		v.values[i] = term(column, row, logarithm)
	}
	floats.AddConst(-floats.Sum(v.values)/float64(len(rows)), v.values)
	v.norm = math.Sqrt(floats.Dot(v.values, v.values))
	floats.Scale(1/v.norm, v.values)
	return v, v.norm > 1e-9
}

// findDependencies regresses each column on the independent ones before it.
func findDependencies(ctx context.Context, columns []*profile, rows []int, logarithm bool) []dependency {
	var (
		b       basis
		members []unitVector
		found   []dependency
	)
	for _, column := range columns {
		if ctx.Err() != nil || len(found) == maxAttempts {
			break
		}
		v, varies := newUnitVector(column, rows, logarithm)
		if !varies {
			continue
		}
		row, outside := b.project(v.values)
		// A minor term of a sum is fitted less well than the sum, by the square of its coefficient.
		const worthSolving = 0.02
		if outside < worthSolving {
			coefficients := b.coefficients(row)
			largest := max(1, floats.Norm(coefficients, math.Inf(1)))
			if outside <= determinedShare*largest*largest {
				var terms []unitVector
				for k, coefficient := range coefficients {
					if math.Abs(coefficient) > 1e-5+math.Sqrt(outside) {
						terms = append(terms, members[k])
					}
				}
				if len(terms) > 0 && len(terms) <= maxTerms {
					found = append(found, refit(v, terms, logarithm))
				}
				continue
			}
		}
		b.add(v.values, row, outside)
		members = append(members, v)
	}
	return found
}

// refit regresses v on just the terms that matter, which are independent.
func refit(v unitVector, terms []unitVector, logarithm bool) dependency {
	var b basis
	for _, t := range terms {
		row, outside := b.project(t.values)
		b.add(t.values, row, outside)
	}
	row, _ := b.project(v.values)
	weights, terms := append(b.coefficients(row), -1), append(terms, v)
	largest := 0
	for k := range weights {
		if math.Abs(weights[k]) > math.Abs(weights[largest]) {
			largest = k
		}
	}
	terms[0], terms[largest], weights[0], weights[largest] = terms[largest], terms[0], weights[largest], weights[0]
	d := dependency{weights: weights, logarithm: logarithm}
	for k, t := range terms {
		d.columns = append(d.columns, t.column)
		weights[k] /= t.norm
	}
	return d
}
