//go:build !etio_lean

package table

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/etio/etio/table/internal/frame"
)

// parquetPart is one of the files that hold a table.
type parquetPart struct {
	name string // within its folder, or ""
	keys []partitionKey
	open func(use func(*io.SectionReader) error) error
}

func (r *reading) readParquet(ctx context.Context, whole *io.SectionReader) error {
	return r.readParts(ctx, []parquetPart{{open: func(use func(*io.SectionReader) error) error { return use(whole) }}})
}

// readParts goes through the parts twice, so that a table past a limit is refused before any cell is read.
func (r *reading) readParts(ctx context.Context, parts []parquetPart) error {
	if r.options.Skip > 0 || r.options.SkipFooter > 0 || r.options.Header == HeaderAbsent {
		return errors.New("`skip`, `skip_footer` and `header=no` do not apply to Parquet, which stores its names and rows apart")
	}
	r.places.noun = "row"
	r.places.add(0, 1)
	var names []string
	err := eachPart(ctx, parts, func(file *parquet.File, part parquetPart) error {
		own := columnNames(file, part.keys)
		if names == nil {
			names = own
			if err := r.nameColumns(names, true); err != nil {
				return err
			}
		}
		if !slices.Equal(own, names) {
			return fmt.Errorf("its columns (%s) differ from those of %q", quoteAll(own), parts[0].name)
		}
		return r.countParquetRows(file)
	})
	if err != nil {
		return err
	}
	return eachPart(ctx, parts, func(file *parquet.File, part parquetPart) error { return r.readPart(ctx, file, part.keys, names) })
}

func eachPart(ctx context.Context, parts []parquetPart, do func(*parquet.File, parquetPart) error) error {
	for _, part := range parts {
		err := part.open(func(whole *io.SectionReader) error {
			file, err := openParquet(whole)
			if err != nil {
				return err
			}
			return do(file, part)
		})
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && part.name != "":
			return fmt.Errorf("%s: %w", part.name, err)
		case err != nil:
			return err
		}
	}
	return nil
}

// emptyPageCodec takes no bytes for no values, which is how version 2 stores a page of nulls.
type emptyPageCodec struct{ compress.Codec }

func (c emptyPageCodec) Decode(into, packed []byte) ([]byte, error) {
	if len(packed) == 0 {
		return into[:0], nil
	}
	return c.Codec.Decode(into, packed)
}

func openParquet(whole *io.SectionReader) (*parquet.File, error) {
	// The library allocates whatever length the footer claims.
	var tail [8]byte
	if _, err := whole.ReadAt(tail[:], whole.Size()-8); err != nil || string(tail[4:]) != "PAR1" || int64(binary.LittleEndian.Uint32(tail[:])) > whole.Size() {
		return nil, errors.New("the Parquet file is damaged or cut short: it lacks its footer")
	}
	var codecs []compress.Codec
	for _, codec := range []compress.Codec{&parquet.Snappy, &parquet.Gzip, &parquet.Brotli, &parquet.Zstd, &parquet.Lz4Raw} {
		codecs = append(codecs, emptyPageCodec{codec})
	}
	file, err := parquet.OpenFile(whole, whole.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.FileCompressionCodecs(codecs...))
	if err != nil {
		return nil, fmt.Errorf("the Parquet file is damaged: %w", err)
	}
	return file, nil
}

// columnNames lists the file's columns, and then those that only its folders give.
func columnNames(file *parquet.File, keys []partitionKey) []string {
	var names []string
	for _, column := range file.Root().Columns() {
		names = append(names, column.Name())
	}
	for _, key := range keys {
		if !slices.Contains(names, key.name) {
			names = append(names, key.name)
		}
	}
	return names
}

