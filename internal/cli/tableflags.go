package cli

import (
	"encoding/csv"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/etio/etio/table"
)

// tableFlags are the flags of every command that reads a table. A malformed value fails while the
// flags are parsed, which makes it a wrong call.
type tableFlags struct {
	options table.Options
}

func (f *tableFlags) register(cmd *cobra.Command) {
	flags, options := cmd.Flags(), &f.options
	list := func(name, usage string, into *[]string) {
		flags.Func(name, usage, func(value string) error {
			*into = append(*into, splitList(value)...)
			return nil
		})
	}
	list("columns", "use only these `columns`, separated by commas", &options.Columns)
	list("exclude", "leave out these `columns`", &options.Exclude)
	list("keep", "use these `columns` even if they look like identifiers, counters or text", &options.Keep)
	list("log", "analyse these positive `columns` as logarithms; answers stay in their units", &options.Log)
	flags.Func("type", "set a column's kind, `NAME=KIND`: continuous, count, binary, ordinal or categorical", f.setType)
	flags.Func("levels", "order an ordinal column's labels, `NAME=LOW,…,HIGH`", f.setLevels)
	flags.StringVar(&options.Intervened, "intervened", "", "the `column` that lists each row's manipulated variables, separated by ;")
	flags.StringVar(&options.Condition, "condition", "", "the `column` that gives each row's experiment or batch")
	flags.StringVar(&options.Cluster, "cluster", "", "the `column` whose labels mark rows that may depend on each other")
	flags.StringVar(&options.RowWeights, "row-weights", "", "the `column` of sampling weights")
	flags.StringVar(&options.Frequency, "frequency", "", "the `column` that tells how many observations each row stands for")
	flags.StringVar(&options.Time, "time", "", "the `column` of dates, periods or numbers that order the rows")
	flags.StringVar(&options.Unit, "unit", "", "the `column` that tells whose series each row of a panel belongs to")
	flags.StringVar(&options.Sheet, "sheet", "", "the worksheet to read, by `name` or number")
	flags.Func("separator", "the `character` between cells, or tab or space (default: detected)", f.setSeparator)
	flags.Func("decimal", "the decimal `mark`, point or comma (default: detected)", f.setDecimal)
	flags.Func("header", "whether the first row holds names, `yes|no` (default: detected)", f.setHeader)
	flags.IntVar(&options.Skip, "skip", 0, "ignore this many `lines` at the top of the table's file")
	flags.IntVar(&options.SkipFooter, "skip-footer", 0, "ignore this many `lines` at the bottom")
	flags.StringArrayVar(&options.Missing, "missing", nil, "a further `spelling` of a missing cell, such as -999; repeats")
	flags.StringArrayVar(&options.NotMissing, "not-missing", nil, "a `spelling` such as NA that is a label here; repeats")
	flags.StringVar(&options.Encoding, "encoding", "", "the text `encoding`, such as windows-1250 (default: detected)")
}

// splitList splits at commas, except inside double quotes.
func splitList(value string) []string {
	reader := csv.NewReader(strings.NewReader(value))
	reader.LazyQuotes, reader.TrimLeadingSpace = true, true
	items, err := reader.Read()
	if err != nil {
		return []string{value}
	}
	return items
}

func (f *tableFlags) setType(value string) error {
	if items := splitList(value); len(items) > 1 && !slices.ContainsFunc(items, func(item string) bool { return !strings.Contains(item, "=") }) {
		for _, item := range items {
			if err := f.setOneType(item); err != nil {
				return err
			}
		}
		return nil
	}
	return f.setOneType(value)
}

func (f *tableFlags) setOneType(value string) error {
	at := strings.LastIndex(value, "=")
	if at <= 0 {
		return errors.New("want NAME=KIND, such as origin=categorical")
	}
	var kind table.Kind
	if err := kind.UnmarshalText([]byte(value[at+1:])); err != nil {
		return err
	}
	if f.options.Types == nil {
		f.options.Types = map[string]table.Kind{}
	}
	f.options.Types[value[:at]] = kind
	return nil
}

func (f *tableFlags) setLevels(value string) error {
	name, labels, found := strings.Cut(value, "=")
	if !found || name == "" || labels == "" {
		return errors.New("want NAME=LOW,…,HIGH, such as size=small,medium,large")
	}
	if f.options.Levels == nil {
		f.options.Levels = map[string][]string{}
	}
	f.options.Levels[name] = splitList(labels)
	return nil
}

func (f *tableFlags) setSeparator(value string) error {
	named := map[string]rune{"tab": '\t', `\t`: '\t', "space": ' ', "whitespace": ' ', "comma": ',', "semicolon": ';', "pipe": '|'}
	separator, found := named[strings.ToLower(value)]
	if !found {
		if len(value) != 1 || value[0] >= utf8.RuneSelf || strings.ContainsAny(value, "\"\r\n") {
			return errors.New("want one ASCII character other than a quote, or tab or space")
		}
		separator = rune(value[0])
	}
	f.options.Separator = separator
	return nil
}

func (f *tableFlags) setDecimal(value string) error {
	switch strings.ToLower(value) {
	case ".", "point", "dot":
		f.options.Decimal = '.'
	case ",", "comma":
		f.options.Decimal = ','
	default:
		return errors.New("want point or comma")
	}
	return nil
}

func (f *tableFlags) setHeader(value string) error {
	switch strings.ToLower(value) {
	case "yes", "true":
		f.options.Header = table.HeaderPresent
	case "no", "false", "none":
		f.options.Header = table.HeaderAbsent
	case "auto":
		f.options.Header = table.HeaderAuto
	default:
		return errors.New("want yes or no")
	}
	return nil
}
