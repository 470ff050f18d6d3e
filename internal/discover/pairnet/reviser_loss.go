package pairnet

import (
	"math"
	"math/rand/v2"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
)

const (
	// anchorShare of a simulated direction's target is the trunk's own answer. The trunk has seen far more
	// such tables than the reviser will, so its answer is the less noisy label.
	anchorShare = 0.5
	// realHiddenWeight makes up for how few of the known hidden causes are real, beside the unrelated pairs.
	realHiddenWeight = 8
)

// loss trains one member, drawn at random, so that each sees other examples. Validation judges their mean.
func (r *reviser) loss(t *nn.Tape, example Example, trunk opinion, random *rand.Rand) float64 {
	in := example.in
	found := answer{in: in, opinion: trunk}
	if t.Recording() {
		nodes, pairs := r.inputs(t, in, trunk)
		r.drop(t, nodes, 0, random)
		r.drop(t, pairs, verdictWidth, random)
		found.revision, _ = r.members[random.IntN(len(r.members))].forward(t, in, nodes, pairs)
	} else {
		found.revision = r.average(t, in, trunk)
	}
	grad := t.Floats(len(found.revision.Data))
	clear(grad)
	loss := r.directionLoss(found, example, grad) + hiddenCauseLoss(found, example, grad)
	t.Loss(found.revision, grad)
	return loss
}

// drop hides features, from the first given on, in all rows alike: a feature that is hidden from one
// column only would show in the others.
func (r *reviser) drop(t *nn.Tape, x *nn.Tensor, first int, random *rand.Rand) {
	factors := t.Floats(x.Cols - first)
	for i := range factors {
		factors[i] = 0
		if random.Float64() >= r.config.Dropout {
			factors[i] = float32(1 / (1 - r.config.Dropout))
		}
	}
	for row := range x.Rows {
		kernel.Mul(x.Row(row)[first:], x.Row(row)[first:], factors)
	}
}

// directionLoss is the weighted mean cross-entropy of the directions. It adds its gradient to grad.
func (r *reviser) directionLoss(found answer, example Example, grad []float32) (loss float64) {
	scale := 1 / max(1, example.totalDirectionWeight(found.logits))
	for _, known := range example.labels {
		weight := scale * example.directionWeight(found.logits, known)
		if weight == 0 {
			continue
		}
		if known.yesNoEffect {
			weight *= r.config.YesNo
		}
		p, q := known.pair, found.in.Reverse[known.pair]
		share, trust, odds := found.forwardShare(p), found.trust(p), found.in.difference(found.logits, p, edgeLogit)
		target := known.forwardShare()
		switch example.origin {
		case simulated:
			target += anchorShare * (sigmoid(odds) - target)
		case realTable:
			target += r.config.Doubt * (1 - 2*target)
		}
		loss += weight * crossEntropy(target, share)
		slope := weight * (share - target)
		grad[p*revisionCount+leanLogit], grad[q*revisionCount+leanLogit] = flushed(slope), flushed(-slope)
		grad[p*revisionCount+trustLogit] = flushed(slope * odds * trust * (1 - trust))
		grad[q*revisionCount+trustLogit] = grad[p*revisionCount+trustLogit]
	}
	return loss
}

// hiddenCauseLoss is the cross-entropy of keeping the trunk's hidden causes, each weighted by the trunk's
// belief in it, as a mean over all pairs. It adds its gradient to grad.
func hiddenCauseLoss(found answer, example Example, grad []float32) (loss float64) {
	in := found.in
	for _, known := range example.labels {
		p, target := known.pair, known.confounded
		weight := in.confounded(found.logits, p) / float64(len(example.labels))
		switch {
		case in.Unrelated[p]:
			target = 0 // a cause that leaves no association counts as none
		case example.origin == simulated:
			target, weight = 1, 2*weight // here the trunk is calibrated, and should stand
		case target == unknown:
			continue
		case target == 1:
			weight *= realHiddenWeight
		}
		keep := found.keep(p)
		loss += weight * crossEntropy(target, keep)
		slope := flushed(weight * (keep - target))
		grad[p*revisionCount+keepLogit], grad[in.Reverse[p]*revisionCount+keepLogit] = slope, slope
	}
	return loss
}

func crossEntropy(target, probability float64) float64 {
	return -target*math.Log(probability+1e-30) - (1-target)*math.Log(1-probability+1e-30)
}