func (r *reading) countParquetRows(file *parquet.File) error {
	var rows, unpacked, used int64
	for _, group := range file.Metadata().RowGroups {
		rows += group.NumRows
		for _, chunk := range group.Columns {
			unpacked += min(max(chunk.MetaData.TotalUncompressedSize, 0), maxUnpackedBytes+1)
		}
	}
	for _, c := range r.columns {
		if !c.ignored {
			used++
		}
	}
	switch {
	case rows != file.NumRows() || rows < 0:
		return errors.New("the Parquet file is damaged: its counts of rows disagree")
	case rows > maxCells/max(used, 1)-int64(r.rows):
		return tooManyCells((float64(r.rows) + float64(rows)) * float64(used))
	}
	r.rows += int(rows)
	if err := checkMemory(r.rows, int(used), 1); err != nil {
		return err
	}
	// Run-length coding makes cells out of almost nothing; count each as a byte at least.
	return checkUnpackedSize(file.Size(), max(unpacked, rows*used), maxUnpackedBytes)
}

func (r *reading) readPart(ctx context.Context, file *parquet.File, keys []partitionKey, names []string) error {
	described, err := frame.Describe(file.Lookup)
	if err != nil {
		r.warn("unread-metadata", nil, "the file's categories, durations and index may be read as plain columns, because of %v", err)
	}
	stored, rows := file.Root().Columns(), int(file.NumRows())
	for j, c := range r.columns {
		if c.ignored || c.aside != "" || rows == 0 {
			continue
		}
		c.cells = slices.Grow(c.cells, r.rows-len(c.cells))
		c.categorical, c.ordered = described[names[j]].Categorical, described[names[j]].Ordered
		if j >= len(stored) {
			value := []byte(keys[slices.IndexFunc(keys, func(key partitionKey) bool { return key.name == names[j] })].value)
			for range rows {
				c.add(value, &r.options)
			}
			continue
		}
		if err := r.readParquetColumn(ctx, stored[j], described[names[j]], c, rows); err != nil {
			return fmt.Errorf("the Parquet file is damaged: column %q: %w", c.name, err)
		}
	}
	return nil
}

// declare notes what the file's types say of the column.
func (r *reading) declare(c *rawColumn, field *parquetField) {
	holds := field.holds()
	switch {
	case holds == asideNested:
		c.aside = holds
	case holds == asideDate:
		c.unwanted = asideDate
	case field.Index:
		c.unwanted, c.why = asideIdentifier, "it is the index of a pandas frame"+keepAdvice
	}
	if field.Tick != 0 && len(c.cells) == 0 {
		r.warn("duration-column", []string{c.name}, "column %q holds durations, which are read as seconds", c.name)
	}
	c.single = field.kind == parquet.Float
	for _, label := range field.Order {
		c.listLabel(label)
	}
}

func (r *reading) readParquetColumn(ctx context.Context, column *parquet.Column, described frame.Column, c *rawColumn, rows int) error {
	if !column.Leaf() || column.Repeated() {
		c.aside = asideNested
		return nil
	}
	field := describeField(column, described)
	r.declare(c, &field)
	if c.aside != "" {
		return nil
	}
	pages := column.Pages()
	defer pages.Close()
	store, values := field.storer(c, &r.options), make([]parquet.Value, min(rows, 1024))
	listsLabels := field.Categorical && !field.Unlisted && field.kind == parquet.ByteArray
	plain := field.kind == parquet.Double // the commonest, so it is spared the call
	idle := c.unwanted != "" && !r.needs(c)
	var listed parquet.Dictionary
	for left := rows; ctx.Err() == nil; {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) && left == 0 {
			break
		}
		if err != nil {
			return err
		}
		if page.NumValues() > int64(left) {
			return errors.New("it has more values than the file has rows")
		}
		dictionary := page.Dictionary()
		if listsLabels && dictionary != nil && dictionary != listed {
			listed = dictionary
			for i := range int32(min(dictionary.Len(), maxTexts)) {
				c.listLabel(string(dictionary.Index(i).ByteArray()))
			}
		}
		reader := page.Values()
		for count := 1; count > 0 && err == nil; left -= count {
			if idle && c.excess.count > 0 { // nothing more will be kept of it
				c.aside = c.unwanted
				return nil
			}
			count, err = reader.ReadValues(values)
			for i := range values[:count] {
				value := &values[i]
				switch {
				case value.IsNull():
					c.cells = append(c.cells, math.NaN())
				case plain:
					c.addNumber(value.Double(), &r.options)
				default:
					store(*value)
				}
			}
		}
		parquet.Release(page)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}
