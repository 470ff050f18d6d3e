package regress

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// softmax is a classifier's fit on one design. Its weights hold the outputs in turn.
type softmax struct {
	*design
	classOfRow       []int
	classes, outputs int
	// joint is how many outputs share a block of the Hessian: all, or 1. Among many classes each has a
	// small probability, so that their blocks hardly touch, and apart they cost time linear in their number.
	joint       int
	weights     []float64
	factors     []*linalg.Matrix // for each block U⁻ᵀ, where UᵀU is the Hessian of the penalised loss
	own         *labelLogits     // nil without labels
	logEvidence float64
}

func newSoftmax(d *design, classOfRow []int, classes, joint int) *softmax {
	s := &softmax{design: d, classOfRow: classOfRow, classes: classes, outputs: outputsFor(classes), joint: joint}
	s.weights = make([]float64, s.outputs*d.width())
	for range s.outputs / joint {
		s.factors = append(s.factors, new(linalg.Matrix))
	}
	d.groups[0].variance = 25 // logits range more widely than a standardised output
	for i := 1; i < len(d.groups); i++ {
		d.groups[i].variance, d.groups[i].lowest = 2, 2*d.groups[i].lowest
	}
	if d.labels != nil {
		d.centre()
		s.own = newLabelLogits(d, s.outputs)
	}
	return s
}

// eachChunk calls visit with runs of rows and their probabilities under the given weights.
func (s *softmax) eachChunk(weights []float64, visit func(first int, features, probabilities *linalg.Matrix)) {
	width, probabilities := s.width(), new(linalg.Matrix)
	s.each(func(first int, features *linalg.Matrix) {
		probabilities.Reset(features.Rows, s.classes)
		for i := range features.Rows {
			logits := probabilities.Row(i)
			for output := range s.outputs {
				logits[s.classOf(output)] = linalg.Dot(features.Row(i), weights[output*width:])
				if s.own != nil {
					logits[s.classOf(output)] += s.own.total(s.own.logits.Row(output), first+i)
				}
			}
			normalize(logits)
		}
		visit(first, features, probabilities)
	})
}

func (s *softmax) classOf(output int) int { return s.classes - s.outputs + output }

func (s *softmax) loss(weights []float64) float64 {
	var loss float64
	s.eachChunk(weights, func(first int, _, probabilities *linalg.Matrix) {
		for i := range probabilities.Rows {
			loss -= math.Log(probabilities.Row(i)[s.classOfRow[first+i]])
		}
	})
	return loss
}

// surprise is the slope of one row's log-likelihood in an output's logit.
func (s *softmax) surprise(output int, probabilities []float64, class int) float64 {
	if s.classOf(output) == class {
		return 1 - probabilities[class]
	}
	return -probabilities[s.classOf(output)]
}

// score adds to dst the gradient of one row's log-likelihood in the weights of a block.
func (s *softmax) score(dst []float64, block int, features, probabilities []float64, class int) {
	for k := range s.joint {
		linalg.AddScaled(dst[k*len(features):][:len(features)], features, s.surprise(block*s.joint+k, probabilities, class))
	}
}

// derivatives returns the log-likelihood's gradient, and the blocks of the loss's Hessian (diag p − ppᵀ) ⊗ φφᵀ.
func (s *softmax) derivatives() (gradient []float64, hessians []*linalg.Matrix) {
	size := s.joint * s.width()
	gradient = make([]float64, len(s.weights))
	for range s.factors {
		hessians = append(hessians, linalg.New(size, size))
	}
	scaled, own := new(linalg.Matrix), new(linalg.Matrix)
	s.eachChunk(s.weights, func(first int, features, probabilities *linalg.Matrix) {
		for block, hessian := range hessians {
			for i := range features.Rows {
				s.score(gradient[block*size:], block, features.Row(i), probabilities.Row(i), s.classOfRow[first+i])
			}
			if s.joint > 1 {
				s.addJointHessian(hessian, features, probabilities, scaled, own)
				continue
			}
			scaled.Reset(features.Rows, size)
			for i := range features.Rows {
				p := probabilities.Row(i)
				variance := p[block] * (1 - p[block])
				if s.classes == 2 {
					variance = p[0] * p[1]
				}
				floats.ScaleTo(scaled.Row(i), math.Sqrt(variance), features.Row(i))
			}
			hessian.AddGram(scaled, 1)
		}
	})
	return gradient, hessians
}

// addJointHessian adds a run of rows to the Hessian of all outputs. The last two matrices are scratch.
func (s *softmax) addJointHessian(hessian, features, probabilities, scaled, own *linalg.Matrix) {
	width := s.width()
	scaled.Reset(features.Rows, len(s.weights))
	for i := range features.Rows {
		for class, p := range probabilities.Row(i) {
			floats.ScaleTo(scaled.Row(i)[class*width:][:width], p, features.Row(i))
		}
	}
	hessian.AddGram(scaled, -1)
	scaled.Reset(features.Rows, width)
	for class := range s.classes {
		for i := range features.Rows {
			floats.ScaleTo(scaled.Row(i), math.Sqrt(probabilities.Row(i)[class]), features.Row(i))
		}
		own.Reset(width, width).AddGram(scaled, 1)
		for j := range width {
			floats.Add(hessian.Row(class*width + j)[class*width:][:width], own.Row(j))
		}
	}
}

