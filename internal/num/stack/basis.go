package stack

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/trees"
)

// family is a sort of term. Terms of one family are expected to be of like size.
type family uint8

const (
	unshrunk family = iota
	straight
	square
	wave
	modifier // a cause times another feature
	interaction
	families
)

// group is a run of terms that share a prior variance.
type group struct {
	family family
	size   int
}

// basis lists the terms of a ridge regression: a constant, the features, their curves, then
// products of two features.
type basis struct {
	curves   []curve
	products [][2]int
	groups   []group
	size     int
}

// curve gives a feature its square, and the rational Chebyshev functions T_k(z/√(1+z²))/k of
// z = (x − centre)/scale (Boyd 1987), which are finest in the bulk and level off in the tails.
type curve struct {
	feature, waves int
	centre, scale  float64
}

func (b *basis) add(family family, size int) {
	if size > 0 {
		b.groups = append(b.groups, group{family, size})
		b.size += size
	}
}

func (p *problem) linearBasis() *basis {
	b := &basis{}
	b.add(unshrunk, 1+p.causes)
	for range p.x[p.causes:] {
		b.add(straight, 1)
	}
	return b
}

// smoothBasis shares out a number of terms that grows with the rows, as the cost is cubic in it.
func (p *problem) smoothBasis() *basis {
	const mostWaves = 12
	b, budget := p.linearBasis(), min(40+len(p.y)/25, 240)
	var curved []int
	for j, feature := range p.features {
		if len(feature.Centres) > 2 {
			curved = append(curved, j)
		}
	}
	for _, j := range curved[:min(len(curved), 2*budget)] {
		waves := max(min(budget/len(curved)-1, mostWaves, len(p.features[j].Centres)-2), 0)
		centre, scale := bulk(p.features[j], p.x[j])
		b.curves = append(b.curves, curve{j, waves, centre, 3 * scale})
		b.add(square, 1)
		b.add(wave, waves)
	}
	others := len(p.x) - p.causes
	if p.causes*others <= budget {
		for cause := range p.causes {
			b.cross(modifier, cause, p.causes, len(p.x))
		}
	}
	if others*(others-1)/2 <= budget {
		for j := p.causes; j < len(p.x); j++ {
			b.cross(interaction, j, j+1, len(p.x))
		}
	}
	return b
}

// cross adds the products of a feature with those from start up to end.
func (b *basis) cross(family family, feature, start, end int) {
	for other := start; other < end; other++ {
		b.products = append(b.products, [2]int{feature, other})
		b.add(family, 1)
	}
}

// bulk returns the centre and the spread of a feature's bins, which wild values hardly move.
func bulk(feature trees.Feature, values []float64) (centre, scale float64) {
	bins := len(feature.Centres)
	if bins < 12 {
		return stat.MeanStdDev(values, nil)
	}
	return feature.Centres[bins/2], (feature.Centres[bins-1-bins/6] - feature.Centres[bins/6]) / 2
}

// expand writes the terms of one row of x to the start of out.
func (b *basis) expand(out []float64, x [][]float64, row int) {
	const farthest = 6 // a square or product stops growing this many deviations out
	out = append(out[:0], 1)
	for _, values := range x {
		out = append(out, values[row])
	}
	for _, c := range b.curves {
		value := x[c.feature][row]
		out = append(out, min(value*value, farthest*farthest))
		z := (value - c.centre) / c.scale
		v := z / math.Sqrt(1+z*z)
		previous, current := 1.0, v
		for k := range c.waves {
			out = append(out, current/float64(k+1))
			previous, current = current, 2*v*current-previous
		}
	}
	terms := out[len(out):b.size]
	for k, pair := range b.products {
		terms[k] = min(max(x[pair[0]][row]*x[pair[1]][row], -farthest*farthest), farthest*farthest)
	}
}
