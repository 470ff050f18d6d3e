package draw

import (
	"fmt"
	"math"
	"strings"
)

type point struct{ x, y float64 }

func (p point) plus(q point) point         { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point        { return point{p.x - q.x, p.y - q.y} }
func (p point) times(factor float64) point { return point{p.x * factor, p.y * factor} }
func (p point) transposed() point          { return point{p.y, p.x} }
func (p point) length() float64            { return math.Hypot(p.x, p.y) }
func (p point) unit() point                { return p.times(1 / max(p.length(), 1e-9)) }
func (p point) String() string             { return fmt.Sprintf("%.1f,%.1f", p.x, p.y) }

// between returns the point that lies the fraction t of the way from a to b.
func between(a, b point, t float64) point { return a.plus(b.minus(a).times(t)) }

type box struct{ centre, size point }

func (b box) holds(p point) bool {
	return math.Abs(p.x-b.centre.x) < b.size.x/2 && math.Abs(p.y-b.centre.y) < b.size.y/2
}

// border returns where a line from the centre towards p leaves the box.
func (b box) border(p point) point {
	way := p.minus(b.centre)
	return between(b.centre, p, 1/max(2*math.Abs(way.x)/b.size.x, 2*math.Abs(way.y)/b.size.y, 1e-9))
}

// spline returns the path data of the quadratic B-spline with these control points, three or more.
// It starts and ends at the first and last.
func spline(route []point) string {
	var path strings.Builder
	fmt.Fprintf(&path, "M%v", route[0])
	for i := 1; i < len(route)-1; i++ {
		_, end := piece(route, i)
		fmt.Fprintf(&path, "Q%v %v", route[i], end)
	}
	return path.String()
}

// piece returns the ends of the part of the spline that control point i bends.
func piece(route []point, i int) (start, end point) {
	start, end = between(route[i-1], route[i], 0.5), between(route[i], route[i+1], 0.5)
	if i == 1 {
		start = route[0]
	}
	if i == len(route)-2 {
		end = route[i+1]
	}
	return start, end
}

// evenlyAlong returns the ends of the spline and the points that cut it into equal steps.
func evenlyAlong(route []point, steps int) []point {
	const finer = 8
	corners, distances := []point{route[0]}, []float64{0}
	for i := 1; i < len(route)-1; i++ {
		start, end := piece(route, i)
		for step := 1.0; step <= finer; step++ {
			p := between(between(start, route[i], step/finer), between(route[i], end, step/finer), step/finer)
			distances = append(distances, distances[len(distances)-1]+p.minus(corners[len(corners)-1]).length())
			corners = append(corners, p)
		}
	}
	points, c := make([]point, steps+1), 1
	for step := range points {
		distance := distances[len(distances)-1] * float64(step) / float64(steps)
		for c < len(corners)-1 && distances[c] < distance {
			c++
		}
		points[step] = between(corners[c-1], corners[c], (distance-distances[c-1])/max(distances[c]-distances[c-1], 1e-9))
	}
	return points
}

// arrowhead returns the triangle with its tip at tip, coming from the direction of behind, and the
// point at which the line should stop.
func arrowhead(behind, tip point, length float64) (corners string, base point) {
	way := tip.minus(behind).unit()
	base = tip.minus(way.times(length))
	side := point{-way.y, way.x}.times(length * 0.42)
	return fmt.Sprintf("%v %v %v", tip, base.plus(side), base.minus(side)), between(base, tip, 0.1)
}
