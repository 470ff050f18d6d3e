// Package augment makes many training tables of a few real ones. [Set.Vary] cuts and recodes a table
// in ways that keep its labelled order true. [Set.Graft] grows simulated mechanisms on real columns,
// which gives a wholly known graph with real shapes.
package augment

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/discover/diagnose"
	"github.com/etio/etio/internal/discover/labelled"
	"github.com/etio/etio/table"
)

// Set is partly labelled tables in memory. It is safe for concurrent use.
type Set struct {
	sources []*source
	// measuring lists each source once for each unit of the root of its number of measured pairs.
	measuring []*source
}

// source is a case with the columns that discovery would use.
type source struct {
	*labelled.Case
	usable []int
	// ordered lists the pairs of usable columns {earlier, later}.
	ordered [][2]int
	// measured lists those of them that are two clearly correlated measurements.
	measured [][2]int
}

// Folder is the cases of a folder, parted by family.
type Folder struct {
	Training, Validation Set
	// Skipped says of each case that is in neither set why not.
	Skipped []string
	// Digest changes with the content of any case's files.
	Digest string
}

// Open reads the cases in and below a folder.
func Open(ctx context.Context, root string) (*Folder, error) {
	entries, err := labelled.Find(root)
	if err != nil {
		return nil, err
	}
	folder, digest := &Folder{}, sha256.New()
	for _, entry := range entries {
		s, err := readSource(ctx, entry)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			folder.Skipped = append(folder.Skipped, err.Error())
			continue
		}
		set := &folder.Training
		if entry.Validation() {
			set = &folder.Validation
		}
		set.add(s)
		fmt.Fprintln(digest, entry.Family, s.Randomized)
		for _, path := range entry.Files() {
			content, err := os.ReadFile(path)
			if err != nil && !errors.Is(err, os.ErrNotExist) {
				return nil, err
			}
			digest.Write(content)
		}
	}
	folder.Digest = fmt.Sprintf("%d tables and %d held out, %x", folder.Training.Len(), folder.Validation.Len(), digest.Sum(nil)[:8])
	return folder, nil
}

func readSource(ctx context.Context, entry labelled.Entry) (*source, error) {
	c, err := entry.Read(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.Table.CheckUsable(); err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Folder, err)
	}
	report, err := diagnose.Table(ctx, c.Table)
	if err != nil {
		return nil, err
	}
	s := &source{Case: c, usable: report.Keep}
	for _, earlier := range s.usable {
		for _, later := range s.usable {
			if c.Before(earlier, later) {
				s.ordered = append(s.ordered, [2]int{earlier, later})
			}
		}
	}
	if s.ordered == nil {
		return nil, fmt.Errorf("%s: no two usable columns have a known order", entry.Folder)
	}
	s.findMeasured()
	return s, nil
}

func (s *source) findMeasured() {
	const standardErrors = 3
	scores := make([][]float64, len(s.Table.Columns))
	for _, i := range s.usable {
		if c := &s.Table.Columns[i]; c.Kind != table.Categorical && countLevels(c) > mostLevels {
			scores[i] = standardised(c.Values)
		}
	}
	for _, pair := range s.ordered {
		a, b := scores[pair[earlier]], scores[pair[later]]
		if a != nil && b != nil && math.Abs(floats.Dot(a, b)) > standardErrors*math.Sqrt(float64(len(a))) {
			s.measured = append(s.measured, pair)
		}
	}
}

func (set *Set) add(s *source) {
	set.sources = append(set.sources, s)
	for range int(math.Round(math.Sqrt(float64(len(s.measured))))) {
		set.measuring = append(set.measuring, s)
	}
}

// Len returns the number of tables.
func (set Set) Len() int { return len(set.sources) }

func pick[T any](list []T, random *rand.Rand) T { return list[random.IntN(len(list))] }

func chance(probability float64, random *rand.Rand) bool { return random.Float64() < probability }

func logUniform(low, high float64, random *rand.Rand) float64 {
	return low * math.Pow(high/low, random.Float64())
}

// observed returns the values that are not missing, sorted.
func observed(values []float64) []float64 {
	seen := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(seen)
	return seen
}

func countLevels(c *table.Column) int { return len(slices.Compact(observed(c.Values))) }

// mirror reverses a column's direction and keeps its range, so that a count stays a count.
func mirror(c *table.Column) {
	sorted := observed(c.Values)
	if c.Kind == table.Categorical || len(sorted) == 0 {
		return
	}
	for row, x := range c.Values {
		c.Values[row] = sorted[0] + (sorted[len(sorted)-1] - x)
	}
}
