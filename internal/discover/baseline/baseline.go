// Package baseline holds four classical methods of causal discovery, to compare the networks with.
// docs/baselines.md says where each departs from its paper.
package baseline

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/base/suggest"
)

// Method returns each column's parents, in rising order, in a directed acyclic graph. Columns must
// be complete; a constant one gets no edge. Nil allowed allows every edge.
type Method func(ctx context.Context, columns [][]float64, allowed func(from, to int) bool, seed uint64) (parents [][]int, err error)

const (
	minRows    = 10
	maxColumns = 200
)

// Names returns the names that Named knows.
func Names() []string { return []string{"lingam", "cam", "nogam", "grandag"} }

// Named returns DirectLiNGAM, CAM, NoGAM or GraN-DAG.
func Named(name string) (Method, error) {
	index := slices.Index(Names(), name)
	if index < 0 {
		return nil, suggest.Unknown("method", name, Names())
	}
	return []search{directLiNGAM, cam, noGAM, granDAG}[index].run, nil
}

// problem is at least two columns, each of mean 0 and variance 1.
type problem struct {
	columns [][]float64
	allowed [][]bool // [from][to]; false on the diagonal
	seed    uint64
}

func (p problem) rows() int { return len(p.columns[0]) }

// search is a method's core.
type search func(ctx context.Context, p problem) (parents [][]int, err error)

func (s search) run(ctx context.Context, columns [][]float64, allowed func(from, to int) bool, seed uint64) ([][]int, error) {
	if err := check(columns); err != nil {
		return nil, err
	}
	p := problem{seed: seed}
	var varying []int
	for i, column := range columns {
		if floats.Min(column) < floats.Max(column) {
			varying, p.columns = append(varying, i), append(p.columns, standardised(column))
		}
	}
	parents := make([][]int, len(columns))
	if len(varying) < 2 {
		return parents, nil
	}
	p.allowed = relation(len(varying), func(from, to int) bool {
		return from != to && (allowed == nil || allowed(varying[from], varying[to]))
	})
	found, err := s(ctx, p)
	if err != nil {
		return nil, err
	}
	for child, own := range found {
		for _, parent := range slices.Sorted(slices.Values(own)) {
			parents[varying[child]] = append(parents[varying[child]], varying[parent])
		}
	}
	return parents, nil
}

func check(columns [][]float64) error {
	if len(columns) > maxColumns {
		return fmt.Errorf("the classical methods take at most %d columns, not %d", maxColumns, len(columns))
	}
	for i, column := range columns {
		switch {
		case len(column) != len(columns[0]):
			return fmt.Errorf("column %d has %d rows, but the first has %d", i+1, len(column), len(columns[0]))
		case len(column) < max(minRows, len(columns)+2):
			return fmt.Errorf("the classical methods need %d rows for %d columns, not %d", max(minRows, len(columns)+2), len(columns), len(column))
		case slices.ContainsFunc(column, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }):
			return fmt.Errorf("column %d has a missing or infinite cell, which the classical methods cannot use", i+1)
		}
	}
	return nil
}

// standardised returns a copy of mean 0 and variance 1, or zeros if the values are constant.
func standardised(values []float64) []float64 {
	z := make([]float64, len(values))
	if largest := floats.Norm(values, math.Inf(1)); largest > 0 {
		for i, x := range values {
			z[i] = x / largest // so that no square overflows
		}
	}
	mean, deviation := stat.PopMeanStdDev(z, nil)
	if floats.AddConst(-mean, z); deviation > 0 {
		floats.Scale(1/deviation, z)
	}
	return z
}
