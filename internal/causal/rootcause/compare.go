// Package rootcause finds where a change began: which mechanisms differ between two windows of rows,
// and how the change in an outcome divides among them. docs/compare.md gives the rules in words.
package rootcause

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
)

// Outcome is a column's mean, or the frequency of one of its values.
type Outcome struct {
	Column int
	// Level is the value as the column stores it, or nil.
	Level *float64
}

// Question is what [Compare] is asked.
type Question struct {
	Windows
	// Graph has the table's columns as its variables, or is nil. Discovered says that it may be wrong.
	Graph      *graph.Graph
	Discovered bool
	Outcome    *Outcome
	Seed       uint64
}

// Finding is what became of one column.
type Finding struct {
	Column int
	// Before and After are the means of the column, or the frequencies of Level unless that is NoLevel.
	Level         int
	Before, After float64
	// Changed says that its mechanism, or without a graph its values, moved beyond the usual.
	Changed bool
	// Reaches is false if the column cannot have moved the outcome.
	Reaches bool
	Score   float64
	// Share is its part of the change in the outcome's mean, or nil if that cannot be estimated.
	Share *Interval

	// own is the change in its values, and size that of its mechanism.
	own       change
	size      float64
	relevance float64
}

// Answer is what [Compare] finds.
type Answer struct {
	Changed bool
	// Causes holds the comparable columns but the outcome, likeliest first.
	Causes  []Finding
	Outcome *Finding
}

// comparison is the state of one call to Compare.
type comparison struct {
	Question
	// signals has none for a column that cannot be compared.
	signals  [][]*signal
	parents  [][]int
	findings []Finding
	standard standard
}

// Compare ranks the columns by how likely it is that the change between the windows began there.
func Compare(ctx context.Context, q Question) (*Answer, error) {
	c, err := newComparison(ctx, q)
	if err != nil {
		return nil, err
	}
	if err := parallel.For(ctx, len(c.findings), c.judgeValues); err != nil {
		return nil, err
	}
	if err := parallel.For(ctx, len(c.findings), func(column int) error { return c.judgeMechanism(ctx, column) }); err != nil {
		return nil, err
	}
	answer := &Answer{}
	for _, f := range c.findings {
		answer.Changed = answer.Changed || f.Reaches && (f.Changed || f.own.unusual)
	}
	if answer.Changed && q.Outcome != nil && q.Graph != nil {
		if err := c.divide(ctx); err != nil {
			return nil, err
		}
	}
	c.score()
	for column, f := range c.findings {
		switch {
		case q.Outcome != nil && column == q.Outcome.Column:
			answer.Outcome = &f
		case c.signals[column] != nil:
			answer.Causes = append(answer.Causes, f)
		}
	}
	slices.SortFunc(answer.Causes, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.size, a.size), cmp.Compare(q.Table.Columns[a.Column].Name, q.Table.Columns[b.Column].Name))
	})
	return answer, nil
}

