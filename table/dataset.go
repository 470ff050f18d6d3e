//go:build !etio_lean

package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// readFolder reads a Parquet data set as Spark, pandas and Arrow write it: files with the same
// columns, in folders named such as year=2024 for the columns that they leave out.
func (r *reading) readFolder(ctx context.Context, root string) error {
	paths, err := listParts(root)
	if err != nil {
		return err
	}
	parts := make([]parquetPart, len(paths))
	for i, path := range paths {
		parts[i] = parquetPart{name: path, keys: partitionKeys(path), open: func(use func(*io.SectionReader) error) error {
			return useParquetFile(filepath.Join(root, path), use)
		}}
	}
	return guard("Parquet file", func() error { return r.readParts(ctx, parts) })
}

// listParts passes over the writers' own files, such as _SUCCESS, and puts part-2 before part-10.
func listParts(root string) ([]string, error) {
	var paths []string
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
			return err
		case entry.Name() == "_delta_log":
			return errors.New("this folder is a Delta table, whose files include deleted rows; save the table as Parquet")
		case strings.IndexAny(entry.Name(), "._") == 0 && !strings.Contains(entry.Name(), "="):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			paths = append(paths, path)
			if err := useParquetFile(filepath.Join(root, path), func(*io.SectionReader) error { return nil }); err != nil {
				return fmt.Errorf("this is a folder, not a table: %q in it: %s", path, err.Error())
			}
		}
		return nil
	})
	if err == nil && len(paths) == 0 {
		err = errors.New("this is a folder, not a table")
	}
	slices.SortStableFunc(paths, func(a, b string) int {
		if filepath.Dir(a) != filepath.Dir(b) {
			return strings.Compare(filepath.Dir(a), filepath.Dir(b))
		}
		return len(a) - len(b)
	})
	return paths, err
}

func useParquetFile(path string, use func(*io.SectionReader) error) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a plain file")
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var head [5]byte
	if _, err := file.ReadAt(head[:], 0); err != nil || !isParquet(head[:]) {
		return errors.New("it is not Parquet")
	}
	return use(io.NewSectionReader(file, 0, info.Size()))
}

// partitionKey is a column's one value in the files of a folder.
type partitionKey struct{ name, value string }

func partitionKeys(path string) []partitionKey {
	unescape := func(text string) string {
		plain, err := url.PathUnescape(text)
		if err != nil {
			return text
		}
		return plain
	}
	var keys []partitionKey
	folders := strings.Split(path, "/")
	for _, folder := range folders[:len(folders)-1] {
		name, value, found := strings.Cut(folder, "=")
		if value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		}
		if found {
			keys = append(keys, partitionKey{unescape(name), unescape(value)})
		}
	}
	return keys
}
