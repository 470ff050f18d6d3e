package kernel

// instructionSet names one implementation of the kernels.
type instructionSet uint8

const (
	portable instructionSet = iota
	avx2
	avx512
	neon
)

func (set instructionSet) String() string { return [...]string{"Go", "AVX2", "AVX-512", "NEON"}[set] }

// active is the last of the sets that this processor supports. Only tests change it.
var active = supported()[len(supported())-1]

// InstructionSet names the implementation in use: "AVX-512", "AVX2", "NEON" or "Go".
func InstructionSet() string { return active.String() }
