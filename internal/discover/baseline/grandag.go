package baseline

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/etio/etio/internal/learn/nn"
)

const (
	batchRows      = 64
	heldOutRows    = 256
	stepsPerCheck  = 50
	maxChecks      = 10 // in one subproblem
	maxSubproblems = 40
	firstRate      = 1e-2
	lastRate       = 1e-3
	acyclicEnough  = 1e-8
	closingLevel   = 1e-4 // an input whose connectivity falls below this is masked for good
)

// granDAG (Lachapelle et al. 2020) assumes nonlinear equations with additive Gaussian noise. It fits
// a network per variable while an augmented Lagrangian drives h = tr exp(A) − d to zero, where A
// holds the strength of each network's paths from each input. It ends by pruning as CAM does.
func granDAG(ctx context.Context, p problem) ([][]int, error) {
	model := newAdditive(p)
	candidates, err := model.neighbours(ctx, allowedParents(p.allowed))
	if err != nil {
		return nil, err
	}
	fit := newLagrangian(p, candidates)
	previous := math.Inf(1)
	for range maxSubproblems {
		if err := fit.solveSubproblem(ctx); err != nil {
			return nil, err
		}
		h := fit.cyclicity()
		if h < acyclicEnough {
			break
		}
		if fit.lambda += fit.mu * h; h > 0.5*previous {
			fit.mu *= 10
		}
		previous, fit.rate = h, max(lastRate, 0.9*fit.rate)
	}
	return model.prune(ctx, fit.strongestDAG())
}

// lagrangian is the objective Σ ½·ln(mean squared error) + λh + ½μh², and its optimiser.
type lagrangian struct {
	lambda, mu, rate float64

	networks          []*network
	params            *nn.Params
	grads             []float32
	optimiser         *nn.AdamW
	tape              nn.Tape
	rng               *rand.Rand
	training, heldOut []int
	paths, walks      *mat.Dense // A and exp(A)
}

func newLagrangian(p problem, candidates [][]int) *lagrangian {
	size := len(p.columns)
	l := &lagrangian{mu: 1, rate: firstRate, params: nn.NewParams(p.seed), rng: rand.New(rand.NewPCG(p.seed, 0)),
		paths: mat.NewDense(size, size, nil), walks: mat.NewDense(size, size, nil)}
	for child, inputs := range candidates {
		if len(inputs) > 0 {
			l.networks = append(l.networks, newNetwork(l.params, p.columns, child, inputs))
		}
	}
	l.grads, l.optimiser = make([]float32, len(l.params.Data)), nn.NewAdamW(l.params)
	l.optimiser.Beta2 = 0.99
	rows, held := l.rng.Perm(p.rows()), min(heldOutRows, p.rows()/5)
	l.heldOut, l.training = rows[:held], rows[held:]
	return l
}

// solveSubproblem descends until the objective stops falling on the held-out rows.
func (l *lagrangian) solveSubproblem(ctx context.Context) error {
	best, batch := l.heldOutObjective(), make([]int, batchRows)
	for range maxChecks {
		if err := ctx.Err(); err != nil {
			return err
		}
		for range stepsPerCheck {
			for i := range batch {
				batch[i] = l.training[l.rng.IntN(len(l.training))]
			}
			l.step(batch)
		}
		objective := l.heldOutObjective()
		if objective > best-1e-3 {
			break
		}
		best = objective
	}
	return nil
}

func (l *lagrangian) step(batch []int) {
	clear(l.grads)
	for _, n := range l.networks {
		l.tape.Reset(l.params.Data, l.grads)
		// The noise variance is not a weight here: its best value is the recent mean squared error.
		loss := n.squaredError(&l.tape, batch, 1/(2*n.variance))
		l.tape.Backward()
		n.variance = max(1e-6, 0.9*n.variance+0.1*loss*2*n.variance)
	}
	pressure := l.lambda + l.mu*l.cyclicity()
	for _, n := range l.networks {
		n.addPathGradient(l.params.Data, l.grads, pressure, l.walks.RawRowView(n.child))
	}
	l.optimiser.Step(l.params, l.grads, l.rate)
	for _, n := range l.networks {
		n.applyMask(l.params.Data)
	}
}

// cyclicity returns h, and masks the inputs that have faded. ∂h/∂A[i][j] is then walks[j][i].
func (l *lagrangian) cyclicity() float64 {
	for _, n := range l.networks {
		for i, strength := range n.connectivity(l.params.Data) {
			l.paths.Set(n.inputs[i], n.child, strength)
			n.masked[i] = n.masked[i] || strength < closingLevel
		}
	}
	l.walks.Exp(l.paths)
	size, _ := l.paths.Dims()
	return max(0, l.walks.Trace()-float64(size))
}

func (l *lagrangian) heldOutObjective() float64 {
	h := l.cyclicity()
	objective := l.lambda*h + l.mu*h*h/2
	for _, n := range l.networks {
		l.tape.Reset(l.params.Data, nil)
		objective += math.Log(n.squaredError(&l.tape, l.heldOut, 1)+1e-6) / 2
	}
	return objective
}

// strongestDAG takes the unmasked edges in falling order of the networks' sensitivity to them, and
// leaves out any that would close a cycle.
func (l *lagrangian) strongestDAG() [][]int {
	type edge struct {
		from, to    int
		sensitivity float64
	}
	var edges []edge
	for _, n := range l.networks {
		for i, from := range n.inputs {
			if !n.masked[i] {
				l.tape.Reset(l.params.Data, nil)
				edges = append(edges, edge{from, n.child, n.sensitivity(&l.tape, l.heldOut, i)})
			}
		}
	}
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(b.sensitivity, a.sensitivity) })
	size, _ := l.paths.Dims()
	parents, built := make([][]int, size), noPaths(size)
	for _, e := range edges {
		if !built[e.to][e.from] {
			built.add(e.from, e.to)
			parents[e.to] = append(parents[e.to], e.from)
		}
	}
	return parents
}
