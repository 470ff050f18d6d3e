package etio

import (
	"context"
	"slices"

	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/internal/num/regress"
	"github.com/etio/etio/table"
)

// Node describes the mechanism of one column.
type Node struct {
	Name    string     `json:"name"`
	Kind    table.Kind `json:"kind"`
	Parents []string   `json:"parents"`
	// Mechanism names the predictor with the most weight: "linear", "additive", "kernel" or "condfip".
	// Without parents it is "root". For a discrete column " logistic" or " softmax" follows.
	Mechanism string `json:"mechanism"`
	// NetworkWeight is Cond-FiP's share of the prediction.
	NetworkWeight float64 `json:"network_weight"`
	// Score is 1 if the parents predict held-out rows perfectly and 0 if they do not help: R² for a
	// numeric column, and the share of the log loss saved for a discrete one. Each row is held out in turn.
	Score float64 `json:"score"`
	// Noise is the standard deviation of a numeric column's residuals, in its units.
	Noise float64 `json:"noise,omitempty"`
	// VaryingNoise tells that the scale of the noise follows the parents.
	VaryingNoise bool `json:"varying_noise"`
	// RankedNoise tells that the parents change the shape of the column's distribution, so that its
	// noise is a rank within that, and not a residual.
	RankedNoise bool `json:"ranked_noise"`
	// Masses are values, such as 0, whose probabilities the parents set. Mechanism and Noise then describe the other rows.
	Masses []float64 `json:"masses,omitempty"`
	// Rows counts the rows that were complete and unmanipulated enough to fit it.
	Rows int `json:"row_count"`
}

// Summary describes a model.
type Summary struct {
	// Nodes are in the order of the table's columns.
	Nodes    []Node          `json:"nodes"`
	Warnings []table.Warning `json:"-"`
}

// Summary tells what each column's mechanism uses, and how well it predicts held-out rows.
func (m *Model) Summary(ctx context.Context) (*Summary, error) {
	if m.hasTime() {
		return m.summaryInTime(ctx)
	}
	system, err := m.system(ctx)
	if err != nil {
		return nil, err
	}
	summary := &Summary{Warnings: slices.Concat(m.Warnings(), m.mechanismWarnings(system.Mechanisms))}
	for variable, mechanism := range system.Mechanisms {
		v := &m.data.Variables[variable]
		node := Node{
			Name: v.Name, Kind: v.Kind, Parents: m.names(mechanism.Parents), Mechanism: mechanismName(mechanism),
			Score: mechanism.Score, Rows: mechanism.Rows,
		}
		if numeric := mechanism.Numeric; numeric != nil {
			node.NetworkWeight, node.VaryingNoise = numeric.Regression.Weight(regress.Learned), numeric.Regression.Spread != nil
			if numeric.Shape.Ranked() {
				node.RankedNoise, node.Masses = true, slices.Clone(numeric.Shape.Masses)
			}
			if v.Low < v.High {
				node.Noise = numeric.Deviation * numeric.Unit
			}
		}
		summary.Nodes = append(summary.Nodes, node)
	}
	return summary, nil
}

func mechanismName(mechanism *scm.Mechanism) string {
	if len(mechanism.Parents) == 0 {
		return "root"
	}
	weight, suffix := func(family regress.Family) float64 { return mechanism.Numeric.Regression.Weight(family) }, ""
	if choice := mechanism.Choice; choice != nil {
		weight, suffix = func(family regress.Family) float64 { return float64(family & choice.Classifier.Family) }, " softmax"
		if choice.Classifier.Classes == 2 {
			suffix = " logistic"
		}
	}
	weights := []float64{weight(regress.Linear), weight(regress.Additive), weight(regress.Smooth | regress.Adaptive), weight(regress.Learned)}
	return []string{"linear", "additive", "kernel", "condfip"}[slices.Index(weights, slices.Max(weights))] + suffix
}
