//go:build !unix && !windows

package usage

// Now returns the usage since the process started.
func Now() Usage { return Usage{} }
