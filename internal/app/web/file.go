package web

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/etio/etio/table"
)

// file is a table that can be read again with other options.
type file struct {
	// path is what an exported command calls the table. It is opened only if onDisk is set, which only
	// the command line can bring about.
	path    string
	onDisk  bool
	content []byte
}

func uploaded(name string, content []byte) file {
	return file{path: path.Base(cmp.Or(name, "table.csv")), content: content}
}

// fileAt returns the table that the command line names. A pipe can be read only once, so its bytes are kept.
func fileAt(name string, input io.Reader) (file, error) {
	if name != "-" {
		info, err := os.Stat(name)
		if err != nil || info.Mode().IsRegular() || info.IsDir() {
			return file{path: name, onDisk: true}, err
		}
		pipe, err := os.Open(name)
		if err != nil {
			return file{}, err
		}
		defer pipe.Close()
		input = pipe
	}
	content, err := readAtMost(input, -1, tableTooLarge)
	return uploaded("", content), err
}

func (f file) name() string { return filepath.Base(f.path) }

func (f file) read(ctx context.Context, options table.Options) (*table.Table, error) {
	if f.onDisk {
		return table.ReadFile(ctx, f.path, options)
	}
	t, err := table.Read(ctx, bytes.NewReader(f.content), options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	return t, nil
}
