package nn

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
)

// Params is all of a model's weights in one flat slice. Gradients, optimiser moments and weight
// averages are slices of the same length and layout.
type Params struct {
	// Data holds the entries in the order they were added, each padded with zeros to a cache line.
	// Add moves it, so take it only once the model is built.
	Data []float32
	// Frozen is the length of the start of Data that training leaves as it is.
	Frozen  int
	entries []Entry
	seed    uint64
	isBlank bool
}

// Param locates one matrix of weights in the flat layout.
type Param struct{ Offset, Rows, Cols int }

// In returns p's part of a slice laid out like [Params.Data].
func (p Param) In(flat []float32) []float32 { return flat[p.Offset:][:p.Rows*p.Cols] }

// Entry is a Param with its name.
type Entry struct {
	Name string
	Param
	// pace multiplies the optimiser's rate for it, and decay is added to the optimiser's.
	pace, decay float64
}

// Init draws one initial weight.
type Init func(random *rand.Rand) float32

// Fill starts every weight at value.
func Fill(value float32) Init { return func(*rand.Rand) float32 { return value } }

// Uniform draws from U(−limit, limit).
func Uniform(limit float64) Init {
	return func(random *rand.Rand) float32 { return float32(limit * (2*random.Float64() - 1)) }
}

// Normal draws from N(0, deviation²).
func Normal(deviation float64) Init {
	return func(random *rand.Rand) float32 { return float32(deviation * random.NormFloat64()) }
}

// NewParams returns an empty set. An entry's initial values depend on the seed and its name alone.
func NewParams(seed uint64) *Params { return &Params{seed: seed} }

// NewBlankParams returns a set with room for so many weights, whose entries start at zero. It spares a
// network that is about to be loaded the drawing of its initial values.
func NewBlankParams(room int) *Params { return &Params{Data: make([]float32, 0, room), isBlank: true} }

// Add declares a matrix of weights under a new name. [AdamW] does not decay those of a single row,
// which are biases and gains.
func (p *Params) Add(name string, rows, cols int, init Init) Param {
	if slices.ContainsFunc(p.entries, func(entry Entry) bool { return entry.Name == name }) {
		panic("nn: two parameters are named " + name)
	}
	param := Param{Offset: len(p.Data), Rows: rows, Cols: cols}
	p.entries = append(p.entries, Entry{Name: name, Param: param, pace: 1})
	p.Data = append(p.Data, make([]float32, aligned(rows*cols))...)
	if p.isBlank {
		return param
	}

	hash := fnv.New64a()
	hash.Write([]byte(name))
	random := rand.New(rand.NewPCG(p.seed, hash.Sum64()))
	values := param.In(p.Data)
	for i := range values {
		values[i] = init(random)
	}
	return param
}

// Hasten multiplies the rate, and adds to the decay, of the entries from an offset in Data on. A new
// part of a network can then learn fast while a trained one is only nudged.
func (p *Params) Hasten(from int, pace, decay float64) {
	for i := range p.entries {
		if entry := &p.entries[i]; entry.Offset >= from {
			entry.pace, entry.decay = pace, decay
		}
	}
}

// Entries lists the parameters in order. The caller must not change it.
func (p *Params) Entries() []Entry { return p.entries }

// Count returns the number of weights, padding aside.
func (p *Params) Count() int {
	count := 0
	for _, entry := range p.entries {
		count += entry.Rows * entry.Cols
	}
	return count
}
