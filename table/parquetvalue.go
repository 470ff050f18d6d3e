//go:build !etio_lean

package table

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/etio/etio/table/internal/cell"
	"github.com/etio/etio/table/internal/frame"
)

// parquetField is a column of one file.
type parquetField struct {
	frame.Column
	kind    parquet.Kind
	logical format.LogicalTypeValue
}

func describeField(column *parquet.Column, described frame.Column) parquetField {
	field := parquetField{Column: described, kind: column.Type().Kind()}
	logical := column.Type().LogicalType()
	if logical != nil {
		field.logical = logical.Value
	}
	clock, isClock := field.logical.(*format.TimeType)
	if isClock && field.Tick != 0 {
		field.Tick = clock.Unit.Value.Duration() // as fastparquet stores a duration
	}
	return field
}

// holds gives asideDate, asideEmpty or asideNested for a column of those, and else "".
func (f *parquetField) holds() string {
	switch f.logical.(type) {
	case *format.DateType, *format.TimeType, *format.TimestampType:
		if f.Tick == 0 {
			return asideDate
		}
	case *format.NullType:
		return asideEmpty
	case *format.JsonType, *format.BsonType, *format.GeometryType, *format.GeographyType:
		return asideNested
	case *format.DecimalType, *format.Float16Type, *format.UUIDType:
		return ""
	}
	switch {
	case f.kind == parquet.Int96, f.Period != "":
		return asideDate
	case f.kind == parquet.FixedLenByteArray, f.Binary:
		return asideNested
	}
	return ""
}

// storer returns the function that adds a value other than null to the column.
func (f *parquetField) storer(c *rawColumn, options *Options) func(parquet.Value) {
	var text []byte
	label := func(spell func(parquet.Value) []byte) func(parquet.Value) {
		c.literal = true
		return func(value parquet.Value) { c.add(spell(value), options) }
	}
	_, isDecimal := f.logical.(*format.DecimalType)
	_, isUUID := f.logical.(*format.UUIDType)
	integer, _ := f.logical.(*format.IntType)
	switch {
	case f.holds() == asideDate:
		return label(func(value parquet.Value) []byte { return append(text[:0], f.date(value)...) })
	case f.kind == parquet.Boolean:
		return label(func(value parquet.Value) []byte {
			text = strconv.AppendBool(text[:0], value.Boolean())
			return text
		})
	case isUUID:
		return label(func(value parquet.Value) []byte {
			id := value.ByteArray()
			return fmt.Appendf(nil, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
		})
	case f.kind == parquet.ByteArray && !isDecimal:
		return label(parquet.Value.ByteArray)
	case f.Tick != 0:
		perSecond := float64(time.Second / f.Tick)
		return func(value parquet.Value) { c.addNumber(float64(value.Int64())/perSecond, options) }
	case f.kind == parquet.Int64 && c.verbatim && !isDecimal && (integer == nil || integer.IsSigned):
		// Long identifiers differ in digits that a float64 drops.
		return func(value parquet.Value) { c.add(strconv.AppendInt(nil, value.Int64(), 10), options) }
	}
	return func(value parquet.Value) { c.addNumber(parquetNumber(value, f.logical), options) }
}

// date spells a date, time or period as ISO 8601 does.
func (f *parquetField) date(value parquet.Value) string {
	switch logical := f.logical.(type) {
	case *format.DateType:
		return cell.ISODate(time.Unix(int64(value.Int32())*secondsPerDay, 0))
	case *format.TimestampType:
		return cell.ISODate(sinceEpoch(value.Int64(), logical.Unit.Value.Duration()))
	case *format.TimeType:
		return sinceEpoch(value.Int64(), logical.Unit.Value.Duration()).UTC().Format("15:04:05.999999999")
	}
	if f.kind == parquet.Int96 { // nanoseconds of the day, then the Julian day
		const julianEpoch = 2440588
		words := value.Int96()
		return cell.ISODate(time.Unix((int64(words[2])-julianEpoch)*secondsPerDay, int64(words[1])<<32|int64(words[0])))
	}
	return periodLabel(f.Period, value.Int64())
}

const secondsPerDay = 86400

// periodLabel spells the period that pandas numbers from 1970. Rare lengths keep that number, which orders them.
func periodLabel(length string, ordinal int64) string {
	month := func(months int64) time.Time { return time.Date(1970, time.Month(months+1), 1, 0, 0, 0, 0, time.UTC) }
	unit, _, _ := strings.Cut(length, "-")
	switch unit {
	case "Y", "A":
		return strconv.FormatInt(1970+ordinal, 10)
	case "Q":
		start := month(3 * ordinal)
		return fmt.Sprintf("%dQ%d", start.Year(), (start.Month()+2)/3)
	case "M":
		return month(ordinal).Format("2006-01")
	case "D":
		return cell.ISODate(time.Unix(ordinal*secondsPerDay, 0))
	}
	return strconv.FormatInt(ordinal, 10)
}

func sinceEpoch(ticks int64, tick time.Duration) time.Time {
	perSecond := int64(time.Second / tick)
	return time.Unix(ticks/perSecond, ticks%perSecond*int64(tick))
}

func parquetNumber(value parquet.Value, logical format.LogicalTypeValue) float64 {
	switch logical := logical.(type) {
	case *format.DecimalType:
		return decimalValue(value, logical.Scale)
	case *format.Float16Type:
		return halfValue(binary.LittleEndian.Uint16(value.ByteArray()))
	case *format.IntType:
		if !logical.IsSigned && value.Kind() == parquet.Int32 {
			return float64(value.Uint32())
		}
		if !logical.IsSigned {
			return float64(value.Uint64())
		}
	}
	switch value.Kind() {
	case parquet.Int32:
		return float64(value.Int32())
	case parquet.Int64:
		return float64(value.Int64())
	case parquet.Float:
		return float64(value.Float())
	default:
		return value.Double()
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
