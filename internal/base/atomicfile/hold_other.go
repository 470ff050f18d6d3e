//go:build !unix || aix

package atomicfile

import (
	"io/fs"
	"os"
	"runtime"
	"time"
)

// hold has nothing to do: Windows does not remove a file that is open.
func hold(string) (release func()) { return func() {} }

// removeUnlessHeld spares a draft in the moment between its closing and its renaming.
func removeUnlessHeld(path string, info fs.FileInfo) {
	if runtime.GOOS == "windows" && time.Since(info.ModTime()) > time.Minute {
		os.Remove(path)
	}
}
