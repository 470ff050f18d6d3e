package web

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/table"
)

const whatIfRows = 2000

type whatIfAnswer struct {
	api.Envelope
	Shifts []shift `json:"shifts"`
}

// shift is a column's mean, or the share of one of its labels, as things are and under the settings.
type shift struct {
	Column string  `json:"column"`
	Level  string  `json:"level,omitempty"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// Spread is the standard deviation as things are, which lets columns be compared.
	Spread float64 `json:"spread"`
}

func (w Work) interventions() []string {
	var texts []string
	for _, setting := range w.Settings {
		texts = append(texts, setting.Column+"="+setting.Value)
	}
	return texts
}

// whatIf draws rows twice with the same noise, so that only the columns downstream of the settings differ.
func (b *bench) whatIf(ctx context.Context, work Work) (*whatIfAnswer, error) {
	source, err := b.fitted(ctx, work)
	if err != nil {
		return nil, err
	}
	options := etio.SampleOptions{Rows: whatIfRows, Seed: work.Discovery.Seed}
	before, err := source.Model.Sample(ctx, options)
	if err != nil {
		return nil, err
	}
	for _, text := range work.interventions() {
		intervention, err := source.Model.ParseIntervention(text)
		if err != nil {
			return nil, err
		}
		options.Do = append(options.Do, intervention)
	}
	after, err := source.Model.Sample(ctx, options)
	if err != nil {
		return nil, err
	}
	answer := &whatIfAnswer{b.client.Envelope(after.Warnings), []shift{}}
	for i, column := range before.Columns {
		isSet := slices.ContainsFunc(work.Settings, func(s Setting) bool { return s.Column == column.Name })
		if !isSet && !floats.Same(column.Values, after.Columns[i].Values) {
			answer.Shifts = append(answer.Shifts, shiftsOf(column, after.Columns[i].Values)...)
		}
	}
	return answer, nil
}

func shiftsOf(column table.Column, after []float64) []shift {
	compare := func(level string, before, after []float64) shift {
		return shift{column.Name, level, stat.Mean(before, nil), stat.Mean(after, nil), stat.StdDev(before, nil)}
	}
	if column.Levels == nil {
		return []shift{compare("", column.Values, after)}
	}
	var shifts []shift
	for code, level := range column.Levels {
		if code > 0 || len(column.Levels) > 2 {
			shifts = append(shifts, compare(level, indicator(column.Values, code), indicator(after, code)))
		}
	}
	return shifts
}

func indicator(values []float64, code int) []float64 {
	marks := make([]float64, len(values))
	for row, value := range values {
		if value == float64(code) {
			marks[row] = 1
		}
	}
	return marks
}
