package labelled

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etio/etio/internal/base/suggest"
)

var rowKinds = []string{"independent", "clustered", "panel", "time"}

// label is a line of labels.jsonl. Its other keys record how the case's files were made.
type label struct {
	Name, Family, Field, Rows string
	Randomized                []string
}

// labelFiles caches each folder's labels.jsonl, by the name of the case's folder.
type labelFiles map[string]map[string][]label

// describe adds what the nearest labels.jsonl, in the case's folder or the two above it, says of the case.
func (f labelFiles) describe(entry *Entry) error {
	folder, err := filepath.Abs(entry.Folder)
	if err != nil {
		return err
	}
	name, parent := filepath.Base(folder), filepath.Dir(folder)
	for _, above := range []string{folder, parent, filepath.Dir(parent)} {
		_, read := f[above]
		if !read {
			f[above], err = readLabels(filepath.Join(above, labelsFile))
			if err != nil {
				return err
			}
		}
		namesakes := f[above][name]
		if namesakes == nil {
			continue
		}
		inFamily := slices.IndexFunc(namesakes, func(l label) bool { return l.Family == filepath.Base(parent) })
		if inFamily < 0 && len(namesakes) > 1 {
			return fmt.Errorf("%s has several lines for %q, and none of the family %q", filepath.Join(above, labelsFile), name, filepath.Base(parent))
		}
		found := namesakes[max(inFamily, 0)]
		entry.Family, entry.Field, entry.Rows = cmp.Or(found.Family, entry.Family), found.Field, found.Rows
		entry.randomized = found.Randomized
		return nil
	}
	return nil
}

// readLabels returns nil if there is no such file.
func readLabels(path string) (map[string][]label, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	labels := map[string][]label{}
	for i, line := range bytes.Split(bytes.TrimPrefix(content, []byte("\ufeff")), []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		found, err := parseLabel(line)
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, i+1, err)
		}
		folder := strings.ReplaceAll(found.Name, "/", "-")
		if slices.ContainsFunc(labels[folder], func(l label) bool { return l.Family == found.Family }) {
			return nil, fmt.Errorf("%s, line %d: %q is labelled twice", path, i+1, found.Name)
		}
		labels[folder] = append(labels[folder], found)
	}
	return labels, nil
}

func parseLabel(line []byte) (label, error) {
	var found label
	if err := json.Unmarshal(line, &found); err != nil {
		return label{}, fmt.Errorf("want one JSON object a line: %w", err)
	}
	if found.Name == "" {
		return label{}, errors.New(`"name" must give the name of the case's folder`)
	}
	found.Rows = strings.ToLower(found.Rows)
	if found.Rows != "" && !slices.Contains(rowKinds, found.Rows) {
		return label{}, suggest.Unknown("kind of rows", found.Rows, rowKinds)
	}
	return found, nil
}
