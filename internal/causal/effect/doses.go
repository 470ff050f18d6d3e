package effect

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// DefaultSteps contrasts each label of the cause with its commonest, or else its quartiles. Where those
// tie, it takes two neighbouring values.
func DefaultSteps(cause *scm.Variable) []scm.Step {
	if cause.Levels != nil && cause.Kind != table.Ordinal {
		var steps []scm.Step
		commonest := cause.Support[cause.ByFrequency()[0]]
		for _, level := range cause.Support {
			if level != commonest {
				steps = append(steps, scm.Step{From: commonest, To: level})
			}
		}
		return steps
	}
	sorted := cause.Sorted()
	step := scm.Step{From: quantile(cause, sorted, 0.25), To: quantile(cause, sorted, 0.75)}
	if step.From == step.To {
		distinct := slices.Compact(sorted)
		at := min(slices.Index(distinct, step.From), len(distinct)-2)
		step = scm.Step{From: distinct[at], To: distinct[at+1]}
	}
	return []scm.Step{step}
}

// DefaultTarget is a column's mean, or the probability of the second of its two labels, or of the
// commonest of more.
func DefaultTarget(data *scm.Data, variable int) scm.Target {
	v := &data.Variables[variable]
	target := scm.Target{Variable: variable, Level: math.NaN()}
	switch {
	case v.Levels != nil && len(v.Support) == 2:
		target.Level = v.Support[1]
	case v.Kind == table.Categorical:
		target.Level = v.Support[v.ByFrequency()[0]]
	}
	return target
}

// Doses returns the values of a cause at which a curve is taken: its commonest levels, or equal
// steps over the middle 95% of its values.
func Doses(v *scm.Variable, count int) []float64 {
	const mostLevels = 20
	var values []float64
	if v.Discrete() || v.Levels != nil {
		for _, level := range v.ByFrequency()[:min(len(v.Support), mostLevels)] {
			values = append(values, v.Support[level])
		}
		return slices.Sorted(slices.Values(values))
	}
	sorted := v.Sorted()
	low, high := quantile(v, sorted, 0.025), quantile(v, sorted, 0.975)
	if low == high {
		low, high = v.Low, v.High
	}
	for i := range count {
		share := float64(i) / float64(count-1)
		value := low + share*(high-low)
		if v.Log {
			value = low * math.Pow(high/low, share)
		}
		if v.Kind != table.Continuous {
			value = math.Round(value)
		}
		values = append(values, value)
	}
	return slices.Compact(values)
}

// quantile interpolates between the sorted values of a continuous column, and takes the nearest of any other.
func quantile(v *scm.Variable, sorted []float64, share float64) float64 {
	position := share * float64(len(sorted)-1)
	if v.Kind != table.Continuous {
		return sorted[int(math.Round(position))]
	}
	below, above := sorted[int(position)], sorted[int(math.Ceil(position))]
	return below + (position-math.Floor(position))*(above-below)
}

// AsObserved returns a variable of a frequency table with each value as often as it was observed, in
// proportion if that is very often, so that its quantiles and its commonest label are the observations'.
func AsObserved(v *scm.Variable, frequency *table.Column) (*scm.Variable, error) {
	const mostValues = 1_000_000
	if frequency == nil {
		return v, nil
	}
	scale := min(1, mostValues/floats.Sum(frequency.Values))
	column := table.Column{Name: v.Name, Kind: v.Kind, Levels: v.Levels, Log: v.Log}
	for row, count := range frequency.Values {
		column.Values = append(column.Values, slices.Repeat(v.Values[row:row+1], int(math.Ceil(scale*count)))...)
	}
	data, err := scm.NewData(&table.Table{Columns: []table.Column{column}})
	if err != nil {
		return nil, err
	}
	return &data.Variables[0], nil
}
