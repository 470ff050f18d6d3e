package study

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/base/strictyaml"
	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/research/shard"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

// What is compared with the held-out rows.
const (
	resampledNoise = "resampled noise" // rows as etio sample draws them
	gaussianNoise  = "Gaussian noise"  // the paper's protocol
	contextRows    = "context rows"    // the floor; reconstructing them from their noise gives the same rows
)

// maxRealismRows bounds the cost, which grows with the square of the rows.
const maxRealismRows = 2000

func realismTests() []string { return []string{resampledNoise, gaussianNoise, contextRows} }

// realismFile is an experiment that compares generated with held-out rows of a real table.
type realismFile struct {
	header  `yaml:",inline"`
	fitters `yaml:",inline"`
	// Case is a folder with data.csv and truth.csv, within the folder of real tables.
	Case string `yaml:"case"`
	// Rows is how many are fitted, held out and generated.
	Rows      int                `yaml:"rows"`
	Published map[string]float64 `yaml:"published"`
}

func planRealism(p *plan, file experiment) (*figure, error) {
	var spec realismFile
	if err := strictyaml.Decode(file.root, &spec); err != nil {
		return nil, err
	}
	if err := spec.resolve(file); err != nil {
		return nil, err
	}
	for _, test := range slices.Sorted(maps.Keys(spec.Published)) {
		if !slices.Contains(realismTests(), test) {
			return nil, strictyaml.Errorf(strictyaml.Find(file.root, "published"), "%w", suggest.Unknown("test", test, realismTests()))
		}
	}
	caseNode := strictyaml.Find(file.root, "case")
	if p.options.Data == "" {
		return nil, strictyaml.Errorf(caseNode, "%w", errNoData)
	}
	folder := filepath.Join(p.options.Data, spec.Case)
	whole, err := sim.ReadCase(folder)
	if err != nil {
		return nil, strictyaml.Errorf(caseNode, "%w", err)
	}
	for _, column := range whole.Table.Columns {
		if column.Levels != nil || floats.HasNaN(column.Values) {
			return nil, strictyaml.Errorf(caseNode, "column %q has labels or missing cells, and distances between rows need numbers", column.Name)
		}
	}
	if most := min(whole.Table.Rows()/2, maxRealismRows); spec.Rows < minRows || spec.Rows > most {
		return nil, strictyaml.Errorf(strictyaml.Find(file.root, "rows"), "rows must be from %d to %d for this table", minRows, most)
	}

	digest := shard.DigestFiles(filepath.Join(folder, "data.csv"), filepath.Join(folder, "truth.csv"))
	name := shard.FileName(spec.Case, fmt.Sprintln(digest, spec.Rows, spec.identity(), spec.Published, p.options.Seed))
	splits := map[string]int{"quick": 2, "laptop": 12, "paper": 48}[p.scale.Size]
	run := share(p, name, &realismRun{spec, whole, splits, p.options.Seed})
	bars := panel{title: spec.Case}
	for _, test := range realismTests() {
		series := spec.Mechanisms
		if _, ok := spec.Published[test]; ok {
			series = append(slices.Clip(series), publishedSeries)
		}
		for _, name := range series {
			bars.bars = append(bars.bars, bar{test: test, series: name, work: run, key: scoreKey(name, test)})
		}
	}
	return &figure{measure: "squared MMD", panels: []panel{bars}}, nil
}

// realismRun averages over random splits of the table.
type realismRun struct {
	spec   realismFile
	whole  *sim.Case
	splits int
	seed   uint64
}

func (r *realismRun) label() string { return "generating " + r.spec.Case }

func (r *realismRun) key() string { return fmt.Sprint(r.splits) }

func (r *realismRun) run(ctx context.Context, _ func(string)) (map[string]score, error) {
	scores, err := repeat(ctx, r.splits, func(index int) (map[string]float64, error) {
		return r.split(ctx, rand.New(rand.NewPCG(r.seed, uint64(index))))
	})
	if err != nil {
		return nil, err
	}
	for test, value := range r.spec.Published {
		scores[scoreKey(publishedSeries, test)] = quoted(value, 1)
	}
	return scores, nil
}

