package table

import (
	"hash/fnv"
	"maps"
	"math"
	"slices"

	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/table/internal/cell"
)

// Source describes the file of which a thinned table holds only some rows.
type Source struct {
	Rows int
	// Missing counts the missing cells of each of the table's columns.
	Missing []int
}

// thinning holds a uniform sample of the rows read so far: those with the lowest hashes of their content.
// So the sample does not depend on the order of rows or columns.
type thinning struct {
	most, kept int // rows held before any is dropped, and rows left in the end
	dropped    int
	hashed     []*rawColumn
	// keys and fileRows describe the first rows held; those after them are yet to be judged.
	keys     []uint64
	fileRows []int
	cutoff   uint64
	// copies counts the rows seen by hash. Equal rows would be all in or all out, so each copy draws again.
	copies map[uint64]uint64
}

// droppedCells is what a column has lost to thinning.
type droppedCells struct {
	rows, numbers, gaps int
	texts               []int    // for each of rawColumn.texts
	hashes              []uint64 // of the same
}

// startThinning takes the number of columns that store their cells.
func (r *reading) startThinning(columns int) {
	const mostCells, leastRows, mostKept = 10_000_000, 5000, 100_000
	o := &r.options
	if !o.Thin || o.Like != nil || o.Cluster+o.Unit+o.Time+o.RowWeights+o.Frequency != "" {
		return
	}
	most := max(leastRows, mostCells/max(columns, 1))
	r.thinning = &thinning{most: most, kept: min(mostKept, most/2), cutoff: math.MaxUint64, copies: map[uint64]uint64{}}
}

// rowsSeen counts the dropped rows too.
func (r *reading) rowsSeen() int {
	if r.thinning == nil {
		return r.rows
	}
	return r.rows + r.thinning.dropped
}

// fileRow turns an index into the cells held into one into all rows.
func (r *reading) fileRow(row int) int {
	if r.thinning == nil || r.thinning.dropped == 0 {
		return row
	}
	return r.thinning.fileRows[row]
}

// finishThinning leaves a table whole unless it has more rows than may be held.
func (r *reading) finishThinning() {
	if t := r.thinning; t != nil && (t.dropped > 0 || r.rows > t.most) {
		r.thin(t.kept)
		t.copies = nil
		r.warn("rows-sampled", nil, "the table has %d rows, so the answer and the other warnings rest on %d of them, drawn at random", r.rowsSeen(), r.rows)
	}
}

// thin judges the rows that have come since the last call, and leaves at most so many rows.
func (r *reading) thin(most int) {
	t := r.thinning
	first := len(t.keys)
	t.judge(r.columns, r.rows)
	below := make([]uint64, 0, 2*t.kept)
	for _, key := range t.keys {
		if key <= t.cutoff {
			below = append(below, key)
		}
	}
	if len(below) > most {
		slices.Sort(below)
		t.cutoff, first = below[t.kept-1], 0
	}

	for _, c := range r.columns {
		if len(c.cells) == r.rows {
			c.dropAbove(t.cutoff, t.keys, first, r.missingCodes(c, '.'))
		}
	}
	held := first
	for row := first; row < r.rows; row++ {
		if t.keys[row] <= t.cutoff {
			t.keys[held], t.fileRows[held] = t.keys[row], t.fileRows[row]
			held++
		}
	}
	t.keys, t.fileRows = t.keys[:held], t.fileRows[:held]
	t.dropped += r.rows - held
	r.rows = held
}

// judge gives keys to the rows that have none.
func (t *thinning) judge(columns []*rawColumn, rows int) {
	if t.hashed == nil {
		// Of a column with too many labels, which are kept depends on the order of the rows.
		t.hashed = slices.DeleteFunc(slices.Clone(columns), func(c *rawColumn) bool { return c.excess.count > 0 || c.unwanted != "" })
	}
	first := len(t.keys)
	t.keys = append(t.keys, make([]uint64, rows-first)...)
	for _, c := range t.hashed {
		if len(c.cells) == rows {
			c.addHashes(t.keys[first:], first)
		}
	}
	for row := first; row < rows; row++ {
		t.keys[row] = seeds.Scramble(t.keys[row] + t.countCopy(t.keys[row]))
		t.fileRows = append(t.fileRows, row+t.dropped)
	}
}

