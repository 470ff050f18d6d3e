package regress

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// Options adjust a fit. The zero value weighs every family under noise of one scale.
type Options struct {
	Family Family
	// Quick trades a little accuracy on sharply curved, nearly noiseless data for several times
	// the speed.
	Quick bool
	// VaryingNoise lets the scale of the noise follow the inputs, where the data shows that it does.
	VaryingNoise bool
	// Posterior keeps what Draw needs, and fits for effects rather than for prediction. Slopes and shifts
	// are then not shrunk, which would leave confounding behind (Hahn, Murray and Carvalho, 2020), and
	// all rows weigh the same, lest an average tilt toward those with little noise.
	Posterior bool
	// Labels get a shift each.
	Labels []Labels
	// Format1 fits as saved models of format 1 must be, to keep their effects: with shrunk slopes, rows
	// weighed by their precision, and Nuisance in place of Labels.
	Format1 bool
	// Nuisance columns, such as centred indicators of batches, get a slope each during the fit and
	// count as zero in predictions.
	Nuisance [][]float64
	// Network supplies the Learned family, or returns nil. It is not called where a straight line is
	// plainly enough.
	Network func() Network
}

func (o Options) forEffects() bool { return o.Posterior && !o.Format1 }

// effort bounds the work on the Adaptive family.
type effort struct {
	searchRows, blockRows, steps int
	settled                      float64 // the gain in nats below which a search stops
	centreRows, centres          int
	neglect                      float64 // variance that the centres may miss, summed over rows, in noise variances
}

func (o Options) effort() effort {
	if o.Quick {
		return effort{searchRows: 384, blockRows: 48, steps: 6, settled: 1, centreRows: 400, centres: 128, neglect: 15}
	}
	return effort{searchRows: 1024, blockRows: 128, steps: 14, settled: 0.25, centreRows: 1000, centres: 400, neglect: 3}
}

// fitting is a fit in progress, on a standardised output.
type fitting struct {
	*sample
	Options
	y, precision []float64
	solutions    []*solution
}

