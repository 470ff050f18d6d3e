package scm

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
	"github.com/etio/etio/table"
)

// Choice is the mechanism of a discrete variable, whose parents set the probabilities p of its levels.
//
// A categorical variable takes the level with the largest ln p + noise, given a centred Gumbel noise
// for each level. A binary or ordinal one takes the level at which the cumulative probability
// passes σ(noise), given one logistic noise; for two levels that is the same rule.
type Choice struct {
	Classifier *regress.Classifier
	// Level k has the share Shares[k] of class Classes[k]: in format 1 the rarest of very many share a class.
	Classes []int
	Shares  []float64
}

// fitChoice fits the mechanism of a discrete variable to its examples.
func (f *Fitter) fitChoice(ctx context.Context, m *Mechanism, at setting, values []float64, options regress.Options) (err error) {
	v, classes := m.variable, len(m.variable.Support)
	c := &Choice{Classes: linalg.Sequence(classes), Shares: slices.Repeat([]float64{1}, classes)}
	affordable := max(2, mostChoiceWeights/(1+len(at.x)+len(options.Nuisance)))
	if f.format1 && affordable < classes {
		classes = affordable
		c.poolRarest(v, classes)
	}
	classOfRow, counts := linalg.Pick(c.Classes, v.levels(values)), make([]float64, classes)
	for _, class := range classOfRow {
		counts[class]++
	}
	c.Classifier, err = regress.FitClassifier(ctx, at.x, classOfRow, classes, options)
	if err != nil {
		return err
	}
	var entropy float64
	for _, count := range counts {
		if count > 0 {
			share := count / float64(len(values))
			entropy -= share * math.Log(share)
		}
	}
	if len(m.Parents) > 0 && entropy > 0 {
		m.Score = 1 - c.Classifier.HeldOutLoss/entropy
	}
	m.Choice = c
	return nil
}

func (c *Choice) valid(v *Variable, inputs int, labels []int) bool {
	return c != nil && c.Classifier != nil && c.Classifier.Valid(inputs, labels) &&
		len(c.Classes) == len(v.Support) && len(c.Shares) == len(v.Support) &&
		slices.Min(c.Classes) >= 0 && slices.Max(c.Classes) < c.Classifier.Classes
}

type choiceGiven struct {
	variable      *Variable
	probabilities []float64 // [row*levels+level]
}

func (c *Choice) given(v *Variable, at setting) choiceGiven {
	byClass, levels, rows := at.probabilities(c.Classifier), len(c.Classes), at.rows
	given := choiceGiven{v, make([]float64, rows*levels)}
	for row := range rows {
		for level, class := range c.Classes {
			// The floor leaves every level an interval of noise that float64 can tell from its neighbours'.
			given.probabilities[row*levels+level] = max(1e-9, c.Shares[level]*byClass[row*c.Classifier.Classes+class])
		}
	}
	return given
}

func (g choiceGiven) at(row int) []float64 {
	levels := len(g.variable.Support)
	return g.probabilities[row*levels:][:levels]
}

// quantile returns the level at which the cumulative probability passes the given share.
func (g choiceGiven) quantile(row int, share float64) float64 {
	p := g.at(row)
	level, left := 0, share*floats.Sum(p)
	for ; level < len(p)-1 && left >= p[level]; level++ {
		left -= p[level]
	}
	return g.variable.Support[level]
}

func (g choiceGiven) value(row int, noise []float64) float64 {
	if g.variable.Kind != table.Categorical {
		return g.quantile(row, 1/(1+math.Exp(-noise[0])))
	}
	best, highest := 0, math.Inf(-1)
	for level, p := range g.at(row) {
		if height := math.Log(p) + noise[level]; height > highest {
			best, highest = level, height
		}
	}
	return g.variable.Support[best]
}

const eulerGamma = 0.5772156649015329 // the mean of a standard Gumbel variable

func gumbel(rng *rand.Rand) float64 { return -math.Log(-math.Log(openUniform(rng))) }

func (g choiceGiven) abduct(row int, value float64, rng *rand.Rand, noise []float64) {
	p, chosen := g.at(row), g.variable.level(value)
	if g.variable.Kind != table.Categorical {
		within := 0.001 + 0.998*rng.Float64()
		noise[0] = logit((floats.Sum(p[:chosen]) + within*p[chosen]) / floats.Sum(p))
		return
	}
	// The maximum is a standard Gumbel whichever level has it, and the others are Gumbels cut off
	// there (Maddison, Tarlow and Minka, 2014).
	highest := gumbel(rng)
	for level := range p {
		height := highest
		if level != chosen {
			height = min(highest-1e-9, -math.Log(math.Exp(-highest)+math.Exp(-gumbel(rng))/p[level]))
		}
		noise[level] = height - math.Log(p[level]) - eulerGamma
	}
}

func (g choiceGiven) draw(row int, rng *rand.Rand) float64 { return g.quantile(row, rng.Float64()) }

func (g choiceGiven) expect(row int, level float64, _ []float64) float64 {
	if math.IsNaN(level) {
		return floats.Dot(g.at(row), g.variable.Support)
	}
	return g.at(row)[g.variable.level(level)]
}

func (g choiceGiven) logDensity(row int, value float64) float64 {
	return math.Log(g.probability(row, value))
}

func (g choiceGiven) probability(row int, value float64) float64 {
	return g.at(row)[g.variable.level(value)]
}

func (g choiceGiven) likeliest(row int) float64 { return g.variable.Support[floats.MaxIdx(g.at(row))] }

// usualNoise returns count rows of noise, each term spanning its distribution evenly in random order.
func (*Choice) usualNoise(v *Variable, count int, rng *rand.Rand) []float64 {
	width := v.NoiseWidth()
	noise := make([]float64, count*width)
	for term := range width {
		for row, rank := range rng.Perm(count) {
			share := (float64(rank) + 0.5) / float64(count)
			noise[row*width+term] = logit(share)
			if v.Kind == table.Categorical {
				noise[row*width+term] = -math.Log(-math.Log(share)) - eulerGamma
			}
		}
	}
	return noise
}
