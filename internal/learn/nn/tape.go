// Package nn trains and runs small float32 networks by reverse-mode differentiation.
//
// A model declares its weights once in a [Params] and keeps the handles, usually inside layers such
// as [Linear]. It holds no other state, so any number of goroutines may run it, each on its own [Tape]:
//
//	tape.Reset(params.Data, grads) // nil grads: inference, nothing is recorded
//	logits := mlp.Forward(tape, tape.Constant(rows, cols, features))
//	loss := tape.BCE(logits, labels, 1)
//	tape.Backward() // adds to grads
//
// Tensors live in the tape's arena until the next Reset, so a steady step allocates nothing.
// [Record] adds an operation of your own, and package nntest checks its gradient. A shape mismatch
// is a programmer's slip, and panics; weight files, which come from outside, give errors.
package nn

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/etio/etio/internal/num/kernel"
)

// Tensor is a dense row-major matrix on a tape: element (i, j) is Data[i*Cols+j].
// Its gradient is [Tape.Grad].
type Tensor struct {
	Rows, Cols int
	Data       []float32

	grad   []float32 // nil until the backward pass first writes it
	kind   tensorKind
	parent *Tensor // of a view, which starts at parent.Data[offset]
	offset int
}

type tensorKind uint8

const (
	computed tensorKind = iota
	constant
	parameter
	view
)

// Row returns row i.
func (x *Tensor) Row(i int) []float32 { return x.Data[i*x.Cols:][:x.Cols] }

// Matrix views x for the kernels.
func (x *Tensor) Matrix() kernel.Matrix { return x.shaped(x.Data) }

// NeedsGrad is false for constants, whose gradient an operation may skip.
func (x *Tensor) NeedsGrad() bool { return x.kind != constant }

func (x *Tensor) shaped(data []float32) kernel.Matrix { return kernel.Dense(x.Rows, x.Cols, data) }

func (x *Tensor) mustBe(operation string, rows, cols int) {
	if x.Rows != rows || x.Cols != cols {
		panic(fmt.Sprintf("nn: %s wants %d rows × %d columns, got %d × %d", operation, rows, cols, x.Rows, x.Cols))
	}
}

// Tape runs operations and remembers how to differentiate them. The zero value is ready for Reset.
// It must not be shared between goroutines.
type Tape struct {
	weights, grads []float32

	floats  arena[float32]
	ints    arena[int]
	tensors []*Tensor
	live    int // tensors[:live] are in use

	lossWeight float32
	steps      []step
	lists      map[reflect.Type]opList
	// spare holds gradients that the backward pass is done with. They are still in cache.
	spare [][]float32
}

type step struct {
	list  opList
	index int
	live  int // tensors made by the time it was recorded
}

// Reset forgets all tensors and starts a pass over weights, which are laid out like [Params.Data].
// Backward adds to grads, which has the same layout. With nil grads nothing is recorded.
func (t *Tape) Reset(weights, grads []float32) {
	t.weights, t.grads = weights, grads
	t.floats.next, t.ints.next, t.live = position{}, position{}, 0
	t.steps, t.spare = t.steps[:0], t.spare[:0]
	for _, list := range t.lists {
		list.reset()
	}
}

// Recording tells training from inference.
func (t *Tape) Recording() bool { return t.grads != nil }

// Floats returns n numbers of arbitrary value, valid until Reset or Release.
func (t *Tape) Floats(n int) []float32 { return t.floats.take(n) }

// Ints returns n integers of arbitrary value, valid until Reset or Release.
func (t *Tape) Ints(n int) []int { return t.ints.take(n) }

// New returns an operation's output. Its Data is arbitrary: set all of it.
func (t *Tape) New(rows, cols int) *Tensor {
	return t.tensor(computed, rows, cols, t.Floats(rows*cols))
}

// Zeros is New with Data cleared.
func (t *Tape) Zeros(rows, cols int) *Tensor {
	x := t.New(rows, cols)
	clear(x.Data)
	return x
}

// Constant wraps data, without copying it, as an input that needs no gradient. With nil data it
// takes room from the arena, for the caller to fill.
func (t *Tape) Constant(rows, cols int, data []float32) *Tensor {
	if data == nil {
		data = t.Floats(rows * cols)
	}
	return t.tensor(constant, rows, cols, data[:rows*cols])
}

// Param returns the tensor of a parameter.
func (t *Tape) Param(p Param) *Tensor {
	x := t.tensor(parameter, p.Rows, p.Cols, p.In(t.weights))
	if t.Recording() {
		x.grad = p.In(t.grads)
	}
	return x
}

// Reshape views x in another shape of the same size, without copying.
func (t *Tape) Reshape(x *Tensor, rows, cols int) *Tensor {
	if rows*cols != len(x.Data) {
		x.mustBe("Reshape", rows, cols)
	}
	return t.view(x, 0, rows, cols)
}

// SliceRows views rows from to to−1 of x, without copying.
func (t *Tape) SliceRows(x *Tensor, from, to int) *Tensor {
	return t.view(x, from*x.Cols, to-from, x.Cols)
}

func (t *Tape) view(x *Tensor, offset, rows, cols int) *Tensor {
	out := t.tensor(constant, rows, cols, x.Data[offset:offset+rows*cols:len(x.Data)])
	if x.NeedsGrad() {
		out.kind, out.parent, out.offset = view, x, offset
	}
	return out
}

