package table

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/etio/etio/internal/base/text"
	"github.com/etio/etio/table/internal/delimited"
)

// readText reads delimited text. whole, if not nil, tells its size.
func (r *reading) readText(ctx context.Context, raw io.Reader, whole *io.SectionReader) error {
	// Separators and digits are ASCII in any case, so cell.Clean sees to text of no known encoding.
	decoded, err := text.NewReader(raw, r.options.Encoding)
	if err != nil {
		return err
	}
	in := bufio.NewReader(decoded)
	line := 1
	for ; line <= r.options.Skip; line++ {
		if err := skipLine(in); errors.Is(err, io.EOF) {
			return fmt.Errorf("`skip=%d` leaves nothing of the file", r.options.Skip)
		} else if err != nil {
			return err
		}
	}
	r.separator = byte(r.options.Separator)
	if hint, _ := in.Peek(6); len(hint) == 6 && bytes.EqualFold(hint[:4], []byte("sep=")) && (hint[5] == '\r' || hint[5] == '\n') && isSeparator(rune(hint[4])) {
		if r.separator == 0 {
			r.separator = hint[4]
		}
		_ = skipLine(in) // just seen in the buffer
		line++
	}
	sample, err := readSample(in)
	if err != nil {
		return err
	}
	if isBinary(sample) {
		return errors.New("the file is not text, .xlsx or Parquet; if it is text, name its encoding with `encoding`")
	}
	if r.separator == 0 {
		r.separator = delimited.Sniff(sample)
	}
	expectedRows := 0
	lines := bytes.Count(sample, []byte("\n"))
	if whole != nil && lines > 0 {
		expectedRows = int(min(float64(lines)*float64(whole.Size())/float64(len(sample)), maxCells))
	}
	r.places.noun = "line"
	return r.readRecords(ctx, delimited.NewScanner(io.MultiReader(bytes.NewReader(sample), in), r.separator, line), expectedRows)
}

func skipLine(in *bufio.Reader) error {
	for {
		b, err := in.ReadByte()
		if err != nil || b == '\n' {
			return err
		}
		if b == '\r' {
			if next, _ := in.Peek(1); len(next) == 0 || next[0] != '\n' {
				return nil
			}
		}
	}
}

// readSample reads enough to hold some dozens of lines, however wide.
func readSample(in io.Reader) ([]byte, error) {
	const step, enoughLines = 128 << 10, 50
	var sample bytes.Buffer
	for lines := 0; lines < enoughLines && sample.Len() < delimited.MaxRecordBytes; {
		before := sample.Len()
		if _, err := io.CopyN(&sample, in, step); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		added := sample.Bytes()[before:]
		lines += max(bytes.Count(added, []byte("\n")), bytes.Count(added, []byte("\r")))
	}
	return sample.Bytes(), nil
}

func isBinary(sample []byte) bool {
	sample = sample[:min(len(sample), 4096)]
	controls := 0
	for _, b := range sample {
		if b < '\t' || b > '\r' && b < 0x1a {
			controls++
		}
	}
	return controls > 3 && controls > len(sample)/20
}
