package nn

const (
	// alignment is a cache line of float32: a vector load that straddles two costs double.
	alignment = 16
	// Go puts allocations of this many elements on a page boundary.
	firstChunk   = 1 << 14
	maxDoublings = 6
)

// arena hands out slices of chunks that it keeps for good. Chunks only ever grow, so after a few
// passes it holds the largest of them without allocating.
type arena[T float32 | int] struct {
	chunks [][]T
	next   position
}

type position struct{ chunk, offset int }

func (a *arena[T]) take(n int) []T {
	size := aligned(n)
	if a.next.offset > 0 && a.next.offset+size > len(a.chunks[a.next.chunk]) {
		a.next = position{chunk: a.next.chunk + 1}
	}
	if a.next.chunk == len(a.chunks) {
		a.chunks = append(a.chunks, nil)
	}
	if len(a.chunks[a.next.chunk]) < size {
		a.chunks[a.next.chunk] = make([]T, max(size+size/4, firstChunk<<min(2*a.next.chunk, maxDoublings)))
	}
	start := a.next.offset
	a.next.offset += size
	return a.chunks[a.next.chunk][start : start+n : start+size]
}

func aligned(n int) int { return (n + alignment - 1) / alignment * alignment }
