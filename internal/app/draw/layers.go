package draw

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/d2lang/dagro"

	"github.com/etio/etio/graph"
)

// layers is a graph in rows, with every edge leading down. Here y is the number of a row.
type layers struct {
	width     float64
	boxes     []box
	linked    []bool
	waypoints [][]point // per edge: where it passes the rows between its ends
}

// routedLayers leaves the rows, their order and the lanes between the nodes to dagro.
func routedLayers(g *graph.Graph, boxes []box, linked []bool) (*layers, error) {
	roominess := max(1, 2.6-float64(len(g.Edges))/25) // a small graph can afford room for its labels
	layered := dagro.NewGraph().SetGraph(dagro.Attrs{"nodesep": nodeGap * roominess, "edgesep": 8 * roominess * roominess})
	for v, b := range boxes {
		if linked[v] {
			layered.SetNode(strconv.Itoa(v), dagro.Attrs{"width": b.size.x, "height": 1})
		}
	}
	for _, edge := range g.Edges {
		layered.SetEdge(strconv.Itoa(edge.From), strconv.Itoa(edge.To), dagro.Attrs{})
	}
	if err := dagro.Layout(layered); err != nil {
		return nil, fmt.Errorf("laying out the graph: %w", err)
	}

	l := &layers{boxes: slices.Clone(boxes), linked: linked, waypoints: make([][]point, len(g.Edges))}
	heights := map[float64]bool{}
	for v := range boxes {
		if linked[v] {
			attributes, _ := layered.Node(strconv.Itoa(v)).(dagro.Attrs)
			l.boxes[v].centre.x, _ = attributes["x"].(float64)
			l.boxes[v].centre.y, _ = attributes["y"].(float64)
			heights[l.boxes[v].centre.y] = true
			l.width = max(l.width, l.boxes[v].centre.x+boxes[v].size.x/2)
		}
	}
	rows := slices.Sorted(maps.Keys(heights))
	left := 0.0 // lanes may lie left of the leftmost node
	for e, edge := range g.Edges {
		attributes, _ := layered.EdgeByArgs(strconv.Itoa(edge.From), strconv.Itoa(edge.To)).(dagro.Attrs)
		points, _ := attributes["points"].([]dagro.Point)
		for i := 1; i < len(points)-1; i++ {
			if row, found := slices.BinarySearch(rows, points[i].Y); found {
				l.waypoints[e] = append(l.waypoints[e], point{points[i].X, float64(row)})
				left, l.width = min(left, points[i].X), max(l.width, points[i].X)
			}
		}
	}
	l.width -= left
	for _, waypoints := range l.waypoints {
		for i := range waypoints {
			waypoints[i].x -= left
		}
	}
	for v, b := range l.boxes {
		row, _ := slices.BinarySearch(rows, b.centre.y)
		l.boxes[v].centre = point{b.centre.x - left, float64(row)}
	}
	return l, nil
}

// quickLayers puts each variable of a large graph below and near its parents, and makes no lanes.
func quickLayers(g *graph.Graph, boxes []box, linked []bool) *layers {
	parents := g.Parents()
	order, _ := g.Order() // g is valid
	depth := make([]int, len(boxes))
	var rows [][]int
	for _, v := range slices.DeleteFunc(order, func(v int) bool { return !linked[v] }) {
		for _, parent := range parents[v] {
			depth[v] = max(depth[v], depth[parent]+1)
		}
		if depth[v] == len(rows) {
			rows = append(rows, nil)
		}
		rows[depth[v]] = append(rows[depth[v]], v)
	}
	l := &layers{boxes: boxes, linked: linked, waypoints: make([][]point, len(g.Edges))}
	for _, row := range rows {
		l.width = max(l.width, float64(len(row))*(boxes[row[0]].size.x+nodeGap))
	}
	pull := make([]float64, len(boxes))
	for r, row := range rows {
		for _, v := range row {
			for _, parent := range parents[v] {
				pull[v] += boxes[parent].centre.x / float64(len(parents[v]))
			}
		}
		slices.SortStableFunc(row, func(a, b int) int { return cmp.Compare(pull[a], pull[b]) })
		for i, v := range row {
			boxes[v].centre = point{(float64(i) + 0.5) * l.width / float64(len(row)), float64(r)}
		}
	}
	return l
}

