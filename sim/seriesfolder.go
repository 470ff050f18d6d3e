package sim

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/atomicfile"
	"github.com/etio/etio/internal/base/text"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

const lagColumn, unitColumn = "lag", "unit"

// seriesColumns returns the time and unit columns of a case whose truth has lags, or "" for those that it lacks.
func seriesColumns(folder string) (time, unit string) {
	// A file that cannot be read is named by whichever reader then opens it.
	truth, _ := readHeader(filepath.Join(folder, truthFile))
	data, _ := readHeader(filepath.Join(folder, dataFile))
	if !slices.Contains(truth, lagColumn) || !slices.Contains(data, timeColumn) {
		return "", ""
	}
	if !slices.Contains(data, unitColumn) {
		return timeColumn, ""
	}
	return timeColumn, unitColumn
}

// ReadSeries reads a case of time series, whose table has that time column and, unless unit is "", that unit column.
// Its truth.csv has the columns from, to and lag. The Truth's Summary is 1 for every pair that is listed, and only
// there is one whose lag is left empty.
func ReadSeries(folder, time, unit string) (*Case, error) {
	path := filepath.Join(folder, truthFile)
	rows, err := readTruthRows(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	options := table.Options{Time: time, Unit: unit}
	for _, row := range rows {
		options.Keep = append(options.Keep, row.from, row.to)
	}
	t, err := table.ReadFile(context.Background(), filepath.Join(folder, dataFile), options)
	if err != nil {
		return nil, err
	}
	truth := &graph.Graph{Variables: t.Names(), Summary: linalg.Square(len(t.Columns))}
	for _, row := range rows {
		from, fromErr := t.Index(row.from)
		to, toErr := t.Index(row.to)
		if err := cmp.Or(fromErr, toErr); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if from != to {
			addTie(truth, from, to, row.lag)
		}
	}
	if err := truth.Validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Case{Table: t, Truth: truth}, readConfounded(filepath.Join(folder, confoundedFile), truth)
}

type truthRow struct {
	from, to string
	lag      int // -1 if it is not known
}

// readTruthRows does not go through package graph, since links of unknown lag may form loops.
func readTruthRows(path string) ([]truthRow, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	decoded, err := text.NewReader(file, "")
	if err != nil {
		return nil, err
	}
	records, err := csv.NewReader(decoded).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(records) == 0 || len(records[0]) < 2 || records[0][0] != "from" || records[0][1] != "to" {
		return nil, errors.New("the truth of a series needs the header from,to,lag")
	}
	lagAt := slices.Index(records[0], lagColumn)
	var rows []truthRow
	for line, record := range records[1:] {
		row := truthRow{record[0], record[1], -1}
		if lagAt >= 0 && record[lagAt] != "" {
			row.lag, err = strconv.Atoi(record[lagAt])
			if err != nil || row.lag < 0 {
				return nil, fmt.Errorf("line %d: the lag %q is not a whole number from 0 up", line+2, record[lagAt])
			}
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func writeSeriesTruth(path string, truth *graph.Graph) error {
	rows, listed := [][]string{{"from", "to", lagColumn}}, map[[2]int]bool{}
	add := func(from, to int, lag string) {
		rows, listed[[2]int{from, to}] = append(rows, []string{truth.Variables[from], truth.Variables[to], lag}), true
	}
	for _, edge := range truth.Edges {
		add(edge.From, edge.To, "0")
	}
	for _, edge := range truth.Lagged {
		add(edge.From, edge.To, strconv.Itoa(edge.Lag))
	}
	for from, row := range truth.Summary {
		for to, p := range row {
			if p == 1 && !listed[[2]int{from, to}] {
				add(from, to, "")
			}
		}
	}
	return atomicfile.Write(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
}
