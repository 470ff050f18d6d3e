// Package frame reads what data-frame libraries say of their columns in a Parquet file's metadata,
// where Parquet's own types fall short. pandas writes the key "pandas"; it, Polars and R write
// "ARROW:schema".
package frame

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// Column is what the metadata says of one column.
type Column struct {
	// Index is set for a part of a pandas index.
	Index bool
	// Categorical columns have their categories in Order, or else in Parquet's dictionaries unless
	// Unlisted is set.
	Categorical, Ordered, Unlisted bool
	Order                          []string
	// Binary is set for bytes that are not text.
	Binary bool
	// Tick is the unit of a duration, and 0 for any other column.
	Tick time.Duration
	// Period is pandas' name of a period's length, such as "M" or "Q-DEC".
	Period string
}

// Describe gives the columns by name. lookup finds a key of the file's metadata.
func Describe(lookup func(key string) (string, bool)) (map[string]Column, error) {
	columns := map[string]Column{}
	metadata, found := lookup("pandas")
	if found {
		if err := addPandas(columns, metadata); err != nil {
			return nil, fmt.Errorf("its pandas metadata: %w", err)
		}
	}
	schema, found := lookup("ARROW:schema")
	if found {
		if err := addArrow(columns, schema); err != nil {
			return nil, fmt.Errorf("its Arrow schema: %w", err)
		}
	}
	return columns, nil
}

var pandasTicks = map[string]time.Duration{
	"timedelta64[s]": time.Second, "timedelta64[ms]": time.Millisecond, "timedelta64[us]": time.Microsecond, "timedelta64[ns]": time.Nanosecond,
}

func addPandas(columns map[string]Column, metadata string) error {
	var described struct {
		Index   []any `json:"index_columns"` // a field's name, or a range that is not stored
		Columns []struct {
			Field      any    `json:"field_name"`
			PandasType string `json:"pandas_type"`
			NumpyType  string `json:"numpy_type"`
			Metadata   struct{ Ordered bool }
		}
	}
	// Python's JSON has words for numbers that are not finite, and the frame's attributes may hold them.
	metadata = strings.NewReplacer(": NaN", ": null", ": Infinity", ": null", ": -Infinity", ": null").Replace(metadata)
	if err := json.Unmarshal([]byte(metadata), &described); err != nil {
		return err
	}
	for _, c := range described.Columns {
		column := Column{Categorical: c.PandasType == "categorical", Ordered: c.Metadata.Ordered, Tick: pandasTicks[c.NumpyType]}
		period, found := strings.CutPrefix(c.NumpyType, "period[")
		if found {
			column.Period = strings.TrimSuffix(period, "]")
		}
		columns[fmt.Sprint(c.Field)] = column
	}
	for _, index := range described.Index {
		name, stored := index.(string)
		if stored {
			column := columns[name]
			column.Index = true
			columns[name] = column
		}
	}
	return nil
}
