package web

import (
	"errors"
	"unicode/utf8"

	"github.com/etio/etio/table"
)

// Reading is [table.Options] as saved work holds it.
type Reading struct {
	Columns []string              `json:"columns,omitempty"`
	Exclude []string              `json:"exclude,omitempty"`
	Keep    []string              `json:"keep,omitempty"`
	Log     []string              `json:"log,omitempty"`
	Types   map[string]table.Kind `json:"type,omitempty"`
	Levels  map[string][]string   `json:"levels,omitempty"`

	Intervened string `json:"intervened,omitempty"`
	Condition  string `json:"condition,omitempty"`
	Cluster    string `json:"cluster,omitempty"`
	Unit       string `json:"unit,omitempty"`
	Time       string `json:"time,omitempty"`
	RowWeights string `json:"row_weights,omitempty"`
	Frequency  string `json:"frequency,omitempty"`

	Sheet      string   `json:"sheet,omitempty"`
	Separator  string   `json:"separator,omitempty"`
	Decimal    string   `json:"decimal,omitempty"`
	Header     *bool    `json:"header,omitempty"`
	Skip       int      `json:"skip,omitempty"`
	SkipFooter int      `json:"skip_footer,omitempty"`
	Missing    []string `json:"missing,omitempty"`
	NotMissing []string `json:"not_missing,omitempty"`
	Encoding   string   `json:"encoding,omitempty"`
}

func readingOf(o table.Options) Reading {
	r := Reading{
		Columns: o.Columns, Exclude: o.Exclude, Keep: o.Keep, Log: o.Log, Types: o.Types, Levels: o.Levels,
		Intervened: o.Intervened, Condition: o.Condition,
		Cluster: o.Cluster, Unit: o.Unit, Time: o.Time, RowWeights: o.RowWeights, Frequency: o.Frequency,
		Sheet: o.Sheet, Skip: o.Skip, SkipFooter: o.SkipFooter, Missing: o.Missing, NotMissing: o.NotMissing, Encoding: o.Encoding,
	}
	if o.Separator != 0 {
		r.Separator = string(o.Separator)
	}
	if o.Decimal != 0 {
		r.Decimal = string(o.Decimal)
	}
	if o.Header != table.HeaderAuto {
		r.Header = new(o.Header == table.HeaderPresent)
	}
	return r
}

func (r Reading) options() (table.Options, error) {
	o := table.Options{
		Columns: r.Columns, Exclude: r.Exclude, Keep: r.Keep, Log: r.Log, Types: r.Types, Levels: r.Levels,
		Intervened: r.Intervened, Condition: r.Condition,
		Cluster: r.Cluster, Unit: r.Unit, Time: r.Time, RowWeights: r.RowWeights, Frequency: r.Frequency,
		Sheet: r.Sheet, Skip: r.Skip, SkipFooter: r.SkipFooter, Missing: r.Missing, NotMissing: r.NotMissing, Encoding: r.Encoding,
	}
	if len(r.Separator) > 1 || len(r.Decimal) > 1 {
		return o, errors.New("the separator and the decimal mark must each be one ASCII character")
	}
	if r.Separator != "" {
		o.Separator, _ = utf8.DecodeRuneInString(r.Separator)
	}
	if r.Decimal != "" {
		o.Decimal, _ = utf8.DecodeRuneInString(r.Decimal)
	}
	if r.Header != nil {
		o.Header = map[bool]table.Header{true: table.HeaderPresent, false: table.HeaderAbsent}[*r.Header]
	}
	return o, nil
}
