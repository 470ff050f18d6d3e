package usage

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"

	"github.com/pbnjay/memory"

	"github.com/etio/etio/fault"
)

// CheckMemory returns an error, with the estimate and the advice, if a job needs more bytes than the
// machine has, or than GOMEMLIMIT, ulimit or the process's control group allows.
func CheckMemory(job string, bytes float64, advice string) error {
	limit := min(float64(debug.SetMemoryLimit(-1)), systemLimit()) // a negative limit only reads it
	if bytes <= limit {
		return nil
	}
	message := fmt.Sprintf("%s needs about %s of memory, and %s can be had; %s", job, formatBytes(bytes), formatBytes(limit), advice)
	return &fault.LimitError{Unit: "bytes of memory", Limit: limit, Needed: bytes, Message: message}
}

// StayWithinLimit tells the garbage collector of the system's limit, unless GOMEMLIMIT is lower. Without
// that the heap grows to twice what is in use, and a job that fits is killed. It is for a main function.
func StayWithinLimit() {
	const share = 0.9 // the rest is for code, and for what the collector has not yet returned
	if limit := share * systemLimit(); limit < float64(debug.SetMemoryLimit(-1)) {
		debug.SetMemoryLimit(int64(limit))
	}
}

func systemLimit() float64 {
	root := os.DirFS("/")
	mapped := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(mapped)
	limit := min(cgroupLimit(root), ulimit(root, float64(mapped[0].Value.Uint64())))
	if total := memory.TotalMemory(); total > 0 {
		limit = min(limit, float64(total))
	}
	return limit
}

// cgroupLimit returns the lowest limit on the process's control group and those above it. Slurm and
// systemd set theirs on a group in between, and a container sees its own as the top.
func cgroupLimit(root fs.FS) float64 {
	limit := math.Inf(1)
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3) // number:controllers:path
		var mount, file string
		switch {
		case len(fields) < 3:
			continue
		case fields[1] == "": // version 2
			mount, file = "sys/fs/cgroup", "memory.max"
		case strings.Contains(fields[1], "memory"):
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		default:
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			limit = min(limit, numberAfter(root, path.Join(mount, group, file), ""))
			if group == "/" {
				break
			}
		}
	}
	return limit
}

// ulimit returns the memory that ulimit -v and -d leave on Linux. They count addresses, of which Go
// reserves more than a gigabyte beside the bytes that it has mapped for use.
func ulimit(root fs.FS, mapped float64) float64 {
	const kilobyte, heapChunk = 1024, 64 << 20
	limit := math.Inf(1)
	for name, counted := range map[string]string{"Max address space": "VmSize:", "Max data size": "VmData:"} {
		reserved := kilobyte*numberAfter(root, "proc/self/status", counted) - mapped
		if !math.IsInf(reserved, 0) {
			limit = min(limit, max(numberAfter(root, "proc/self/limits", name)-max(reserved, 0), heapChunk))
		}
	}
	return limit
}

// numberAfter returns the number that follows a label at the start of a line, or +Inf if there is none.
func numberAfter(root fs.FS, file, label string) float64 {
	content, _ := fs.ReadFile(root, file)
	for line := range strings.Lines(string(content)) {
		rest, found := strings.CutPrefix(line, label)
		if fields := strings.Fields(rest); found && len(fields) > 0 {
			if number, err := strconv.ParseFloat(fields[0], 64); err == nil {
				return number
			}
		}
	}
	return math.Inf(1)
}

func formatBytes(bytes float64) string {
	if bytes < 1e9 {
		return fmt.Sprintf("%.0f MB", bytes/1e6)
	}
	return fmt.Sprintf("%.1f GB", bytes/1e9)
}
