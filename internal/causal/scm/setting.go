package scm

import (
	"slices"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
)

// setting is what a mechanism depends on, in a batch of rows.
type setting struct {
	data *Data
	rows int
	// x holds the regression's inputs, and labels the parents that act by a shift for each label.
	x      [][]float64
	labels []regress.Labels
	// conditions is nil if the table has one condition, or if those of the rows are not known.
	conditions []int
}

func (m *Mechanism) setting(frame Frame, rows int) setting {
	at := setting{data: m.data, rows: rows}
	for k, cause := range m.causes {
		values := frame[m.Parents[k]][:rows]
		at.x = append(at.x, cause.inputs(values)...)
		if cause.shifted {
			at.labels = append(at.labels, regress.Labels{Of: cause.levels(values), Count: len(cause.Support)})
		}
	}
	origins := m.data.origins(frame, rows)
	if origins != nil && m.data.condition != nil {
		at.conditions = linalg.Pick(m.data.condition, origins)
	}
	return at
}

// empty reports that there is nothing to depend on.
func (at setting) empty() bool { return len(at.x) == 0 && len(at.labelSets()) == 0 }

// labelSets returns the labels, and then the conditions if they are known and act as labels do.
func (at setting) labelSets() []regress.Labels {
	if at.conditions == nil || at.data.format1 {
		return at.labels
	}
	return append(slices.Clip(at.labels), regress.Labels{Of: at.conditions, Count: at.data.conditions, Batch: true})
}

func (at setting) labelCounts() (counts []int) {
	for _, set := range at.labelSets() {
		counts = append(counts, set.Count)
	}
	return counts
}

func (at setting) pick(rows []int) setting {
	if len(rows) == at.rows {
		return at
	}
	picked := setting{data: at.data, rows: len(rows), x: Frame(at.x).Pick(rows)}
	for _, set := range at.labels {
		picked.labels = append(picked.labels, regress.Labels{Of: linalg.Pick(set.Of, rows), Count: set.Count})
	}
	if at.conditions != nil {
		picked.conditions = linalg.Pick(at.conditions, rows)
	}
	return picked
}

// rankLabels returns each label's rank by its mean of y, for each set. As an input the rank lets labels
// differ in more than their shifts, with like labels sharing a curve. There must be other inputs to curve in.
func (at setting) rankLabels(y []float64) [][]float64 {
	if len(at.x) == 0 {
		return nil
	}
	var ranks [][]float64
	centre := regress.Standardize(y).Centre
	for _, set := range at.labels {
		means, counts := make([]float64, set.Count), make([]float64, set.Count)
		for row, label := range set.Of {
			counts[label]++
			means[label] += (y[row] - centre - means[label]) / counts[label]
		}
		own := make([]float64, set.Count)
		for rank, label := range evenly(linalg.Sequence(set.Count), means, set.Count) {
			own[label] = float64(rank)
		}
		ranks = append(ranks, own)
	}
	return ranks
}

// withRanks returns the inputs, and then the ranks of the rows' labels.
func (at setting) withRanks(ranks [][]float64) [][]float64 {
	x := slices.Clip(at.x)
	for k, own := range ranks {
		x = append(x, linalg.Pick(own, at.labels[k].Of))
	}
	return x
}

// probabilities runs a classifier. Where the rows' conditions are not known, it averages over the
// table's: a curve at the mean condition is not the mean of the curves.
func (at setting) probabilities(c *regress.Classifier) []float64 {
	var labels [][]int
	for _, set := range at.labelSets() {
		labels = append(labels, set.Of)
	}
	return c.Probabilities(at.x, labels, at.data.condition, at.rows)
}
