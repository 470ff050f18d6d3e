//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// supported lists the usable sets, slowest first. GODEBUG=cpu.avx512f=off hides AVX-512.
func supported() []instructionSet {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return []instructionSet{portable}
	case !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ:
		return []instructionSet{portable, avx2}
	}
	return []instructionSet{portable, avx2, avx512}
}
