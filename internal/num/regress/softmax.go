package regress

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// softmax is a classifier's fit on one design. Its weights hold the outputs in turn.
type softmax struct {
	*design
	labels           []int
	classes, outputs int
	weights          []float64
	factor           *linalg.Matrix // U⁻ᵀ, where UᵀU is the Hessian of the penalised loss
	logEvidence      float64
}

func newSoftmax(d *design, labels []int, classes int) *softmax {
	s := &softmax{design: d, labels: labels, classes: classes, outputs: outputsFor(classes), factor: new(linalg.Matrix)}
	s.weights = make([]float64, s.outputs*d.width())
	d.groups[0].variance = 25 // logits range more widely than a standardised output
	for i := 1; i < len(d.groups); i++ {
		d.groups[i].variance, d.groups[i].lowest = 2, 2*d.groups[i].lowest
	}
	return s
}

// eachChunk calls visit with runs of rows and their probabilities under the given weights.
func (s *softmax) eachChunk(weights []float64, visit func(labels []int, features, probabilities *linalg.Matrix)) {
	width, probabilities := s.width(), new(linalg.Matrix)
	s.each(func(first int, features *linalg.Matrix) {
		probabilities.Reset(features.Rows, s.classes)
		for i := range features.Rows {
			logits := probabilities.Row(i)
			for output := range s.outputs {
				logits[s.classOf(output)] = linalg.Dot(features.Row(i), weights[output*width:])
			}
			normalize(logits)
		}
		visit(s.labels[first:][:features.Rows], features, probabilities)
	})
}

func (s *softmax) classOf(output int) int { return s.classes - s.outputs + output }

func (s *softmax) loss(weights []float64) float64 {
	var loss float64
	s.eachChunk(weights, func(labels []int, _, probabilities *linalg.Matrix) {
		for i, label := range labels {
			loss -= math.Log(probabilities.Row(i)[label])
		}
	})
	return loss
}

// score adds to dst the gradient of one row's log-likelihood.
func (s *softmax) score(dst, features, probabilities []float64, label int) {
	for output := range s.outputs {
		surprise := -probabilities[s.classOf(output)]
		if s.classOf(output) == label {
			surprise++
		}
		linalg.AddScaled(dst[output*len(features):][:len(features)], features, surprise)
	}
}

// derivatives returns the log-likelihood's gradient, and the Hessian (diag p − ppᵀ) ⊗ φφᵀ of the loss.
func (s *softmax) derivatives() ([]float64, *linalg.Matrix) {
	width, size := s.width(), len(s.weights)
	gradient, hessian := make([]float64, size), linalg.New(size, size)
	scaled, own := new(linalg.Matrix), new(linalg.Matrix)
	s.eachChunk(s.weights, func(labels []int, features, probabilities *linalg.Matrix) {
		scaled.Reset(features.Rows, size)
		for i, label := range labels {
			p := probabilities.Row(i)
			s.score(gradient, features.Row(i), p, label)
			if s.classes == 2 {
				floats.ScaleTo(scaled.Row(i), math.Sqrt(p[0]*p[1]), features.Row(i))
				continue
			}
			for class := range p {
				floats.ScaleTo(scaled.Row(i)[class*width:][:width], p[class], features.Row(i))
			}
		}
		if s.classes == 2 {
			hessian.AddGram(scaled, 1)
			return
		}
		hessian.AddGram(scaled, -1)
		scaled.Reset(features.Rows, width)
		for class := range s.classes {
			for i := range labels {
				floats.ScaleTo(scaled.Row(i), math.Sqrt(probabilities.Row(i)[class]), features.Row(i))
			}
			own.Reset(width, width).AddGram(scaled, 1)
			for j := range width {
				floats.Add(hessian.Row(class*width + j)[class*width:][:width], own.Row(j))
			}
		}
	})
	return gradient, hessian
}

// climb alternates Newton steps on the weights with MacKay's updates of their prior variances.
func (s *softmax) climb() *softmax {
	const rounds, widestPrior = 30, 400
	width, upper := s.width(), new(linalg.Matrix)
	loss, previous := s.loss(s.weights), math.Inf(-1)
	for range rounds {
		var groups []group
		var ridges []float64
		for output := range s.outputs {
			for _, g := range s.groups {
				groups = append(groups, group{from: output*width + g.from, to: output*width + g.to})
				ridges = append(ridges, 1/g.variance)
			}
		}
		gradient, hessian := s.derivatives()
		logDeterminant := factorize(upper, hessian, groups, ridges)
		penalty := func(weights []float64) (sum float64) {
			for i, g := range groups {
				sum += ridges[i] * linalg.Dot(weights[g.from:g.to], weights[g.from:g.to]) / 2
			}
			return sum
		}
		for i, g := range groups {
			linalg.AddScaled(gradient[g.from:g.to], s.weights[g.from:g.to], -ridges[i])
		}
		step, next := upper.Solve(gradient), make([]float64, len(gradient))
		for length := 1.0; length > 1e-3; length /= 2 {
			floats.AddScaledTo(next, s.weights, length, step)
			if nextLoss := s.loss(next); nextLoss+penalty(next) <= loss+penalty(s.weights) {
				s.weights, loss = next, nextLoss
				break
			}
		}

		evidence := -loss - penalty(s.weights) - logDeterminant/2
		s.logEvidence = evidence + s.retune(inverseDiagonal(s.factor.InverseFactor(upper)), widestPrior)
		if math.Abs(evidence-previous) < 0.1 {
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
	inverse, scores, whitened := s.factor.Transposed(), new(linalg.Matrix), new(linalg.Matrix)
	s.eachChunk(s.weights, func(labels []int, features, probabilities *linalg.Matrix) {
		scores.Reset(features.Rows, len(s.weights))
		for i, label := range labels {
			s.score(scores.Row(i), features.Row(i), probabilities.Row(i), label)
		}
		whitened.ProductUpper(scores, inverse)
		loss += linalg.Dot(whitened.Data, whitened.Data)
	})
	return loss / float64(s.rows)
}
