package etio

import (
	"context"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/etio/etio/internal/causal/law"
	"github.com/etio/etio/internal/causal/modelfile"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/internal/learn/condfip"
	"github.com/etio/etio/table"
)

// savedModel is stored field by field, so the names of all the fields that it reaches are part of the format.
type savedModel struct {
	Contents   contents
	Mechanisms []*scm.Mechanism
}

// Save writes the model with all that its answers need: the mechanisms, the graph with its
// probabilities, the knowledge, the network's weights, and the table itself.
func (m *Model) Save(ctx context.Context, w io.Writer) error {
	fitted, plan, err := m.fitted(ctx)
	if err != nil {
		return err
	}
	system, err := fitted.system(ctx)
	if err != nil {
		return err
	}
	saved := savedModel{m.contents, system.Mechanisms}
	saved.Contents.Table = withoutIdentifiers(m.contents.Table)
	saved.Contents.Plan = plan
	if m.contents.Method != scm.Kernel {
		saved.Contents.Weights, err = ownOrBuiltin(m.contents.Weights, condfip.Architecture)
		if err != nil {
			return err
		}
	}
	if slices.ContainsFunc(system.Mechanisms, func(m *scm.Mechanism) bool { return m.Law != nil }) {
		saved.Contents.LawWeights, err = ownOrBuiltin(m.contents.LawWeights, law.Architecture)
		if err != nil {
			return err
		}
	}
	if m.contents.format1 {
		return modelfile.Write(w, modelfile.First, &saved)
	}
	return modelfile.Write(w, modelfile.Newest, &saved)
}

// withoutIdentifiers returns the table with each identifier that was set aside replaced by a serial
// number. Answers need only know which rows share one.
func withoutIdentifiers(t *table.Table) *table.Table {
	plain := *t
	plain.Aside = slices.Clone(t.Aside)
	for i, column := range t.Aside {
		if !slices.Contains(t.SetAside, table.SetAside{Name: column.Name, Reason: "identifier"}) {
			continue
		}
		distinct := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(column.Values))), math.IsNaN)
		serial := table.Column{Name: column.Name, Kind: column.Kind, Values: slices.Clone(column.Values)}
		for row, value := range column.Values {
			number, present := slices.BinarySearch(distinct, value)
			if present {
				serial.Values[row] = float64(number)
			}
		}
		for number := range column.Levels {
			serial.Levels = append(serial.Levels, strconv.Itoa(number))
		}
		plain.Aside[i] = serial
	}
	return &plain
}

// Load reads what [Model.Save] wrote. The model gives the same answers as the one that was saved.
func Load(r io.Reader) (*Model, error) {
	saved, format, err := modelfile.Read[savedModel](r)
	if err != nil {
		return nil, err
	}
	if !saved.consistent() {
		return nil, modelfile.ErrDamaged
	}
	saved.Contents.format1 = format == modelfile.First
	m, err := newModel(saved.Contents)
	if err != nil {
		return nil, err
	}
	fitted, _, err := m.fitted(context.Background()) // with a plan, there is nothing to wait for
	if err != nil || len(saved.Mechanisms) != len(fitted.Table().Columns) {
		return nil, modelfile.ErrDamaged
	}
	for variable, mechanism := range saved.Mechanisms {
		if !fitted.fitter.Restore(variable, fitted.dag.Parents[variable], mechanism) {
			return nil, modelfile.ErrDamaged
		}
	}
	return m, nil
}

func (s *savedModel) consistent() bool {
	c := &s.Contents
	return c.Table != nil && c.Graph != nil && c.Table.CheckUsable() == nil && c.Graph.Validate() == nil &&
		slices.Equal(c.Graph.Variables, c.Table.Names()) && (c.Plan == nil && c.Table.Design.Time == nil || c.Plan != nil && c.Plan.Fits(c.Table)) &&
		int(c.Method) < len(MechanismNames()) && !slices.ContainsFunc(c.Drawn, func(row int) bool { return row < 0 || row >= c.Table.Rows() })
}
