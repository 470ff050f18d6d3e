package baseline

import (
	"math"
	"strconv"

	"github.com/etio/etio/internal/learn/nn"
)

const (
	hiddenUnits = 10
	leak        = 0.01
)

// network is GraN-DAG's regression of one variable: two hidden layers of leaky rectifiers.
type network struct {
	child    int
	inputs   []int
	masked   []bool
	layers   nn.MLP
	columns  [][]float64
	variance float64

	// Left by connectivity: the summed |weights| of the paths from each first hidden unit, and input.
	fromUnit  [hiddenUnits]float64
	fromInput []float64
}

func newNetwork(params *nn.Params, columns [][]float64, child int, inputs []int) *network {
	return &network{child: child, inputs: inputs, columns: columns, variance: 1,
		masked: make([]bool, len(inputs)), fromInput: make([]float64, len(inputs)),
		layers: nn.NewMLP(params, strconv.Itoa(child), len(inputs), hiddenUnits, hiddenUnits, 1)}
}

func (n *network) gather(t *nn.Tape, rows []int) *nn.Tensor {
	x := t.Constant(len(rows), len(n.inputs), nil)
	for i, input := range n.inputs {
		for r, row := range rows {
			x.Data[r*x.Cols+i] = float32(n.columns[input][row])
		}
	}
	return x
}

func (n *network) forward(t *nn.Tape, x *nn.Tensor) *nn.Tensor {
	first := t.LeakyReLU(n.layers[0].Forward(t, x), leak)
	second := t.LeakyReLU(n.layers[1].Forward(t, first), leak)
	return n.layers[2].Forward(t, second)
}

// squaredError records and returns weight times the mean squared error on those rows.
func (n *network) squaredError(t *nn.Tape, rows []int, weight float64) float64 {
	targets := t.Floats(len(rows))
	for r, row := range rows {
		targets[r] = float32(n.columns[n.child][row])
	}
	return t.MSE(n.forward(t, n.gather(t, rows)), targets, weight)
}

// sensitivity is the mean of |∂f/∂input|, by a finite difference.
func (n *network) sensitivity(t *nn.Tape, rows []int, input int) float64 {
	const nudge = 0.01
	nudged := n.gather(t, rows)
	for r := range rows {
		nudged.Row(r)[input] += nudge
	}
	before, after, total := n.forward(t, n.gather(t, rows)), n.forward(t, nudged), 0.0
	for r := range rows {
		total += magnitude(after.Data[r] - before.Data[r])
	}
	return total / (nudge * float64(len(rows)))
}

func (n *network) weights(flat []float32) (first, second, third []float32) {
	return n.layers[0].Weight.In(flat), n.layers[1].Weight.In(flat), n.layers[2].Weight.In(flat)
}

func magnitude(weight float32) float64 { return math.Abs(float64(weight)) }

// connectivity returns |W₁|·|W₂|·|W₃| over the number of paths: zero only if f ignores that input.
func (n *network) connectivity(flat []float32) []float64 {
	first, second, third := n.weights(flat)
	clear(n.fromUnit[:])
	clear(n.fromInput)
	for k, weight := range second {
		n.fromUnit[k/hiddenUnits] += magnitude(weight) * magnitude(third[k%hiddenUnits]) / (hiddenUnits * hiddenUnits)
	}
	for k, weight := range first {
		n.fromInput[k/hiddenUnits] += magnitude(weight) * n.fromUnit[k%hiddenUnits]
	}
	return n.fromInput
}

// addPathGradient adds the gradient of scale·Σ slopes[input]·connectivity[input]. It must follow
// connectivity.
func (n *network) addPathGradient(flat, grads []float32, scale float64, slopes []float64) {
	first, second, third := n.weights(flat)
	dFirst, dSecond, dThird := n.weights(grads)
	push := func(weight float32, slope float64) float32 { return float32(math.Copysign(slope, float64(weight))) }
	var intoUnit [hiddenUnits]float64
	for k, weight := range first {
		slope, unit := scale*slopes[n.inputs[k/hiddenUnits]], k%hiddenUnits
		dFirst[k] += push(weight, slope*n.fromUnit[unit])
		intoUnit[unit] += slope * magnitude(weight) / (hiddenUnits * hiddenUnits)
	}
	for k, weight := range second {
		from, to := k/hiddenUnits, k%hiddenUnits
		dSecond[k] += push(weight, intoUnit[from]*magnitude(third[to]))
		dThird[to] += push(third[to], intoUnit[from]*magnitude(weight))
	}
}

func (n *network) applyMask(flat []float32) {
	first, _, _ := n.weights(flat)
	for i, masked := range n.masked {
		if masked {
			clear(first[i*hiddenUnits : (i+1)*hiddenUnits])
		}
	}
}
