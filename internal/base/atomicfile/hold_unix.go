//go:build unix && !aix

package atomicfile

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// hold locks a draft until release is called or the process ends, however it ends.
func hold(path string) (release func()) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return func() {}
	}
	_ = unix.Flock(int(file.Fd()), unix.LOCK_EX) // where there are no locks, removeUnlessHeld gets none either
	return func() { file.Close() }
}

func removeUnlessHeld(path string, _ fs.FileInfo) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer file.Close()
	if unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
		os.Remove(path)
	}
}
