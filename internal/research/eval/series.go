package eval

import "github.com/etio/etio/graph"

// compareSeries scores the ordered pairs of different columns that are linked at some lag, 0 included. Both
// directions of a pair may be true.
func compareSeries(found, truth *graph.Graph) Score {
	size := len(truth.Variables)
	// reported is 1 for a link, and halved ½ each way for one whose direction is undecided.
	reported, halved := map[[2]int]float64{}, map[[2]int]float64{}
	for _, edge := range found.Edges {
		forward, reverse := [2]int{edge.From, edge.To}, [2]int{edge.To, edge.From}
		reported[forward], halved[forward] = 1, 1
		if !edge.Decided {
			halved[forward], halved[reverse] = 0.5, 0.5
		}
	}
	for _, edge := range found.Lagged {
		reported[[2]int{edge.From, edge.To}], halved[[2]int{edge.From, edge.To}] = 1, 1
	}
	var directed, inHalves, skeleton overlap
	var claims []claim
	var s Score
	for a := range size {
		for b := range size {
			pair, reverse := [2]int{a, b}, [2]int{b, a}
			if a == b {
				continue
			}
			directed.add(reported[pair], truth.Summary[a][b])
			inHalves.add(halved[pair], truth.Summary[a][b])
			skeleton.add(max(reported[pair], reported[reverse]), max(truth.Summary[a][b], truth.Summary[b][a]))
			claims = append(claims, claim{found.Summary[a][b], truth.Summary[a][b] == 1})
			if a < b && (reported[pair] != truth.Summary[a][b] || reported[reverse] != truth.Summary[b][a]) {
				s.SHD++
			}
		}
	}
	s.DirectedF1, s.HalvedF1, s.SkeletonF1 = directed.f1(), inHalves.f1(), skeleton.f1()
	s.AUROC, s.Calibration, s.LagF1 = auroc(claims), calibration(claims), lagF1(found, truth)
	return s
}

// lagF1 counts a link as right only at its true lag. It is nil if the truth leaves any lag open.
func lagF1(found, truth *graph.Graph) *float64 {
	reported, isTrue := linksByLag(found), linksByLag(truth)
	hasLag := map[[2]int]bool{}
	var exact overlap
	for link := range isTrue {
		hasLag[[2]int{link[0], link[1]}] = true
		exact.add(reported[link], 1)
		delete(reported, link)
	}
	exact.both += float64(len(reported))
	for from, row := range truth.Summary {
		for to, p := range row {
			if p == 1 && !hasLag[[2]int{from, to}] {
				return nil
			}
		}
	}
	return new(exact.f1())
}

func linksByLag(g *graph.Graph) map[[3]int]float64 {
	links := map[[3]int]float64{}
	for _, edge := range g.Edges {
		links[[3]int{edge.From, edge.To, 0}] = 1
	}
	for _, edge := range g.Lagged {
		links[[3]int{edge.From, edge.To, edge.Lag}] = 1
	}
	return links
}

// An overlap sums what is both reported and true, and what is either.
type overlap struct{ hits, both float64 }

func (t *overlap) add(reported, isTrue float64) {
	t.hits += reported * isTrue
	t.both += reported + isTrue
}

func (t overlap) f1() float64 {
	if t.both == 0 {
		return 1
	}
	return 2 * t.hits / t.both
}
