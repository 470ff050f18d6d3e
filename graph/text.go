package graph

import (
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
