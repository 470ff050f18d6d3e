//go:build !purego

package kernel

// supported lists the usable sets, slowest first. Every arm64 processor has NEON.
func supported() []instructionSet { return []instructionSet{portable, neon} }
