package usage

import (
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/pbnjay/memory"

	"github.com/etio/etio/fault"
)

// CheckMemory returns an error, with the estimate and the advice, if a job needs more bytes than the
// machine has, or than its container or GOMEMLIMIT allows.
func CheckMemory(job string, bytes float64, advice string) error {
	if limit := memoryLimit(); bytes > limit {
		message := fmt.Sprintf("%s needs about %s of memory, and %s can be had; %s", job, formatBytes(bytes), formatBytes(limit), advice)
		return &fault.LimitError{Unit: "bytes of memory", Limit: limit, Needed: bytes, Message: message}
	}
	return nil
}

func memoryLimit() float64 {
	limit := float64(debug.SetMemoryLimit(-1)) // a negative limit only reads it
	if total := memory.TotalMemory(); total > 0 {
		limit = min(limit, float64(total))
	}
	for _, path := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(path)
		if bytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64); err == nil {
			limit = min(limit, bytes)
		}
	}
	return limit
}

func formatBytes(bytes float64) string {
	if bytes < 1e9 {
		return fmt.Sprintf("%.0f MB", bytes/1e6)
	}
	return fmt.Sprintf("%.1f GB", bytes/1e9)
}
