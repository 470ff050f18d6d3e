// Package atomicfile writes files whole or not at all.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write puts what fill writes at path. If fill fails, whatever was at path stays as it was.
// A link to a file is followed, and a device or pipe, which cannot be replaced, is written in place.
// A process's first write to a folder clears the temporary files that killed ones have left there.
func Write(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	existing, statErr := os.Stat(path)
	if statErr == nil && !existing.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return cannotWrite(path, err)
		}
		return errors.Join(fillBuffered(file, path, fill), file.Close())
	}

	file, release, err := newDraft(filepath.Dir(path))
	if err != nil {
		return cannotWrite(path, err)
	}
	defer release()
	draft := file.Name()
	defer os.Remove(draft) // gone already after the rename
	defer file.Close()
	if statErr == nil {
		if err := file.Chmod(existing.Mode().Perm()); err != nil {
			return cannotWrite(path, err)
		}
	}
	if err := fillBuffered(file, path, fill); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return cannotWrite(path, err)
	}
	if err := os.Rename(draft, path); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// WriteBytes is Write for content that is already in memory.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func fillBuffered(file *os.File, path string, fill func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 1<<16)
	err := fill(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == file.Name() {
		return cannotWrite(path, err)
	}
	return err
}

// cannotWrite names the user's path, not the draft's.
func cannotWrite(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// Replaces reports whether writing to output would overwrite the plain file at input.
func Replaces(output, input string) bool {
	target, targetErr := os.Stat(output)
	source, sourceErr := os.Stat(input)
	return targetErr == nil && sourceErr == nil && target.Mode().IsRegular() && os.SameFile(source, target)
}
