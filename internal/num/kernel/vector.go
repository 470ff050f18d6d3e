package kernel

import "fmt"

// The routines in this file take slices of one length. The destination comes first, and may be the
// same slice as an input.

// Add sets dst = a + b.
func Add(dst, a, b []float32) { sameLengths(dst, a, b); add(dst, a, b) }

// Mul sets dst = a ⊙ b.
func Mul(dst, a, b []float32) { sameLengths(dst, a, b); mul(dst, a, b) }

// MulAdd adds a ⊙ b to dst.
func MulAdd(dst, a, b []float32) { sameLengths(dst, a, b); mulAdd(dst, a, b) }

// Scale sets dst = alpha·x.
func Scale(dst []float32, alpha float32, x []float32) { ScaleShift(dst, alpha, x, 0) }

// ScaleShift sets dst = alpha·x + beta.
func ScaleShift(dst []float32, alpha float32, x []float32, beta float32) {
	sameLength(len(dst), len(x))
	scaleShift(dst, x, alpha, beta)
}

// Axpy adds alpha·x to dst.
func Axpy(dst []float32, alpha float32, x []float32) {
	sameLength(len(dst), len(x))
	axpy(dst, x, alpha)
}

// Dot returns Σ a ⊙ b.
func Dot(a, b []float32) float32 { sameLength(len(a), len(b)); return dot(a, b) }

// Sum returns Σ x.
func Sum(x []float32) float32 { return sum(x) }

// Exp sets dst = eˣ. It gives 0 below −87, so never a denormal, and saturates above 88.
func Exp(dst, x []float32) { sameLength(len(dst), len(x)); exp(dst, x) }

// Log sets dst = ln x. Anything below the least normal number, zero included, counts as that
// number, whose logarithm is −87.3.
func Log(dst, x []float32) { sameLength(len(dst), len(x)); logarithm(dst, x) }

// Asinh sets dst = ln(x + √(x² + 1)), for |x| < 1e19.
func Asinh(dst, x []float32) { sameLength(len(dst), len(x)); asinh(dst, x) }

// Sin sets dst = sin x, to within 1e-6 for |x| < 1e5.
func Sin(dst, x []float32) { sameLength(len(dst), len(x)); sin(dst, x) }

// Cos sets dst = cos x, to within 1e-6 for |x| < 1e5.
func Cos(dst, x []float32) { sameLength(len(dst), len(x)); cos(dst, x) }

// Sigmoid sets dst = 1/(1 + e⁻ˣ).
func Sigmoid(dst, x []float32) { sameLength(len(dst), len(x)); sigmoid(dst, x) }

// SiLU sets dst = x·sigmoid(x).
func SiLU(dst, x []float32) { sameLength(len(dst), len(x)); silu(dst, x) }

// ReLU sets dst = max(x, 0).
func ReLU(dst, x []float32) { LeakyReLU(dst, x, 0) }

// LeakyReLU sets dst to x where that is positive and to slope·x elsewhere.
func LeakyReLU(dst, x []float32, slope float32) {
	sameLength(len(dst), len(x))
	leakyReLU(dst, x, slope)
}

// LeakyReLUGrad sets dx to dy where x is positive and to slope·dy elsewhere.
func LeakyReLUGrad(dx, dy, x []float32, slope float32) {
	sameLengths(dx, dy, x)
	leakyReLUGrad(dx, dy, x, slope)
}

// AsinhGrad sets dx = dy/√(x² + 1).
func AsinhGrad(dx, dy, x []float32) { sameLengths(dx, dy, x); asinhGrad(dx, dy, x) }

// SigmoidGrad sets dx = dy·y·(1 − y), where y is the sigmoid's output.
func SigmoidGrad(dx, dy, y []float32) { sameLengths(dx, dy, y); sigmoidGrad(dx, dy, y) }

// SiLUGrad sets dx = dy·SiLU′(x).
func SiLUGrad(dx, dy, x []float32) { sameLengths(dx, dy, x); siluGrad(dx, dy, x) }

// FlushTiny zeroes what is under 1e-15 in size, before its square can become a denormal.
func FlushTiny(x []float32) { flushTiny(x, x) }

// AdamStep holds the scalars of one AdamW update.
type AdamStep struct {
	GradScale    float32 // multiplies the gradient first
	Beta1, Beta2 float32
	Rate         float32 // the learning rate over 1 − β₁ᵗ
	Correction   float32 // 1/(1 − β₂ᵗ)
	Epsilon      float32
	Keep         float32 // 1 − learning rate · weight decay
}

// AdamW updates the moving averages of the gradient and of its square, and then
// weights = Keep·weights − Rate·mean/(√(Correction·square) + Epsilon).
func AdamW(weights, mean, square, grads []float32, step AdamStep) {
	sameLengths(weights, mean, square)
	sameLength(len(weights), len(grads))
	adamW(weights, mean, square, grads, &step)
}

func sameLengths(a, b, c []float32) {
	if len(a) != len(b) || len(a) != len(c) {
		panic(fmt.Sprintf("kernel: lengths %d, %d and %d differ", len(a), len(b), len(c)))
	}
}

func sameLength(a, b int) {
	if a != b {
		panic(fmt.Sprintf("kernel: lengths %d and %d differ", a, b))
	}
}