// layout spaces the rows and leads each edge from the bottom of its cause to the top of its effect.
func (l *layers) layout(g *graph.Graph) *layout {
	paths := make([][]point, len(g.Edges))
	rowCount := 0
	for e, edge := range g.Edges {
		paths[e] = slices.Concat([]point{l.boxes[edge.From].centre}, l.waypoints[e], []point{l.boxes[edge.To].centre})
		rowCount = max(rowCount, int(l.boxes[edge.To].centre.y)+1)
	}
	// The gap above a row grows with the sideways travel of the edges that cross it.
	thickness, travel := make([]float64, rowCount), make([]float64, rowCount)
	for v, b := range l.boxes {
		if l.linked[v] {
			thickness[int(b.centre.y)] = max(thickness[int(b.centre.y)], b.size.y)
		}
	}
	for _, path := range paths {
		for i, p := range path[1:] {
			travel[int(p.y)] += max(p.x-path[i].x, path[i].x-p.x)
		}
	}
	top, gap := make([]float64, rowCount), make([]float64, rowCount)
	for row := 1; row < rowCount; row++ {
		gap[row] = min(52+travel[row]/28, max(l.width/float64(rowCount), 64))
		top[row] = top[row-1] + thickness[row-1] + gap[row]
	}
	bottom := func(row int) float64 { return top[row] + thickness[row] }

	placed := &layout{size: point{l.width, bottom(rowCount - 1)}, boxes: slices.Clone(l.boxes)}
	for v, b := range l.boxes {
		placed.boxes[v].centre.y = (top[int(b.centre.y)] + bottom(int(b.centre.y))) / 2
	}
	exits := l.ports(g, func(e int) (int, float64) { return g.Edges[e].From, paths[e][1].x })
	entries := l.ports(g, func(e int) (int, float64) { return g.Edges[e].To, paths[e][len(paths[e])-2].x })
	for e, edge := range g.Edges {
		from, to := placed.boxes[edge.From], placed.boxes[edge.To]
		first, last := int(l.boxes[edge.From].centre.y), int(l.boxes[edge.To].centre.y)
		route := []point{{exits[e], from.centre.y + from.size.y/2}, {exits[e], bottom(first) + gap[first+1]/4}}
		for _, p := range l.waypoints[e] {
			row := int(p.y)
			route = append(route, point{p.x, top[row] - gap[row]/4}, point{p.x, bottom(row) + gap[row+1]/4})
		}
		route = append(route, point{entries[e], top[last] - max(gap[last]/4, 20)}, point{entries[e], to.centre.y - to.size.y/2})
		placed.routes = append(placed.routes, route)
	}
	return placed
}

// ports spreads the edges along one side of their nodes, in the order of where they lead. end
// gives an edge's node and the x towards which it leaves.
func (l *layers) ports(g *graph.Graph, end func(e int) (v int, towards float64)) []float64 {
	at, towards := make([][]int, len(l.boxes)), make([]float64, len(g.Edges))
	for e := range g.Edges {
		var v int
		v, towards[e] = end(e)
		at[v] = append(at[v], e)
	}
	ports := make([]float64, len(g.Edges))
	for v, edges := range at {
		slices.SortStableFunc(edges, func(a, b int) int { return cmp.Compare(towards[a], towards[b]) })
		step := min(14, (l.boxes[v].size.x-6)/float64(len(edges)))
		for i, e := range edges {
			ports[e] = l.boxes[v].centre.x + step*(float64(i)-float64(len(edges)-1)/2)
		}
	}
	return ports
}
