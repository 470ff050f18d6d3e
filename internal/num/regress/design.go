package regress

import (
	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

const (
	chunkRows    = 128
	cachedValues = 1 << 20 // a larger design is computed afresh on each pass, in constant memory
)

// group is a run of features whose weights share a prior variance.
type group struct {
	from, to         int
	variance, lowest float64
	// A group is tuned by evidence unless it is fixed. A fixed ridge, where set, is the ratio of
	// the noise variance to the prior's.
	fixed bool
	ridge float64
}

func (g group) size() float64 { return float64(g.to - g.from) }

// design is one candidate's features on the rows of a fit, whitened so that their weights are
// independent under the prior.
type design struct {
	family Family
	basis  Basis
	rows   int
	groups []group
	// fill writes a row's features, up to the nuisance columns. It is called for each row in turn.
	fill     func(dst []float64, row int)
	nuisance [][]float64
	offset   []float64      // the prior mean; nil is zero
	whiten   *linalg.Matrix // upper triangular; nil is the identity
	occam    float64        // ln of the Occam factor of the length scales
	chunks   []*linalg.Matrix
	stopped  func() bool
	// With labels, each row's features lose the levels that byLabel holds for its labels.
	labels  *labelling
	byLabel *linalg.Matrix
}

func (d *design) width() int { return d.groups[len(d.groups)-1].to }

func (d *design) add(size int, g group) {
	if size == 0 {
		return
	}
	if len(d.groups) > 0 {
		g.from = d.width()
	}
	g.to = g.from + size
	d.groups = append(d.groups, g)
}

func (d *design) addNuisance(columns [][]float64) *design {
	d.nuisance = columns
	d.add(len(columns), group{variance: 1, lowest: 1e-6})
	return d
}

func (s *sample) emptyDesign(family Family) *design {
	return &design{family: family, rows: s.rows, stopped: s.stopped, labels: s.labels}
}

func (s *sample) design(family Family, nuisance [][]float64, kernels ...placedKernel) *design {
	d, count := s.emptyDesign(family), len(s.scaled)
	d.add(1, group{variance: 4, fixed: true})
	slopes := group{variance: max(1, s.leastSlopes), lowest: s.leastSlopes}
	if family == Adaptive && s.leastSlopes <= 1 {
		slopes.lowest /= 20
	}
	d.add(count, slopes)
	for _, kernel := range kernels {
		d.basis.Kernels = append(d.basis.Kernels, kernel.Kernel)
		d.add(kernel.Centres.Cols, group{variance: 0.3})
	}
	d.addNuisance(nuisance)
	point := make([]float64, count)
	d.fill = func(dst []float64, row int) { d.basis.features(dst, s.inputs, row, point) }

	if len(kernels) > 0 {
		d.whiten = linalg.New(d.width(), d.width())
		for j := range d.width() {
			d.whiten.Row(j)[j] = 1
		}
		for i, kernel := range kernels {
			inverse, from := new(linalg.Matrix).InverseFactor(kernel.factor).Transposed(), d.groups[2+i].from
			for j := range inverse.Rows {
				copy(d.whiten.Row(from + j)[from:], inverse.Row(j))
			}
		}
	}
	return d
}

// centre finds the features' levels, once.
func (d *design) centre() {
	if d.labels != nil && d.byLabel == nil {
		d.byLabel = d.featureLevels()
	}
}

// each calls visit with the features of successive runs of rows, which it must not change.
func (d *design) each(visit func(first int, features *linalg.Matrix)) {
	if d.chunks != nil {
		for i := 0; i < len(d.chunks) && !d.stopped(); i++ {
			visit(i*chunkRows, d.chunks[i])
		}
		return
	}
	d.centre()
	width := d.width()
	keep := d.rows*width <= cachedValues
	raw, chunk := new(linalg.Matrix), new(linalg.Matrix)
	for first := 0; first < d.rows && !d.stopped(); first += chunkRows {
		if keep {
			chunk = new(linalg.Matrix)
			d.chunks = append(d.chunks, chunk)
		}
		if d.whiten == nil {
			raw = chunk
		}
		raw.Reset(min(chunkRows, d.rows-first), width)
		for i := range raw.Rows {
			row := raw.Row(i)
			d.fill(row, first+i)
			for k := 0; d.labels != nil && k < len(d.labels.sets); k++ {
				linalg.AddScaled(row, d.byLabel.Row(d.labels.at(k, first+i)), -1)
			}
			for k, column := range d.nuisance {
				row[width-len(d.nuisance)+k] = column[first+i]
			}
		}
		if d.whiten != nil {
			chunk.ProductUpper(raw, d.whiten)
		}
		visit(first, chunk)
	}
}

// posterior is a Gaussian over a design's weights, for one or several outputs in turn.
type posterior struct {
	mean []float64
	// The covariance is scale² · WᵀW, for the W that has these blocks along its diagonal.
	factors []*linalg.Matrix
	scale   float64
	whiten  *linalg.Matrix
	// Of each output's width features, the first kept are not nuisance.
	width, kept int
}

func (d *design) posterior(mean []float64, factors []*linalg.Matrix, scale float64) *posterior {
	return &posterior{mean, factors, scale, d.whiten, d.width(), d.width() - len(d.nuisance)}
}

// coefficients turns whitened weights into those of the basis itself, a slice per output.
func (p *posterior) coefficients(weights []float64) [][]float64 {
	var outputs [][]float64
	for ; len(weights) > 0; weights = weights[p.width:] {
		output := weights[:p.width]
		if p.whiten != nil {
			output = p.whiten.Times(output)
		}
		outputs = append(outputs, output[:p.kept])
	}
	return outputs
}

func (p *posterior) draw(normal func() float64) [][]float64 {
	noise := make([]float64, len(p.mean))
	for j := range noise {
		noise[j] = p.scale * normal()
	}
	var weights []float64
	for _, factor := range p.factors {
		weights = append(weights, factor.TransposeTimes(noise[len(weights):])...)
	}
	floats.Add(weights, p.mean)
	return p.coefficients(weights)
}

// inverseDiagonal returns the diagonal of WᵀW.
func inverseDiagonal(lower *linalg.Matrix) []float64 {
	diagonal := make([]float64, lower.Cols)
	for i := range lower.Rows {
		for j, value := range lower.Row(i)[:i+1] {
			diagonal[j] += value * value
		}
	}
	return diagonal
}
