package regress

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// labelLogits are what each label adds to a classifier's logits, with a row for each output. The features
// are centred within labels, so these are nearly independent of the weights: they are fitted and drawn
// apart, and their normal prior does not bias the slopes (Neuhaus and Kalbfleisch, 1998).
type labelLogits struct {
	*labelling
	byLabel            *linalg.Matrix
	logits, precisions *linalg.Matrix
	variances          []float64 // of each set's prior
}

func newLabelLogits(d *design, outputs int) *labelLogits {
	count := len(d.labels.sizes)
	l := &labelLogits{labelling: d.labels, byLabel: d.byLabel, logits: linalg.New(outputs, count), precisions: linalg.New(outputs, count)}
	l.variances = make([]float64, len(l.sets))
	floats.AddConst(2, l.variances)
	return l
}

// climbLabels takes a Newton step on each label's logits and retunes their priors. It returns the
// labels' part of the ln of the evidence.
func (s *softmax) climbLabels() (logEvidence float64) {
	const longestStep, narrowestPrior, widestPrior = 2, 0.01, 100
	l, damping := s.own, 1.0
	if s.classes > 2 {
		damping = 0.7 // two rival classes each take the whole step
	}
	for k := range l.sets {
		gradients, curvatures := linalg.New(s.outputs, l.sets[k].Count), linalg.New(s.outputs, l.sets[k].Count)
		s.eachChunk(s.weights, func(first int, _, probabilities *linalg.Matrix) {
			for i := range probabilities.Rows {
				label := l.sets[k].Of[first+i]
				for output := range s.outputs {
					p := probabilities.Row(i)[s.classOf(output)]
					gradients.Row(output)[label] += s.surprise(output, probabilities.Row(i), s.classOfRow[first+i])
					curvatures.Row(output)[label] += p * (1 - p)
				}
			}
		})
		var squares, used float64
		prior := 1 / l.variances[k]
		for output := range s.outputs {
			logits, precisions := l.split(l.logits.Row(output))[k], l.split(l.precisions.Row(output))[k]
			for label, curvature := range curvatures.Row(output) {
				precisions[label] = curvature + prior
				step := damping * (gradients.Row(output)[label] - prior*logits[label]) / precisions[label]
				logits[label] += max(-longestStep, min(longestStep, step))
				squares += logits[label] * logits[label]
				used += curvature / precisions[label]
				logEvidence -= math.Log(precisions[label]/prior) / 2
			}
		}
		logEvidence -= prior * squares / 2
		l.variances[k] = max(narrowestPrior, min(widestPrior, squares/max(used, 1e-9)))
	}
	return logEvidence
}

// labelOptimism is what a row's loss would gain if its labels' logits had not seen it, to first order.
func (s *softmax) labelOptimism(row int, probabilities []float64) (optimism float64) {
	for output := range s.outputs {
		surprise := s.surprise(output, probabilities, s.classOfRow[row])
		for k := range s.own.sets {
			optimism += surprise * surprise / s.own.precisions.Row(output)[s.own.at(k, row)]
		}
	}
	return optimism
}

// shifts returns what each label adds to the logits of uncentred features, as [set][output][label].
// With a generator they are a draw from the posterior.
func (l *labelLogits) shifts(coefficients [][]float64, rng *rand.Rand) [][][]float64 {
	shifts := make([][][]float64, len(l.sets))
	for output, own := range coefficients {
		byLabel := l.byLabel.Times(own)
		floats.SubTo(byLabel, l.logits.Row(output), byLabel)
		for label := 0; rng != nil && label < len(byLabel); label++ {
			byLabel[label] += rng.NormFloat64() / math.Sqrt(l.precisions.Row(output)[label])
		}
		for k, set := range l.split(byLabel) {
			shifts[k] = append(shifts[k], set)
		}
	}
	return shifts
}

type labelShare struct {
	label int
	share float64
}

// sharesOf returns the share of the rows that each label has. Of very many labels, neighbours in the
// order of their shifts stand for each other.
func sharesOf(rows []int, shifts []float64) []labelShare {
	const mostLabels = 64
	counts := make([]float64, len(shifts))
	for _, label := range rows {
		counts[label]++
	}
	order := linalg.Sequence(len(shifts))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(shifts[a], shifts[b]) })
	var shares []labelShare
	for run := range slices.Chunk(order, (len(order)-1)/mostLabels+1) {
		shares = append(shares, labelShare{run[len(run)/2], floats.Sum(linalg.Pick(counts, run)) / float64(len(rows))})
	}
	return shares
}
