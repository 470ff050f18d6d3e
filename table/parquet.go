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
	total := 0
	err := eachPart(ctx, parts, func(file *parquet.File, part parquetPart) error {
		own := columnNames(file, part.keys)
		if names == nil {
			names = own
			if err := r.nameColumns(names, true); err != nil {
				return err
			}
			r.startThinning(r.usedColumns())
		}
		if !slices.Equal(own, names) {
			return fmt.Errorf("its columns (%s) differ from those of %q", quoteAll(own), parts[0].name)
		}
		return r.countParquetRows(file, &total)
	})
	if err != nil {
		return err
	}
	return eachPart(ctx, parts, func(file *parquet.File, part parquetPart) error {
		return r.readPart(ctx, file, part.keys, names, total)
	})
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

// countParquetRows adds the file's rows to the total, unless that passes a limit.
func (r *reading) countParquetRows(file *parquet.File, total *int) error {
	var rows, unpacked, largest int64
	for _, group := range file.Metadata().RowGroups {
		rows, largest = rows+group.NumRows, max(largest, group.NumRows)
		for _, chunk := range group.Columns {
			unpacked += min(max(chunk.MetaData.TotalUncompressedSize, 0), maxUnpackedBytes+1)
		}
	}
	used, held := int64(r.usedColumns()), int64(*total)
	switch {
	case rows != file.NumRows() || rows < 0:
		return errors.New("the Parquet file is damaged: its counts of rows disagree")
	case r.thinning != nil:
		held = min(held+rows-largest, int64(r.thinning.most))
	default:
		largest = rows
	}
	if largest > maxCells/max(used, 1)-held {
		return tooManyCells((float64(held) + float64(largest)) * float64(used))
	}
	*total += int(rows)
	if err := checkMemory(int(held+largest), int(used), 1); err != nil {
		return err
	}
	// Run-length coding makes cells out of almost nothing; count each as a byte at least.
	return checkUnpackedSize(file.Size(), max(unpacked, rows*used), maxUnpackedBytes)
}

func (r *reading) readPart(ctx context.Context, file *parquet.File, keys []partitionKey, names []string, total int) error {
	described, err := frame.Describe(file.Lookup)
	if err != nil {
		r.warn("unread-metadata", nil, "the file's categories, durations and index may be read as plain columns, because of %v", err)
	}
	for _, group := range file.RowGroups() {
		rows, room := int(group.NumRows()), total-r.rows
		if rows < 0 {
			return errors.New("the Parquet file is damaged: a count of rows is negative")
		}
		if r.thinning != nil && total > r.thinning.most {
			room = rows
		}
		for j, c := range r.columns {
			if c.ignored || c.aside != "" || rows == 0 {
				continue
			}
			c.cells = slices.Grow(c.cells, room)
			c.categorical, c.ordered = described[names[j]].Categorical, described[names[j]].Ordered
			if j >= len(file.Root().Columns()) {
				r.repeatKey(c, keys, names[j], rows)
			} else if err := r.readParquetColumn(ctx, file.Root().Columns()[j], group, described[names[j]], c); err != nil {
				return fmt.Errorf("the Parquet file is damaged: column %q: %w", c.name, err)
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		r.rows += rows
		if r.thinning != nil && r.rows > r.thinning.most {
			r.thin(r.thinning.kept * 3 / 2)
		}
	}
	return nil
}

// repeatKey fills a column that only the file's folders give.
func (r *reading) repeatKey(c *rawColumn, keys []partitionKey, name string, rows int) {
	value := []byte(keys[slices.IndexFunc(keys, func(key partitionKey) bool { return key.name == name })].value)
	for range rows {
		c.add(value, &r.options)
	}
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
	if field.Tick != 0 && c.rowsSeen() == 0 {
		r.warn("duration-column", []string{c.name}, "column %q holds durations, which are read as seconds", c.name)
	}
	c.single = field.kind == parquet.Float
	for _, label := range field.Order {
		c.listLabel(label)
	}
}

func (r *reading) readParquetColumn(ctx context.Context, column *parquet.Column, group parquet.RowGroup, described frame.Column, c *rawColumn) error {
	if !column.Leaf() || column.Repeated() {
		c.aside = asideNested
		return nil
	}
	field := describeField(column, described)
	r.declare(c, &field)
	if c.aside != "" {
		return nil
	}
	pages, rows := group.ColumnChunks()[column.Index()].Pages(), int(group.NumRows())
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
