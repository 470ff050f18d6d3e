package table

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

func (r *reading) readParquet(ctx context.Context, whole *io.SectionReader) error {
	if r.options.Skip > 0 || r.options.SkipFooter > 0 || r.options.Header == HeaderAbsent {
		return errors.New("`skip`, `skip_footer` and `header=no` do not apply to Parquet, which stores its names and rows apart")
	}
	// The library allocates whatever length the footer claims.
	var tail [8]byte
	if _, err := whole.ReadAt(tail[:], whole.Size()-8); err != nil || string(tail[4:]) != "PAR1" || int64(binary.LittleEndian.Uint32(tail[:])) > whole.Size() {
		return errors.New("the Parquet file is damaged or cut short: it lacks its footer")
	}
	file, err := parquet.OpenFile(whole, whole.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return fmt.Errorf("the Parquet file is damaged: %w", err)
	}
	fields := file.Root().Columns()
	names := make([]string, len(fields))
	for j, field := range fields {
		names[j] = field.Name()
	}
	if err := r.nameColumns(names, true); err != nil {
		return err
	}
	if err := r.checkParquetSize(file); err != nil {
		return err
	}
	r.rows, r.places.noun = int(file.NumRows()), "row"
	r.places.add(0, 1)
	for j, field := range fields {
		c := r.columns[j]
		if c.aside = parquetAside(field); c.aside == asideDate && c.unbounded {
			c.aside = ""
		}
		if c.ignored || c.aside != "" || r.rows == 0 {
			continue
		}
		if err := r.readParquetColumn(ctx, field, c); err != nil {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return fmt.Errorf("the Parquet file is damaged: column %q: %w", c.name, err)
		}
	}
	return nil
}

func (r *reading) checkParquetSize(file *parquet.File) error {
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
	case rows > maxCells/max(used, 1):
		return tooManyCells(float64(rows) * float64(used))
	}
	// Run-length coding makes cells out of almost nothing; count each as a byte at least.
	return checkUnpackedSize(file.Size(), max(unpacked, rows*used), maxUnpackedBytes)
}

func logicalType(field *parquet.Column) format.LogicalTypeValue {
	if logical := field.Type().LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

func parquetAside(field *parquet.Column) string {
	if !field.Leaf() || field.Repeated() {
		return asideNested
	}
	switch logicalType(field).(type) {
	case *format.DateType, *format.TimeType, *format.TimestampType:
		return asideDate
	case *format.NullType:
		return asideEmpty
	case *format.JsonType, *format.BsonType, *format.GeometryType, *format.GeographyType:
		return asideNested
	case *format.DecimalType, *format.Float16Type, *format.UUIDType:
		return ""
	}
	switch field.Type().Kind() {
	case parquet.Int96:
		return asideDate
	case parquet.FixedLenByteArray:
		return asideNested
	default:
		return ""
	}
}

func (r *reading) readParquetColumn(ctx context.Context, field *parquet.Column, c *rawColumn) error {
	pages := field.Pages()
	defer pages.Close()
	c.cells, c.single = make([]float64, 0, r.rows), field.Type().Kind() == parquet.Float
	logical, values := logicalType(field), make([]parquet.Value, min(r.rows, 1024))
	for ctx.Err() == nil {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if page.NumValues() > int64(r.rows-len(c.cells)) {
			return errors.New("it has more values than the file has rows")
		}
		reader := page.Values()
		for count := 1; count > 0 && err == nil; {
			count, err = reader.ReadValues(values)
			for _, value := range values[:count] {
				r.addParquetValue(c, value, logical)
			}
		}
		parquet.Release(page)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
	if len(c.cells) != r.rows {
		return fmt.Errorf("it has %s for %s", plural(len(c.cells), "value"), plural(r.rows, "row"))
	}
	return nil
}

func (r *reading) addParquetValue(c *rawColumn, value parquet.Value, logical format.LogicalTypeValue) {
	_, isUUID := logical.(*format.UUIDType)
	if c.unbounded && !value.IsNull() {
		if date := parquetDate(value, logical); date != "" {
			c.add([]byte(date), &r.options)
			return
		}
	}
	switch number, isNumber := parquetNumber(value, logical); {
	case value.IsNull() || math.IsNaN(number):
		c.cells = append(c.cells, math.NaN())
	case value.Kind() == parquet.Boolean:
		c.add(strconv.AppendBool(nil, value.Boolean()), &r.options)
	case isUUID:
		id := value.ByteArray()
		c.add(fmt.Appendf(nil, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:]), &r.options)
	case !isNumber:
		c.add(value.ByteArray(), &r.options)
	case c.verbatim:
		c.add(appendNumber(nil, number), &r.options)
	default:
		c.cells = append(c.cells, number)
	}
}

// parquetDate spells a date or time as ISO 8601 does, and gives "" for any other value.
func parquetDate(value parquet.Value, logical format.LogicalTypeValue) string {
	switch logical := logical.(type) {
	case *format.DateType:
		return isoDate(time.Unix(int64(value.Int32())*86400, 0))
	case *format.TimestampType:
		return isoDate(sinceEpoch(value.Int64(), logical.Unit.Value.Duration()))
	case *format.TimeType:
		return sinceEpoch(value.Int64(), logical.Unit.Value.Duration()).UTC().Format(isoClock)
	}
	if value.Kind() == parquet.Int96 { // nanoseconds of the day, then the Julian day
		const julianEpoch = 2440588
		words := value.Int96()
		return isoDate(time.Unix((int64(words[2])-julianEpoch)*86400, int64(words[1])<<32|int64(words[0])))
	}
	return ""
}

func sinceEpoch(ticks int64, tick time.Duration) time.Time {
	perSecond := int64(time.Second / tick)
	return time.Unix(ticks/perSecond, ticks%perSecond*int64(tick))
}

func parquetNumber(value parquet.Value, logical format.LogicalTypeValue) (number float64, isNumber bool) {
	if value.IsNull() {
		return 0, false
	}
	switch logical := logical.(type) {
	case *format.DecimalType:
		return decimalValue(value, logical.Scale), true
	case *format.Float16Type:
		return halfValue(binary.LittleEndian.Uint16(value.ByteArray())), true
	case *format.IntType:
		if !logical.IsSigned && value.Kind() == parquet.Int32 {
			return float64(value.Uint32()), true
		}
		if !logical.IsSigned {
			return float64(value.Uint64()), true
		}
	}
	switch value.Kind() {
	case parquet.Int32:
		return float64(value.Int32()), true
	case parquet.Int64:
		return float64(value.Int64()), true
	case parquet.Float:
		return float64(value.Float()), true
	case parquet.Double:
		return value.Double(), true
	default:
		return 0, false
	}
}

// decimalValue goes through text so as to round as a CSV file of the same decimals would.
func decimalValue(value parquet.Value, scale int32) float64 {
	var digits big.Int
	switch value.Kind() {
	case parquet.Int32:
		digits.SetInt64(int64(value.Int32()))
	case parquet.Int64:
		digits.SetInt64(value.Int64())
	default: // big-endian two's complement
		bytes := value.ByteArray()
		if digits.SetBytes(bytes); len(bytes) > 0 && bytes[0] >= 0x80 {
			digits.Sub(&digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
		}
	}
	number, _ := strconv.ParseFloat(digits.String()+"e"+strconv.Itoa(-int(scale)), 64) // infinite if out of range, and refused later
	return number
}

// halfValue decodes IEEE 754 binary16.
func halfValue(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&0x1f), float64(bits&0x3ff)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 0x1f:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}
