package atomicfile

import (
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"
)

// A draft is named for its machine, since a shared file system may not share locks. It is not named
// for its target, which may leave no room to add to its name.
var draftPattern = regexp.MustCompile(`^\.etio-([0-9a-f]{8}-)?[A-Z2-7]{26}\.tmp$`)

var machine = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	return fmt.Sprintf("%08x-", crc32.ChecksumIEEE([]byte(name)))
})

// cleared holds, for each folder, the clearing that comes before this process's first draft there.
var cleared sync.Map

// newDraft creates a file in a folder, which counts as in use until release is called.
func newDraft(folder string) (file *os.File, release func(), err error) {
	clearOnce, _ := cleared.LoadOrStore(folder, new(sync.Once))
	clearOnce.(*sync.Once).Do(func() { clearDrafts(folder) })
	for {
		path := filepath.Join(folder, ".etio-"+machine()+rand.Text()+".tmp")
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return nil, nil, err
		}
		release := hold(path)
		if _, err := os.Lstat(path); !os.IsNotExist(err) {
			return file, release, nil
		}
		// Another process cleared it before it was held.
		release()
		file.Close()
	}
}

// clearDrafts removes what processes that were killed have left. Where it cannot tell whether a draft
// is in use, it waits until nothing has been written to it for a day.
func clearDrafts(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		match := draftPattern.FindStringSubmatch(entry.Name())
		if match == nil || !entry.Type().IsRegular() {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		info, err := entry.Info()
		switch {
		case err != nil:
		case time.Since(info.ModTime()) > 24*time.Hour:
			os.Remove(path)
		case match[1] == "" || match[1] == machine():
			removeUnlessHeld(path, info)
		}
	}
}
