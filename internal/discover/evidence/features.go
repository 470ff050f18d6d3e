package evidence

import (
	"fmt"
	"math"

	"github.com/etio/etio/internal/num/kernel"
)

// The numbers of features.
const (
	NodeWidth = 48
	PairWidth = 208
)

// features collects one row. Each number x reaches the network as asinh(x)/2: linear up to about 1,
// logarithmic beyond. The factors in front of features put what matters in that range.
type features []float32

func (f *features) add(numbers ...float64) {
	for _, x := range numbers {
		*f = append(*f, float32(x))
	}
}

func (f *features) flag(set bool) {
	if set {
		f.add(4)
	} else {
		f.add(0)
	}
}

// evidence adds a log-likelihood ratio twice: as a significance, and per row as a strength.
func (f *features) evidence(nats, rows float64) { f.add(nats/3, 20*nats/max(1, rows)) }

func (f *features) zeros(count int) {
	for range count {
		*f = append(*f, 0)
	}
}

// finish writes the row, which the network's speed wants padded to a multiple of 16.
func (f *features) finish(dst []float32) {
	if len(*f) > len(dst) || len(*f) <= len(dst)-16 {
		panic(fmt.Sprintf("evidence: %d features for a row of %d", len(*f), len(dst)))
	}
	kernel.Asinh(dst[:len(*f)], *f)
	kernel.Scale(dst, 0.5, dst)
	*f = (*f)[:0]
}

// describer is one goroutine's means of describing pairs.
type describer struct {
	sample   *sample
	searches []*search
	refined  []*refinement
	partials *partials
	fitters  []fitter
	rows     [2]features // for the two directions of a pair
}

func (s *sample) describe(work workforce, e *Evidence, pairs []pair, searches []*search, refined []*refinement, partials *partials) error {
	describers := make([]describer, work.workers)
	for i := range describers {
		describers[i] = describer{sample: s, searches: searches, refined: refined, partials: partials}
		for _, r := range refined {
			describers[i].fitters = append(describers[i].fitters, r.newFitter())
		}
	}

	e.NodeFeatures, e.Split = make([]float32, len(s.columns)*NodeWidth), make([]bool, len(s.columns))
	if err := work.each("describing columns", len(s.columns), func(worker, i int) error {
		row := &describers[worker].rows[0]
		s.describeColumn(row, i, refined)
		e.Split[i] = s.isSplit(s.columns[i])
		row.finish(e.NodeFeatures[i*NodeWidth:][:NodeWidth])
		return nil
	}); err != nil {
		return err
	}

	e.PairFeatures = make([]float32, len(e.From)*PairWidth)
	return work.each("describing pairs", len(pairs), func(worker, i int) error {
		d, forward := &describers[worker], e.index(pairs[i].a, pairs[i].b)
		d.describePair(pairs[i])
		for direction, p := range [2]int{forward, e.Reverse[forward]} {
			d.rows[direction].finish(e.PairFeatures[p*PairWidth:][:PairWidth])
		}
		return nil
	})
}

func (d *describer) describePair(p pair) {
	s := d.sample
	for direction, ends := range [2][2]int{{p.a, p.b}, {p.b, p.a}} {
		row, from, to := &d.rows[direction], ends[0], ends[1]
		cause, effect := s.columns[from], s.columns[to]
		row.flag(s.forbidden(from, to))
		row.flag(s.required(from, to))
		row.add(-10 * math.Log((1+cause.observed.and(effect.observed).count(s.rows))/float64(1+s.rows)))
		describeJointly(row, cause, effect)
		s.groups.describeExperiments(row, cause, effect)
		for _, found := range d.searches {
			row.flag(found.hasEdge(from, to))
			row.evidence(found.gain(from, to)/2, float64(s.rows))
			row.add((found.gain(from, to) - found.gain(to, from)) / 6)
		}
	}
	for i, r := range d.refined {
		forward, backward := r.contrast(d.fitters[i], p, p.a, p.b), r.contrast(d.fitters[i], p, p.b, p.a)
		r.describeContrast(&d.rows[0], forward, backward)
		r.describeContrast(&d.rows[1], backward, forward)
		r.discard(forward)
		r.discard(backward)
	}
	for direction, ends := range [2][2]int{{p.a, p.b}, {p.b, p.a}} {
		describeFineDetail(&d.rows[direction], s.columns[ends[0]], s.columns[ends[1]])
		d.partials.describe(&d.rows[direction], p.a, p.b)
		for _, r := range d.refined {
			if !r.counting {
				r.describeInteractions(&d.rows[direction], ends[0], ends[1])
			}
		}
		d.rows[direction].add(3*s.columns[ends[0]].bend, 3*s.columns[ends[1]].bend)
	}
}
