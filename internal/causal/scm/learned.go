package scm

import (
	"context"
	"math/rand/v2"

	"github.com/etio/etio/internal/causal/law"
	"github.com/etio/etio/table"
)

// fitLaw lets the network draw the fresh values of a numeric variable that has too few rows to show formulas its shape.
func (f *Fitter) fitLaw(ctx context.Context, m *Mechanism, frame Frame, values []float64) (err error) {
	y := mapped(values, m.variable.analysed)
	if f.options.Method != Auto || f.options.Law == nil || f.condition != nil || m.Score > 1-formulaShare || !law.Suits(y, len(m.Parents)) {
		return nil
	}
	var parents []law.Parent
	for k, values := range m.analysedParents(frame, len(y)) {
		parents = append(parents, law.Parent{Values: values, IsLabel: m.causes[k].Kind == table.Categorical})
	}
	if m.Law, err = law.NewContext(ctx, parents, y); err != nil {
		return err
	}
	m.lawNetwork, err = f.options.Law()
	return err
}

// restoreLaw reports whether a stored mechanism has no law, or a whole one.
func (f *Fitter) restoreLaw(m *Mechanism) bool {
	if m.Law == nil {
		return true
	}
	if f.options.Law == nil || m.variable.Discrete() {
		return false
	}
	var err error
	m.lawNetwork, err = f.options.Law()
	return err == nil && m.Law.Restore(len(m.Parents))
}

func (m *Mechanism) analysedParents(frame Frame, rows int) (parents [][]float64) {
	for k, cause := range m.causes {
		parents = append(parents, mapped(frame[m.Parents[k]][:rows], cause.analysed))
	}
	return parents
}

// fresh is given, for drawing new rows.
func (m *Mechanism) fresh(frame Frame, rows int) conditional {
	given := m.given(frame, rows)
	if shaped, ok := given.(shapedGiven); ok && m.Law != nil {
		return learnedGiven{shaped, m.lawNetwork.Given(m.Law, m.analysedParents(frame, rows))}
	}
	return given
}

// learnedGiven draws from the network's law, and leaves to the formulas a row for which that has no answer.
type learnedGiven struct {
	shapedGiven
	laws *law.Laws
}

func (g learnedGiven) draw(row int, rng *rand.Rand) (value float64) {
	for range attempts {
		analysed, ok := g.laws.Quantile(row, rng.Float64())
		if !ok {
			return g.shapedGiven.draw(row, rng)
		}
		if value = g.rounded(g.variable.fromAnalysed(analysed)); g.usual(row, value) {
			break
		}
	}
	return value
}
