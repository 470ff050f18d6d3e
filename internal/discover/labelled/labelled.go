// Package labelled reads real tables of which only part of the causal order is known.
//
// A case is a folder with data.csv and forbidden.csv, whose lines from,to say that from cannot cause
// to, since it comes later. An optional truth.csv lists known edges. All other pairs are unknown. Cases
// lie at FOLDER/FAMILY/TABLE, or at FOLDER/TABLE for a family of one, and FOLDER/labels.jsonl may
// say more about them.
package labelled

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/etio/etio/internal/num/seeds"
)

const (
	dataFile      = "data.csv"
	forbiddenFile = "forbidden.csv"
	truthFile     = "truth.csv"
	labelsFile    = "labels.jsonl"
)

// ErrNoCases is wrapped by Find's error for a folder without a partly labelled case.
var ErrNoCases = errors.New("no partly labelled case, which is a folder with data.csv and forbidden.csv")

// Entry is a case whose table has not been read yet.
type Entry struct {
	Folder string
	// Family joins tables that share a study or rows, so that none is validated on its relatives.
	Family string
	// Field is the discipline, if labels.jsonl gives it.
	Field string
	// Rows is "independent", "clustered", "panel" or "time", or empty if labels.jsonl does not say.
	Rows string

	randomized []string
}

// Validation reports whether the case is held out of training. One family in five is, by a hash of
// its name, so adding tables never moves a family across.
func (e Entry) Validation() bool {
	hash := fnv.New64a()
	hash.Write([]byte(e.Family))
	return seeds.Scramble(hash.Sum64())%5 == 0
}

// Files returns the paths that the case's table and order are read from. The last need not exist.
func (e Entry) Files() []string {
	return []string{filepath.Join(e.Folder, dataFile), filepath.Join(e.Folder, forbiddenFile), filepath.Join(e.Folder, truthFile)}
}

// Split parts the entries by [Entry.Validation], keeping their order.
func Split(entries []Entry) (training, validation []Entry) {
	for _, entry := range entries {
		if entry.Validation() {
			validation = append(validation, entry)
		} else {
			training = append(training, entry)
		}
	}
	return training, validation
}

// Find returns the cases in and below a folder, in lexical order.
func Find(root string) ([]Entry, error) {
	root = filepath.Clean(root)
	var entries []Entry
	labels := labelFiles{}
	// The separator makes the walk enter a folder that is a link.
	err := filepath.WalkDir(root+string(filepath.Separator), func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.Name() != forbiddenFile {
			return err
		}
		folder := filepath.Dir(path)
		if _, err := os.Stat(filepath.Join(folder, dataFile)); err != nil {
			return err
		}
		entry := Entry{Folder: folder, Family: filepath.Base(folder)}
		if folder != root && filepath.Dir(folder) != root {
			entry.Family = filepath.Base(filepath.Dir(folder))
		}
		if err := labels.describe(&entry); err != nil {
			return err
		}
		entries = append(entries, entry)
		return nil
	})
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read %s: %w", filepath.Clean(pathErr.Path), pathErr.Err)
	}
	if err == nil && entries == nil {
		return nil, fmt.Errorf("%s holds %w", root, ErrNoCases)
	}
	return entries, err
}
