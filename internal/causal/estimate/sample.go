package estimate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/seeds"
)

// sample is the table's rows in an order that their values decide, with equal rows merged and then
// dealt out among the folds. So neither the order of the rows nor their being counted in a frequency
// table changes an answer. The rest of the package calls its entries rows.
type sample struct {
	// source is a table row that the entry stands for.
	source []int
	// count is the number of observations, and mass that times their sampling weight, whose mean is 1.
	count, mass []float64
	fold        []int
	folds       int
	// clusters is nil for independent rows.
	clusters *labels
	seed     uint64
	// A table row's equals are the entries from first[merged[row]] up to first[merged[row]+1].
	// merged is −1 for a row left out.
	merged, first []int
}

const fewestObservations = 4

// newSample sorts the kept rows by the strata and the other keys, which together hold all that will be
// read of them. The folds are balanced in the strata, of which there is at least one.
func newSample(strata, others [][]float64, keep func(row int) bool, sampling Sampling, seed uint64) (*sample, error) {
	rows, keys := len(strata[0]), slices.Concat(strata, others)
	if err := sampling.validate(rows); err != nil {
		return nil, err
	}
	s := &sample{seed: seed, merged: make([]int, rows)}
	var order []int
	for row := range rows {
		s.merged[row] = -1
		if keep(row) && sampling.weight(row)*sampling.frequency(row) > 0 {
			order = append(order, row)
		}
	}
	compare := rowOrder(keys, sampling)
	slices.SortFunc(order, compare)
	var distinct []int
	var counts []float64
	for i, row := range order {
		if i == 0 || compare(order[i-1], row) != 0 {
			distinct, counts = append(distinct, row), append(counts, 0)
		}
		s.merged[row] = len(distinct) - 1
		counts[len(counts)-1] += sampling.frequency(row)
	}
	total := floats.Sum(counts)
	if total < fewestObservations {
		return nil, fmt.Errorf("%g usable rows are too few for an effect, which needs at least %d", total, fewestObservations)
	}

	s.folds = min(foldsFor(total), int(total))
	if sampling.Clusters == nil {
		s.dealRows(distinct, counts, strata)
	} else if err := s.dealClusters(distinct, counts, sampling.Clusters, strata[0]); err != nil {
		return nil, err
	}
	for i, row := range s.source {
		s.mass = append(s.mass, s.count[i]*sampling.weight(row))
	}
	floats.Scale(total/floats.Sum(s.mass), s.mass)
	return s, nil
}

// foldsFor gives small tables more folds, since they can afford them and miss each fold's rows more.
func foldsFor(observations float64) int {
	if observations < 400 {
		return 10
	}
	return 5
}

func rowOrder(keys [][]float64, sampling Sampling) func(a, b int) int {
	return func(a, b int) int {
		for _, key := range keys {
			order := cmp.Compare(key[a], key[b])
			if order != 0 {
				return order
			}
		}
		order := cmp.Compare(sampling.weight(a), sampling.weight(b))
		if order != 0 || sampling.Clusters == nil {
			return order
		}
		return cmp.Compare(sampling.Clusters[a], sampling.Clusters[b])
	}
}

