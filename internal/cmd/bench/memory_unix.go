//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory returns the most memory that a finished process had resident.
func peakMemory(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // narrower on 32-bit systems
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
