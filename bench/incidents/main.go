// Command incidents measures etio.Compare on a folder of real incidents, laid out as SET/CASE with
// normal.csv, incident.csv, graph.csv and truth.json. The first and third may stand once in SET.
//
//	go run ./bench/incidents FOLDER
//	go run ./bench/incidents -graphs=false FOLDER
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

var measures = []string{"top 1", "top 3", "noticed", "alarm: halves", "alarm: last rows"}

func main() {
	graphs := flag.Bool("graphs", true, "give each case its graph, if it has one")
	outcomes := flag.Bool("outcomes", true, "name each case's outcome, if it has one")
	alarms := flag.Bool("alarms", true, "also compare stretches of each normal window")
	flag.Parse()
	sets, err := filepath.Glob(filepath.Join(flag.Arg(0), "*"))
	if err != nil || flag.NArg() != 1 {
		log.Fatal("name one folder of incidents")
	}
	grid := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprint(grid, "set\tcases")
	for _, measure := range measures {
		fmt.Fprint(grid, "\t", measure)
	}
	var all, setMeans [][]float64
	for _, set := range sets {
		truths, _ := filepath.Glob(filepath.Join(set, "*", "truth.json"))
		var results [][]float64
		for _, truth := range truths {
			c, err := readCase(filepath.Dir(truth), *graphs, *outcomes)
			if err != nil {
				log.Fatalf("%s: %v", truth, err)
			}
			result, err := c.measure(*alarms)
			if err != nil {
				log.Fatalf("%s: %v", truth, err)
			}
			results = append(results, result)
		}
		if results != nil {
			all, setMeans = append(all, results...), append(setMeans, writeMeans(grid, filepath.Base(set), results))
		}
	}
	writeMeans(grid, "all cases", all)
	writeMeans(grid, "mean of sets", setMeans)
	fmt.Fprintln(grid)
	if err := grid.Flush(); err != nil {
		log.Fatal(err)
	}
}

func writeMeans(grid *tabwriter.Writer, name string, results [][]float64) []float64 {
	means := make([]float64, len(measures))
	for _, result := range results {
		linalg.AddScaled(means, result, 1/float64(len(results)))
	}
	fmt.Fprintf(grid, "\n%s\t%d", name, len(results))
	for _, mean := range means {
		fmt.Fprintf(grid, "\t%.2f", mean)
	}
	return means
}

type incident struct {
	request api.CompareRequest
	causes  []string
}

func readCase(folder string, withGraph, withOutcome bool) (incident, error) {
	find := func(name string) string {
		for _, path := range []string{filepath.Join(folder, name), filepath.Join(folder, "..", name)} {
			if _, err := os.Stat(path); err == nil {
				return path
			}
		}
		return ""
	}
	truth := struct {
		Target      string
		Causes      []string
		TargetGiven bool `json:"target_given"`
	}{TargetGiven: true}
	content, err := os.ReadFile(find("truth.json"))
	if err := errors.Join(err, json.Unmarshal(content, &truth)); err != nil {
		return incident{}, err
	}
	c := incident{causes: truth.Causes}
	c.request.AfterPath = find("incident.csv")
	if withOutcome && truth.TargetGiven {
		c.request.Outcome = truth.Target
	}
	if withGraph && find("graph.csv") != "" {
		c.request.Graph, err = graph.ReadFile(find("graph.csv"))
		if err != nil {
			return incident{}, err
		}
	}
	c.request.Table, err = table.ReadFile(context.Background(), find("normal.csv"), table.Options{})
	return c, err
}

// measure returns 0 or 1 for each of the measures. False alarms are between the halves of the normal
// window, and between its last rows and the rest: as many as the incident has, up to a quarter.
func (c incident) measure(alarms bool) ([]float64, error) {
	answer, err := new(api.Client).Compare(context.Background(), c.request)
	if err != nil {
		return nil, err
	}
	place := slices.IndexFunc(answer.Causes, func(cause etio.Change) bool { return slices.Contains(c.causes, cause.Variable) })
	hits := []bool{place == 0, place >= 0 && place < 3, answer.Changed}
	normal := c.request.Table
	rows := linalg.Sequence(normal.Rows())
	for _, cut := range []int{len(rows) / 2, len(rows) - min(answer.RowsAfter, len(rows)/4)} {
		if !alarms {
			break
		}
		c.request.Table, c.request.After = normal.Select(rows[:cut]), normal.Select(rows[cut:])
		calm, err := new(api.Client).Compare(context.Background(), c.request)
		if err != nil {
			return nil, err
		}
		hits = append(hits, calm.Changed)
	}
	result := make([]float64, len(measures))
	for i, hit := range hits {
		if hit {
			result[i] = 1
		}
	}
	return result, nil
}
