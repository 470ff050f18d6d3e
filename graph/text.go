package graph

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readFile parses a file's text, and names the file in any error.
func readFile[T any](path string, parse func(text string) (*T, error)) (result *T, err error) {
	defer func() {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = fmt.Errorf("cannot read %s: %w", path, pathErr.Err)
		} else if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}()
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := readText(file)
	if err != nil {
		return nil, err
	}
	return parse(text)
}

const maxFileBytes = 512 << 20

// readText decodes UTF-8, UTF-16 with a byte-order mark or Windows-1252, with any line ends.
func readText(r io.Reader) (string, error) {
	content, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if err != nil {
		return "", err
	}
	if len(content) > maxFileBytes {
		return "", fmt.Errorf("the file is larger than %d MB", maxFileBytes>>20)
	}
	var fallback transform.Transformer = transform.Nop
	if !utf8.Valid(content) {
		fallback = charmap.Windows1252.NewDecoder()
	}
	if content, _, err = transform.Bytes(unicode.BOMOverride(fallback), content); err != nil {
		return "", err
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(content), "\r\n", "\n"), "\r", "\n")
	if strings.TrimSpace(text) == "" {
		return "", errors.New("the file is empty")
	}
	return text, nil
}

// decimal writes p in full with a point and no exponent, which GML and dagitty would misread.
func decimal(p float64) string {
	text := strconv.FormatFloat(p, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// nameCode maps names for a format that cannot hold certain characters. It reports whether the
// character at a byte offset of a name is such a one.
type nameCode func(offset int, r rune) bool

// encode writes those characters as %XX, as in a URL. A % is left alone unless it looks like a code.
func (unsafe nameCode) encode(name string) string {
	var out strings.Builder
	for offset, r := range name {
		if _, isCode := percentCode(name[offset:]); !isCode && !unsafe(offset, r) {
			out.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}

// decode undoes encode. It leaves alone what encode cannot have written.
func (unsafe nameCode) decode(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	var name []byte
	for i := 0; i < len(text); i++ {
		if b, isCode := percentCode(text[i:]); isCode {
			name, i = append(name, b), i+2
		} else {
			name = append(name, text[i])
		}
	}
	if unsafe.encode(string(name)) != text {
		return text
	}
	return string(name)
}

func percentCode(text string) (byte, bool) {
	if len(text) < 3 || text[0] != '%' {
		return 0, false
	}
	b, err := hex.DecodeString(text[1:3])
	if err != nil {
		return 0, false
	}
	return b[0], true
}
