package table

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/etio/etio/internal/suggest"
)

// ReadFile reads the table in a file.
func ReadFile(ctx context.Context, path string, options Options) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	t, err := Read(ctx, file, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// Read reads a table from comma-separated text with a header.
func Read(ctx context.Context, r io.Reader, options Options) (*Table, error) {
	records, err := csv.NewReader(r).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(records) < 2 {
		return nil, errors.New("the file has no rows")
	}
	names, rows := records[0], records[1:]
	for i := range names {
		names[i] = unescapeFormula(names[i])
	}
	wanted := options.Like
	if wanted == nil {
		for _, name := range names {
			if !slices.Contains(options.Exclude, name) && name != options.Intervened && name != options.Condition {
				wanted = append(wanted, Column{Name: name})
			}
		}
	}
	t := &Table{}
	for _, like := range wanted {
		at := slices.Index(names, like.Name)
		if at < 0 {
			return nil, suggest.Unknown("column", like.Name, names)
		}
		column := Column{Name: like.Name, Kind: like.Kind, Levels: slices.Clone(like.Levels), Values: make([]float64, len(rows))}
		for _, row := range rows {
			if _, err := strconv.ParseFloat(row[at], 64); err != nil && row[at] != "" && !slices.Contains(column.Levels, row[at]) {
				column.Levels = append(column.Levels, row[at])
			}
		}
		if options.Like == nil {
			slices.Sort(column.Levels)
		}
		for i, row := range rows {
			switch {
			case row[at] == "":
				column.Values[i] = math.NaN()
			case column.Levels != nil:
				column.Values[i] = float64(slices.Index(column.Levels, row[at]))
			default:
				column.Values[i], _ = strconv.ParseFloat(row[at], 64)
			}
		}
		if options.Like == nil {
			if column.Kind = inferKind(column.Values); column.Levels != nil && column.Kind != Binary {
				column.Kind = Categorical
			}
		}
		t.Columns = append(t.Columns, column)
	}
	return t, errors.Join(ctx.Err(), t.Validate())
}
