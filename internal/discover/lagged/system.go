package lagged

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// A system holds a table's prepared series, and an equation for each.
type system struct {
	table      *table.Table
	axis       *series.Axis
	grid       *series.Grid
	transforms []series.Transform
	// used lists the columns that take part. present and equations are by column, and nil for the others.
	used    []int
	present []*source
	// equations has one for each common level of a categorical column, and a single one for any other.
	equations [][]*equation
	// fullest holds the equations with their weak terms too, which leave the cleanest innovations.
	fullest     [][]*equation
	sources     []*source
	constraints *graph.Constraints

	lags int
	// worth is the share of the rows that the trends and seasons have left, and enough the most rows that count.
	worth, enough float64
	// webbed tells that weak links are everywhere, so that only strong ones are reported.
	webbed bool

	progress func(stage string, done, total int)
	warnings []table.Warning
}

const (
	mostRows = 20_000
	// Unless told otherwise the search goes back farthest steps, or fewer if that would make more than
	// mostPasts past values.
	farthest, mostPasts = 24, 600
)

func newSystem(ctx context.Context, t *table.Table, keep []int, constraints *graph.Constraints, options Options) (*system, error) {
	if options.Lags < 0 || options.Lags > graph.MaxLag {
		return nil, fmt.Errorf("`lags` must lie between 1 and %d, not %d", graph.MaxLag, options.Lags)
	}
	axis, err := series.Place(t.Design)
	if err != nil {
		return nil, err
	}
	rows := axis.Latest(mostRows)
	s := &system{table: t, axis: axis, constraints: constraints, lags: options.Lags, progress: options.Progress, warnings: axis.Warnings()}
	if s.lags == 0 {
		s.lags = max(1, min(farthest, len(rows)/20, len(axis.Rows)/len(axis.Units)/3, max(5, mostPasts/len(keep))))
	}
	if usable := axis.Following(max(1, options.Lags)); usable < leastRows {
		return nil, axis.TooShort(usable, leastRows)
	}
	s.grid = axis.Grid(rows, max(s.lags, series.MinReach))
	const slicesPerColumn = 32
	job := fmt.Sprintf("discovery in %d series of %d steps", len(keep), len(rows))
	if err := usage.CheckMemory(job, 8*slicesPerColumn*float64(len(keep)*len(s.grid.Row)), "choose fewer columns with `columns` or `exclude`"); err != nil {
		return nil, err
	}
	return s, s.prepare(ctx, keep)
}

func (s *system) prepare(ctx context.Context, keep []int) error {
	prepared, err := series.Prepare(ctx, s.grid, s.table.Columns, series.Steadied)
	if err != nil {
		return err
	}
	s.present, s.equations = make([]*source, len(prepared)), make([][]*equation, len(prepared))
	s.transforms = make([]series.Transform, len(prepared))
	sources := make([][]*source, len(prepared))
	err = parallel.For(ctx, len(keep), func(k int) error {
		sources[keep[k]] = sourcesOf(keep[k], s.table.Columns[keep[k]].Kind, prepared[keep[k]])
		return nil
	})
	if err != nil {
		return err
	}
	var leftOut []string
	spent := 0
	for _, column := range keep {
		s.transforms[column] = prepared[column].Transform
		if sources[column] == nil {
			leftOut = append(leftOut, s.table.Columns[column].Name)
			continue
		}
		s.used, s.present[column], s.sources = append(s.used, column), sources[column][0], append(s.sources, sources[column]...)
		spent = max(spent, prepared[column].Spent)
	}
	if len(s.used) < 2 {
		return errors.New("a series needs two usable columns, and time or the unit alone gives " + words.Quoted(leftOut) + ", or too few of their steps have values")
	}
	if leftOut != nil {
		s.warn("determined-by-time", leftOut, "discovery leaves out %s: time or the unit alone gives their values, or too few steps in a row have any", words.Quoted(leftOut))
	}
	s.worth = max(0.25, 1-float64(spent)/float64(len(s.grid.Slots)))
	if s.grid.Units > 1 {
		// Taking out the units' means correlates all their steps by about 2/length (Nickell 1981). Rows beyond
		// those that would make that significant do not count.
		const atLeast = 150
		rows := float64(len(s.grid.Slots))
		length := rows / float64(s.grid.Units)
		s.worth = min(s.worth, max(atLeast, 1.5*length*length)/rows)
	}
	for _, column := range s.used {
		for _, response := range s.present[column].responses() {
			s.equations[column] = append(s.equations[column], s.newEquation(column, response))
		}
	}
	return nil
}

