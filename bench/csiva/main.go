// Csiva scores CSIvA weights on fresh tables of each prior.
//
//	go run ./bench/csiva [-weights FILE] [-tables 1500] [-rows 1500] [-variables 0] PRIOR…
//
// A pair of columns gets an edge if that is more likely than not, in its likelier direction.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/csiva"
	"github.com/etio/etio/sim"
)

func main() {
	var size sim.Size
	weights := flag.String("weights", "models/csiva/weights.safetensors", "the weight file")
	tables := flag.Int("tables", 1500, "tables to draw from each prior")
	flag.IntVar(&size.Rows, "rows", 1500, "rows of a table")
	flag.IntVar(&size.Variables, "variables", 0, "columns of a table (default: the prior's)")
	flag.Parse()
	if err := run(*weights, flag.Args(), *tables, size); err != nil {
		log.Fatal(err)
	}
}

func run(weights string, priors []string, tables int, size sim.Size) error {
	content, err := os.ReadFile(weights)
	if err != nil {
		return err
	}
	network, err := csiva.Load(content)
	if err != nil {
		return err
	}
	fmt.Println("| Prior | SHD ± 95% | True edges | Found | Rightly directed | Directed F1 | Confidence |\n|---|---|---|---|---|---|---|")
	for _, name := range priors {
		prior, err := sim.Load(name)
		if err != nil {
			return err
		}
		var s score
		for seed := range tables {
			c, err := prior.Draw(uint64(seed), size)
			if err != nil {
				return err
			}
			p, err := network.Probabilities(context.Background(), c.Table)
			if err != nil {
				return err
			}
			s.add(p, c.Truth)
		}
		mean, deviation := stat.MeanStdDev(s.distances, nil)
		edges := max(1, s.edges)
		fmt.Printf("| %s | %.3f ± %.3f | %.1f | %.3f | %.3f | %.3f | %.3f |\n", name, mean, 1.96*deviation/math.Sqrt(float64(tables)),
			s.edges/float64(tables), s.found/edges, s.directed/edges, 2*s.directed/(edges+s.claimed), s.confidence/edges)
	}
	return nil
}

// score's sums run over the true edges. Confidence is the probability of the likelier direction,
// given that there is an edge.
type score struct {
	distances                          []float64
	claimed                            float64 // edges in the answers, true or not
	edges, found, directed, confidence float64
}

func (s *score) add(p [][]float64, truth *graph.Graph) {
	distance := 0.0
	for i := range p {
		for j := range i {
			if p[i][j]+p[j][i] > 0.5 {
				s.claimed++
				distance++ // until a true edge accounts for it
			}
		}
	}
	for _, edge := range truth.Edges {
		right, wrong := p[edge.From][edge.To], p[edge.To][edge.From]
		s.edges++
		s.confidence += max(right, wrong) / (right + wrong)
		if right+wrong <= 0.5 {
			distance++
			continue
		}
		s.found++
		if right > wrong {
			s.directed++
			distance--
		}
	}
	s.distances = append(s.distances, distance)
}
