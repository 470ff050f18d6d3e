package table

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/etio/etio/table/internal/cell"
)

// Options settles what the reader would otherwise work out for itself. The zero value suits most files.
type Options struct {
	// Columns picks the variables, in this order; Exclude leaves some out.
	Columns, Exclude []string
	// Keep names columns to use even if they look like identifiers, counters or text. Names that the
	// file lacks are ignored. Columns named in Columns, Types or Log are kept too.
	Keep []string
	// Types overrides the inferred kinds.
	Types map[string]Kind
	// Levels gives the labels of ordinal columns, lowest first.
	Levels map[string][]string
	// Log sets Column.Log on these columns.
	Log []string
	// Intervened names the column that lists each row's manipulated variables, separated by ";".
	Intervened string
	// Condition names the column that gives each row's experiment or batch.
	Condition string
	// Cluster, Unit, Time, RowWeights and Frequency name the columns of the table's [Design]. Only
	// Cluster and Unit may name the same one. Levels can give the order of Time's labels.
	Cluster, Unit, Time, RowWeights, Frequency string
	// Like reads further rows of known columns: the table has exactly their names, order, kinds and
	// levels, whatever else the file holds, and an unseen category is an error. Their values may be
	// nil. It replaces Columns, Exclude, Keep, Types, Levels and Log.
	Like []Column
	// Unseen lets Like take new categories, which follow the known ones, and any number in a column of
	// numbers. The kinds may then differ from the known ones.
	Unseen bool

	// Thin reads a file of any length in level memory. Past ten million cells the table then holds a random sample
	// of at most 100,000 rows, and Table.Source describes the whole. It does not apply with Like, or to a [Design].
	Thin bool

	// Sheet names the worksheet of a workbook, or numbers it from 1.
	Sheet string
	// Separator is the character between cells; ' ' stands for any run of spaces and tabs.
	Separator rune
	// Decimal is the decimal mark, '.' or ','.
	Decimal rune
	// Header says whether the table's first row holds names.
	Header Header
	// Skip and SkipFooter are the numbers of lines to ignore at the top and at the bottom.
	Skip, SkipFooter int
	// Missing lists further spellings of a missing cell, such as "-999", or "age=99" for one column.
	Missing []string
	// NotMissing lists usual spellings of a missing cell that are labels here, such as "NA" for North America.
	NotMissing []string
	// Encoding is a label of the WHATWG Encoding Standard, such as "windows-1250" or "shift_jis".
	Encoding string
}

// Header says whether a table starts with a row of names.
type Header uint8

// The choices of Header. Columns without names are called V1, V2 and so on.
const (
	HeaderAuto Header = iota
	HeaderPresent
	HeaderAbsent
)

func (o *Options) validate() error {
	switch {
	case o.Separator != 0 && !isSeparator(o.Separator):
		return fmt.Errorf("%q cannot be a separator; use an ASCII character other than a quote", o.Separator)
	case o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',':
		return fmt.Errorf("the decimal mark must be a point or a comma, not %q", o.Decimal)
	case o.Skip < 0 || o.SkipFooter < 0:
		return errors.New("the number of lines to skip cannot be negative")
	case o.Header > HeaderAbsent:
		return fmt.Errorf("unknown choice of header %d", o.Header)
	}
	return nil
}

func isSeparator(r rune) bool {
	return r > 0 && r < utf8.RuneSelf && r != '"' && r != '\r' && r != '\n'
}

// isMissing reports whether clean text stands for a missing cell in any column.
func (o *Options) isMissing(text string) bool {
	return text == "" || slices.Contains(o.Missing, text) || cell.IsMissing(text) && !slices.Contains(o.NotMissing, text)
}

// isMissingNumber is isMissing for a column of numbers, where "none" or a dash cannot be a label.
func (o *Options) isMissingNumber(text string) bool {
	return o.isMissing(text) || cell.IsPlaceholder(text) && !slices.Contains(o.NotMissing, text)
}

// insistsOn reports whether the user has named the column in a way that asks for it.
func (o *Options) insistsOn(name string) bool {
	_, typed := o.Types[name]
	return typed || slices.Contains(o.Keep, name) || slices.Contains(o.Columns, name) || slices.Contains(o.Log, name)
}
