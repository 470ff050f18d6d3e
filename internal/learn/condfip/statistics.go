package condfip

import (
	"cmp"
	"math"
	"slices"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
)

const (
	// softLimit is where the network's inputs, softLimit·asinh(value/softLimit), start to level off.
	softLimit = 3.0
	// hardLimit keeps the squares of wild values within float32.
	hardLimit = 1e6

	rankSlots      = 8
	nodeStatistics = 8
	edgeStatistics = 8 + rankSlots
)

// refinerInput is one node's context as the refiner sees it. A root is given one source that is all
// zeros and that it does not attend to, so that no tensor is empty.
type refinerInput struct {
	parents     [][]int
	values      *nn.Tensor // sources × rows
	residuals   *nn.Tensor // rows × 1, of the linear start, in units of its scale
	weights     *nn.Tensor // (1 + sources) × rows: they give a mean, then a ridge regression on the sources
	node, edges *nn.Tensor // the statistics from which the codes start
}

func newRefinerInput(t *nn.Tape, fit linearFit, parents [][]float64, child []float64) refinerInput {
	rows, count := len(child), len(parents)
	in := refinerInput{
		parents:   star(count),
		values:    fit.inputs(t, parents, rows),
		residuals: t.Constant(rows, 1, fit.residuals(t, parents, child)),
		weights:   blank(t, 1+max(1, count), rows),
		edges:     blank(t, max(1, count), edgeStatistics),
	}
	for s := range rows {
		in.weights.Data[s] = 1 / float32(rows)
	}
	if count > 0 {
		mixing := t.Constant(count, count, nil)
		for j := range count {
			for k := range count {
				mixing.Row(j)[k] = float32(fit.sign(j) * fit.sign(k) * fit.precision.At(j, k) / float64(rows))
			}
		}
		kernel.MatMul(in.weights.Matrix().Block(1, 0, count, rows), mixing.Matrix(), in.values.Matrix(), kernel.Overwrite)
	}
	residuals := t.Floats(rows)
	copy(residuals, in.residuals.Data)
	soften(residuals)

	shape := shapeOf(residuals)
	in.node = t.Constant(1, nodeStatistics, []float32{
		1,
		float32(max(math.Log(fit.scale), -5)/2 + 0.5),
		float32(math.Log1p(float64(count)) - 1),
		float32(math.Log(float64(rows) / 128)),
		float32(3 * fit.freedom / float64(rows)),
		shape[0], shape[1], shape[2],
	})
	in.describeEdges(fit, residuals)
	return in
}

// describeEdges fills in each edge's statistics. The last of them is the edge's rank by importance,
// without which parents that act alike could not be told apart.
func (in refinerInput) describeEdges(fit linearFit, residuals []float32) {
	order := slices.Clone(in.parents[0])
	importance := make([]float64, len(order))
	for j := range order {
		values, weights := in.values.Row(j), in.weights.Row(1+j)
		var own, quadratic, cubic float32
		for s, z := range values {
			own += weights[s] * z
			quadratic += weights[s] * z * residuals[s]
			cubic += weights[s] * (z*z - 2) * residuals[s]
		}
		slope, shape := math.Abs(fit.weights[j]), shapeOf(values)
		copy(in.edges.Row(j), []float32{
			float32(math.Asinh(slope)), float32(math.Asinh(min(slope/fit.scale, 100)) / 2),
			2*own - 1, 2 * quadratic, 2 * cubic,
			shape[0], shape[1], shape[2],
		})
		importance[j] = slope*slope + fit.scale*fit.scale*float64(quadratic*quadratic+cubic*cubic)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(importance[b], importance[a]) })
	for rank, j := range order {
		in.edges.Row(j)[edgeStatistics-rankSlots+rank%rankSlots] = 1
	}
}

// shapeOf returns measures of spread, skew and tail weight that are near zero for softened normal values.
func shapeOf(values []float32) [3]float32 {
	var absolute, third, fourth float64
	for _, value := range values {
		x := float64(value)
		absolute += math.Abs(x)
		third += x * x * x
		fourth += x * x * x * x
	}
	n := float64(len(values))
	return [3]float32{float32(4 * (absolute/n - 0.77)), float32(math.Asinh(third / n)), float32(math.Asinh(fourth/n - 2.2))}
}

func soften(values []float32) {
	kernel.Scale(values, 1/softLimit, values)
	kernel.Asinh(values, values)
	kernel.Scale(values, softLimit, values)
}

func narrow(value float64) float32 {
	if math.Abs(value) > hardLimit {
		value = math.Copysign(hardLimit, value)
	}
	return float32(value)
}

// blank returns a constant of zeros.
func blank(t *nn.Tape, rows, cols int) *nn.Tensor {
	x := t.Constant(rows, cols, nil)
	clear(x.Data)
	return x
}

// stack returns the columns as the rows of a constant, or one row of zeros if there are none.
func stack(t *nn.Tape, columns [][]float64, rows int) *nn.Tensor {
	x := blank(t, max(1, len(columns)), rows)
	for j, column := range columns {
		row := x.Row(j)
		for s, value := range column {
			row[s] = narrow(value)
		}
	}
	return x
}
