package evidence

import "sync"

// slab is a whole number of pages, so the allocator aligns it to cache lines.
type slab [1 << 16]float32

var spareSlabs = sync.Pool{New: func() any { return new(slab) }}

// vectors hands out vectors of one length, aligned to cache lines, from memory that earlier calls
// used, which halves what a table allocates. It is safe for concurrent use.
type vectors struct {
	length int
	mutex  sync.Mutex
	slabs  []*slab
	rest   []float32 // of the last slab
	spare  [][]float32
}

// aligned rounds a number of floats up to whole cache lines.
func aligned(length int) int { return (length + 15) &^ 15 }

// take returns a vector of arbitrary content.
func (v *vectors) take() []float32 {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if last := len(v.spare) - 1; last >= 0 {
		vector := v.spare[last]
		v.spare = v.spare[:last]
		return vector
	}
	if len(v.rest) < v.length {
		fresh := spareSlabs.Get().(*slab)
		v.slabs, v.rest = append(v.slabs, fresh), fresh[:]
	}
	vector := v.rest[:v.length:v.length]
	v.rest = v.rest[aligned(v.length):]
	return vector
}

// giveBack lets take hand these out again.
func (v *vectors) giveBack(used ...[]float32) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	for _, vector := range used {
		if vector != nil {
			v.spare = append(v.spare, vector)
		}
	}
}

// release ends the life of all the vectors.
func (v *vectors) release() {
	for _, used := range v.slabs {
		spareSlabs.Put(used)
	}
	v.slabs, v.rest, v.spare = nil, nil, nil
}
