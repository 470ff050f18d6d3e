package graph

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/etio/etio/internal/base/text"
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

// readText gives a file's text in UTF-8, with one kind of line end.
func readText(r io.Reader) (string, error) {
	decoded, err := text.NewReader(r, "")
	if err != nil {
		return "", err
	}
	content, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	if err != nil {
		return "", err
	}
	if len(content) > maxFileBytes {
		return "", fmt.Errorf("the file is larger than %d MB", maxFileBytes>>20)
	}
	lines := strings.ReplaceAll(strings.ReplaceAll(text.Valid(string(content)), "\r\n", "\n"), "\r", "\n")
	if strings.TrimSpace(lines) == "" {
		return "", errors.New("the file is empty")
	}
	return lines, nil
}

// decimal writes p in full with a point and no exponent, which GML and dagitty would misread.
func decimal(p float64) string {
	text := strconv.FormatFloat(p, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
