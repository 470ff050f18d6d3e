package usage

import (
	"errors"
	"math"
	"runtime/debug"
	"testing"
	"testing/fstest"

	"github.com/etio/etio/fault"
)

func system(files map[string]string) fstest.MapFS {
	root := fstest.MapFS{}
	for name, content := range files {
		root[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return root
}

func TestTheLowestControlGroupLimitHolds(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  float64
	}{
		"no groups": {nil, math.Inf(1)},
		"Slurm, version 2": {map[string]string{
			"proc/self/cgroup": "0::/slurm/job_7/step_0\n",
			"sys/fs/cgroup/slurm/job_7/step_0/memory.max": "max\n",
			"sys/fs/cgroup/slurm/job_7/memory.max":        "2000\n",
			"sys/fs/cgroup/slurm/job_8/memory.max":        "1000\n",
			"sys/fs/cgroup/slurm/memory.max":              "9000\n",
		}, 2000},
		"version 1": {map[string]string{
			"proc/self/cgroup": "5:cpu,cpuacct:/other\n4:memory:/job:7\n0::/\n",
			"sys/fs/cgroup/memory/job:7/memory.limit_in_bytes": "3000\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes":       "9223372036854771712\n",
		}, 3000},
		"a container, told its host's path": {map[string]string{
			"proc/self/cgroup":                           "4:memory:/docker/abc\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "4000\n",
		}, 4000},
	} {
		if got := cgroupLimit(system(c.files)); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestUlimitLeavesOutReservedAddresses(t *testing.T) {
	const status = "VmSize:\t 1100000 kB\nVmData:\t  150000 kB\n"
	for limits, want := range map[string]float64{
		"Max data size  unlimited  unlimited  bytes\nMax address space  unlimited  unlimited  bytes\n":   math.Inf(1),
		"Max data size  unlimited  unlimited  bytes\nMax address space  4000000000  unlimited  bytes\n":  4e9 - 1024e6,
		"Max data size  1000000000  unlimited  bytes\nMax address space  4000000000  unlimited  bytes\n": 1e9 - 51.2e6,
	} {
		if got := ulimit(system(map[string]string{"proc/self/limits": limits, "proc/self/status": status}), 102.4e6); got != want {
			t.Errorf("got %v, want %v, for\n%s", got, want, limits)
		}
	}
	if got := ulimit(system(nil), 0); !math.IsInf(got, 1) {
		t.Errorf("got %v on a system that does not tell", got)
	}
}

func TestAJobBeyondTheLimitIsRefused(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(50e6))
	StayWithinLimit()
	if err := CheckMemory("a small job", 40e6, ""); err != nil {
		t.Error(err)
	}
	refusal, ok := errors.AsType[*fault.LimitError](CheckMemory("a large job", 2.5e9, "ask for less"))
	if !ok || refusal.Needed != 2.5e9 || refusal.Error() != "a large job needs about 2.5 GB of memory, and 50 MB can be had; ask for less" {
		t.Errorf("got %v", refusal)
	}
}