// Fit regresses y on x. Its only error is the context's.
func Fit(ctx context.Context, x [][]float64, y []float64, options Options) (*Regression, error) {
	const flatPrior = 25 // slopes of five deviations of the output for one of the input
	r := &Regression{Output: Standardize(y), format1: options.Format1}
	f := &fitting{sample: newSample(x, len(y), y).heed(ctx, options), Options: options, y: r.Output.ApplyAll(y)}
	if options.forEffects() {
		f.leastSlopes = flatPrior
	}
	r.Inputs = f.scalings
	linear := f.tryKernels()
	if options.Network != nil && options.Family.includes(Learned) && !f.plainlyStraight() && !f.stopped() {
		r.network = options.Network()
	}
	if r.network != nil {
		r.NetworkInputs = standardizeEach(x)
		f.solutions = append(f.solutions, f.solve(f.learnedDesign(r.network, r.NetworkInputs, x), 1))
	}
	if len(f.solutions) == 0 {
		f.solutions = []*solution{linear}
	}
	fitted := f.average(r)
	if options.VaryingNoise && (len(x) > 0 || slices.ContainsFunc(options.Labels, func(set Labels) bool { return !set.Batch })) {
		if err := f.followNoise(ctx, r, x, fitted); err != nil {
			return nil, err
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return r, nil
}

// followNoise gives r its Spread, and fits again with each row weighed by its precision. Where the
// mean's form is wrong, such weights fit the quiet rows at the others' cost; so the weighted fit
// stands only if it predicts the held-out rows better, each counted alike.
func (f *fitting) followNoise(ctx context.Context, r *Regression, x [][]float64, fitted []float64) error {
	spread, scales, err := fitSpread(ctx, x, fitted, r.HeldOut, r.Leverages, r.Output.Scale)
	r.Spread = spread
	if spread == nil || f.forEffects() || f.labels != nil {
		return err
	}
	f.precision = make([]float64, f.rows)
	for i, scale := range scales {
		f.precision[i] = 1 / max(scale*scale, 0.01)
	}
	for i, s := range f.solutions {
		f.solutions[i] = f.solve(s.design, s.noise)
	}
	weighted := *r
	f.average(&weighted)
	if f.Format1 || floats.Norm(weighted.HeldOut, 2) < floats.Norm(r.HeldOut, 2) {
		*r = weighted
	}
	return nil
}

// Unsolved returns the network's own prediction as a regression, with each label shifted by its mean
// residual. It has no posterior, and its residuals are those of rows that the network may have seen.
func Unsolved(x [][]float64, y []float64, network Network, labels []Labels) *Regression {
	scalings := standardizeEach(x)
	r := &Regression{Inputs: scalings, NetworkInputs: scalings, Output: Standardize(y), Parts: []Part{{Family: Learned, Weight: 1}}, network: network}
	r.HeldOut, r.Leverages = floats.SubTo(make([]float64, len(y)), y, r.Predict(x, len(y))), make([]float64, len(y))
	if len(labels) > 0 {
		l := newLabelling(labels)
		shifts := l.levels(l.sums(func(row int) float64 { return r.HeldOut[row] / r.Output.Scale }))
		floats.Scale(r.Output.Scale, shifts)
		for row := range y {
			r.HeldOut[row] -= l.total(shifts, row)
		}
		r.Shifts = l.split(shifts)
	}
	return r
}

func standardizeEach(x [][]float64) []Scaling {
	scalings := make([]Scaling, len(x))
	for k, column := range x {
		scalings[k] = Standardize(column)
	}
	return scalings
}

// plainlyStraight reports whether the line has beaten its rivals, on enough rows to show a bend.
func (f *fitting) plainlyStraight() bool {
	const enoughRows = 100
	return f.rows >= enoughRows && len(f.solutions) > 0 &&
		slices.MaxFunc(f.solutions, func(a, b *solution) int { return cmp.Compare(a.logEvidence, b.logEvidence) }).family == Linear
}

// tryKernels adds the solutions that need no network, and returns the line whether or not that is one.
func (f *fitting) tryKernels() (linear *solution) {
	linear = f.solve(f.design(Linear, f.Nuisance), 1e-6)
	// With one input of two values, or with no error left, a line says all there is to say.
	bendable := (len(f.curved) > 0 || len(f.scaled) > 1) && linear.noise > 1e-12 && f.rows >= 10
	try := func(family Family, kernels ...placedKernel) {
		d := f.design(family, f.Nuisance, kernels...)
		d.groups[1].variance = linear.groups[1].variance
		for i := range kernels {
			d.groups[2+i].variance = linear.noise
		}
		d.occam = -1 // a line is the likelier, other things equal
		f.solutions = append(f.solutions, f.solve(d, linear.noise))
	}
	if bendable && f.Family.includes(Additive) && len(f.curved) > 0 {
		try(Additive, f.additiveKernels()...)
	}
	if bendable && f.Family.includes(Smooth) {
		try(Smooth, f.smoothKernel(min(24+4*len(f.scaled), 64)))
	}
	hinted := len(f.solutions) == 0 || slices.ContainsFunc(f.solutions, func(s *solution) bool {
		return s.logEvidence > linear.logEvidence
	})
	const mostSearchedInputs = 40
	if bendable && f.Family.includes(Adaptive) && len(f.scaled) <= mostSearchedInputs && (hinted || !f.Quick) && !f.stopped() {
		f.tryAdaptive(linear, hinted)
	}
	if f.Family.includes(Linear) {
		f.solutions = append(f.solutions, linear)
	}
	return linear
}

// tryAdaptive gives up early if no cheaper family hinted at a bend and its own search finds none.
func (f *fitting) tryAdaptive(linear *solution, hinted bool) {
	effort, target, unit := f.effort(), f.y, 1.0
	if linear.noise < 0.02 || len(f.Nuisance) > 0 || f.labels != nil {
		// The search's priors suit a target of which the line explains no more than a part.
		residuals, _ := linear.heldOut(f.y, nil)
		scaling := Standardize(residuals)
		target, unit = scaling.ApplyAll(residuals), scaling.Scale*scaling.Scale
	}
	search := f.newSearch(target, f.subsample(effort.searchRows), effort.blockRows)
	noise := linear.noise
	for _, s := range f.solutions {
		noise = min(noise, s.noise)
	}
	best := search.start(1.5, 0.7*noise/unit)
	if !hinted {
		best = search.climb(best, 3, effort.settled)
		if best.logLikelihood < search.straight(best, linear.noise/unit)+1 {
			return
		}
	}
	best = search.climb(best, effort.steps, effort.settled)

	values := make([]float64, len(best.parameters))
	for k, parameter := range best.parameters {
		values[k] = math.Exp(parameter)
	}
	rates, variance := values[:len(f.scaled)], values[len(f.scaled):]
	tolerance := effort.neglect / float64(min(f.rows, 20000)) * variance[noiseAt] / variance[amplitudeAt]
	kernel := f.place(linalg.Sequence(len(rates)), rates, f.subsample(effort.centreRows), effort.centres, min(tolerance, 0.01))
	d := f.design(Adaptive, f.Nuisance, kernel)
	d.groups[1].variance, d.groups[2].variance = linear.groups[1].variance, unit*variance[amplitudeAt]
	d.occam = search.occam(best)
	f.solutions = append(f.solutions, f.solve(d, unit*variance[noiseAt]))
}

func (f *fitting) learnedDesign(network Network, scalings []Scaling, x [][]float64) *design {
	width := network.Features()
	d := f.emptyDesign(Learned)
	d.offset = make([]float64, f.rows)
	if f.Family != Learned {
		// The network starts from a least-squares line. Free slopes make it pay for that, as its rivals do.
		d.groups = f.design(Linear, nil).groups
	}
	d.add(width, group{fixed: true, ridge: 1})
	line, window, chunk := d.width()-width, make([][]float64, len(x)), make([]float64, chunkRows*width)
	d.fill = func(dst []float64, row int) {
		if row%chunkRows == 0 {
			for k := range x {
				window[k] = x[k][row:]
			}
			runNetwork(network, scalings, window, min(chunkRows, f.rows-row), func(i int, prediction float64, features []float64) {
				d.offset[row+i] = prediction
				copy(chunk[i*width:], features)
			})
		}
		if line > 0 {
			Basis{}.features(dst, f.inputs, row, nil)
		}
		copy(dst[line:], chunk[row%chunkRows*width:][:width])
	}
	return d.addNuisance(f.Nuisance)
}