func (r *realismRun) split(ctx context.Context, rng *rand.Rand) (map[string]float64, error) {
	names, rows, order := r.whole.Table.Names(), r.spec.Rows, rng.Perm(r.whole.Table.Rows())
	shuffled := make([][]float64, len(names))
	for i, column := range r.whole.Table.Columns {
		for _, row := range order {
			shuffled[i] = append(shuffled[i], column.Values[row])
		}
	}
	known := tableOf(names, shuffled, 0, rows)
	heldOut := newDiscrepancy(tableOf(names, shuffled, rows, 2*rows))
	floor, seed := heldOut.to(known), rng.Uint64()

	marks := map[string]float64{}
	for _, name := range r.spec.Mechanisms {
		model, err := r.spec.fit(ctx, name, known, r.whole.Truth)
		if err != nil {
			return nil, err
		}
		noise, err := model.Noise(ctx, etio.NoiseOptions{})
		if err != nil {
			return nil, err
		}
		makeGaussian(noise, rand.New(rand.NewPCG(seed, 0)))
		gaussian, errGaussian := model.Sample(ctx, etio.SampleOptions{Noise: noise})
		resampled, errResampled := model.Sample(ctx, etio.SampleOptions{Seed: seed})
		if err := errors.Join(errGaussian, errResampled); err != nil {
			return nil, err
		}
		marks[scoreKey(name, resampledNoise)] = heldOut.to(resampled)
		marks[scoreKey(name, gaussianNoise)] = heldOut.to(gaussian)
		marks[scoreKey(name, contextRows)] = floor
	}
	return marks, nil
}

// makeGaussian replaces each column with normal draws of the same mean and deviation.
func makeGaussian(noise *table.Table, rng *rand.Rand) {
	for _, column := range valuesOf(noise) {
		mean, deviation := stat.MeanStdDev(column, nil)
		for row := range column {
			column[row] = mean + deviation*rng.NormFloat64()
		}
	}
}

// discrepancy is the squared maximum mean discrepancy from fixed rows (Gretton et al. 2012, the biased
// estimate). Columns count in those rows' deviations, and the kernel is exp(−distance²/(2·median²)), with
// the median distance between them.
type discrepancy struct {
	deviations      []float64
	rows            [][]float64
	median, ownMean float64
}

func newDiscrepancy(t *table.Table) discrepancy {
	d := discrepancy{deviations: deviationsOf(valuesOf(t))}
	d.rows = d.points(t)
	var distances []float64
	for i, a := range d.rows {
		for _, b := range d.rows[:i] {
			distances = append(distances, math.Sqrt(squaredDistance(a, b)))
		}
	}
	slices.Sort(distances)
	if d.median = distances[len(distances)/2]; d.median == 0 {
		d.median = 1
	}
	d.ownMean = d.meanKernel(d.rows, d.rows)
	return d
}

func (d discrepancy) to(t *table.Table) float64 {
	other := d.points(t)
	return max(0, d.ownMean+d.meanKernel(other, other)-2*d.meanKernel(d.rows, other))
}

func (d discrepancy) points(t *table.Table) [][]float64 {
	points := make([][]float64, t.Rows())
	for row := range points {
		for i, column := range t.Columns {
			points[row] = append(points[row], column.Values[row]/d.deviations[i])
		}
	}
	return points
}

func (d discrepancy) meanKernel(first, second [][]float64) float64 {
	total := 0.0
	for _, a := range first {
		for _, b := range second {
			total += math.Exp(-squaredDistance(a, b) / (2 * d.median * d.median))
		}
	}
	return total / float64(len(first)*len(second))
}

func squaredDistance(a, b []float64) float64 {
	total := 0.0
	for i := range a {
		total += (a[i] - b[i]) * (a[i] - b[i])
	}
	return total
}