func newComparison(ctx context.Context, q Question) (*comparison, error) {
	columns := len(q.Table.Columns)
	c := &comparison{Question: q, signals: make([][]*signal, columns), parents: make([][]int, columns), findings: make([]Finding, columns)}
	err := parallel.For(ctx, columns, func(column int) error {
		if q.Comparable(column) {
			c.signals[column] = signalsOf(q.Table.Columns[column], q.Before)
			c.findings[column] = Finding{Column: column, Reaches: true}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if q.Graph != nil {
		for column, parents := range q.Graph.Parents() {
			c.parents[column] = slices.DeleteFunc(parents, func(parent int) bool { return c.signals[parent] == nil })
		}
	}
	if q.Outcome != nil {
		if err := c.aimAtOutcome(); err != nil {
			return nil, err
		}
	}
	c.standard = newStandard(slices.Concat(c.signals...))
	return c, nil
}

// aimAtOutcome gives the outcome its one signal, and marks the columns that cannot have moved it.
func (c *comparison) aimAtOutcome() error {
	outcome := c.Outcome.Column
	column := c.Table.Columns[outcome]
	column.Log = false // shares are of the mean in the table's units
	switch {
	case c.signals[outcome] == nil:
		return fmt.Errorf("the outcome %q needs %d values in the first window and one in the second", column.Name, leastBefore)
	case c.Outcome.Level != nil:
		column.Values = indicator(column.Values, *c.Outcome.Level)
		column.Levels = nil
	case len(c.signals[outcome]) > 1:
		return fmt.Errorf("the outcome %q has %d labels and no mean; name one, as in `outcome=%s=%s`", column.Name, len(column.Levels), column.Name, column.Levels[0])
	}
	c.signals[outcome] = signalsOf(column, c.Before)

	reaches := slices.Repeat([]bool{!c.signals[outcome][0].isFlat()}, len(c.findings))
	if reaches[outcome] && c.Graph != nil && !c.Discovered {
		reaches = c.Graph.Ancestors(outcome)
		reaches[outcome] = true
	}
	for column := range c.findings {
		c.findings[column].Reaches = c.findings[column].Reaches && reaches[column]
	}
	return nil
}

// judgeValues describes a column by its signal that moved most.
func (c *comparison) judgeValues(column int) error {
	f := &c.findings[column]
	standard := c.standard
	if c.Outcome != nil && column == c.Outcome.Column {
		standard.level = falseAlarms / testsPerSignal // it was named beforehand, not picked from many
	}
	for i, s := range c.signals[column] {
		moved := standard.ownChange(s)
		f.own.unusual = f.own.unusual || moved.unusual
		if i == 0 || moved.size > f.own.size {
			f.own.size, f.Level, f.Before, f.After = moved.size, s.level, s.before, s.after
		}
		if c.Outcome != nil {
			f.relevance = max(f.relevance, math.Abs(correlation(s, c.signals[c.Outcome.Column][0])))
		}
	}
	return nil
}

func (c *comparison) judgeMechanism(ctx context.Context, column int) error {
	f := &c.findings[column]
	var parents []*signal
	var parentsMoved float64
	for _, parent := range c.parents[column] {
		parents, parentsMoved = append(parents, c.signals[parent]...), max(parentsMoved, c.findings[parent].own.size)
	}
	if parents == nil {
		f.size, f.Changed = f.own.size, f.own.unusual
		return nil
	}
	for _, s := range c.signals[column] {
		moved, err := c.standard.mechanismChange(ctx, s, parents, parentsMoved)
		if err != nil {
			return err
		}
		f.size, f.Changed = max(f.size, moved.size), f.Changed || moved.unusual
	}
	return nil
}

// divide gives the columns their shares, if the outcome's mean has moved.
func (c *comparison) divide(ctx context.Context) error {
	outcome := c.Outcome.Column
	s := &system{blocks: blocksOf(c.Before, c.Table.Rows()), columns: len(c.findings)}
	if !isClearShift(c.signals[outcome][0], s.blocks) {
		return nil
	}
	// Parents go in by name, so that the simulation does not depend on the order of the columns.
	nodesOf := make([][]int, len(c.findings))
	var add func(column int) []int
	add = func(column int) []int {
		if nodesOf[column] != nil {
			return nodesOf[column]
		}
		var parents []int
		for _, parent := range slices.SortedFunc(slices.Values(c.parents[column]), func(a, b int) int {
			return cmp.Compare(c.Table.Columns[a].Name, c.Table.Columns[b].Name)
		}) {
			parents = append(parents, add(parent)...)
		}
		for _, signal := range c.signals[column] {
			nodesOf[column] = append(nodesOf[column], len(s.nodes))
			s.nodes = append(s.nodes, node{signal: signal, column: column, parents: parents})
		}
		return nodesOf[column]
	}
	add(outcome)
	if err := s.fit(ctx); err != nil {
		return err
	}
	shares, err := s.shares(ctx, c.Seed)
	for column, share := range shares {
		c.findings[column].Share = share
	}
	return err
}

// score gives each column the size of its mechanism's change, times its bearing on the outcome. Where
// all shares are known well, that product is known too: it is the column's part of the outcome's change.
func (c *comparison) score() {
	const (
		leastRelevance = 0.05 // a fault can be real and still hardly show in the outcome
		widestKnown    = 0.5  // of a share's interval
	)
	known := c.Outcome != nil && !slices.ContainsFunc(c.findings, func(f Finding) bool {
		return f.Reaches && (f.Share == nil || f.Share.High-f.Share.Low > widestKnown)
	})
	var outcomeShift float64
	if known {
		outcomeShift = mean(c.signals[c.Outcome.Column][0].values[c.Before:])
	}
	for column := range c.findings {
		f := &c.findings[column]
		switch {
		case !f.Reaches:
		case c.Outcome == nil:
			f.Score = c.credibleSize(column)
		case known:
			f.Score = math.Abs(f.Share.Estimate*outcomeShift) + leastRelevance*c.credibleSize(column)
		default:
			f.Score = (f.relevance + leastRelevance) * c.credibleSize(column)
		}
	}
}

// credibleSize discounts the size of a mechanism's change for what casts doubt on it.
func (c *comparison) credibleSize(column int) float64 {
	f := c.findings[column]
	size := f.size
	if c.Discovered { // a wrong edge must neither invent a change nor explain one away entirely
		size = (2*min(f.size, f.own.size) + f.own.size) / 3
	}
	if !f.Changed {
		size /= 2
	}
	after := c.signals[column][0].values[c.Before:]
	return size * math.Sqrt(float64(countPresent(after))/float64(len(after)))
}
