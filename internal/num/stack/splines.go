package stack

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
)

// splineModel is a sum of products of lines, hinges and steps.
type splineModel struct {
	link         link
	shift        float64
	terms        []term
	coefficients []float64
}

func (m *splineModel) scores(out []float64, x [][]float64) {
	clear(out)
	values := make([]float64, len(out))
	for k, t := range m.terms {
		t.evaluate(values, x)
		linalg.AddScaled(out, values, m.coefficients[k])
	}
}

func (m *splineModel) predict(out []float64, x [][]float64) {
	m.scores(out, x)
	for row, score := range out {
		out[row] = m.shift + m.link.mean(score)
	}
}

// splineFit is the search for one fold's terms.
type splineFit struct {
	splineModel
	problem *problem
	// These hold the training rows only.
	x         [][]float64
	bins      [][]uint8
	y, weight []float64
	// The least-squares problem at the current fit: its weights, scores and residuals, and their variance.
	working, score, residual []float64
	noise, observations      float64
	// These are scratch space.
	values []float64
	rows   []int32
	cells  []cell
	block  linalg.Matrix
}

// splines fits adaptive regression splines (Friedman 1991). Each round proposes the products that
// the residuals favour, then adds and drops terms until every one pays for the search that found it.
func (p *problem) splines(ctx context.Context) ([]model, error) {
	const mostRounds = 14
	models := make([]model, p.folds())
	err := parallel.For(ctx, len(models), func(fold int) error {
		f := p.startSplines(fold)
		for round := range mostRounds {
			if f.observations == 0 || ctx.Err() != nil {
				break
			}
			before := f.terms
			f.choose(f.propose(round == 1))
			moved := f.refresh()
			if round > 0 && slices.Equal(before, f.terms) && (f.link == identity || moved < 0.2) {
				break
			}
		}
		fit := f.splineModel
		models[fold] = &fit
		return ctx.Err()
	})
	return models, err
}

func (p *problem) startSplines(fold int) *splineFit {
	rows := p.trainingRows(fold)
	f := &splineFit{problem: p, x: pickRows(p.x, rows), y: linalg.Pick(p.y, rows), weight: linalg.Pick(p.weight, rows)}
	f.link, f.observations = p.link, floats.Sum(f.weight)
	if f.observations == 0 {
		return f
	}
	for _, feature := range p.features {
		f.bins = append(f.bins, linalg.Pick(feature.Bins, rows))
	}
	f.terms, f.coefficients = []term{{}}, make([]float64, 1+p.causes)
	for j := range p.causes {
		f.terms = append(f.terms, term{{shape: line, feature: j}})
	}
	if f.link == identity {
		f.shift = stat.Mean(f.y, f.weight)
		floats.AddConst(-f.shift, f.y)
	} else {
		f.coefficients[0] = f.link.score(stat.Mean(f.y, f.weight))
	}
	f.working, f.score, f.residual = make([]float64, len(rows)), make([]float64, len(rows)), make([]float64, len(rows))
	f.values, f.rows, f.cells = make([]float64, len(rows)), make([]int32, len(rows)), make([]cell, len(rows))
	f.refresh()
	return f
}

// refresh linearises the loss at the current fit, and returns how far the scores moved on average.
func (f *splineFit) refresh() float64 {
	before := slices.Clone(f.score)
	f.scores(f.score, f.x)
	var squares float64
	for row, y := range f.y {
		f.working[row], f.residual[row] = f.link.linearise(y, f.score[row])
		f.working[row] *= f.weight[row]
		squares += f.working[row] * f.residual[row] * f.residual[row]
	}
	f.noise = squares / f.observations
	if f.link == logit {
		f.noise = 1
	}
	return floats.Distance(before, f.score, 1) / float64(len(before))
}

// price is the fall in deviance that a term must bring: twice the logarithm of the number of terms
// among which it was found (Foster and George 1994).
func (f *splineFit) price(t term) float64 {
	price := 0.0
	if t.degree() > 0 {
		price = max(2*math.Log(float64(len(f.x))), 4)
	}
	knotted := false
	for i, factor := range t[:t.degree()] {
		if i > 0 && t[i-1].feature >= f.problem.causes {
			price += 3
		}
		knotted = knotted || factor.shape != line && len(f.problem.features[factor.feature].Cuts) > 1
	}
	if knotted {
		price += 4
	}
	return price + 2
}

// choose picks the terms from among the present ones and the proposed.
func (f *splineFit) choose(proposed []term) {
	pool := slices.Concat(f.terms, proposed)
	gram, local := f.gram(pool)
	prices := make([]float64, len(pool))
	for k, t := range pool {
		// Where the noise is larger than elsewhere, so are the gains that chance gives.
		prices[k] = f.price(t) * max(local[k]/f.noise, 1)
	}
	search := newStepwise(gram, prices, f.observations, f.link == logit)
	search.run(1+f.problem.causes, len(f.terms))
	f.terms, f.coefficients = nil, nil
	for k, t := range pool {
		if search.in[k] || k <= f.problem.causes {
			f.terms = append(f.terms, t)
			f.coefficients = append(f.coefficients, search.coefficient(k))
		}
	}
}

// gram returns the weighted inner products of the terms and the working target, and the variance of
// the residuals where each term is large.
func (f *splineFit) gram(pool []term) (gram *linalg.Matrix, local []float64) {
	const rows = 128
	size := len(pool)
	gram, local = linalg.New(size+1, size+1), make([]float64, size)
	block := &f.block
	var values, roots, squares [rows]float64
	for start := 0; start < len(f.y); start += rows {
		end := min(start+rows, len(f.y))
		block.Reset(end-start, size+1)
		for i := range end - start {
			row := start + i
			roots[i] = math.Sqrt(f.working[row])
			squares[i] = f.working[row] / f.weight[row] * f.residual[row] * f.residual[row]
			block.Row(i)[size] = roots[i] * (f.score[row] + f.residual[row])
		}
		x, stride := window(f.x, start, end), block.Stride()
		for k, t := range pool {
			t.evaluate(values[:end-start], x)
			var sum float64
			for i, value := range values[:end-start] {
				value *= roots[i]
				block.Data[i*stride+k] = value
				sum += value * value * squares[i]
			}
			local[k] += sum
		}
		gram.AddGram(block, 1)
	}
	for k := range local {
		local[k] /= gram.Row(k)[k] + math.SmallestNonzeroFloat64
	}
	return gram.Mirror(), local
}
