package sim

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/atomicfile"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// The files of a case folder, and the columns of its table that are not variables.
const (
	dataFile         = "data.csv"
	truthFile        = "truth.csv"
	confoundedFile   = "confounded.csv"
	intervenedColumn = "intervened"
	conditionColumn  = "condition"
)

// ReadCase reads a folder that holds data.csv and truth.csv, and perhaps confounded.csv. Columns
// called "intervened" and "condition" describe the experiments, unless the truth names them.
// If the truth has a column "lag" and the table one called "t", it is [ReadSeries] with that time and any "unit".
func ReadCase(folder string) (*Case, error) {
	if time, unit := seriesColumns(folder); time != "" {
		return ReadSeries(folder, time, unit)
	}
	truth, err := graph.ReadFile(filepath.Join(folder, truthFile))
	if err != nil {
		return nil, err
	}
	header, err := readHeader(filepath.Join(folder, dataFile))
	if err != nil {
		return nil, err
	}
	special := func(name string) string {
		if slices.Contains(header, name) && !slices.Contains(truth.Variables, name) {
			return name
		}
		return ""
	}
	options := table.Options{Keep: truth.Variables, Intervened: special(intervenedColumn), Condition: special(conditionColumn)}
	t, err := table.ReadFile(context.Background(), filepath.Join(folder, dataFile), options)
	if err != nil {
		return nil, err
	}
	if truth, err = truth.Align(t.Names()); err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(folder, truthFile), err)
	}
	if err := readConfounded(filepath.Join(folder, confoundedFile), truth); err != nil {
		return nil, err
	}
	return &Case{Table: t, Truth: truth}, nil
}

// readHeader returns the first line's cells, split at any usual separator.
func readHeader(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	start, err := io.ReadAll(io.LimitReader(file, 1<<18))
	line, _, _ := strings.Cut(string(start), "\n")
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",;\t\r\"\ufeff", r) }), err
}

func readConfounded(path string, truth *graph.Graph) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	pairs, err := graph.ReadFile(path)
	if err != nil {
		return err
	}
	if pairs, err = pairs.Align(truth.Variables); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	truth.Confounded = linalg.Square(len(truth.Variables))
	for _, pair := range pairs.Edges {
		truth.Confounded[pair.From][pair.To], truth.Confounded[pair.To][pair.From] = 1, 1
	}
	return nil
}

// Write puts the case in a folder as ReadCase reads it, replacing a case that is there.
func (c *Case) Write(folder string) error {
	if c.Table == nil || c.Truth == nil {
		return errors.New("a case needs a table and a truth")
	}
	if err := errors.Join(c.Table.Validate(), c.Truth.Validate()); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	// The truth goes first and comes back last, so a broken-off write leaves no case with a wrong one.
	for _, name := range []string{truthFile, confoundedFile} {
		if err := os.Remove(filepath.Join(folder, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := atomicfile.Write(filepath.Join(folder, dataFile), withExperiments(c.Table).WriteCSV); err != nil {
		return err
	}
	var confounded []graph.Edge
	for i, row := range c.Truth.Confounded {
		for j := i + 1; j < len(row); j++ {
			if row[j] > 0.5 {
				confounded = append(confounded, graph.Edge{From: i, To: j})
			}
		}
	}
	if confounded != nil {
		if err := writePairs(filepath.Join(folder, confoundedFile), c.Truth.Variables, confounded); err != nil {
			return err
		}
	}
	if c.Table.Design.Time != nil {
		return writeSeriesTruth(filepath.Join(folder, truthFile), c.Truth)
	}
	return writePairs(filepath.Join(folder, truthFile), c.Truth.Variables, c.Truth.Edges)
}

func writePairs(path string, names []string, pairs []graph.Edge) error {
	rows := [][]string{{"from", "to"}}
	for _, pair := range pairs {
		rows = append(rows, []string{names[pair.From], names[pair.To]})
	}
	return atomicfile.Write(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
}

// withExperiments returns the table with each row's targets and condition as columns of text.
func withExperiments(t *table.Table) *table.Table {
	columns := slices.Clone(t.Columns)
	if slices.ContainsFunc(t.Columns, func(column table.Column) bool { return column.Intervened != nil }) {
		columns = append(columns, textColumn(intervenedColumn, t.Rows(), func(row int) string {
			var targets []string
			for i := range t.Columns {
				if marks := t.Columns[i].Intervened; marks != nil && marks[row] {
					targets = append(targets, t.Columns[i].Name)
				}
			}
			return strings.Join(targets, ";")
		}))
	}
	if t.Condition != nil {
		columns = append(columns, textColumn(conditionColumn, t.Rows(), func(row int) string { return t.Conditions[t.Condition[row]] }))
	}
	return &table.Table{Columns: columns, Design: table.Design{Time: t.Design.Time, Unit: t.Design.Unit}}
}

func textColumn(name string, rows int, text func(row int) string) table.Column {
	column, codes := table.Column{Name: name, Kind: table.Categorical, Values: make([]float64, rows)}, map[string]float64{"": math.NaN()}
	for row := range rows {
		label := text(row)
		if _, known := codes[label]; !known {
			codes[label], column.Levels = float64(len(column.Levels)), append(column.Levels, label)
		}
		column.Values[row] = codes[label]
	}
	return column
}