// priors returns the groups of each output in turn, with their prior precisions.
func (s *softmax) priors() (groups []group, ridges []float64) {
	for output := range s.outputs {
		for _, g := range s.groups {
			groups = append(groups, group{from: output*s.width() + g.from, to: output*s.width() + g.to})
			ridges = append(ridges, 1/g.variance)
		}
	}
	return groups, ridges
}

// newtonStep returns the step toward the posterior's mode, and ln det of the Hessian less that of the
// prior. It leaves the Hessian's inverse in s.factors.
func (s *softmax) newtonStep(groups []group, ridges []float64) (step []float64, logDeterminant float64) {
	gradient, hessians := s.derivatives()
	upper, count, size := new(linalg.Matrix), s.joint*len(s.groups), s.joint*s.width()
	for block, hessian := range hessians {
		own := ridges[block*count:][:count]
		logDeterminant += factorize(upper, hessian, groups[:count], own)
		for i, g := range groups[block*count:][:count] {
			linalg.AddScaled(gradient[g.from:g.to], s.weights[g.from:g.to], -own[i])
		}
		step = append(step, upper.Solve(gradient[block*size:][:size])...)
		s.factors[block].InverseFactor(upper)
	}
	return step, logDeterminant
}

// climb alternates Newton steps on the weights with MacKay's updates of their prior variances.
func (s *softmax) climb() *softmax {
	const rounds, widestPrior = 30, 400
	settled := max(0.1, 0.02*float64(len(s.factors))) // nats
	loss, previous := s.loss(s.weights), math.Inf(-1)
	var earlier []float64
	for round := range rounds {
		var ofLabels float64
		if s.own != nil && round > 0 { // the constant comes first
			ofLabels = s.climbLabels()
			loss = s.loss(s.weights)
		}
		groups, ridges := s.priors()
		step, logDeterminant := s.newtonStep(groups, ridges)
		penalty := func(weights []float64) (sum float64) {
			for i, g := range groups {
				sum += ridges[i] * linalg.Dot(weights[g.from:g.to], weights[g.from:g.to]) / 2
			}
			return sum
		}
		move := func(direction []float64, length float64) bool {
			next := floats.AddScaledTo(make([]float64, len(direction)), s.weights, length, direction)
			nextLoss := s.loss(next)
			better := nextLoss+penalty(next) <= loss+penalty(s.weights)
			if better {
				s.weights, loss = next, nextLoss
			}
			return better
		}
		start := s.weights
		for length := 1.0; length > 1e-3 && !move(step, length); {
			length /= 2
		}
		// Separate blocks are slow to move many classes together. Going on along the last two steps mends
		// that (the parallel tangents of Shah, Buehler and Kempthorne, 1964).
		if len(s.factors) > 1 && earlier != nil {
			onward := floats.SubTo(make([]float64, len(step)), s.weights, earlier)
			for length := 0.5; length < 8 && move(onward, length); {
				length *= 2
			}
		}
		earlier = start

		var diagonal []float64
		for _, factor := range s.factors {
			diagonal = append(diagonal, inverseDiagonal(factor)...)
		}
		evidence := -loss - penalty(s.weights) - logDeterminant/2 + ofLabels
		s.logEvidence = evidence + s.retune(diagonal, widestPrior)
		if math.Abs(evidence-previous) < settled || s.stopped() {
			break
		}
		previous = evidence
	}
	return s
}

// retune pools each group over the outputs, and returns the ln of the Occam factor.
func (s *softmax) retune(diagonal []float64, widest float64) float64 {
	var groups []group
	var ridges, weights, pooled []float64
	for _, g := range s.groups {
		from := len(weights)
		for output := range s.outputs {
			weights = append(weights, s.weights[output*s.width():][g.from:g.to]...)
			pooled = append(pooled, diagonal[output*s.width():][g.from:g.to]...)
		}
		g.from, g.to = from, len(weights)
		groups, ridges = append(groups, g), append(ridges, 1/g.variance)
	}
	_, occam := retune(groups, ridges, weights, pooled)
	for i, g := range groups {
		s.groups[i].variance = max(1e-6, min(g.variance, widest))
	}
	return occam
}

// heldOutLoss adds to each row's loss gᵀH⁻¹g, the first-order cost of leaving out its score g.
func (s *softmax) heldOutLoss() float64 {
	loss := s.loss(s.weights)
	var inverses []*linalg.Matrix
	for _, factor := range s.factors {
		inverses = append(inverses, factor.Transposed())
	}
	scores, whitened := new(linalg.Matrix), new(linalg.Matrix)
	s.eachChunk(s.weights, func(first int, features, probabilities *linalg.Matrix) {
		for block, inverse := range inverses {
			scores.Reset(features.Rows, inverse.Rows)
			for i := range features.Rows {
				s.score(scores.Row(i), block, features.Row(i), probabilities.Row(i), s.classOfRow[first+i])
			}
			whitened.ProductUpper(scores, inverse)
			loss += linalg.Dot(whitened.Data, whitened.Data)
		}
		for i := 0; s.own != nil && i < features.Rows; i++ {
			loss += s.labelOptimism(first+i, probabilities.Row(i))
		}
	})
	return loss / float64(s.rows)
}
