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
)

// Case is a folder that holds data.csv and truth.csv.
type Case struct {
	Folder string
	// Set is the folder of like cases that it is averaged with.
	Set string
	// Weight comes from weights.csv in the set's folder, and is otherwise 1.
	Weight float64
}

// Find returns the cases in and below a folder, in lexical order.
func Find(folder string) ([]Case, error) {
	folder = filepath.Clean(folder)
	var cases []Case
	weights := map[string]map[string]float64{}
	// The separator makes the walk enter a folder that is a link.
	err := filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "truth.csv" {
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
	if err == nil && cases == nil {
		err = fmt.Errorf("%s holds no case: a case is a folder with data.csv and truth.csv", folder)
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
