// Package text turns the bytes of users' files into UTF-8.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// NewReader decodes r by its byte-order mark, or else by label, a name in the WHATWG Encoding
// Standard or "". With neither, the bytes pass as they are, for [Valid] to finish.
func NewReader(r io.Reader, label string) (io.Reader, error) {
	in := bufio.NewReaderSize(r, 64<<10)
	head, err := in.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	// The library's BOMOverride does not know the marks of UTF-32.
	if bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")) || bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")) {
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder().Reader(in), nil
	}
	if label == "" {
		label = unmarkedUTF16(head)
	}
	var decoder transform.Transformer = transform.Nop
	if label != "" {
		named, err := htmlindex.Get(label)
		if err != nil {
			return nil, fmt.Errorf("unknown encoding %q; try utf-8, utf-16le, windows-1252, shift_jis or the like", label)
		}
		decoder = named.NewDecoder()
	}
	return transform.NewReader(in, unicode.BOMOverride(decoder)), nil
}

// unmarkedUTF16 gives the label of text in which every other byte tends to be zero, or "". The
// library has no such test, and tables saved that way have to keep opening.
func unmarkedUTF16(head []byte) string {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	for side, label := range [...]string{"utf-16be", "utf-16le"} {
		if 4*zeros[side] > len(head) && 8*zeros[1-side] < zeros[side] {
			return label
		}
	}
	return ""
}

// Valid returns UTF-8 as it is, and reads anything else as Windows-1252, which Excel and Notepad save.
func Valid(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	decoded, _ := charmap.Windows1252.NewDecoder().String(s) // every byte decodes
	return decoded
}