// dealer returns a function that names each fold once, in a random order, and then starts again.
func (s *sample) dealer() func() int {
	rng, deck, dealt := seeds.Stream(s.seed), linalg.Sequence(s.folds), 0
	return func() int {
		if dealt%s.folds == 0 {
			rng.Shuffle(s.folds, func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		}
		dealt++
		return deck[(dealt-1)%s.folds]
	}
}

// dealRows deals single observations in turn, shuffled within each run of equal strata, and scatters
// the observations of a repeated row at random. To balance the folds in anything more would make them
// copies of each other, on which a learner that fits noise would score well.
func (s *sample) dealRows(distinct []int, counts []float64, strata [][]float64) {
	rng, order := seeds.Stream(s.seed, 0), linalg.Sequence(len(distinct))
	compare := rowOrder(strata, Sampling{})
	for start, end := 0, 0; start < len(order); start = end {
		for end < len(order) && compare(distinct[start], distinct[end]) == 0 {
			end++
		}
		run := order[start:end]
		rng.Shuffle(len(run), func(i, j int) { run[i], run[j] = run[j], run[i] })
	}
	deal, dealt := s.dealer(), make([]int, len(distinct))
	for _, i := range order {
		dealt[i] = deal()
	}

	for i, row := range distinct {
		s.first = append(s.first, len(s.source))
		left := max(math.Floor(counts[i])-1, 0)
		first := counts[i] - left
		for fold := range s.folds {
			share := left
			if left > 0 && fold < s.folds-1 {
				share = distuv.Binomial{N: left, P: 1 / float64(s.folds-fold), Src: rng}.Rand()
			}
			left -= share
			share += first * oneIf(fold == dealt[i])
			if share > 0 {
				s.source, s.count, s.fold = append(s.source, row), append(s.count, share), append(s.fold, fold)
			}
		}
	}
	s.first = append(s.first, len(s.source))
}

// dealClusters keeps each cluster whole, and deals them in the order of their means of a key.
func (s *sample) dealClusters(distinct []int, counts []float64, clusters []int, key []float64) error {
	s.source, s.count, s.first = distinct, counts, linalg.Sequence(len(distinct)+1)
	s.clusters = &labels{}
	s.clusters.of, s.clusters.count = number(linalg.Pick(clusters, distinct))
	if s.clusters.count == 1 {
		return errOneCluster
	}
	s.folds = min(s.folds, s.clusters.count)
	means, order := s.clusters.means(s.pick(key), counts), linalg.Sequence(s.clusters.count)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(means[a], means[b]) })
	deal, folds := s.dealer(), make([]int, len(order))
	for _, cluster := range order {
		folds[cluster] = deal()
	}
	s.fold = linalg.Pick(folds, s.clusters.of)
	return nil
}

func (s *sample) rows() int { return len(s.source) }

// large reports whether the sample's columns are so long that their number decides the memory needed.
func (s *sample) large() bool { return s.rows() > 250_000 }

// freeColumns collects a large sample's dead columns at once, which costs next to nothing as they hold
// no pointers. Left alone, the collector would let the heap grow to twice what is live.
func (s *sample) freeColumns() {
	if s.large() {
		runtime.GC()
	}
}

// forEach runs jobs that each make a few dozen columns.
func (s *sample) forEach(ctx context.Context, count int, job func(index int) error) error {
	workers := runtime.GOMAXPROCS(0)
	if s.large() {
		workers = min(workers, 2)
	}
	return parallel.ForWorkers(ctx, workers, count, func(_, index int) error {
		s.freeColumns()
		return job(index)
	})
}

// pick returns a column of the table in the sample's order.
func (s *sample) pick(column []float64) []float64 { return linalg.Pick(column, s.source) }

// restore returns a value per table row: the mean over the entries that stand for it, or NaN.
func (s *sample) restore(values []float64) []float64 {
	column := make([]float64, len(s.merged))
	for row, merged := range s.merged {
		column[row] = math.NaN()
		if merged >= 0 {
			start, end := s.first[merged], s.first[merged+1]
			column[row] = floats.Dot(values[start:end], s.count[start:end]) / floats.Sum(s.count[start:end])
		}
	}
	return column
}

// known returns the mass of the rows that have a value, and zero for the others.
func (s *sample) known(values []float64) []float64 { return where(s.mass, values) }

// effectiveRows is Kish's (Σw)²/Σw² over the observations.
func (s *sample) effectiveRows(mass []float64) float64 {
	var sum, squares float64
	for row, own := range mass {
		sum += own
		squares += own * own / s.count[row]
	}
	if squares == 0 {
		return 0
	}
	return sum * sum / squares
}

// observations counts those of the rows with some mass.
func (s *sample) observations(mass []float64) float64 {
	var sum float64
	for row, own := range mass {
		if own != 0 {
			sum += s.count[row]
		}
	}
	return sum
}

// sumOfSquares sums the squares of the observations' terms, or of the units' sums if there are units.
func (s *sample) sumOfSquares(terms []float64, units *labels) float64 {
	if units != nil {
		sums := units.sums(terms)
		return floats.Dot(sums, sums)
	}
	var squares float64
	for row, term := range terms {
		squares += term * term / s.count[row]
	}
	return squares
}
