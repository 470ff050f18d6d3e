package eval

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/etio/etio/internal/discover/labelled"
	"github.com/etio/etio/internal/research/shard"
)

// Case is a folder that holds data.csv, and truth.csv or forbidden.csv.
type Case struct {
	Folder string
	// Set is the folder of like cases that it is averaged with.
	Set string
	// Weight comes from weights.csv in the set's folder, and is otherwise 1.
	Weight float64
	// Partial is set for a case with a forbidden.csv, of which only part of the order is known.
	Partial *labelled.Entry
}

// Digest stands for the case's content, in the key of a stored score.
func (c Case) Digest() string {
	if c.Partial != nil {
		return shard.DigestFiles(c.Partial.Files()...)
	}
	return shard.DigestFiles(filepath.Join(c.Folder, "data.csv"), filepath.Join(c.Folder, "truth.csv"))
}

// Find returns the cases in and below a folder, in lexical order: those with a whole graph, and then
// the partly labelled ones, which make one set.
func Find(folder string) ([]Case, error) {
	folder = filepath.Clean(folder)
	entries, err := labelled.Find(folder)
	if err != nil && !errors.Is(err, labelled.ErrNoCases) {
		return nil, err
	}
	partial := map[string]bool{}
	for _, entry := range entries {
		partial[entry.Folder] = true
	}
	cases, err := findWhole(folder, partial)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		cases = append(cases, Case{Folder: entry.Folder, Set: folder, Weight: 1, Partial: &entry})
	}
	if cases == nil {
		return nil, fmt.Errorf("%s holds no case: a case is a folder with data.csv and truth.csv or forbidden.csv", folder)
	}
	return cases, nil
}

func findWhole(folder string, partial map[string]bool) ([]Case, error) {
	var cases []Case
	weights := map[string]map[string]float64{}
	// The separator makes the walk enter a folder that is a link.
	err := filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "truth.csv" || partial[filepath.Dir(path)] {
			return err
		}
		c := Case{Folder: filepath.Dir(path), Set: filepath.Dir(filepath.Dir(path)), Weight: 1}
		if c.Folder == folder {
			c.Set = folder
		}
		if _, read := weights[c.Set]; !read {
			if weights[c.Set], err = readWeights(filepath.Join(c.Set, "weights.csv")); err != nil {
				return err
			}
		}
		if listed := weights[c.Set]; listed != nil {
			var found bool
			if c.Weight, found = listed[filepath.Base(c.Folder)]; !found {
				return fmt.Errorf("%s has no line for %s", filepath.Join(c.Set, "weights.csv"), filepath.Base(c.Folder))
			}
		}
		cases = append(cases, c)
		return nil
	})
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read %s: %w", filepath.Clean(pathErr.Path), pathErr.Err)
	}
	return cases, err
}

// readWeights reads lines of case,weight below a header. It returns nil if there is no such file.
func readWeights(path string) (map[string]float64, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.FieldsPerRecord = 2
	records, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: want two columns, case and weight: %w", path, err)
	}
	weights := map[string]float64{}
	for i := 1; i < len(records); i++ {
		weight, err := strconv.ParseFloat(records[i][1], 64)
		if err != nil || !(weight >= 0) || math.IsInf(weight, 0) {
			return nil, fmt.Errorf("%s, line %d: the weight %q is not a number from 0 up", path, i+1, records[i][1])
		}
		weights[records[i][0]] = weight
	}
	return weights, nil
}
