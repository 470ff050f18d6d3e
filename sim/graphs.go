package sim

import (
	"math"
	"slices"
)

// dag lists each node's parents, all of which come before it.
type dag [][]int

// link joins two nodes, from the earlier to the later.
func (g dag) link(a, b int) {
	if a != b && !g.linked(a, b) {
		g[max(a, b)] = append(g[max(a, b)], min(a, b))
	}
}

func (g dag) linked(a, b int) bool { return slices.Contains(g[max(a, b)], min(a, b)) }

func (g dag) reversed() dag {
	last, turned := len(g)-1, make(dag, len(g))
	for child, parents := range g {
		for _, parent := range parents {
			turned[last-parent] = append(turned[last-parent], last-child)
		}
	}
	return turned
}

// everyPair links the pairs i < j that join accepts.
func everyPair(size int, join func(i, j int) bool) dag {
	g := make(dag, size)
	for j := range size {
		for i := range j {
			if join(i, j) {
				g[j] = append(g[j], i)
			}
		}
	}
	return g
}

var graphFamilies = map[string]family[func(a args, size int) dag]{
	"empty":    {nil, func(_ args, size int) dag { return make(dag, size) }},
	"complete": {nil, func(_ args, size int) dag { return everyPair(size, func(_, _ int) bool { return true }) }},
	"chain":    {[]parameter{share("shortcuts", fixed(0))}, chain},
	"erdos-renyi": {[]parameter{
		amount("edges", fixed(2), 0, maxVariables), share("max_density", fixed(0.99)),
	}, erdosRenyi},
	"scale-free": {[]parameter{
		count("links", fixed(2), 1, 100), share("poisson", fixed(0)), amount("power", fixed(1), 0, 5), share("inward", fixed(0.5)),
	}, scaleFree},
	"small-world": {[]parameter{count("dimensions", fixed(2), 1, 5), share("rewire", fixed(0.3))}, smallWorld},
	"blocks": {[]parameter{
		amount("edges", fixed(2), 0, maxVariables), count("blocks", fixed(5), 1, maxVariables), share("between", fixed(0.1)),
	}, blocks},
	"geometric": {[]parameter{amount("radius", fixed(0.1), 0, 2)}, geometric},
	"layers": {[]parameter{
		count("layers", fixed(2), 2, 100), share("first", uniform(0.25, 0.75)), amount("edges", uniform(1, 4), 0, maxVariables),
	}, layers},
	"hubs": {[]parameter{
		count("hubs", fixed(1), 1, 100), share("reach", uniform(0.5, 1)), amount("edges", uniform(0, 1), 0, maxVariables), share("inward", fixed(0.5)),
	}, hubs},
}

func chain(a args, size int) dag {
	shortcuts, g := a.get("shortcuts"), make(dag, size)
	for j := 1; j < size; j++ {
		g.link(j-1, j)
		if j > 1 && a.Float64() < shortcuts {
			g.link(a.IntN(j-1), j)
		}
	}
	return g
}

// density is the edge probability that gives that many edges per node.
func density(edges float64, size int) float64 { return 2 * edges / float64(max(size-1, 1)) }

func erdosRenyi(a args, size int) dag {
	p := min(a.get("max_density"), density(a.get("edges"), size))
	return everyPair(size, func(_, _ int) bool { return a.Float64() < p })
}

// scaleFree lets each new node pick older ones with weight (links received)^power + 1.
func scaleFree(a args, size int) dag {
	links, varying, power := a.count("links"), a.chance("poisson"), a.get("power")
	g, received, appeal := make(dag, size), make([]float64, size), make([]float64, size)
	for j := range size {
		wanted := links
		if varying {
			wanted = max(1, int(poisson(a.Rand, float64(links))))
		}
		for range min(wanted, j) {
			older := weighted(a.Rand, appeal[:j])
			g.link(older, j)
			appeal[older] = 0
		}
		for _, older := range g[j] {
			received[older]++
			appeal[older] = math.Pow(received[older], power) + 1
		}
		appeal[j] = 1
	}
	if a.chance("inward") {
		return g.reversed()
	}
	return g
}

// smallWorld rewires a periodic lattice (Watts and Strogatz, 1998) and deletes its surplus nodes.
func smallWorld(a args, size int) dag {
	dimensions, rewire := a.count("dimensions"), a.get("rewire")
	side := int(math.Ceil(math.Pow(float64(size), 1/float64(dimensions)) - 1e-9))
	lattice := make(dag, int(math.Round(math.Pow(float64(side), float64(dimensions)))))
	for node := range lattice {
		for stride := 1; stride < len(lattice); stride *= side {
			place := node / stride % side
			lattice.link(node, node+((place+1)%side-place)*stride)
		}
	}
	// Each end of an edge moves on its own, as in igraph, which the published benchmarks use.
	rewired := make(dag, len(lattice))
	for node, neighbours := range lattice {
		for _, other := range neighbours {
			ends := [2]int{node, other}
			for moved := range ends {
				if a.Float64() >= rewire {
					continue
				}
				stays, far := ends[1-moved], a.IntN(len(lattice))
				if far != stays && !lattice.linked(stays, far) && !rewired.linked(stays, far) {
					ends[moved] = far
				}
			}
			rewired.link(ends[0], ends[1])
		}
	}
	kept := a.Perm(len(lattice))[:size]
	slices.Sort(kept)
	return everyPair(size, func(i, j int) bool { return rewired.linked(kept[i], kept[j]) })
}

// blocks is a stochastic block model.
func blocks(a args, size int) dag {
	cuts := a.Perm(size - 1)[:min(a.count("blocks"), size)-1]
	block := make([]int, size)
	for node, place := range a.Perm(size) {
		for _, cut := range cuts {
			if place > cut {
				block[node]++
			}
		}
	}
	between, total := a.get("between"), 0.0
	affinity := func(i, j int) float64 {
		if block[i] == block[j] {
			return 1
		}
		return between
	}
	for j := range size {
		for i := range j {
			total += affinity(i, j)
		}
	}
	p := min(0.99, a.get("edges")*float64(size)/total)
	return everyPair(size, func(i, j int) bool { return a.Float64() < p*affinity(i, j) })
}

func geometric(a args, size int) dag {
	radius, x, y := a.get("radius"), make([]float64, size), make([]float64, size)
	for i := range size {
		x[i], y[i] = a.Float64(), a.Float64()
	}
	return everyPair(size, func(i, j int) bool { return math.Hypot(x[i]-x[j], y[i]-y[j]) < radius })
}

// layers feeds each layer from the one before. With two, actuators drive sensors.
func layers(a args, size int) dag {
	later, edges := a.count("layers")-1, a.get("edges")
	first := max(1, min(size-1, int(math.Round(a.get("first")*float64(size)))))
	g, from, to := make(dag, size), 0, first
	for layer := 1; layer <= later; layer++ {
		end := first + (size-first)*layer/later
		for j := to; j < end; j++ {
			g.link(from+a.IntN(to-from), j)
			for i := from; i < to; i++ {
				if a.Float64()*float64(to-from) < edges-1 {
					g.link(i, j)
				}
			}
		}
		if end > to {
			from, to = to, end
		}
	}
	return g
}

// hubs has a few nodes that drive most others or, inward, a few outcomes of most others.
func hubs(a args, size int) dag {
	hubs, reach, p := a.count("hubs"), a.get("reach"), min(0.5, density(a.get("edges"), size))
	g := everyPair(size, func(i, _ int) bool {
		if i < hubs {
			return a.Float64() < reach
		}
		return a.Float64() < p
	})
	if a.chance("inward") {
		return g.reversed()
	}
	return g
}
