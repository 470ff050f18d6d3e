package table

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ReadFile reads the table in a file: delimited text, an Excel workbook or Parquet, plain or packed
// with gzip or bzip2. The content decides, not the name. A folder of Parquet files is one table.
// Errors begin with the path.
func ReadFile(ctx context.Context, path string, options Options) (*Table, error) {
	t, err := readFile(ctx, path, options)
	if err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func readFile(ctx context.Context, path string, options Options) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		if options.Sheet != "" {
			return nil, errNoSheets
		}
		r := &reading{options: options}
		if err := cmp.Or(options.validate(), r.readFolder(ctx, path)); err != nil {
			return nil, err
		}
		return r.table(ctx)
	}
	if !info.Mode().IsRegular() {
		return Read(ctx, file, options)
	}
	return read(ctx, file, io.NewSectionReader(file, 0, info.Size()), options)
}

// Read is ReadFile for a stream.
func Read(ctx context.Context, r io.Reader, options Options) (*Table, error) {
	return read(ctx, r, nil, options)
}

// reading is the state of one call to Read. A format's reader fills columns, and table types them.
type reading struct {
	options   Options
	columns   []*rawColumn
	rows      int       // held
	thinning  *thinning // nil if all are to be held
	places    places
	separator byte // 0 unless the file is text
	warnings  []Warning
}

func (r *reading) warn(code string, columns []string, format string, arguments ...any) {
	r.warnings = append(r.warnings, Warning{Code: code, Columns: append([]string{}, columns...), Message: fmt.Sprintf(format, arguments...)})
}

// usedColumns counts those that store their cells.
func (r *reading) usedColumns() int {
	used := 0
	for _, c := range r.columns {
		if !c.ignored {
			used++
		}
	}
	return used
}

var errNoSheets = errors.New("`sheet` is for .xlsx workbooks, and this is not one")

// read takes the same bytes as a stream and, unless whole is nil, with random access.
func read(ctx context.Context, stream io.Reader, whole *io.SectionReader, options Options) (*Table, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	in := bufio.NewReader(&meter{ctx: ctx, in: stream})
	unpacked, err := unpack(in)
	if err != nil {
		return nil, err
	}
	if unpacked != nil {
		in, whole = bufio.NewReader(unpacked), nil
	}
	head, err := in.Peek(16)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	r := &reading{options: options}
	isWorkbook := bytes.HasPrefix(head, []byte("PK\x03\x04"))
	switch {
	case options.Sheet != "" && !isWorkbook:
		err = errNoSheets
	case isWorkbook:
		err = readWhole(ctx, in, whole, "workbook", r.readWorkbook)
	case isParquet(head):
		err = readWhole(ctx, in, whole, "Parquet file", r.readParquet)
	default:
		if err = refuseForeign(head); err == nil {
			err = r.readText(ctx, in, whole)
		}
	}
	if err != nil {
		return nil, err
	}
	return r.table(ctx)
}

// isParquet tells the format's mark from a column named PAR1.
func isParquet(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PAR1")) && len(head) > 4 && head[4] < ' ' && head[4] != '\t' && head[4] != '\n' && head[4] != '\r'
}

// readWhole runs the reader of a format that needs random access.
func readWhole(ctx context.Context, in io.Reader, whole *io.SectionReader, format string, read func(context.Context, *io.SectionReader) error) error {
	if whole == nil {
		content, err := io.ReadAll(io.LimitReader(in, maxHeldBytes+1))
		if err != nil {
			return err
		}
		if len(content) > maxHeldBytes {
			return pastLimit("bytes", maxHeldBytes, 0, fmt.Sprintf("a piped or packed %s is limited to %d GiB; give it as a plain file", format, maxHeldBytes>>30))
		}
		whole = io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
	}
	return guard(format, func() error { return read(ctx, whole) })
}

// guard runs a reader whose library can panic on a damaged file.
func guard(format string, read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the %s is damaged: %v", format, cause)
		}
	}()
	return read()
}

func refuseForeign(head []byte) error {
	for _, format := range [...]struct{ magic, name string }{
		{"\xd0\xcf\x11\xe0", "an old .xls or a password-protected workbook"},
		{"\x28\xb5\x2f\xfd", "packed with zstd"},
		{"\xfd7zXZ", "packed with xz"},
		{"\x89HDF", "an HDF5 file"},
		{"\x93NUMPY", "a NumPy array"},
		{"ARROW1", "an Arrow file"},
		{"SQLite format 3", "an SQLite database"},
		{"$FL2", "an SPSS file"},
		{"<stata_dta>", "a Stata file"},
		{"%PDF-", "a PDF document"},
		{"<?xml", "XML"},
		{"<!doctype", "a web page"},
		{"<!DOCTYPE", "a web page"},
		{"<html", "a web page"},
		{`{"`, "JSON"},
		{"[{", "JSON"},
		{"{\n", "JSON"},
		{"[\n", "JSON"},
		{"version https://", "a Git LFS pointer"},
	} {
		if bytes.HasPrefix(head, []byte(format.magic)) {
			return fmt.Errorf("the file is %s; save the table as CSV, .xlsx or Parquet", format.name)
		}
	}
	return nil
}

// meter counts the bytes read, and stops when its context ends.
type meter struct {
	ctx   context.Context
	in    io.Reader
	bytes int64
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	count, err := m.in.Read(p)
	m.bytes += int64(count)
	return count, err
}
