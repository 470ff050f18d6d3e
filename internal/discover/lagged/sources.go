package lagged

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// A source is a series that may explain another's future. A random walk gives two: its changes and its level.
type source struct {
	// column is the source's place in the table, or hidden.
	column int
	// level tells that it is a random walk's level, and categorical that its values are codes.
	level, categorical bool
	// values is by slot, with NaN for none.
	values []float64
	// features are orthonormal functions of the values, with 0 for none. The first is the value itself.
	features [][]float64
	// forms lists how many of the features a term may use, fewest first.
	forms []int
	// change is the standardised change of the first feature.
	change []float64
	// removed is the trend and the seasons that were taken from the values, or nil. Two columns seldom lose
	// exactly the same, and without it a third column would be taken to explain the difference.
	removed *source
}

// hidden is the column of a source that stands for a common driver.
const hidden = -1

const (
	curved, wiggly = 3, 7 // features
	mostLevels     = 8
)

// sourcesOf returns a column's sources, its present value first, or nil if nothing is left of it.
func sourcesOf(column int, kind table.Kind, p series.Prepared) []*source {
	if p.Determined || len(series.Observed(series.Changes(p.Values))) < leastRows/2 {
		return nil
	}
	present := newSource(column, kind, p.Values)
	if present == nil {
		return nil
	}
	present.removed = straightSource(p.Removed)
	if p.Level == nil {
		return []*source{present}
	}
	level := newSource(column, kind, p.Level)
	if level == nil {
		return []*source{present}
	}
	level.level, level.removed = true, straightSource(p.RemovedLevel)
	return []*source{present, level}
}

// responses returns what a column's equations explain.
func (s *source) responses() [][]float64 {
	if !s.categorical {
		return [][]float64{s.values}
	}
	const most = 4
	marks := indicators(s.values)
	return marks[:min(most, len(marks))]
}

// newSource returns nil if the values are all equal.
func newSource(column int, kind table.Kind, values []float64) *source {
	s := &source{column: column, values: values, categorical: kind == table.Categorical}
	var raw [][]float64
	if kind == table.Categorical {
		raw = indicators(values)
	} else {
		raw = append(raw, slices.Clone(values))
	}
	if kind != table.Categorical && kind != table.Binary {
		raw = append(raw, rankPolynomials(values, wiggly-1)...)
	}
	for _, feature := range raw {
		series.Standardise(feature)
		s.addFeature(series.Filled(feature))
	}
	if len(s.features) == 0 {
		return nil
	}
	s.forms = []int{len(s.features)}
	if kind != table.Categorical {
		s.forms = slices.Compact([]int{1, min(curved, len(s.features)), min(curved+2, len(s.features)), len(s.features)})
	}
	s.change = series.Changes(raw[0])
	series.Standardise(s.change)
	s.change = series.Filled(s.change)
	return s
}

// straightSource returns a source of no column that enters only as a straight line, or nil.
func straightSource(values []float64) *source {
	if values == nil {
		return nil
	}
	return newSource(hidden, table.Binary, values)
}

// addFeature keeps what a feature of variance 1 adds to the others, if it adds anything.
func (s *source) addFeature(feature []float64) {
	size := linalg.Dot(feature, feature)
	for _, other := range s.features {
		linalg.AddScaled(feature, other, -linalg.Dot(feature, other)/linalg.Dot(other, other))
	}
	left := linalg.Dot(feature, feature)
	if left > 1e-4*size {
		floats.Scale(math.Sqrt(size/left), feature)
		s.features = append(s.features, feature)
	}
}

// indicators marks the commonest levels, but for the first.
func indicators(codes []float64) [][]float64 {
	counts := map[float64]int{}
	var levels []float64
	for _, code := range series.Observed(codes) {
		if counts[code] == 0 {
			levels = append(levels, code)
		}
		counts[code]++
	}
	slices.SortStableFunc(levels, func(a, b float64) int { return counts[b] - counts[a] })
	var marks [][]float64
	for _, level := range levels[min(1, len(levels)):min(mostLevels, len(levels))] {
		mark := make([]float64, len(codes))
		for slot, code := range codes {
			mark[slot] = 1 - min(1, math.Abs(code-level))
		}
		marks = append(marks, mark)
	}
	return marks
}

// rankPolynomials returns functions of the values' ranks: the square of their normal scores, and Legendre
// polynomials. No wild value can rule them.
func rankPolynomials(values []float64, count int) [][]float64 {
	sorted := slices.Sorted(slices.Values(series.Observed(values)))
	polynomials := make([][]float64, count)
	for k := range polynomials {
		polynomials[k] = slices.Repeat([]float64{math.NaN()}, len(values))
	}
	for slot, value := range values {
		if math.IsNaN(value) {
			continue
		}
		below, _ := slices.BinarySearch(sorted, value)
		through, _ := slices.BinarySearchFunc(sorted, value, func(x, value float64) int { return cmp.Or(cmp.Compare(x, value), -1) })
		u := float64(below+through)/float64(len(sorted)) - 1
		p2, p3 := (3*u*u-1)/2, (5*u*u-3)*u/2
		p4 := (7*u*p3 - 3*p2) / 4
		p5 := (9*u*p4 - 4*p3) / 5
		score := math.Erfinv(u)
		for k, feature := range []float64{p2, u, score * score, p3, p4, p5}[:count] {
			polynomials[k][slot] = feature
		}
	}
	return polynomials
}

// A past is a source at a lag.
type past struct {
	source *source
	lag    int
}

func (p past) observed(slot int) bool { return !math.IsNaN(p.source.values[slot-p.lag]) }

// A term is a function of one past value, or the product of two.
type term struct {
	past
	// times has no source unless the term is a product.
	times past
}

func (t term) ends() []past {
	if t.times.source == nil {
		return []past{t.past}
	}
	return []past{t.past, t.times}
}

func (t term) forms() []int {
	if t.times.source != nil {
		return []int{1}
	}
	return t.source.forms
}

func (t term) width() int { return slices.Max(t.forms()) }

// at fills in the term's first features at a slot.
func (t term) at(slot int, features []float64) {
	for k := range features {
		features[k] = t.source.features[k][slot-t.lag]
	}
	if t.times.source != nil {
		features[0] *= t.times.source.features[0][slot-t.times.lag]
	}
}