// countCopy returns how often a hash was seen before. To bound its memory it forgets the rarest, and a forgotten
// row that returns shares the fate of its earlier copy, which does not bias the sample.
func (t *thinning) countCopy(hash uint64) uint64 {
	const mostCounted = 1 << 16
	if len(t.copies) >= mostCounted {
		for rare := uint64(1); len(t.copies) > mostCounted/2; rare *= 2 {
			maps.DeleteFunc(t.copies, func(_, count uint64) bool { return count <= rare })
		}
	}
	before := t.copies[hash]
	t.copies[hash] = before + 1
	return before
}

func hashText(text string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return hash.Sum64()
}

// addHashes adds to each sum the hash of a cell, from that of row first on. The column's name enters too, or
// rows that hold the same values in other columns would be kept together.
func (c *rawColumn) addHashes(sums []uint64, first int) {
	for _, text := range c.texts[len(c.dropped.hashes):] {
		hash := hashText(text.text)
		if number, _, ok := cell.Parse(text.text); ok {
			hash = math.Float64bits(number.With('.'))
		}
		c.dropped.hashes = append(c.dropped.hashes, hash)
	}
	salt := hashText(c.name)
	for row, value := range c.cells[first:] {
		hash := math.Float64bits(value)
		if math.IsNaN(value) {
			hash = math.Float64bits(settle(value, '.'))
			if tag, payload := unbox(value); tag == tagText {
				hash = c.dropped.hashes[payload]
			}
		}
		sums[row] += seeds.Scramble(hash ^ salt)
	}
}

// dropAbove removes the cells, from row first on, whose keys are above the cutoff. Codes stand for missing cells.
func (c *rawColumn) dropAbove(cutoff uint64, keys []uint64, first int, codes []float64) {
	d := &c.dropped
	d.texts = append(d.texts, make([]int, len(c.texts)-len(d.texts))...)
	held, plain := c.cells[:first], 0
	for row, value := range c.cells[first:] {
		switch {
		case keys[first+row] <= cutoff:
			held = append(held, value)
		case !math.IsNaN(value) && codes == nil:
			plain++
		default:
			d.count(value, codes)
		}
	}
	d.numbers += plain
	d.rows += len(c.cells) - len(held)
	c.cells = held
}

func (d *droppedCells) count(value float64, codes []float64) {
	tag, payload := unbox(value)
	number := settle(value, '.')
	switch {
	case tag == tagText:
		d.texts[payload]++
	case tag == tagOverflow:
	case math.IsNaN(number):
		d.gaps++
	default:
		d.numbers++
		if slices.Contains(codes, number) {
			d.gaps++
		}
	}
}

// source returns nil unless rows were dropped.
func (r *reading) source(drafts []*draft) *Source {
	if r.rowsSeen() == r.rows {
		return nil
	}
	source := &Source{Rows: r.rowsSeen()}
	for _, d := range drafts {
		if d.aside == "" {
			source.Missing = append(source.Missing, r.countMissing(d))
		}
	}
	return source
}

func (r *reading) countMissing(d *draft) int {
	missing := d.dropped.gaps
	for _, value := range d.result.Values {
		if math.IsNaN(value) {
			missing++
		}
	}
	for i, count := range d.dropped.texts[:min(len(d.dropped.texts), len(d.texts))] {
		text := d.texts[i].text
		mayBeLabel := slices.Contains(d.result.Levels, text) || d.result.Levels != nil && !cell.IsDash(text) && text != "."
		if d.isMissing(text, &r.options) || !mayBeLabel && d.isMissingNumber(text, &r.options) {
			missing += count
		}
	}
	return missing
}
