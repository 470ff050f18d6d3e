package kernel

// instructionSet names one implementation of the kernels.
type instructionSet uint8

const (
	portable instructionSet = iota
	avx2
	avx512
	neon
)

// active is the last of the sets that this processor supports. Only tests change it.
var active = supported()[len(supported())-1]
