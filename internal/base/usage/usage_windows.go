package usage

import (
	"time"

	"golang.org/x/sys/windows"
)

// Now returns the usage since the process started.
func Now() Usage {
	var created, exited, kernel, user windows.Filetime
	if windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) != nil {
		return Usage{}
	}
	return Usage{CPU: duration(kernel) + duration(user)}
}

func duration(ticks windows.Filetime) time.Duration {
	return time.Duration(int64(ticks.HighDateTime)<<32|int64(ticks.LowDateTime)) * 100 * time.Nanosecond
}
