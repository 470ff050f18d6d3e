package draw

import (
	"math"
	"slices"

	"github.com/etio/etio/graph"
)

// layout says where everything goes, in pixels from the top left.
type layout struct {
	size   point
	boxes  []box     // per variable
	routes [][]point // per edge: the control points of a spline from border to border
}

const (
	nodeHeight = 30
	nodeGap    = 16
	// pageWidth and pageHeight are the shape that a picture should fit best.
	pageWidth, pageHeight = 900, 1200
	// maxRoutedEdges bounds the work of routing edges around nodes, which grows faster than their square.
	maxRoutedEdges = 250
)

// arrange lays the graph out in layers, downwards or to the right, whichever fits a page better.
// Variables without edges go in rows below.
func arrange(g *graph.Graph) (*layout, error) {
	boxes, onEnd := make([]box, len(g.Variables)), make([]box, len(g.Variables))
	for v, name := range g.Variables {
		boxes[v].size = point{max(textWidth(shorten(name), nameSize)+20, 46), nodeHeight}
		onEnd[v].size = boxes[v].size.transposed()
	}
	linked := make([]bool, len(boxes))
	for _, edge := range g.Edges {
		linked[edge.From], linked[edge.To] = true, true
	}
	best := &layout{boxes: boxes}
	if len(g.Edges) > maxRoutedEdges {
		best = quickLayers(g, onEnd, linked).layout(g).transposed()
	} else if len(g.Edges) > 0 {
		down, err := routedLayers(g, boxes, linked)
		if err != nil {
			return nil, err
		}
		if best = down.layout(g); best.size.x > pageWidth {
			across, err := routedLayers(g, onEnd, linked)
			if err != nil {
				return nil, err
			}
			if other := across.layout(g).transposed(); other.overflow() < best.overflow() {
				best = other
			}
		}
	}
	best.placeLoose(linked)
	return best, nil
}

// overflow is how far the picture must shrink to fit a page.
func (l *layout) overflow() float64 { return max(l.size.x/pageWidth, l.size.y/pageHeight) }

func (l *layout) transposed() *layout {
	l.size = l.size.transposed()
	for v, b := range l.boxes {
		l.boxes[v] = box{b.centre.transposed(), b.size.transposed()}
	}
	for _, route := range l.routes {
		for i := range route {
			route[i] = route[i].transposed()
		}
	}
	return l
}

func (l *layout) placeLoose(linked []bool) {
	width := max(l.size.x, pageWidth/2, 10*math.Sqrt(float64(len(linked))*nodeHeight))
	next := point{0, l.size.y}
	if l.size.y > 0 {
		next.y += nodeHeight
	}
	for v := range l.boxes {
		if linked[v] {
			continue
		}
		b := &l.boxes[v]
		if next.x > 0 && next.x+b.size.x > width {
			next = point{0, next.y + nodeHeight + nodeGap}
		}
		b.centre = next.plus(b.size.times(0.5))
		l.size = point{max(l.size.x, next.x+b.size.x), next.y + nodeHeight}
		next.x += b.size.x + nodeGap
	}
}

// arc returns a route between two variables that took no part in the layout. Of a few bows, it is
// the flattest that crosses the fewest boxes and stays in the picture.
func (l *layout) arc(from, to int) []point {
	a, b := l.boxes[from], l.boxes[to]
	along := b.centre.minus(a.centre)
	normal := point{-along.y, along.x}.unit()
	var best []point
	fewest := math.MaxInt
	for _, bow := range []float64{1, -1, 2, -2, 3.5, -3.5} {
		bend := a.centre.plus(along.times(0.5)).plus(normal.times(bow * (24 + along.length()/10)))
		route := []point{a.border(bend), bend, b.border(bend)}
		faults := 0
		for _, p := range evenlyAlong(route, 24)[1:24] {
			if p.x < -margin/2 || p.y < -margin/2 || p.x > l.size.x+margin/2 || p.y > l.size.y+margin/2 {
				faults += 3
			} else if slices.ContainsFunc(l.boxes, func(other box) bool { return other.holds(p) }) {
				faults++
			}
		}
		if faults < fewest {
			best, fewest = route, faults
		}
	}
	return best
}

// placeLabels gives each route's label the spot on it that hides the least, nearest the middle.
func (l *layout) placeLabels(routes [][]point, size point) []point {
	const samples = 40
	curves := make([][]point, len(routes))
	for e, route := range routes {
		curves[e] = evenlyAlong(route, samples)
	}
	taken := slices.Clone(l.boxes)
	spots := make([]point, len(routes))
	for e, curve := range curves {
		least := math.Inf(1)
		for i := samples / 5; i <= samples*4/5; i++ {
			label := box{curve[i], size}
			cost := math.Abs(float64(i)/samples - 0.5)
			for _, other := range taken {
				if (box{other.centre, other.size.plus(size)}).holds(label.centre) {
					cost += 20
				}
			}
			for o, other := range curves[:len(l.routes)] { // spare edges are not in the way
				if o != e && slices.ContainsFunc(other, label.holds) {
					cost++
				}
			}
			if cost < least {
				spots[e], least = label.centre, cost
			}
		}
		taken = append(taken, box{spots[e], size})
	}
	return spots
}