// each runs a job on every equation.
func (s *system) each(ctx context.Context, stage string, job func(e *equation)) error {
	all := slices.Concat(s.equations...)
	return parallel.For(ctx, len(all), func(i int) error {
		if s.progress != nil {
			s.progress(stage, i, len(all))
		}
		job(all[i])
		return nil
	})
}

// explain fits the equations. In a long real series nearly every column's past says a little about every
// other, through causes that were not measured, and a significant link is then no direct one. If it finds such a web,
// it lets the rows count only as so many that a link must explain about 2% of what is left of its effect.
func (s *system) explain(ctx context.Context) error {
	const stage = "fitting the past"
	const enough = 600
	s.enough, s.fullest = enough, s.equations
	if err := s.each(ctx, stage, (*equation).search); err != nil {
		return err
	}
	if float64(len(s.grid.Slots))*s.worth <= enough {
		return nil
	}
	strong, tempered := s.linkedPairs(), s.equations
	s.enough, s.equations = math.Inf(1), s.copyEquations()
	s.fullest = s.equations
	if err := s.each(ctx, stage, func(e *equation) { e.round(e.screen()) }); err != nil {
		return err
	}
	all := s.linkedPairs()
	if all-strong <= max(len(s.used)/2, strong/2) || all <= 3*len(s.used)/2 {
		return s.each(ctx, stage, (*equation).search)
	}
	s.enough, s.equations, s.webbed = enough, tempered, true
	s.warn("weak-links", nil, "the past of one column says a little about another in at least %d more pairs, as when causes that are not in the table "+
		"act on many; only links that explain about 2%% or more of their effect's remaining variance are reported", all-strong)
	return nil
}

func (s *system) copyEquations() [][]*equation {
	copies := make([][]*equation, len(s.equations))
	for column, own := range s.equations {
		for _, e := range own {
			copies[column] = append(copies[column], e.copy())
		}
	}
	return copies
}

func (s *system) linkedPairs() int {
	pairs := map[[2]int]bool{}
	for _, e := range slices.Concat(s.equations...) {
		for t := range e.chosen {
			for _, end := range t.ends() {
				if end.source.column != e.column && end.source.column != hidden {
					pairs[[2]int{end.source.column, e.column}] = true
				}
			}
		}
	}
	return len(pairs)
}

// narrowLags ends the search one lag beyond the farthest that an equation has taken.
func (s *system) narrowLags() {
	taken := 1
	for _, e := range slices.Concat(s.equations...) {
		for t := range e.chosen {
			taken = max(taken, t.lag, t.times.lag)
		}
	}
	s.lags = min(s.lags, taken+1)
}

// acrossSteps weighs the lagged links. A link must hold both with and without the effect's causes in the same
// step: without them it might run through one, and with them it might come of conditioning on a common effect.
func (s *system) acrossSteps(ctx context.Context, instant [][]float64) (map[link]support, error) {
	all := slices.Concat(s.equations...)
	found := make([]map[link]support, len(all))
	err := parallel.For(ctx, len(all), func(i int) error {
		e := all[i]
		found[i] = e.links(1)
		var causes []term
		for _, column := range s.used {
			if mayCause(instant, column, e.column) {
				causes = append(causes, term{past: past{s.present[column], 0}})
			}
		}
		if causes == nil {
			return nil
		}
		given, share := e.given(causes...), 1.0
		if s.webbed {
			// The bar is a share of all that the past leaves, however little of that the step's causes leave.
			share = min(1, given.variance()/e.variance())
		}
		direct := given.links(share)
		for l, alone := range found[i] {
			found[i][l] = support{min(alone.probability, direct[l].probability), alone.sign}
		}
		return nil
	})
	links := map[link]support{}
	for _, own := range found {
		for l, candidate := range own {
			if l.lag <= s.lags && candidate.probability > links[l].probability {
				links[l] = candidate
			}
		}
	}
	if s.webbed {
		dropRelayed(links, instant)
	}
	return links, err
}
