package lagged

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

type method = func(ctx context.Context, t *table.Table, columns []int, constraints *graph.Constraints) (probability, confounded [][]float64, err error)

// withinStep fills in what the result says of the pairs within a step.
func (s *system) withinStep(ctx context.Context, instant method, result *Result) error {
	var err error
	result.Innovations = s.innovations()
	if result.Innovations.Rows() < leastRows {
		return s.axis.TooShort(result.Innovations.Rows(), leastRows)
	}
	result.Probability, result.Confounded, err = instant(ctx, result.Innovations, s.used, s.constraints)
	if err != nil {
		return err
	}
	if err := s.allowForDrivers(ctx, result); err != nil {
		return err
	}
	return s.askThePast(ctx, result.Probability)
}

// isLabel tells a column whose residuals are no measurements.
func (s *system) isLabel(column int) bool {
	return s.table.Columns[column].Kind == table.Categorical || s.table.Columns[column].Kind == table.Binary
}

// innovations returns the equations' residuals, and labels as they are, on rows spread evenly over the series.
func (s *system) innovations() *table.Table {
	const most = 2500
	bySlot := make([][]float64, len(s.equations))
	gaps := make([]int, len(s.grid.Row))
	for _, column := range s.used {
		bySlot[column] = s.fullest[column][0].innovations()
		for slot, value := range bySlot[column] {
			if math.IsNaN(value) {
				gaps[slot]++
			}
		}
	}
	slots := slices.DeleteFunc(slices.Clone(s.grid.Slots), func(slot int) bool { return gaps[slot] > len(s.used)-2 })
	complete := slices.DeleteFunc(slices.Clone(slots), func(slot int) bool { return gaps[slot] > 0 })
	if len(complete) >= max(leastRows, min(most, len(slots)/2)) {
		slots = complete
	}
	if len(slots) > most {
		for i := range most {
			slots[i] = slots[i*len(slots)/most]
		}
		slots = slots[:most]
	}
	t := &table.Table{Columns: make([]table.Column, len(bySlot))}
	for j, column := range s.table.Columns {
		t.Columns[j] = table.Column{Name: column.Name, Values: make([]float64, len(slots))}
		switch {
		case bySlot[j] == nil:
		case s.isLabel(j):
			t.Columns[j] = table.Column{Name: column.Name, Kind: column.Kind, Levels: column.Levels, Values: linalg.Pick(s.grid.Spread(column.Values), slots)}
		default:
			t.Columns[j].Values = linalg.Pick(bySlot[j], slots)
		}
	}
	return t
}

// allowForDrivers looks for hidden series that move many columns at once. If there are any, it withdraws the
// links that they account for, and offers their past to the equations, so that no column's past stands in for it.
func (s *system) allowForDrivers(ctx context.Context, result *Result) error {
	g, err := graph.FromProbabilities(s.table.Names(), result.Probability, 0.5, nil)
	if err != nil {
		return err
	}
	innovations, parents := make([][]float64, len(s.used)), make([][]int, len(s.used))
	for i, column := range s.used {
		innovations[i] = s.fullest[column][0].innovations()
		series.Standardise(innovations[i])
	}
	for _, edge := range g.Edges {
		to := slices.Index(s.used, edge.To)
		parents[to] = append(parents[to], slices.Index(s.used, edge.From))
	}
	model := findDrivers(innovations, parents)
	if model == nil {
		return nil
	}
	s.withdraw(model, result)
	var present []term
	if s.webbed {
		// The drivers' own future is then partly foreseen by many columns. Their present value, read from the
		// columns themselves, takes that in.
		for i, column := range s.used {
			innovations[i] = slices.Clone(s.equations[column][0].response)
			series.Standardise(innovations[i])
		}
	}
	drivers, _ := model.scores.Dims()
	for k := range drivers {
		values := make([]float64, len(s.grid.Row))
		for i, column := range innovations {
			floats.AddScaled(values, model.scores.At(k, i), series.Filled(column))
		}
		if driver := straightSource(values); driver != nil {
			s.sources, present = append(s.sources, driver), append(present, term{past: past{driver, 0}})
		}
	}
	return s.each(ctx, "allowing for hidden drivers", func(e *equation) {
		if s.webbed {
			e.force(present...)
			e.round(nil)
		}
		e.search()
	})
}

func (s *system) withdraw(model *factorModel, result *Result) {
	// A withdrawn link is not ruled out. The data cannot tell it from the drivers.
	const withdrawn, shared = 0.1, 0.95
	if result.Confounded == nil {
		result.Confounded = linalg.Square(len(result.Probability))
	}
	var driven []string
	for i, a := range s.used {
		if model.share(i, i) > 0.1 {
			driven = append(driven, s.table.Columns[a].Name)
		}
		for j, b := range s.used {
			if !slices.Contains(model.parents[i], j) && !slices.Contains(model.parents[j], i) {
				result.Probability[a][b] *= withdrawn
			}
			if i != j && math.Abs(model.share(i, j)) > 0.1 {
				result.Confounded[a][b] = max(result.Confounded[a][b], shared)
			}
		}
	}
	s.warn("hidden-driver", driven, "something that is not in the table moves %s together; links within a step are reported only where they stand out from that",
		words.Quoted(driven))
}
