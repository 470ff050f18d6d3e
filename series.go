package etio

import (
	"fmt"

	"github.com/etio/etio/internal/discover/lagged"
)

// Series tells how discovery read a table that has a time.
type Series struct {
	// Step is the length of a lag, such as "1 month".
	Step  string
	Units int
	// Transforms has an entry for each column.
	Transforms []Transform
	// LaggedSigns is to the graph's lagged edges what [Discovery].Signs is to its edges.
	LaggedSigns []int
}

// Transform tells what was done to a column before its causes were sought.
type Transform struct {
	// Logarithm is set where the noise grows with the level, Differenced for a random walk, and Trend where one was removed.
	Logarithm, Differenced, Trend bool
	// Shifts counts the jumps in level that were removed.
	Shifts int
	// Seasons holds the period, in steps, of each season that was removed.
	Seasons []float64
}

// Steps lists what was done, in words. It is empty, and not nil, for a column that was left as it was.
func (t Transform) Steps() []string {
	steps := []string{}
	for _, step := range []struct {
		done bool
		name string
	}{{t.Logarithm, "logarithm"}, {t.Differenced, "differenced"}, {t.Trend, "trend removed"}, {t.Shifts > 0, "level shift removed"}} {
		if step.done {
			steps = append(steps, step.name)
		}
	}
	for _, period := range t.Seasons {
		steps = append(steps, fmt.Sprintf("season of %v steps removed", period))
	}
	return steps
}

func newSeries(found *lagged.Result) *Series {
	if found == nil {
		return nil
	}
	s := &Series{Step: found.Axis.Clock.String(), Units: len(found.Axis.Units), LaggedSigns: found.Signs}
	for _, transform := range found.Transforms {
		s.Transforms = append(s.Transforms, Transform(transform))
	}
	return s
}