func (t *Tape) tensor(kind tensorKind, rows, cols int, data []float32) *Tensor {
	if t.live == len(t.tensors) {
		t.tensors = append(t.tensors, new(Tensor))
	}
	x := t.tensors[t.live]
	t.live++
	*x = Tensor{Rows: rows, Cols: cols, Data: data, kind: kind}
	return x
}

// Mark is a point in a pass that Release can return to.
type Mark struct {
	floats, ints position
	live         int
}

// Mark notes what the arena holds now.
func (t *Tape) Mark() Mark { return Mark{t.floats.next, t.ints.next, t.live} }

// Release frees every tensor made since mark, so that inference can run in chunks. While recording
// it does nothing, since the backward pass needs them.
func (t *Tape) Release(mark Mark) {
	if !t.Recording() {
		t.release(mark)
	}
}

// Keep is Release that spares x, and returns its new place. While recording it returns x.
func (t *Tape) Keep(mark Mark, x *Tensor) *Tensor {
	if t.Recording() {
		return x
	}
	rows, cols, data := x.Rows, x.Cols, x.Data
	t.release(mark)
	out := t.New(rows, cols)
	copy(out.Data, data)
	return out
}

func (t *Tape) release(mark Mark) {
	t.floats.next, t.ints.next, t.live = mark.floats, mark.ints, mark.live
}

// Op is a recorded operation. Backward reads the [Tape.Grad] of its outputs, which it may
// overwrite, and adds to that of its inputs. The flow starts at each [Tape.Loss].
type Op interface{ Backward(t *Tape) }

// Record notes op for the backward pass, without allocating. In inference it does nothing.
//
//	type square struct{ x, out *nn.Tensor }
//
//	func Square(t *nn.Tape, x *nn.Tensor) *nn.Tensor {
//		out := t.New(x.Rows, x.Cols)
//		kernel.Mul(out.Data, x.Data, x.Data)
//		nn.Record(t, square{x, out})
//		return out
//	}
//
//	func (op square) Backward(t *nn.Tape) {
//		dOut := t.Grad(op.out)
//		kernel.Mul(dOut, dOut, op.x.Data)
//		kernel.Axpy(t.Grad(op.x), 2, dOut)
//	}
func Record[T Op](t *Tape, op T) {
	if !t.Recording() {
		return
	}
	key := reflect.TypeFor[T]()
	list, ok := t.lists[key].(*listOf[T])
	if !ok {
		if t.lists == nil {
			t.lists = map[reflect.Type]opList{}
		}
		list = new(listOf[T])
		t.lists[key] = list
	}
	t.steps = append(t.steps, step{list, len(list.ops), t.live})
	list.ops = append(list.ops, op)
}

// opList stores the operations of one type by value, so that none is boxed.
type opList interface {
	backward(t *Tape, index int)
	reset()
}

type listOf[T Op] struct{ ops []T }

func (l *listOf[T]) backward(t *Tape, index int) { l.ops[index].Backward(t) }
func (l *listOf[T]) reset()                      { l.ops = l.ops[:0] }

// Backward adds the gradient of the sum of all recorded losses to the grads given to Reset.
func (t *Tape) Backward() { t.BackwardScaled(1) }

// BackwardScaled is Backward for weight times that sum.
func (t *Tape) BackwardScaled(weight float32) {
	t.lossWeight = weight
	live := t.live
	for _, step := range slices.Backward(t.steps) {
		// What was made after this step is beyond the reach of it and of all before it.
		for _, x := range t.tensors[step.live:live] {
			if x.kind == computed && x.grad != nil {
				t.spare = append(t.spare, x.grad)
				x.grad = nil
			}
		}
		live = step.live
		step.list.backward(t, step.index)
	}
	t.steps = t.steps[:0]
}

// Grad returns the gradient of x so far, laid out like x.Data. Call it only in an Op's Backward.
func (t *Tape) Grad(x *Tensor) []float32 {
	grad, mode := t.GradMode(x)
	if mode == kernel.Overwrite {
		clear(grad)
	}
	return grad
}

// GradMode is Grad without the cost of clearing. If the mode is Overwrite, the slice holds
// arbitrary values and the caller must set all of it.
func (t *Tape) GradMode(x *Tensor) ([]float32, kernel.Mode) {
	switch {
	case x.kind == view:
		return t.Grad(x.parent)[x.offset:][:len(x.Data)], kernel.Accumulate
	case x.grad != nil:
		return x.grad, kernel.Accumulate
	}
	x.grad = t.recycle(len(x.Data))
	return x.grad, kernel.Overwrite
}

// recycle prefers the gradient buffer that was used last.
func (t *Tape) recycle(n int) []float32 {
	for i, buffer := range slices.Backward(t.spare) {
		if n <= cap(buffer) && cap(buffer) <= 4*n {
			t.spare = slices.Delete(t.spare, i, i+1)
			return buffer[:n]
		}
	}
	return t.Floats(n)
}

// passGrad adds the gradient of from, which is no longer needed, to that of to. Where it can, it
// hands over the buffer instead.
func (t *Tape) passGrad(to, from *Tensor) {
	grad := t.Grad(from)
	if to.kind == computed && to.grad == nil {
		to.grad, from.grad = grad, nil
		return
	}
	t.addGrad(to, grad)
}

func (t *Tape) addGrad(x *Tensor, delta []float32) {
	if !x.NeedsGrad() {
		return
	}
	if grad, mode := t.GradMode(x); mode == kernel.Overwrite {
		copy(grad, delta)
	} else {
		kernel.Add(grad, grad, delta)
	}
}
