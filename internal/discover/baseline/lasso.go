package baseline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// adaptiveLasso (Zou 2006) returns the candidates that BIC keeps along the path of a lasso whose
// penalties are inverse to the least-squares coefficients.
func adaptiveLasso(covariance *linalg.Matrix, rows, target int, candidates []int) []int {
	if len(candidates) == 0 {
		return nil
	}
	n, factor, cross := float64(rows), new(linalg.Matrix), linalg.Pick(covariance.Row(target), candidates)
	full := factorBlock(factor, covariance, candidates).Solve(cross)
	noise := max(1-floats.Dot(full, cross), jitter) * n / (n - float64(len(candidates)) - 1)

	path := lassoPath{covariance: covariance, candidates: candidates, factor: factor,
		coefficients: make([]float64, len(candidates)), slack: slices.Clone(cross), weights: full}
	for i := range full {
		path.weights[i] = math.Abs(full[i])
	}
	var kept []int
	best := n / noise
	for steps := 0; steps < 10*len(candidates) && path.advance(); steps++ {
		// With slack = cross − Σ·β, the mean squared error is 1 − β·(cross + slack).
		unexplained := 1 - floats.Dot(path.coefficients, cross) - floats.Dot(path.coefficients, path.slack)
		var support []int
		for i, coefficient := range path.coefficients {
			if coefficient != 0 {
				support = append(support, candidates[i])
			}
		}
		if bic := n*unexplained/noise + math.Log(n)*float64(len(support)); bic < best {
			best, kept = bic, support
		}
	}
	return kept
}

// lassoPath follows the solution from knot to knot as the penalty falls (Efron et al. 2004). On
// the active set weight·|slack| equals the penalty, and elsewhere it is less.
type lassoPath struct {
	covariance, factor           *linalg.Matrix
	candidates, active           []int
	coefficients, slack, weights []float64
	penalty                      float64
}

// advance moves to the next knot, and reports false at the end of the path.
func (p *lassoPath) advance() bool {
	if p.active == nil {
		for i, slack := range p.slack {
			if pull := math.Abs(slack) * p.weights[i]; pull > p.penalty {
				p.penalty, p.active = pull, []int{i}
			}
		}
	}
	if p.penalty <= 0 || len(p.active) == 0 {
		return false
	}
	pulls, activeColumns := make([]float64, len(p.active)), linalg.Pick(p.candidates, p.active)
	for a, i := range p.active {
		pulls[a] = math.Copysign(1/p.weights[i], p.slack[i])
	}
	direction := factorBlock(p.factor, p.covariance, activeColumns).Solve(pulls)

	step, event, rates := p.penalty, -1, make([]float64, len(p.candidates))
	consider := func(distance float64, i int) {
		if distance > 1e-9*p.penalty && distance < step {
			step, event = distance, i
		}
	}
	for i, column := range p.candidates {
		rates[i] = floats.Dot(linalg.Pick(p.covariance.Row(column), activeColumns), direction)
		if a := slices.Index(p.active, i); a >= 0 {
			consider(-p.coefficients[i]/direction[a], i)
			continue
		}
		pull, rate := p.weights[i]*p.slack[i], p.weights[i]*rates[i]
		consider((p.penalty-pull)/(1-rate), i)
		consider((p.penalty+pull)/(1+rate), i)
	}
	for a, i := range p.active {
		p.coefficients[i] += step * direction[a]
	}
	floats.AddScaled(p.slack, -step, rates)
	p.penalty -= step
	if a := slices.Index(p.active, event); a >= 0 {
		p.coefficients[event], p.active = 0, without(p.active, a)
	} else if event >= 0 {
		p.active = append(p.active, event)
	}
	return true
}
