package trees

import (
	"math"
	"math/rand/v2"
)

const (
	depth  = 4
	leaves = 1 << depth
	rate   = 0.1
	// A leaf needs this many rows' worth of curvature, and is shrunk as if it had as many more at zero.
	leafRows = 10
)

// tree is complete: node k has the children 2k+1 and 2k+2. A node that does not split has an
// infinite cut, and so sends every row left.
type tree struct {
	feature [leaves - 1]int32
	cut     [leaves - 1]float64
	value   [leaves]float64
}

// Forest is a sum of trees.
type Forest []tree

// Add adds the forest's prediction for each row of x to scores.
func (f Forest) Add(scores []float64, x [][]float64) {
	for t := range f {
		tree := &f[t]
		for row := range scores {
			node := 0
			for range depth {
				next := 2*node + 1
				if x[tree.feature[node]][row] > tree.cut[node] {
					next++
				}
				node = next
			}
			scores[row] += tree.value[node-(leaves-1)]
		}
	}
}

// Booster grows a forest one tree at a time, so that its caller can choose the loss and when to stop.
type Booster struct {
	Forest Forest

	features      []Feature
	rng           *rand.Rand
	rows, scratch []int32
	tried         []int
	slopes        []Slope
	leastLeaf     float64
}

// Slope holds the derivatives of a row's loss in its score: minus the first, and the second.
type Slope struct{ Descent, Curvature float64 }

// NewBooster prepares to grow trees on the given rows of the features, of which there is at least one.
func NewBooster(features []Feature, rows []int32, rng *rand.Rand) *Booster {
	return &Booster{features: features, rng: rng, rows: rows, scratch: make([]int32, len(rows))}
}

// Grow adds a tree that takes a short Newton step, given every row's slope, and adds it to the
// scores of the booster's rows. unit is the curvature of a typical observation.
func (b *Booster) Grow(scores []float64, slopes []Slope, unit float64) {
	b.slopes, b.leastLeaf = slopes, leafRows*unit
	// Half the features a tree is as accurate as all, in half the time.
	b.tried = b.rng.Perm(len(b.features))[:max((len(b.features)+1)/2, min(len(b.features), 4))]
	var grown tree
	b.grow(&grown, 0, b.rows, scores)
	b.Forest = append(b.Forest, grown)
}

func (b *Booster) grow(t *tree, node int, rows []int32, scores []float64) {
	var total Slope
	for _, row := range rows {
		total.Descent += b.slopes[row].Descent
		total.Curvature += b.slopes[row].Curvature
	}
	if node >= leaves-1 {
		value := rate * total.Descent / (total.Curvature + b.leastLeaf)
		t.value[node-(leaves-1)] = value
		for _, row := range rows {
			scores[row] += value
		}
		return
	}
	feature, bin, found := b.bestSplit(rows, total)
	if !found {
		t.cut[node] = math.Inf(1)
		b.grow(t, 2*node+1, rows, scores)
		return
	}
	t.feature[node], t.cut[node] = int32(feature), b.features[feature].Cuts[bin]
	left := b.partition(rows, b.features[feature].Bins, uint8(bin))
	b.grow(t, 2*node+1, rows[:left], scores)
	b.grow(t, 2*node+2, rows[left:], scores)
}

// bestSplit returns the last bin on the left of the split that lowers the loss most.
func (b *Booster) bestSplit(rows []int32, total Slope) (feature, bin int, found bool) {
	if total.Curvature < 2*b.leastLeaf {
		return 0, 0, false
	}
	gain := func(s Slope) float64 { return s.Descent * s.Descent / (s.Curvature + b.leastLeaf) }
	best := gain(total)
	var histogram [MostBins]Slope
	for _, j := range b.tried {
		bins, cuts := b.features[j].Bins, len(b.features[j].Cuts)
		clear(histogram[:cuts+1])
		for _, row := range rows {
			cell, slope := &histogram[bins[row]], b.slopes[row]
			cell.Descent += slope.Descent
			cell.Curvature += slope.Curvature
		}
		var left Slope
		for k, cell := range histogram[:cuts] {
			left = Slope{left.Descent + cell.Descent, left.Curvature + cell.Curvature}
			right := Slope{total.Descent - left.Descent, total.Curvature - left.Curvature}
			if cell.Curvature == 0 || left.Curvature < b.leastLeaf || right.Curvature < b.leastLeaf {
				continue
			}
			both := gain(left) + gain(right)
			if both > best {
				best, feature, bin, found = both, j, k, true
			}
		}
	}
	return feature, bin, found
}

// partition moves the rows up to the bin to the front, and counts them.
func (b *Booster) partition(rows []int32, bins []uint8, bin uint8) int {
	left, right := 0, 0
	for _, row := range rows {
		if bins[row] <= bin {
			rows[left] = row
			left++
		} else {
			b.scratch[right] = row
			right++
		}
	}
	copy(rows[left:], b.scratch[:right])
	return left
}
